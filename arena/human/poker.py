"""A hand of hold'em or Leduc, told to a person who plays it."""

from collections.abc import Sequence

from click import echo, style

from arena.games.actions import Action, Move
from arena.games.hand_names import best_hand
from arena.games.holdem import BOARD_SIZES, STREETS
from arena.games.positions import positions_in
from arena.games.views import Outcome, Setup, View
from arena.hands.narration.frame import does
from arena.human.answers import betting_action, betting_choices
from arena.human.person import YOU, faces


class PokerNarrator:
    """Lists are by position."""

    def __init__(self, setup: Setup, names: Sequence[str]) -> None:
        self._setup, self._names = setup, names
        self._paid = list(setup.antes)  # on earlier streets
        self._bets = list(setup.blinds)
        self._street = ""
        self._moves_told = 0

    def turn(self, view: View) -> str:
        self._catch_up(view)
        made = f" ({best_hand(view.hole + view.board)[0]})" if view.board else ""
        chips = f"pot {view.pot:,}, your stack {view.stacks[view.position]:,}"
        echo(f"  You hold {faces(view.hole)}{made}: {chips}")
        return betting_choices(view)

    def action(self, answer: str, view: View) -> Action:
        return betting_action(answer, view)

    def ending(self, outcome: Outcome) -> None:
        self._catch_up(outcome)
        echo(style("Showdown" if any(outcome.shown) else "Result", bold=True))
        for name, hole in zip(self._names, outcome.shown, strict=True):
            if hole:
                echo(f"  {does(name, 'show')} {faces(hole)}: {best_hand(hole + outcome.board)[0]}")
        for position in dict.fromkeys((*outcome.winners, outcome.position)):
            won = outcome.won[position]
            verb, amount = (
                ("win" if won > 0 else "lose", f"{abs(won):,}") if won else ("break", "even")
            )
            echo(f"  {does(self._names[position], verb)} {amount}")

    def _catch_up(self, seen: View | Outcome) -> None:
        if not self._street:
            self._begin(seen)
        for move in seen.history[self._moves_told :]:
            self._deal_up_to(move.street, seen)
            echo(f"  {self._told(move)}")
        self._moves_told = len(seen.history)
        self._deal_up_to(next(x for x in STREETS if BOARD_SIZES[x] >= len(seen.board)), seen)

    def _begin(self, seen: View | Outcome) -> None:
        self._street, setup = STREETS[0], self._setup
        places = positions_in(setup.game, len(self._names))
        place_width, name_width = max(map(len, places)), max(map(len, self._names))
        for place, name, stack, blind in zip(
            places, self._names, setup.stacks, setup.blinds, strict=True
        ):
            hole = faces(seen.hole) if name == YOU.label else " ".join(["··"] * len(seen.hole))
            posts = f"  posts {blind:,}" if blind else ""
            echo(f"  {place:<{place_width}}  {name:<{name_width}}  {stack:,}  {hole}{posts}")
        echo(style("Preflop", bold=True))

    def _deal_up_to(self, street: str, seen: View | Outcome) -> None:
        while self._street != street:
            self._street = STREETS[STREETS.index(self._street) + 1]
            self._paid = [paid + bet for paid, bet in zip(self._paid, self._bets, strict=True)]
            self._bets = [0] * len(self._bets)
            board = faces(seen.board[: BOARD_SIZES[self._street]])
            echo(
                f"{style(self._street.capitalize(), bold=True)}  {board}  (pot {sum(self._paid):,})"
            )

    def _told(self, move: Move) -> str:
        _, position, kind, total = move
        words = does(self._names[position], kind)
        if not total:
            return words
        words += f" to {total:,}" if kind == "raise" else f" {total - self._bets[position]:,}"
        self._bets[position] = total
        is_all_in = self._paid[position] + total == self._setup.stacks[position]
        return f"{words}, all-in" if is_all_in else words
