"""A hand of blackjack, told to a person who plays it."""

from collections.abc import Sequence

from click import echo, style

from arena.games.actions import Action
from arena.games.blackjack import BlackjackView, blackjack_total
from arena.games.cards import Cards
from arena.games.views import Outcome
from arena.human.answers import drawing_action
from arena.human.person import faces

_RESULTS = {1: "won", 0: "push", -1: "lost"}


class BlackjackNarrator:
    def __init__(self, names: Sequence[str]) -> None:
        self._names = names  # by position
        self._width = max(map(len, ("dealer", *names)))

    def turn(self, view: BlackjackView) -> str:
        if len(view.cards) == 2:
            self._row("dealer", f"{faces((view.dealer_card,))} ··")
            for position, name in enumerate(self._names):
                if position != view.position:
                    moves = [move.kind for move in view.history if move.position == position]
                    face_down = " ··" * (1 + moves.count("hit"))
                    did = f"  {', '.join(f'{kind}s' for kind in moves)}" if moves else ""
                    self._row(name, f"{faces((view.upcards[position],))}{face_down}{did}")
        total = f"soft {view.total}" if view.soft else view.total
        self._row(self._names[view.position], f"{faces(view.cards)}  {total}")
        return "[h]it, [s]tand"

    def action(self, answer: str, view: BlackjackView) -> Action:
        return drawing_action(answer)

    def ending(self, outcome: Outcome) -> None:
        echo(style("Result", bold=True))
        self._row("dealer", _counted(outcome.board))
        for name, cards, won in zip(self._names, outcome.shown, outcome.won, strict=True):
            self._row(name, f"{_counted(cards)}: {_RESULTS[won]}")

    def _row(self, name: str, text: str) -> None:
        echo(f"  {name:<{self._width}}  {text}")


def _counted(cards: Cards) -> str:
    total = blackjack_total(cards)
    return f"{faces(cards)}  {total}{', bust' if total > 21 else ''}"
