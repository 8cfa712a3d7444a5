"""Making a variant of hold'em from its deck, hole cards, ranking and betting."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, Literal

from arena.errors import ArenaError
from arena.games.actions import BETTING_MOVES, Action, Choice, IllegalActionError, Move
from arena.games.cards import DECK, Cards
from arena.games.game import Betting, Deal, Game, Result
from arena.games.hand_names import leave_unnamed, name_hand, name_omaha_hand, name_short_deck_hand
from arena.games.holdem import LIMIT_MAX_WAGERED, NO_LIMIT, HoldemHand
from arena.games.rankings import SHORT_DECK, Rank, high_rank, omaha_rank, short_deck_rank
from arena.games.views import Setup, View, describe_choices

_RANKINGS = {
    "high": (high_rank, name_hand),
    "omaha": (omaha_rank, name_omaha_hand),
    "short-deck": (short_deck_rank, name_short_deck_hand),
}
_DEALERS_OWN = {"start", "streets", "rank", "face_up", "dealers"}  # fields that it would not heed


class FlopHand(HoldemHand):
    """A hand of a flop game with moves that are no bets. Override `choices` and `choose`.

    When a street's cards have been dealt, and before its betting, each player who has not folded
    is offered its choices once, in order of position. Players who are all-in are asked too.
    """

    held: list[Cards]

    def __init__(self, setup: Setup, deal: Deal, **rules: Any) -> None:
        self._offered: tuple[Choice, ...] = ()
        self._to_choose = list(range(len(setup.seats)))
        super().__init__(setup, deal, **rules)

    def choices(self, position: int) -> Iterable[Choice]:
        """The moves that this player must pick from on this street, or none."""
        return ()

    def choose(self, position: int, action: Action) -> None:
        """Carry out one of the player's choices, as by changing `self.held[position]`."""

    def view(self) -> View:
        return super().view()._replace(choices=self._offered)

    def apply(self, action: Action) -> None:
        if self.actor is None or not self._offered:
            return super().apply(action)
        if action not in dict(self._offered):
            raise IllegalActionError(f"the legal actions are {describe_choices(self.view())}")
        self.choose(self.actor, action)
        self.history += (Move(self.street, self.actor, *action),)
        return self._pass_turn()

    def result(self, mucked: Sequence[int] = (), shown: Deal | None = None) -> Result:
        return super().result(mucked, shown or Deal(tuple(self.held), self.deal.runout))

    def _pass_turn(self) -> None:
        self.held = list(self.held)
        while self._to_choose:
            position = self._to_choose.pop(0)
            self._offered = tuple(self.choices(position))
            if self._offered:
                self.actor = position
                self.to_call = self.min_raise_to = self.max_raise_to = 0
                return None
        self._offered = ()
        if self._waiting or self.street == "river" or self._live == 1:
            return super()._pass_turn()
        self._deal_street()
        self.bets = [0] * len(self.bets)  # even if the betting is over
        self._to_choose = [position for position, out in enumerate(self.folded) if not out]
        return self._pass_turn()


def flop_game(
    name: str,
    title: str,
    *,
    deck: Sequence[str] = DECK,
    hole_cards: int = 2,
    ranking: Literal["high", "omaha", "short-deck"] | Rank = "high",
    betting: Betting = "no-limit",
    hand: type[HoldemHand] = HoldemHand,
    moves: Sequence[str] = (),
    **fields: Any,
) -> Game:
    """Make a game with hold'em's blinds, streets and pots, for as many as nine seats.

    `ranking` may be a function of hole cards and board, whose highest number wins. `hand` is a
    subclass of `FlopHand`, and `moves` names the kinds of its choices. Any other keyword sets that
    field of the `Game`.
    """
    if betting not in ("no-limit", "pot-limit", "fixed-limit"):
        raise ArenaError(f"{name}: betting is no-limit, pot-limit or fixed-limit, not {betting!r}.")
    if not callable(ranking) and ranking not in _RANKINGS:
        known = ", ".join(_RANKINGS)
        raise ArenaError(f"{name}: ranking is a function or one of {known}, not {ranking!r}.")
    if ranking == "short-deck" and not set(deck) <= set(SHORT_DECK):
        raise ArenaError(f"{name}: the short-deck ranking needs a deck with no card below a six.")
    if fixed := sorted(fields.keys() & _DEALERS_OWN):
        raise ArenaError(f"{name}: the hold'em dealer does not let a game set {fixed[0]}.")
    if unknown := sorted(fields.keys() - Game._fields):
        raise ArenaError(f"{name}: a game has no field {unknown[0]}.")
    if len(set(deck).intersection(DECK)) < len(deck):
        raise ArenaError(f"{name}: a deck has cards such as 'As' and 'Td', each at most once.")
    fewest = 2 if ranking == "omaha" else 1
    if not fewest <= hole_cards <= (most := (len(deck) - 5) // 2):
        raise ArenaError(f"{name}: hole_cards must be from {fewest} to {most}, not {hole_cards}.")
    rank, namer = (ranking, leave_unnamed) if callable(ranking) else _RANKINGS[ranking]
    game = Game(
        name=name,
        title=title,
        start=partial(hand, betting=betting, rank=rank),
        table_sizes=range(2, min(9, (len(deck) - 5) // hole_cards) + 1),
        deck=tuple(deck),
        hole_cards=hole_cards,
        move_kinds=(*BETTING_MOVES, *moves),
        betting=betting,
        rank=rank,
        name_hand=namer,
        most_wagered=LIMIT_MAX_WAGERED if betting == "fixed-limit" else None,
        luck=NO_LIMIT.luck,
        tracker=NO_LIMIT.tracker,
    )
    return game._replace(**fields)
