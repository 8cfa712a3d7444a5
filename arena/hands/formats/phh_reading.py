"""Reading the Poker Hand History format (PHH): hands of the flop games, in whole chips."""

import re
from datetime import date, time
from decimal import Decimal
from typing import Any

from arena.games.views import Setup
from arena.hands.formats.history import BadHandError, History, Step, cards_in
from arena.hands.formats.phh_writing import PHH_VARIANTS, toml_value
from storage.hands import UNKNOWN_STACK

MAX_AMOUNT = 9 * 10**12  # a freezeout's winner, with nine of the deepest stacks
MAX_DECIMALS = 4

VARIANTS = {variant: game for game, variant in PHH_VARIANTS.items()}
TAGS = ("year", "month", "day", "time", "table")  # they tell apart hands that look alike

_AMOUNT = re.compile(r"-?((\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?|\.\d+)([eE][-+]?\d{1,2})?")


def parse_hand(fields: dict[str, Any]) -> History:
    variant = _field(fields, "variant", str)
    if variant not in VARIANTS:
        raise BadHandError(
            f"the variant {variant!r} is not hold'em (NT or FT), Omaha (PO) or short deck (NS)"
        )
    count = len(_field(fields, "starting_stacks", list))
    if not 2 <= count <= 10:
        raise BadHandError(f"it has {count} players, not 2 to 10")
    stacks, antes, blinds = (
        _amounts(fields, name, count)
        for name in ("starting_stacks", "antes", "blinds_or_straddles")
    )
    bet_names = ("small_bet", "big_bet") if variant == "FT" else ("min_bet",)
    bets = [_amount(_field(fields, name, object), name) for name in bet_names]
    if not all(stacks) or not all(bets):
        raise BadHandError("stacks and bet sizes must be above zero")
    if count == 2:  # PHH lists the small blind first even though p1 posts the big one
        antes, blinds = antes[::-1], blinds[::-1]
    # PokerKit negates a blind that a player posts out of turn, on joining the game.
    late_posts = tuple(position for position, blind in enumerate(blinds) if blind < 0)
    blinds = list(map(abs, blinds))
    trimmed = fields.get("ante_trimming_status") is True
    if trimmed:  # an ante that nobody matches is returned
        antes = [min(ante, sorted(antes)[-2]) for ante in antes]
    actions = _words_of_actions(_field(fields, "actions", list))
    raises = [_amount(words[2], place) for place, words in actions if _is_raise(words)]

    amounts = [each for each in (*stacks, *antes, *blinds, *bets, *raises) if each.is_finite()]
    decimals = max(0, *(-int(each.normalize().as_tuple().exponent) for each in amounts))
    if decimals > MAX_DECIMALS:
        raise BadHandError(f"an amount has more than {MAX_DECIMALS} decimal places")
    chip = Decimal(10) ** -decimals

    def in_chips(values: list[Decimal]) -> tuple[int, ...]:
        return tuple(int(each / chip) if each.is_finite() else UNKNOWN_STACK for each in values)

    sizes = in_chips(bets)
    forced = in_chips(stacks), in_chips(blinds), in_chips(antes)
    setup = Setup(VARIANTS[variant], sizes[0], _seats(fields, count), *forced)
    number = fields.get("hand")
    is_countable = type(number) is int and 0 <= number < 2**63
    tags = TAGS if is_countable else ("hand", *TAGS)
    return History(
        setup,
        big_bet=sizes[-1],
        dead_antes=not trimmed or len(set(antes)) > 1,
        steps=[_step(place, words, count, chip) for place, words in actions],
        chip=chip,
        finishing_stacks=(
            _amounts(fields, "finishing_stacks", count) if "finishing_stacks" in fields else None
        ),
        names=_names(fields, count),
        number=number if is_countable else None,
        tags={
            name: toml_value(fields[name])
            for name in tags
            if isinstance(fields.get(name), str | int | date | time)
        },
        winnings=_amounts(fields, "winnings", count) if "winnings" in fields else None,
        late_posts=late_posts,
    )


def _seats(fields: dict[str, Any], count: int) -> tuple[int, ...]:
    """Read the seats, from 0. Nothing depends on them, so positions stand in for nonsense."""
    seats = fields.get("seats")
    given = seats if isinstance(seats, list) else []
    usable = {seat for seat in given if type(seat) is int and 0 < seat < 100}
    if len(given) == len(usable) == count:
        return tuple(seat - 1 for seat in given)
    return tuple(range(count))


def _names(fields: dict[str, Any], count: int) -> list[str]:
    names = _field(fields, "players", list) if "players" in fields else [""] * count
    if len(names) != count:
        raise BadHandError(f"players has {len(names)} names for {count} players")
    return list(map(str, names))


def _field(fields: dict[str, Any], name: str, kind: type) -> Any:
    if name not in fields:
        raise BadHandError(f"it has no {name}")
    if not isinstance(fields[name], kind):
        raise BadHandError(f"{name} must be {'an array' if kind is list else 'a string'}")
    return fields[name]


def _amounts(fields: dict[str, Any], name: str, count: int) -> list[Decimal]:
    values = _field(fields, name, list)
    if len(values) != count:
        raise BadHandError(f"{name} has {len(values)} values for {count} players")
    unknown = Decimal("inf") if name.endswith("stacks") else None
    signed = name == "blinds_or_straddles"
    return [
        value if unknown and value == unknown else _amount(value, name, signed) for value in values
    ]


def _amount(value: object, place: str, signed: bool = False) -> Decimal:
    if _AMOUNT.fullmatch(text := str(value)):
        amount = Decimal(text.replace(",", ""))
        if (-MAX_AMOUNT if signed else 0) <= amount <= MAX_AMOUNT:
            return amount
    raise BadHandError(f"{place}: {text[:30]} is not an amount from 0 to {MAX_AMOUNT:,}")


def _words_of_actions(actions: list[object]) -> list[tuple[str, list[str]]]:
    return [
        (f"action {number} {' '.join(words)[:40]!r}", words)
        for number, action in enumerate(actions, 1)
        if (words := str(action).partition("#")[0].split())
    ]


def _is_raise(words: list[str]) -> bool:
    return len(words) == 3 and words[1] == "cbr"


def _step(place: str, words: list[str], count: int, chip: Decimal) -> Step:
    def position(player: str) -> int:
        if not re.fullmatch(r"p[1-9]\d?", player) or int(player[1:]) > count:
            raise BadHandError(f"{place}: there is no player {player[:10]}")
        return int(player[1:]) - 1

    match words:
        case ["d", "dh", player, text]:
            return Step(place, "hole", position(player), cards=cards_in(text, place))
        case ["d", "db", text]:
            return Step(place, "board", cards=cards_in(text, place))
        case [player, "f"]:
            return Step(place, "fold", position(player))
        case [player, "cc"]:
            return Step(place, "call", position(player))
        case [player, "cbr", amount]:
            return Step(place, "raise", position(player), int(_amount(amount, place) / chip))
        case [player, "sm"]:
            return Step(place, "muck", position(player))
        case [player, "sm", text]:
            shown = () if text == "-" else cards_in(text, place)
            return Step(place, "show", position(player), cards=shown)
    raise BadHandError(f"{place}: this is not a hold'em action")
