"""The events of a hand of blackjack."""

from collections.abc import Iterator, Sequence

from arena.games.blackjack import STREET, BlackjackView, blackjack_total
from arena.games.cards import UNKNOWN, Cards
from arena.games.events import Event, EventKind, HandSoFar, Line, Player
from arena.games.game import Game
from arena.games.views import Outcome

_RESULTS = {1: "win", 0: "push", -1: "lose"}


def narrate(_: Game, seen: HandSoFar | BlackjackView | Outcome) -> Iterator[Event]:
    """Follow the cards through a hand. Its history is written once they are all face up."""

    def event(kind: EventKind, said: Sequence[Line], written: Sequence[Line] = ()) -> Event:
        table = tuple(players), next(actors, None), STREET, dealers
        return Event(kind, said, written, *table, dealer_hand=_counted(dealers))

    def hold(position: int, cards: Cards, move: str = "") -> Player:
        players[position] = Player(None, stake, cards, move=move, hand=_counted(cards))
        return players[position]

    hand = seen if isinstance(seen, HandSoFar) else _known(seen)
    actors = iter([*(move.position for move in hand.history), hand.actor])
    stake, dealers = hand.setup.big_blind, _first(2, hand.board[:1])
    players = [Player(None, stake, ())] * len(hand.holes)
    for position, cards in enumerate(hand.holes):
        hold(position, _first(2, cards))
    yield event("deal", [Line(None, "The dealer shows {cards}", dealers[:1])])

    for move in hand.history:
        count = len(players[move.position].cards) + (move.kind == "hit")
        player = hold(move.position, _first(count, hand.holes[move.position]), move.kind)
        words = "hit: {cards} makes" if move.kind == "hit" else "stand on"
        words = f"{words} {player.hand}" if player.hand else move.kind
        yield event("move", [Line(move.position, words, player.cards[-1:])])
    if hand.actor is not None:
        return

    steps = []
    for position, cards in enumerate(hand.shown):
        hold(position, cards)
        steps += [Line(position, f"{{player}} {step}") for step in _steps(cards)]
    if any(blackjack_total(cards) <= 21 for cards in hand.shown):
        steps += [Line(None, f"The dealer {step}") for step in _steps(hand.board)]
    for count in range(2, len(hand.board) + 1):
        dealers, verb = hand.board[:count], "draws" if count > 2 else "turns over"
        line = Line(None, f"The dealer {verb} {{cards}}: {_counted(dealers)}", dealers[-1:])
        yield event("move", [line]) if count > 2 else event("showdown", [line], steps)

    said, written = [], []
    for position, won in enumerate(hand.won):
        player, result = players[position], _RESULTS[(won > 0) - (won < 0)]
        players[position] = player._replace(bet=0, collects=stake + won, won=won)
        said.append(Line(position, f"{result} with {player.hand}"))
        written.append(Line(position, f"{result}: {score_of(player.cards, dealers)}"))
    yield event("result", said, written)


def score_of(cards: Cards, dealers: Cards) -> str:
    """Compare a player's total with the dealer's, as in `19 to 20`."""
    total, dealer = blackjack_total(cards), blackjack_total(dealers)
    return "bust" if total > 21 else f"{total} to {'a bust' if dealer > 21 else dealer}"


def _known(seen: BlackjackView | Outcome) -> HandSoFar:
    if isinstance(seen, Outcome):
        holes = [cards if at == seen.position else cards[:1] for at, cards in enumerate(seen.shown)]
        ended = HandSoFar(seen.setup, holes, seen.board, seen.history)
        return ended._replace(shown=seen.shown, won=seen.won)
    holes = [seen.cards if at == seen.position else (up,) for at, up in enumerate(seen.upcards)]
    return HandSoFar(seen.setup, holes, (seen.dealer_card,), seen.history, actor=seen.position)


def _steps(cards: Cards) -> Iterator[str]:
    for held in range(2, len(cards)):
        yield f"hits on {blackjack_total(cards[:held])} and gets {cards[held]}"
    total = blackjack_total(cards)
    yield f"busts with {total}" if total > 21 else f"stands on {total}"


def _first(count: int, known: Cards) -> Cards:
    return (known + (UNKNOWN,) * count)[:count]


def _counted(cards: Cards) -> str:
    if UNKNOWN in cards:
        return ""
    total = blackjack_total(cards)
    # A ten more changes nothing only if an ace can drop from 11 to 1.
    is_soft = total < 21 and blackjack_total((*cards, "Ts")) == total
    return f"{total}, bust" if total > 21 else f"soft {total}" if is_soft else str(total)
