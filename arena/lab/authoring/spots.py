"""The awkward spots that `arena check` deals. The bot under test is in seat 0."""

from collections.abc import Callable
from typing import NamedTuple

from arena.games import GAMES
from arena.games.actions import CALL, Action, raise_to
from arena.games.game import AnyView, Game
from arena.games.views import View, fallback
from storage.hands import UNKNOWN_STACK


def _call(view: View) -> Action:
    return CALL


def _raise_once(view: View) -> Action:
    opening = max(view.bets) <= view.setup.big_blind
    return raise_to(view.min_raise_to) if view.can_raise and opening else CALL


def _raise_a_few_times(view: View) -> Action:
    cheap = max(view.bets) <= 5 * view.setup.big_blind
    return raise_to(view.min_raise_to) if view.can_raise and cheap else CALL


def _shove(view: View) -> Action:
    return raise_to(view.max_raise_to) if view.can_raise else CALL


class Scenario(NamedTuple):
    name: str
    betting: Callable[[View], Action]  # the opponents'
    stacks: tuple[int, ...] = (1000,)  # by seat; the last one repeats
    choice: str = ""  # the kind of move that they prefer, among those that are no bets

    def action(self, view: AnyView) -> Action:
        """What an opponent does."""
        if not view.choices:
            return self.betting(view)
        return next((x for x, _ in view.choices if x.kind == self.choice), fallback(view))

    def stack(self, seat: int) -> int:
        return self.stacks[min(seat, len(self.stacks) - 1)]


EVEN_SPOTS = (
    Scenario("everyone calls", _call),
    Scenario("facing bets", _raise_once),
    Scenario("facing re-raises", _raise_a_few_times),
    Scenario("facing the largest raise", _shove),
)
UNEVEN_SPOTS = (
    Scenario("less than a blind", _call, (7, 1000)),
    Scenario("too short for a full raise", _raise_once, (27, 1000)),
    Scenario("no raise possible", _shove, (1000, 18)),
    Scenario("side pots", _shove, (120, 15, 45, 300, 70, 1000)),
)


def spots_for_fixed_stakes(game: Game, stack: int) -> tuple[Scenario, ...]:
    """List the spots for fixed stakes, many times over: only cards can make them awkward."""
    if game.betting:
        return 6 * tuple(spot._replace(stacks=(stack,)) for spot in EVEN_SPOTS)
    return 25 * tuple(
        Scenario(f"any neighbour {kind}s", _call, (stack,), kind)
        for kind in reversed(game.move_kinds)
    )


def view_in_words(view: AnyView) -> str:
    if not isinstance(view, View):  # a game's own kind of view may have a `summary`
        return str(getattr(view, "summary", view))
    board = f" on {' '.join(view.board)}" if view.board else ""
    if not board and "flop" in GAMES[view.setup.game].streets:
        board = " before the flop"
    is_known = view.setup.stacks[view.position] != UNKNOWN_STACK
    stack = view.stacks[view.position] if is_known else "?"
    return f"{' '.join(view.hole)}{board}, pot {view.pot}, {view.to_call} to call, stack {stack}"
