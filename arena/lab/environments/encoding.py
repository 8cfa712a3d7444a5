"""What an environment and the bot that it trains must agree on: observations and action numbers."""

import reprlib
from collections.abc import Iterable, Sequence
from operator import index
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.actions import BETTING_MOVES, CALL, DISCARD, FOLD, Action, IllegalActionError
from arena.games.game import AnyView, Game
from arena.games.views import View
from arena.lab.environments.observations import BankedEncoder, Floats, Layout, PokerEncoder
from arena.options.environments import Bet, EncodingOptions
from arena.options.option import Given

Mask = NDArray[np.int8]
Observation = dict[str, Any]  # `observation` and `action_mask`

_FOLD, _CALL, _FIRST_RAISE = range(3)


class Encoding:
    """Turns views into observations, and numbers into actions. `actions` names the numbers."""

    def __init__(self, options: Given) -> None:
        game = GAMES.to_play(options["game"])
        if (seats := options["seats"]) not in game.table_sizes:
            raise ArenaError(f"{game.name} has no table of {seats} seats.")
        self.options = options.among(EncodingOptions) | {"game": game.name, "seats": seats}
        self._replaces = options["illegal"] == "replace"
        self._encoder = options["encoder"] or _usual_encoder(game, seats)
        self._bets, choices = _bets(game, options), _choices(game, options["amounts"])
        raises = map(_in_words, self._bets) if len(self._bets) != 1 else ["raise"]
        betting = ["fold", "check or call", *raises] if game.betting else []
        self.actions = (*betting, *choices.values())
        self._choices = dict(enumerate(choices, len(betting)))
        self._numbers = {action: number for number, action in self._choices.items()}
        self._betting_masks = [  # by whether there is a bet to call, and then a raise to make
            [self.mask_of(range(first, end)) for end in (_FIRST_RAISE, len(betting))]
            for first in (_CALL, _FOLD)
            if betting
        ]

    def observe(self, view: AnyView) -> Observation:
        """Return what an agent gets for this view: an `observation` and an `action_mask`."""
        return {"observation": self.encode(view), "action_mask": self.mask(view)}

    def parts(self, observation: Floats) -> dict[str, Floats]:
        """Cut one of the usual observations into its named parts."""
        if not isinstance(self._encoder, Layout):
            raise ArenaError("Only the arena's own observations have named parts.")
        return self._encoder.parts(observation)

    def encode(self, view: AnyView) -> Floats:
        encoded: Floats = self._encoder(view)
        return encoded if isinstance(self._encoder, Layout) else _checked(encoded)

    def mask(self, view: AnyView) -> Mask:
        if not view.choices:
            usual: Mask = self._betting_masks[view.to_call > 0][view.max_raise_to > 0]
            return usual.copy()
        return self.mask_of([self._number_of(choice.action) for choice in view.choices])

    def mask_of(self, numbers: Iterable[int]) -> Mask:
        mask = np.zeros(len(self.actions), np.int8)
        mask[list(numbers)] = 1
        return mask

    def action(self, number: Any, view: AnyView) -> Action:
        """Return the action that a number stands for in this view."""
        number = self._read(number)
        if (action := self.legal_action(number, view)) is not None:
            return action
        if self._replaces:
            return view.choices[-1].action if view.choices else CALL
        legal = ", ".join(f"{x} ({self.actions[x]})" for x in np.flatnonzero(self.mask(view)))
        raise IllegalActionError(
            f"Action {number} ({self.actions[number]}) is not legal now. "
            f"The action_mask allows {legal}."
        )

    def legal_action(self, number: int, view: AnyView) -> Action | None:
        """Return a number's action, or None if the mask rules it out."""
        if view.choices or number in self._choices:
            action = self._choices.get(number)
            return action if action in dict(view.choices) else None
        if number < _FIRST_RAISE:
            return CALL if number == _CALL else FOLD if view.to_call else None
        return _raise(self._bets[number - _FIRST_RAISE], view) if view.can_raise else None

    def _read(self, number: Any) -> int:
        try:
            if 0 <= (whole := index(number)) < len(self.actions):
                return whole
        except TypeError:
            pass
        raise IllegalActionError(
            f"An action is a whole number from 0 to {len(self.actions) - 1}, "
            f"not {reprlib.repr(number)}."
        )

    def _number_of(self, action: Action) -> int:
        if action not in self._numbers:
            raise ArenaError(
                f"{self.options['game']} offers {action}, which is not on the menu. "
                f"Give amounts={action.amount + 1} or more."
            )
        return self._numbers[action]


def stacked(observations: Sequence[Observation]) -> Observation:
    """Make one batch of observations, whose arrays have a row for each."""
    return {name: np.array([each[name] for each in observations]) for name in observations[0]}


def encoding_of(env: Any) -> Encoding:
    """Find the encoding of an environment, inside any of Gymnasium's or PettingZoo's wrappers."""
    if not isinstance(found := getattr(getattr(env, "unwrapped", 0), "encoding", 0), Encoding):
        raise ArenaError(
            f"env must be what arena.env.aec, single or vector returned, not {reprlib.repr(env)}."
        )
    return found


def _usual_encoder(game: Game, seats: int) -> PokerEncoder | BankedEncoder:
    return BankedEncoder(game) if game.is_banked else PokerEncoder(game, seats)


def _bets(game: Game, options: Given) -> tuple[Bet, ...]:
    if game.betting in ("no-limit", "pot-limit"):
        return tuple(options["bets"])
    if "bets" in options:
        raise ArenaError(f"{game.name} takes no bets: a player has no sizes to choose from.")
    return ("min",) if game.betting else ()


def _choices(game: Game, amounts: int) -> dict[Action, str]:
    """List the moves that are no bets, with their names."""
    choices: dict[Action, str] = {}
    for kind in game.move_kinds:
        if kind == DISCARD:
            choices |= {Action(kind, n): f"{kind} {card}" for n, card in enumerate(game.deck)}
        elif game.is_banked:
            choices[Action(kind)] = kind
        elif kind not in BETTING_MOVES:
            choices |= {Action(kind, amount): f"{kind} {amount}" for amount in range(amounts)}
    return choices


def _in_words(bet: Bet) -> str:
    return bet if bet == "all-in" else "raise min" if bet == "min" else f"raise {bet:g} pot"


def _raise(bet: Bet, view: View) -> Action:
    if isinstance(bet, str):
        return Action("raise", view.min_raise_to if bet == "min" else view.max_raise_to)
    return Action("raise", view.pot_raise(bet))


def _checked(encoded: object) -> Floats:
    try:
        numbers = np.array(encoded, np.float32)
        if numbers.ndim and numbers.size and np.isfinite(numbers).all():
            return numbers
    except (TypeError, ValueError):
        pass
    raise ArenaError(
        f"The encoder must return an array of finite numbers, not {reprlib.repr(encoded)}."
    )
