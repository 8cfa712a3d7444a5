"""Writing stored hands as PHH."""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time
from decimal import Decimal
from itertools import chain, islice
from typing import IO, Any

from arena.errors import ArenaError
from arena.games.cards import UNKNOWN, split_cards
from arena.games.holdem import BOARD_SIZES, STREETS
from arena.hands.formats.amounts import in_units
from arena.hands.formats.results import is_raked
from arena.hands.narration.stored import stored_events
from storage.hands import UNKNOWN_STACK
from storage.records import StoredHand

PHH_VARIANTS = {"holdem": "NT", "limit": "FT", "omaha": "PO", "short-deck": "NS"}
_VERBS = {"fold": "f", "check": "cc", "call": "cc"}


def write_phh(file: IO[str], hands: Iterable[StoredHand]) -> None:
    """Write hands as the sections of a .phhs file."""
    for number, stored in enumerate(hands, 1):
        file.write(f"[{number}]\n{phh_text(stored)}\n")


def write_phh_file(file: IO[str], hands: Iterable[StoredHand]) -> None:
    """Write a .phh file: one hand with no heading, or sections after all if there are more."""
    rest = iter(hands)
    first = list(islice(rest, 2))
    if len(first) == 1:
        file.write(phh_text(first[0]))
    else:
        write_phh(file, chain(first, rest))


def phh_text(stored: StoredHand) -> str:
    """Write out one hand as a .phh file holds it."""
    if stored.game not in PHH_VARIANTS:
        raise ArenaError(
            f"PHH cannot express hand {stored.id}, of tournament {stored.event}: its game is "
            f"{stored.game}. Use --format csv or jsonl, or choose other hands with --game."
        )
    hand, details = stored.hand, stored.details or {}
    order = -1 if len(hand.seats) == 2 else 1  # heads-up, PHH lists forced bets in reverse
    min_bet = details.get("min_bet", hand.big_blind)
    late_posts = details.get("late_posts", ())
    blinds = [-blind if each in late_posts else blind for each, blind in enumerate(hand.blinds)]
    if stored.game == "limit":
        sizes = {"small_bet": min_bet, "big_bet": details.get("big_bet", 2 * min_bet)}
    else:
        sizes = {"min_bet": min_bet}

    def stacks_after(changes: Iterable[float]) -> list[object]:
        return [
            float("inf")
            if stack == UNKNOWN_STACK
            else in_units(stack, stored) + in_units(won, stored)
            for stack, won in zip(hand.stacks, changes, strict=True)
        ]

    fields: dict[str, Any] = {
        "variant": PHH_VARIANTS[stored.game],
        "ante_trimming_status": "dead_antes" not in details,
        "antes": [in_units(ante, stored) for ante in hand.antes[::order]],
        "blinds_or_straddles": [in_units(blind, stored) for blind in blinds[::order]],
        **{name: in_units(size, stored) for name, size in sizes.items()},
        "starting_stacks": stacks_after([0] * len(hand.stacks)),
        "actions": list(
            _actions(stored, details.get("mucked", ()), details.get("shown", hand.cards))
        ),
        "event": f"tournament {stored.event}",
        **({} if hand.deal is None else {"hand": hand.deal}),
        "seats": [seat + 1 for seat in hand.seats],
        "players": stored.labels,
        "finishing_stacks": stacks_after(hand.won),
    }
    if UNKNOWN_STACK in hand.stacks or is_raked(hand.won):  # the stacks alone do not tell it
        fields["winnings"] = list(_winnings(stored))
    values = {name: toml_value(value) for name, value in fields.items()} | details.get("tags", {})
    return "".join(f"{name} = {value}\n" for name, value in values.items())


def toml_value(value: object) -> str:
    """Write a value as TOML. An array stays on one line, as PHH's style has it."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(toml_value, value))}]"
    if isinstance(value, str):  # JSON's escapes are TOML's, but for the delete character
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    return value.isoformat() if isinstance(value, date | time) else str(value).lower()


def _winnings(stored: StoredHand) -> Iterator[int | Decimal]:
    """Yield what each position took from the pot."""
    _, events = stored_events(stored)
    return (in_units(round(player.collects, 6), stored) for player in events[-1].players)


def _actions(stored: StoredHand, mucked: Sequence[int], shown: Sequence[str]) -> Iterator[str]:
    hand = stored.hand
    moves, board = stored.moves, split_cards(hand.board)
    for position, cards in enumerate(hand.cards):
        yield f"d dh p{position + 1} {cards}"

    last_street = moves[-1][0] if moves else "preflop"
    # Mucks come last, but PokerKit deals one more street after those that cut a runout short.
    is_cut_short = hand.street not in (last_street, "river")
    mucking_street = STREETS[STREETS.index(hand.street) - is_cut_short]
    dealt = 0
    to_show: list[int] = []
    for street in STREETS[: STREETS.index(hand.street) + 1]:
        if street != "preflop":
            yield f"d db {''.join(board[dealt : BOARD_SIZES[street]])}"
            dealt = BOARD_SIZES[street]
        first_to_show = 0
        for _, position, kind, amount in (move for move in moves if move[0] == street):
            yield f"p{position + 1} {_VERBS.get(kind) or f'cbr {in_units(amount, stored)}'}"
            first_to_show = first_to_show if kind in _VERBS else position
        if street == last_street and hand.showdown:  # all-in hands are shown before the runout
            out = {position for _, position, kind, _ in moves if kind == "fold"}.union(mucked)
            in_turn = (*range(first_to_show, len(shown)), *range(first_to_show))
            to_show = [position for position in in_turn if position not in out]
        yield from (f"p{position + 1} sm {shown[position]}" for position in to_show)
        # PokerKit asks again on each street for the cards that are still face down.
        to_show = [position for position in to_show if UNKNOWN in shown[position]]
        if street == mucking_street:
            yield from (f"p{position + 1} sm" for position in mucked)
            to_show = []
