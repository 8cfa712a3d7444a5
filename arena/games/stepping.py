"""The public hand, which a search or a learner steps, copies and deals anew."""

import reprlib
from collections.abc import Callable, Sequence
from random import Random
from typing import Self

from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.actions import BETS, CALL, FOLD, Action, IllegalActionError, Move, action_of
from arena.games.cards import Cards
from arena.games.game import AnyView, Deal
from arena.games.game import Hand as State
from arena.games.redealing import dealt_around, seen_in_hand, seen_in_view
from arena.games.views import Outcome, Setup, describe_choices

# The first deal nearly always fits. A long run of hits by a neighbour in blackjack needs many.
MAX_TRIES = 50_000


class IllegalStepError(IllegalActionError, ArenaError):
    """A caller's mistake. If it escapes from a bot's search, it is a crash and not its answer."""


class Hand:
    """One hand of any game, in which the caller makes every player's moves.

    Get one from `arena.new_hand`, or from `Hand.from_view`. Its cards are all drawn when it is
    made, so it has no turns for chance, and a copy runs out the same board.
    """

    __slots__ = ("_deal", "_state")

    def __init__(self, setup: Setup, deal: Deal) -> None:
        self._deal = deal
        self._state = GAMES.to_play(setup.game).start(setup, deal)

    @classmethod
    def from_view(cls, view: AnyView, rng: Random) -> Self:
        """Make a hand that has reached this view, with random cards wherever it shows none."""
        if not isinstance(getattr(view, "setup", None), Setup) or isinstance(view, Outcome):
            raise ArenaError(f"from_view needs the view that a bot gets, not {reprlib.repr(view)}.")
        game = GAMES.to_play(view.setup.game)
        _check_generator(rng)
        return cls._fitting(
            view.setup,
            view.history,
            lambda: dealt_around(game, seen_in_view(game, view, rng), rng),
            lambda state: state.actor == view.position and state.view() == view,
        )

    @property
    def actor(self) -> int | None:
        """The position to act, or None once the hand has ended."""
        return self._state.actor

    @property
    def holes(self) -> tuple[Cards, ...]:
        """By position, the cards that each player holds."""
        return tuple(self._state.held)

    @property
    def board(self) -> Cards:
        """The board, as far as it has been dealt."""
        return self._state.board

    @property
    def history(self) -> tuple[Move, ...]:
        """The moves so far."""
        return self._state.history

    @property
    def won(self) -> tuple[int, ...]:
        """By position, the net chips of a hand that has ended."""
        return self._ended().result().won

    def view(self) -> AnyView:
        """Return what the actor may know. It is what a bot would be given."""
        if self._state.actor is None:
            raise ArenaError("The hand is over, so nobody has a view. Read `won` or `outcome`.")
        return self._state.view()

    def outcome(self, position: int) -> Outcome:
        """Return what one player knows of a hand that has ended, as `Bot.end_hand` gets it."""
        return self._ended().outcome(self._checked(position), self._state.result())

    def actions(self, pot_fractions: Sequence[float] = ()) -> list[Action]:
        """List the legal actions, with a fold only against a bet. An ended hand has none.

        The raises are the smallest, the largest, and one for each of `pot_fractions`.
        """
        if self._state.actor is None:
            return []
        view = self._state.view()
        if view.choices:
            return [choice.action for choice in view.choices]
        actions = [FOLD, CALL] if view.to_call else [CALL]
        if view.can_raise:
            amounts = {view.min_raise_to, view.max_raise_to, *map(view.pot_raise, pot_fractions)}
            actions += [Action("raise", amount) for amount in sorted(amounts)]
        return actions

    def apply(self, action: Action) -> None:
        """Play the actor's action, or raise `IllegalActionError` and change nothing."""
        if self._state.actor is None:
            raise IllegalStepError(f"{reprlib.repr(action)} cannot be played: the hand is over.")
        if not _is_legal(action, view := self._state.view()):
            what = "legal" if isinstance(action, Action) else "an Action"
            legal = f"Position {view.position} may {describe_choices(view)}."
            raise IllegalStepError(f"{reprlib.repr(action)} is not {what}. {legal}")
        self._state.apply(action)

    def after(self, action: Action) -> Self:
        """Return a copy in which the action has been played."""
        hand = self.copy()
        hand.apply(action)
        return hand

    def copy(self) -> Self:
        """Return a hand with the same cards and moves, which goes its own way from here."""
        # Playing the moves again is quicker than `deepcopy`, and needs nothing of a plugin.
        hand = type(self)(self._state.setup, self._deal)
        for _, _, kind, amount in self._state.history:
            hand._state.apply(action_of(kind, amount))
        return hand

    __copy__ = copy

    def redealt(self, position: int, rng: Random) -> Self:
        """Return a copy with new random cards in place of all that this player has not seen."""
        if self._state.actor is None:
            raise ArenaError("The hand is over, so it cannot be dealt anew.")
        _check_generator(rng)
        real, game = self._state, GAMES.to_play(self._state.setup.game)
        own = real.held[self._checked(position)]

        def looks_the_same(state: State) -> bool:
            if (state.actor, state.held[position], state.board) != (real.actor, own, real.board):
                return False
            return real.actor != position or state.view() == real.view()

        return self._fitting(
            real.setup,
            real.history,
            lambda: dealt_around(game, seen_in_hand(game, real, position, rng), rng),
            looks_the_same,
        )

    def __repr__(self) -> str:
        cards = " ".join(filter(None, map("".join, (*self.holes, ("|",), self.board))))
        moves = "".join(f", {x.kind} {x.amount or ''}".rstrip() for x in self.history)
        turn = "over" if self.actor is None else f"position {self.actor} to act"
        return f"<Hand of {self._state.setup.game}: {cards.removesuffix(' |')}{moves}, {turn}>"

    @classmethod
    def _fitting(
        cls,
        setup: Setup,
        history: tuple[Move, ...],
        deal: Callable[[], Deal],
        fits: Callable[[State], bool],
    ) -> Self:
        """Deal until the moves can be made again and the hand `fits`: rejection sampling."""
        for _ in range(MAX_TRIES):
            hand = cls(setup, deal())
            if _plays(hand._state, history) and fits(hand._state):
                return hand
        raise ArenaError(
            f"No deal of {setup.game} was found in {MAX_TRIES:,} that leads to what this player "
            "sees. A view must be whole, as its dealer gave it."
        )

    def _ended(self) -> State:
        if self._state.actor is not None:
            raise ArenaError(f"The hand is not over: position {self._state.actor} is to act.")
        return self._state

    def _checked(self, position: int) -> int:
        if position not in range(players := len(self._state.setup.seats)):
            raise ArenaError(f"There is no position {position!r}: they are 0 to {players - 1}.")
        return position


def _check_generator(rng: object) -> None:
    if not hasattr(rng, "getrandbits"):  # which the module `random` has too
        raise ArenaError(
            f"rng must be a random.Random, such as a bot's self.rng, not {reprlib.repr(rng)}."
        )


def _is_legal(action: object, view: AnyView) -> bool:
    if not isinstance(action, Action):
        return False
    if view.choices:
        return any(action == choice.action for choice in view.choices)
    if action.kind != "raise":
        return action.kind in BETS
    amount = action.amount
    return type(amount) is int and 0 < view.min_raise_to <= amount <= view.max_raise_to


def _plays(state: State, history: tuple[Move, ...]) -> bool:
    """Make these moves, and say whether the cards let the same players make them."""
    try:
        for _, position, kind, amount in history:
            if state.actor != position:
                return False
            state.apply(action_of(kind, amount))
    except IllegalActionError:
        return False
    return state.history == history
