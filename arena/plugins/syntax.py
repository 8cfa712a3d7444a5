"""How a bot is written on the command line: `[LABEL=]WHAT[,option=value…]`."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from math import isfinite
from typing import NamedTuple

from arena.errors import ArenaError
from arena.plugins.spec import OptionValue

MAX_LABEL_LENGTH = 60

# A quote opens only at the start of a word, so o'brien.py needs no escaping.
_PART = re.compile(r"""(?:(?<![^\s=:,])(?:"[^"]*"|'[^']*')|[^,])+""")
_CHOICE = re.compile(r"""(?:^|/)(\s*"[^"]*"\s*|\s*'[^']*'\s*|[^/]*)(?=/|$)""")
_LABELLED = re.compile(r"([^=:/]*)=(.*)", re.DOTALL)
_DATABASE_URL = re.compile(r"(?:[^=,]*=)?\s*postgres[\w+]*://", re.IGNORECASE)
# Invisible, but a part of writing: the joiners in emoji and in Persian, and the tags in a flag.
_JOINERS = re.compile("[\u200c\u200d\U000e0020-\U000e007f]")
_EMOJI = re.compile("[\U0001f300-\U0001faff]")  # with those that are newer than this Python


class BotText(NamedTuple):
    label: str
    what: str
    options: tuple[tuple[str, OptionValue], ...]


def parse_bot(text: str) -> BotText:
    if _DATABASE_URL.match(text):  # before it is split, which could show a piece of its password
        raise ArenaError(f"{text} is a database, not a bot. Give it with --db.")
    what, *settings = [part.strip() for part in _PART.findall(text)] or [""]
    label = ""
    if labelled := _LABELLED.fullmatch(what):
        label, what = check_label(labelled[1].strip()), labelled[2].strip()
    if not what:
        raise ArenaError(f"{text!r} names no bot. Write [LABEL=]WHAT[,option=value…].")
    options: dict[str, OptionValue] = {}
    for setting in settings:
        name, equals, value = (piece.strip() for piece in setting.partition("="))
        if not equals or not name.isidentifier():
            raise ArenaError(
                f"In {text!r}, {setting!r} is not option=value. Separate bots with spaces."
            )
        if name in options:
            raise ArenaError(f"In {text!r}, the option {name!r} is given twice.")
        options[name] = option_value(value)
    return BotText(label, unquote(what), tuple(sorted(options.items())))


def split_label(what: str) -> tuple[str, str]:
    """Read `team/a=mine.py`, which `parse_bot` takes for a path, as a label and a bot."""
    label, _, rest = map(str.strip, what.partition("="))
    is_labelled = rest and not what.startswith("acpc:") and "://" not in label
    return (label, unquote(rest)) if is_labelled else ("", what)


def check_label(label: str, role: str = "a label") -> str:
    """Return the label if it can be shown. `role` is what a refusal calls it."""
    if unfit := next((each for each in label if not fits_a_label(each)), None):
        character = f"U+{ord(unfit):04X} {unicodedata.name(unfit, '')}".strip()
        reason = f"it has the character {character}, which is not printable"
    elif len(label) > MAX_LABEL_LENGTH or not _JOINERS.sub("", label).strip():
        reason = f"use 1 to {MAX_LABEL_LENGTH} printable characters"
    else:
        return label
    raise ArenaError(f"{label!r} cannot be {role}: {reason}.")


def fits_a_label(character: str) -> bool:
    """Whether it is printable, a space of any width, a joiner or an emoji."""
    return (
        character.isprintable()
        or unicodedata.category(character) == "Zs"
        or bool(_JOINERS.match(character) or _EMOJI.match(character))
    )


def unquote(text: str) -> str:
    quoted = len(text) > 1 and text[0] in "'\"" and text.find(text[0], 1) == len(text) - 1
    return text[1:-1] if quoted else text


def split_choices(text: str) -> list[str]:
    """Split `a/b/c`. A choice that has a slash of its own is in quotes."""
    return [part.strip() for part in _CHOICE.findall(text)]


def written_with(text: str, options: Mapping[str, OptionValue]) -> str:
    """Write a bot as it was typed, with these options in place of any that it had for them."""
    what, *settings = (part.strip() for part in _PART.findall(text))
    kept = [each for each in settings if each.partition("=")[0].strip() not in options]
    return ",".join([what, *kept, *(f"{name}={_written(x)}" for name, x in options.items())])


def _written(value: OptionValue) -> str:
    if not isinstance(value, str):
        return str(value).lower()
    if option_value(value.strip()) == value and "," not in value:
        return value
    return f"'{value}'" if '"' in value else f'"{value}"'


def option_value(text: str) -> OptionValue:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    with suppress(ValueError):
        return int(text)
    with suppress(ValueError):
        if isfinite(float(text)):
            return float(text)
    return unquote(text)
