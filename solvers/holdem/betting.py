"""One round of no-limit betting between two players. Player 0 acts first after the flop."""

from math import inf
from typing import NamedTuple

from solvers.tree import FOLD, LEAF, SHOWDOWN, Node

OVER = -1  # the actor, once the round has ended
ALL_IN_FROM = 0.7  # a raise that would take this much of what is left takes it all


class Spot(NamedTuple):
    """A point in a round, in chips. Values count from an even split of `pot`, so sum to zero."""

    pot: int  # all but the two players' bets on this street
    stack: int  # the most that both can bet on this street
    big_blind: int
    bets: tuple[int, int] = (0, 0)
    actor: int = 0
    closes: bool = False  # whether a check or a call ends the round
    last_raise: int = 0
    raises: int = 0  # since the root
    line: tuple[int, ...] = ()  # since the root: each player's bet after it acted, or -1 to fold

    def after(self, bet: int) -> "Spot":
        """Return the spot after the actor folds (-1), or makes its bet up to `bet`."""
        pot, stack, big_blind, bets, actor, closes, last_raise, raises, line = self
        if bet < 0:
            return self._replace(line=(*line, bet))
        step = bet - max(bets)
        bets = (bets[0], bet) if actor else (bet, bets[1])
        ends = not step and (closes or bet == stack)
        turn = (OVER if ends else 1 - actor, True, max(step, last_raise), raises + (step > 0))
        return Spot(pot, stack, big_blind, bets, *turn, (*line, bet))

    def next_round(self) -> "Spot":
        bet = self.bets[0]
        return Spot(self.pot + 2 * bet, self.stack - bet, self.big_blind, line=self.line)


class Menu(NamedTuple):
    """The bets that a tree has, beside fold, call and all-in."""

    sizes: tuple[tuple[float, ...], ...]  # in pots: for its first bet or raise, its second, ...
    largest_all_in: float = inf  # in pots. Far larger ones are never right, and slow to rule out

    def raises(self, spot: Spot) -> list[int]:
        top = max(spot.bets)
        pot, left = spot.pot + 2 * top, spot.stack - top
        least = max(spot.last_raise, spot.big_blind)
        sizes = self.sizes[spot.raises] if spot.raises < len(self.sizes) else ()
        steps = {max(round(size * pot), least) for size in sizes}
        steps = {step if step < ALL_IN_FROM * left else left for step in steps}
        if left <= self.largest_all_in * pot:
            steps.add(left)
        return [top + step for step in sorted(steps) if step > 0]


class Round(NamedTuple):
    """The game below some roots, as far as the end of their betting round."""

    menu: Menu
    is_last: bool

    def describe(self, spot: Spot) -> Node[Spot]:
        pot, stack, _, bets, actor, *_, line = spot
        if line and line[-1] < 0:
            return Node(FOLD, 0, (pot / 2 + bets[actor]) * (1 if actor else -1))
        if actor == OVER:
            is_final = self.is_last or bets[0] == stack
            return Node(SHOWDOWN if is_final else LEAF, 0, pot / 2 + bets[0])
        folds = [-1] * (bets[actor] < max(bets))
        choices = [*folds, max(bets), *self.menu.raises(spot)]
        return Node(actor, 0, 0, [spot.after(bet) for bet in choices])
