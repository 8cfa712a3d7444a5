"""A hand's events, printed for the person who plays it at a terminal."""

from collections.abc import Sequence

from click import echo, secho, style

from arena.games import GAMES
from arena.games.cards import UNKNOWN, Cards
from arena.games.events import Event, Line, events_of
from arena.games.game import AnyView
from arena.games.views import Outcome, Setup
from arena.hands.narration.frames import SUIT_SIGNS

_COLOURS = {"c": "green", "d": "bright_blue", "h": "red"}


class _Printer:
    """The printer of one hand. It is given only what a bot in this seat would be."""

    def __init__(self, setup: Setup, names: Sequence[str]) -> None:
        self._game, self._setup, self._names = GAMES[setup.game], setup, names  # by position
        self._told = 0  # how many events


class BettingPrinter(_Printer):
    """Prints each move and street as it happens."""

    def turn(self, view: AnyView) -> None:
        """Print what has happened since the last turn, and where the person stands."""
        now = self._catch_up(view)
        own, pot = now.players[view.position], now.pot + sum(each.bet for each in now.players)
        made = f" ({own.hand})" * bool(own.hand)
        echo(f"  You hold {_faces(own.cards)}{made}: pot {pot:,}, your stack {own.stack:,}")

    def ending(self, outcome: Outcome) -> None:
        """Print the rest of the hand, and who won it."""
        players = self._catch_up(outcome).players
        secho("Showdown" if any(outcome.shown) else "Result", bold=True)
        for position, player in enumerate(players):
            if outcome.shown[position]:
                made = f": {player.hand}" * bool(player.hand)
                self._say(Line(position, "show {cards}" + made, player.cards))
        for position in dict.fromkeys((*outcome.winners, outcome.position)):
            won = outcome.won[position]
            words = f"win {won:,}" if won > 0 else f"lose {-won:,}" if won else "break even"
            self._say(Line(position, words))

    def _catch_up(self, seen: AnyView | Outcome) -> Event:
        events = events_of(self._game, seen)
        for event in events[self._told :]:
            street = style(event.street.capitalize(), bold=True)
            if event.kind == "deal":
                self._seats(event)
                echo(street)
            elif event.kind == "street":
                board = f"  {_faces(event.board)}" * bool(event.board)
                echo(f"{street}{board}  (pot {event.pot:,})")
            elif event.kind == "move":
                self._say(*event.said)
        self._told = len(events)
        return events[-1]

    def _seats(self, deal: Event) -> None:
        places = self._game.position_names(len(self._names))
        place_width, name_width = max(map(len, places)), max(map(len, self._names))
        for place, name, stack, player in zip(
            places, self._names, self._setup.stacks, deal.players, strict=True
        ):
            seat = f"{place:<{place_width}}  {name:<{name_width}}  {stack:,}"
            echo(f"  {seat}  {_faces(player.cards)}" + f"  posts {player.bet:,}" * bool(player.bet))

    def _say(self, *lines: Line) -> None:
        for line in lines:
            echo(f"  {line.sentence(self._names, _faces)}")


class HousePrinter(_Printer):
    """Prints a row for each hand, in a game against the house."""

    def turn(self, view: AnyView) -> None:
        """Print the person's cards, and at their first turn everyone else's."""
        events = events_of(self._game, view)
        if not self._told:
            self._row("dealer", events[-1].board)
            for position, player in enumerate(events[-1].players):
                if position != view.position:
                    moves = (f"{move.kind}s" for move in view.history if move.position == position)
                    self._row(self._names[position], player.cards, ", ".join(moves))
        self._told, own = len(events), events[-1].players[view.position]
        self._row(self._names[view.position], own.cards, own.hand)

    def ending(self, outcome: Outcome) -> None:
        """Print every hand with its total, which can be soft no more."""
        end = events_of(self._game, outcome)[-1]
        secho("Result", bold=True)
        self._row("dealer", end.board, end.dealer_hand.removeprefix("soft "))
        for name, player, won in zip(self._names, end.players, outcome.won, strict=True):
            result = "won" if won > 0 else "lost" if won else "push"
            self._row(name, player.cards, f"{player.hand.removeprefix('soft ')}: {result}")

    def _row(self, name: str, cards: Cards, words: str = "") -> None:
        width = max(map(len, ("dealer", *self._names)))
        echo(f"  {name:<{width}}  {_faces(cards)}  {words}".rstrip())


def _faces(cards: Cards) -> str:
    return " ".join(
        "··"
        if card == UNKNOWN
        else style(card[0] + SUIT_SIGNS[card[1]], fg=_COLOURS.get(card[1]), bold=True)
        for card in cards
    )
