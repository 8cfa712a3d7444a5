"""A hand's events in words, as a poker player reads them."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from textwrap import indent

from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.events import Event, HandSoFar, events_of, worth
from arena.games.game import Game
from arena.games.views import View
from arena.hands.narration.stored import stored_events
from storage.hands import UNKNOWN_STACK, HandNotes
from storage.records import StoredHand

LISTED_DECK = 12  # cards, at most

Section = tuple[str, list[str]]  # a heading and its lines


def tell(stored: StoredHand, notes: HandNotes) -> str:
    """Write a hand's history, and then its bots' reasoning, faults and output."""
    game, (hand, events) = GAMES[stored.game], stored_events(stored)
    places = game.position_names(len(stored.labels))
    players = [f"{label} ({place})" for label, place in zip(stored.labels, places, strict=True)]
    seats = (
        _first_cards(game, hand, players) if game.is_banked else _seats(hand, places, stored.labels)
    )
    sections = [(_title(game, hand, stored, notes), list(seats))]
    sections += _play(game, events, players, hand.chip, stored.hand.pot)
    for position, move, (text, read, written) in notes.on_moves:
        street, _, kind, _ = stored.moves[move]
        about = f"{street}, {kind} (tokens: {read:,} in, {written:,} out)"
        sections.append((f"Reasoning of {players[position]}: {about}", text.splitlines()))
    for position, kind, detail in notes.faults:
        sections.append((f"Fault by {players[position]}: {kind}", detail.splitlines()))
    for position, text in notes.outputs:
        sections.append((f"Output of {players[position]}", text.splitlines()))
    return _written(sections)


def narrate(view: View) -> str:
    """Write a hand of poker as far as a view knows it. The player who is to act is Hero."""
    game, setup = GAMES[view.setup.game], view.setup
    if game.is_banked:
        raise ArenaError(f"Only a hand of poker is narrated, and not one of {game.title}.")
    events, places = events_of(game, view), game.position_names(len(setup.seats))
    labels = ["Hero" if at == view.position else "Villain" for at in range(len(places))]
    players = [f"{label} ({place})" for label, place in zip(labels, places, strict=True)]
    dealt = HandSoFar(setup, [player.cards for player in events[0].players], (), ())
    own, deck = events[-1].players[view.position], game.deck
    rules = [game.summary, game.fixed_stakes.bets if game.fixed_stakes else ""]
    rules.append(f"The deck is {' '.join(deck)}" if len(deck) <= LISTED_DECK else "")
    now = [
        f"Cards: {' '.join(own.cards)}" + f" ({own.hand})" * bool(own.hand),
        f"Pot: {view.pot:,}, with the bets on this street",
        f"To call: {view.to_call:,}",
        f"Stack left: {view.stacks[view.position]:,}",
    ]
    return _written(
        [
            (f"Game: {game.title}", [x[0].upper() + x[1:] for x in rules if x]),
            ("Seats, with their stacks and cards", list(_seats(dealt, places, labels))),
            *_play(game, events, players, dealt.chip, view.pot),
            (f"{players[view.position]} is to act", now),
        ]
    )


def _play(
    game: Game, events: Sequence[Event], players: Sequence[str], chip: Decimal, final_pot: int
) -> list[Section]:
    sections: list[Section] = []
    showdown: list[Section] = []  # which a history puts after the whole board
    for event in events:
        lines = [line.sentence(players, " ".join) for line in event.written]
        if event.kind == "deal":
            sections.append((event.street.capitalize(), lines))
        elif event.kind == "street":
            board = f": {' '.join(event.board)}" * bool(event.board)
            sections.append((event.street.capitalize() + board + _pot(event.pot, chip), lines))
        elif event.kind == "showdown" and not game.is_banked:
            showdown = [("Showdown", lines)]
        elif event.kind == "result":
            pot = "" if game.is_banked else _pot(final_pot, chip)
            sections += [*showdown, (f"Result{pot}", lines)]
        else:
            sections[-1][1].extend(lines)
    return sections


def _written(sections: Sequence[Section]) -> str:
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


def _pot(chips: float, chip: Decimal) -> str:
    return f" (pot {worth(chips, chip):,f})"
