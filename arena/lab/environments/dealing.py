"""What every environment needs: a tournament's deals, rewards, spaces and the hand in words."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces

from arena.engine.luck.all_in import all_in_terms
from arena.engine.luck.terms import ALL_IN
from arena.engine.matches.job import secret, shuffled
from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.events import Line, events_of
from arena.games.game import AnyView, Hand, Result
from arena.games.holdem import HoldemHand
from arena.games.views import Outcome, View
from arena.lab.environments.encoding import Encoding, Observation
from arena.options.option import Given
from arena.options.shared import MatchOptions
from arena.tournaments.settings import Settings

MAX_IDLE_HANDS = 1000  # in a row, in which no agent has a decision
NO_HAND = "No hand is in play. Call reset() to deal one."
NO_DECISIONS = (
    f"No agent had a decision in {MAX_IDLE_HANDS:,} hands. Is the stack more than the blinds?"
)


class Dealer:
    """Deals hand after hand, as a tournament with the same seed would, and says what each paid."""

    def __init__(self, options: Given) -> None:
        self.settings = Settings.new(options.among(MatchOptions))
        self.rules, self.encoding = self.settings.rules, Encoding(options)
        self._all_in_ev = options["all_in_ev"]
        seats = range(self.rules.seats)
        self._setups = [self.rules.setup((*seats[first:], *seats[:first])) for first in seats]
        self.restart(self.settings.seed)
        self._shape = self.encoding.encode(self._any_view(options)).shape
        self._no_actions = self.encoding.mask_of(())
        self._bounds = (-np.inf, np.inf) if "encoder" in options else (0.0, 1.0)

    def restart(self, seed: object) -> None:
        self.seed, self._deal = str(seed), 0
        # Somebody who seeds every episode must not always get the same position and opponents.
        self._turn = secret(self.seed, b"button", 0, size=4)

    def deal(self) -> tuple[Hand, int]:
        """Deal the next hand, and say how many times the button has gone round."""
        game, size = self.rules.game, self.rules.seats
        orbit, first = divmod(self._turn + self._deal, size)
        cards = shuffled(self.seed, game, size, self._deal)
        self._deal += 1
        return GAMES[game].start(self._setups[first], cards), orbit

    def hands(self) -> Iterator[Hand]:
        """Deal for a caller that is looking for a hand with a decision in it."""
        for _ in range(MAX_IDLE_HANDS):
            yield self.deal()[0]
        raise ArenaError(NO_DECISIONS)

    def rewards(self, hand: Hand, result: Result) -> list[float]:
        """Return the big blinds that each position has won."""
        won: Any = result.won
        if self._all_in_ev and hand.has_all_in and isinstance(hand, HoldemHand):
            seed = secret(self.seed, b"showdowns", hand.deal)
            won = (won - all_in_terms(GAMES[self.rules.game], hand, seed)[ALL_IN]).tolist()
        return [chips / self.rules.big_blind for chips in won]

    def observe(self, view: AnyView) -> Observation:
        """Encode the view of the agent to act."""
        numbers = self.encoding.encode(view)
        if numbers.shape != self._shape:
            raise ArenaError(
                f"The encoder must always return one shape: it gave {self._shape}, "
                f"and now {numbers.shape}."
            )
        return {"observation": numbers, "action_mask": self.encoding.mask(view)}

    def idle(self, last: Observation | None) -> Observation:
        """Return what an agent with no decision gets: its last observation, and no actions."""
        numbers = last["observation"].copy() if last else np.zeros(self._shape, np.float32)
        return {"observation": numbers, "action_mask": self._no_actions.copy()}

    def observation_space(self) -> spaces.Dict:
        return spaces.Dict(
            observation=spaces.Box(*self._bounds, shape=self._shape, dtype=np.float32),
            action_mask=spaces.Box(0, 1, (len(self.encoding.actions),), np.int8),
        )

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(len(self.encoding.actions))

    def _any_view(self, options: Given) -> AnyView:
        view = next(hand.view() for hand in self.hands() if hand.actor is not None)
        self.restart(self.seed)
        game = GAMES[self.rules.game]
        is_usual = hasattr(view, "total") if game.is_banked else isinstance(view, View)
        if not is_usual and "encoder" not in options:
            raise ArenaError(f"{game.name} has views of its own kind. Give an encoder for them.")
        return view


def in_words(seen: AnyView | Outcome) -> str:
    """Tell a hand as far as one player knows it."""
    game = GAMES[seen.setup.game]
    names = game.position_names(len(seen.setup.seats))
    events = events_of(game, seen)
    lines = [Line(seen.position, "get {cards}", events[0].players[seen.position].cards)]
    lines += [line for event in events for line in event.said]
    return "\n".join(line.sentence(names, " ".join) for line in lines)
