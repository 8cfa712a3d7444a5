"""A stored hand's events in words, as a poker player reads them."""

from collections.abc import Iterator, Sequence
from textwrap import indent

from arena.games import GAMES
from arena.games.events import HandSoFar, worth
from arena.games.game import Game
from arena.hands.narration.stored import stored_events
from storage.hands import UNKNOWN_STACK, HandNotes
from storage.records import StoredHand


def tell(stored: StoredHand, notes: HandNotes) -> str:
    """Write a hand's history, and then its faults and what its bots printed."""
    game, (hand, events) = GAMES[stored.game], stored_events(stored)
    places = game.position_names(len(stored.labels))
    players = [f"{label} ({place})" for label, place in zip(stored.labels, places, strict=True)]
    seats = (
        _first_cards(game, hand, players) if game.is_banked else _seats(hand, places, stored.labels)
    )
    sections = [(_title(game, hand, stored, notes), list(seats))]
    showdown: list[tuple[str, list[str]]] = []  # which a history puts after the whole board
    for event in events:
        lines = [line.sentence(players, " ".join) for line in event.written]
        if event.kind == "deal":
            sections.append((event.street.capitalize(), lines))
        elif event.kind == "street":
            board = f": {' '.join(event.board)}" * bool(event.board)
            sections.append((event.street.capitalize() + board + _pot(event.pot, hand), lines))
        elif event.kind == "showdown" and not game.is_banked:
            showdown = [("Showdown", lines)]
        elif event.kind == "result":
            pot = "" if game.is_banked else _pot(stored.hand.pot, hand)
            sections += [*showdown, (f"Result{pot}", lines)]
        else:
            sections[-1][1].extend(lines)
    for position, kind, detail in notes.faults:
        sections.append((f"Fault by {players[position]}: {kind}", detail.splitlines()))
    for position, text in notes.outputs:
        sections.append((f"Output of {players[position]}", text.splitlines()))
    return "\n\n".join(
        "\n".join([heading, *(indent(line, "  ") for line in lines)]) for heading, lines in sections
    )


def _title(game: Game, hand: HandSoFar, stored: StoredHand, notes: HandNotes) -> str:
    source = notes.place or f"deal {stored.hand.deal}, rotation {stored.rotation}"
    stakes = f"big blind {worth(hand.setup.big_blind, hand.chip):,f}"
    if game.fixed_stakes:
        stakes = f"ante {game.fixed_stakes.ante}"
    rules = f"{notes.dealer} dealer" if notes.dealer else stakes
    return f"Hand {stored.id}: {game.title}, {rules} ({notes.event_kind} {stored.event}, {source})"


def _seats(hand: HandSoFar, places: Sequence[str], labels: Sequence[str]) -> Iterator[str]:
    stacks = [
        "?" if stack == UNKNOWN_STACK else f"{worth(stack, hand.chip):,f}"
        for stack in hand.setup.stacks
    ]
    place_width, stack_width = max(map(len, places)), max(map(len, stacks))
    for place, stack, hole, label in zip(places, stacks, hand.holes, labels, strict=True):
        yield f"{place:<{place_width}}  {stack:>{stack_width}}  {' '.join(hole)}  {label}"


def _first_cards(game: Game, hand: HandSoFar, players: Sequence[str]) -> Iterator[str]:
    """List the cards that were dealt to each player against the house, and to its dealer."""
    for name, cards in zip([*players, "The dealer"], [*hand.holes, hand.board], strict=True):
        yield f"{' '.join(cards[: game.hole_cards])}  {name}"


def _pot(chips: float, hand: HandSoFar) -> str:
    return f" (pot {worth(chips, hand.chip):,f})"
