"""The frames of a hand of blackjack."""

from collections.abc import Iterator
from dataclasses import replace

from arena.games.blackjack import POSITIONS, blackjack_total
from arena.games.cards import UNKNOWN, Cards, split_cards
from arena.hands.narration.frame import Event, Frame, HandSoFar, Seat, written_cards
from storage.records import unpack_moves

_RESULTS = {1: "win", 0: "push", -1: "lose"}


def blackjack_frames(hand: HandSoFar) -> Iterator[Frame]:
    def frame(event: Event, caption: str, dealers: Cards, actor: int | None = None) -> Frame:
        table = hand.clockwise(seats), hand.place_of(actor)
        return Frame(event, caption, *table, None, 0, dealers, _counted(dealers))

    def hold(position: int, cards: Cards, move: str = "") -> None:
        seats[position] = replace(seats[position], cards=cards, hand=_counted(cards), move=move)

    record, moves = hand.record, unpack_moves(hand.record.moves)
    known, dealers = list(map(split_cards, record.cards)), split_cards(record.board)
    actors = [*(move[1] for move in moves), hand.actor]
    seats = [
        Seat(name, place, None, record.big_blind, ())
        for name, place in zip(hand.names, POSITIONS, strict=False)
    ]
    for position, cards in enumerate(known):
        hold(position, _first(2, cards))
    one_up = _first(2, dealers[:1])
    yield frame("deal", f"The dealer shows {written_cards(dealers[:1])}", one_up, actors[0])

    for (_, position, kind, _), actor in zip(moves, actors[1:], strict=True):
        cards = _first(len(seats[position].cards) + (kind == "hit"), known[position])
        hold(position, cards, kind)
        caption = hand.says(position, kind)
        if total := seats[position].hand:
            caption += f": {written_cards(cards[-1:])} makes" if kind == "hit" else " on"
            caption += f" {total}"
        yield frame("move", caption, one_up, actor)
    if hand.actor is not None:
        return

    for position, cards in enumerate(hand.shown):
        hold(position, cards)
    for held in range(2, len(dealers) + 1):
        verb, cards = "draws" if held > 2 else "turns over", dealers[:held]
        caption = f"The dealer {verb} {written_cards(cards[-1:])}"
        caption += f": {total}" if (total := _counted(cards)) else ""
        yield frame("move" if held > 2 else "showdown", caption, cards)
    results = []
    for position, won in enumerate(record.won):
        seat, result = seats[position], _RESULTS[(won > 0) - (won < 0)]
        seats[position] = replace(seat, bet=0, collects=seat.bet + won, won=won)
        results.append(hand.says(position, result) + f" with {seat.hand}" * bool(seat.hand))
    yield frame("result", ". ".join(results), dealers)


def _first(count: int, known: Cards) -> Cards:
    return (known + (UNKNOWN,) * count)[:count]


def _counted(cards: Cards) -> str:
    if UNKNOWN in cards:
        return ""
    total = blackjack_total(cards)
    if total > 21:
        return f"{total}, bust"
    # A ten more changes nothing only if an ace can drop from 11 to 1.
    return (
        f"soft {total}" if total < 21 and blackjack_total((*cards, "Ts")) == total else str(total)
    )
