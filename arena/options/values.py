"""Reading the values of options, as people type them or a file holds them."""

import re
import reprlib
from collections.abc import Callable, Collection, Sequence
from functools import partial
from math import inf
from numbers import Integral
from typing import get_args

from arena.errors import ArenaError, did_you_mean
from arena.games.rules import MAX_BIG_BLIND, Level
from arena.plugins.given import one_by_one
from storage.locations import without_passwords

MAX_SECONDS = 10**6


def text(name: str, value: object) -> str:
    if type(value) not in (str, int, float) or not str(value).strip():
        raise ArenaError(f"{name} cannot be {_short(value)}.")
    return str(value).strip()


def whole_number(name: str, value: object, allowed: range | None = None) -> int:
    plain = isinstance(value, str) or hasattr(value, "__float__")
    if not plain or not re.fullmatch(r"-?\d{1,18}(\.0*)?", str(value).strip()):
        raise ArenaError(f"{name} must be a whole number, not {_short(value)}.")
    number = int(str(value).partition(".")[0])
    if allowed and number not in allowed:
        raise ArenaError(f"{name} must be from {allowed[0]:,} to {allowed[-1]:,}, not {number:,}.")
    return number


def within(least: int, most: int) -> Callable[[str, object], int]:
    """Make a reader of the whole numbers from `least` to `most`."""
    return partial(whole_number, allowed=range(least, most + 1))


def from_one(name: str, value: object) -> int:
    if not isinstance(value, Integral) or value < 1:
        raise ArenaError(f"The {name} must be a whole number from 1, not {value!r}.")
    return int(value)


def seconds(name: str, value: object) -> float:
    try:
        number = float(text(name, value))
    except ValueError:
        raise ArenaError(f"{name} must be a number of seconds, not {value!r}.") from None
    if not 0 < number <= MAX_SECONDS:
        raise ArenaError(f"{name} must be above 0 and at most {MAX_SECONDS:,} seconds.")
    return number


def rate(name: str, value: object, unit: str) -> float:
    if type(value) is bool or not isinstance(value, int | float) or not 0 <= value < inf:
        raise ArenaError(f"{name} must be 0 {unit} or more, not {_short(value)}.")
    return float(value)


def yes_or_no(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise ArenaError(f"{name} must be true or false, not {_short(value)}.")
    return value


def one_of(name: str, value: object, choices: Sequence[str]) -> str:
    if (word := text(name, value)) not in choices:
        raise ArenaError(f"There is no {name} {word!r}. {did_you_mean(word, choices)}")
    return word


def switch(name: str, value: object) -> bool:
    if value not in (True, False):
        raise ArenaError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def choice(what: str, word: object, choices: Collection[str]) -> str | None:
    """Find the choice that was meant, in upper or lower case."""
    if word is None:
        return None
    for each in choices:
        if each.lower() == str(word).lower():
            return each
    raise ArenaError(f"There is no {what} {word!r}. Choose from: {', '.join(choices)}.")


def any_case(words: object) -> Callable[[str, object], str | None]:
    """Make a reader of a `Literal`'s words, in upper or lower case."""
    return partial(choice, choices=get_args(words))


def bots(name: str, value: object) -> list[object]:
    """Read one bot or a collection of them, in any form that a program may give."""
    return one_by_one(value)


def blinds(value: object) -> tuple[int, int]:
    parts = value if isinstance(value, list | tuple) else re.split("[/,:]", text("blinds", value))
    if len(parts) != 2:
        raise ArenaError(f"Blinds are two amounts, as in 5/10, not {_short(value)}.")
    return whole_number("The small blind", parts[0]), whole_number("The big blind", parts[1])


def chips(stack: object, big_blind: int) -> int:
    if isinstance(stack, str) and (count := re.fullmatch(r"(\d+) ?bb", stack.strip().lower())):
        return whole_number("stack", count[1]) * big_blind
    return whole_number("stack", stack)


def levels(value: object) -> tuple[Level, ...]:
    if not isinstance(value, list | tuple):
        raise ArenaError("levels must be a list, each with a hand, blinds and perhaps an ante.")
    found = tuple(sorted(map(_level, value)))
    if len({level.first_hand for level in found}) < len(found):
        raise ArenaError("Two levels begin at the same hand.")
    return found


def _level(value: object) -> Level:
    if isinstance(value, Level):
        return value
    if not isinstance(value, dict) or value.keys() - {"ante"} != {"hand", "blinds"}:
        raise ArenaError(f"A level has a hand, blinds and perhaps an ante: {_short(value)}.")
    hand = whole_number("A level's hand", value["hand"], range(1, 10**9))
    small, big = blinds(value["blinds"])
    if not 0 < small <= big <= MAX_BIG_BLIND:
        raise ArenaError(f"Blinds of {small}/{big}, from hand {hand}, are impossible.")
    ante = whole_number("A level's ante", value.get("ante", 0), range(MAX_BIG_BLIND + 1))
    return Level(hand, small, big, ante)


def _short(value: object) -> str:
    """Shorten a value for a message. A password is masked first, while it can be recognised."""
    return reprlib.repr(without_passwords(value) if isinstance(value, str) else value)
