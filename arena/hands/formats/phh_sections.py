"""Finding the hands in a PHH file. Each section is parsed alone, so a broken one costs one hand."""

import re
import tomllib
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from io import StringIO
from itertools import chain
from typing import Any, NoReturn

from arena.errors import ArenaError
from arena.hands.formats.history import BadHandError
from arena.hands.formats.phh_reading import parse_hand
from arena.hands.formats.sources import MAX_HAND_LENGTH, Passage, Source

Table = dict[str, Any]

_STRING = r""""(?:\\.|[^"\\\n])*+"|'[^'\n]*+'"""
_HEADER = re.compile(rf"\s*+\[\[?((?:{_STRING}|[^][,\n]){{1,200}}+)\]?\]?\s*+(?:#.*)?$")
# By the quotes that are open, the text up to those that next open or close a multi-line string.
_NEXT_QUOTES = {
    "": re.compile(rf"""(?:(?!'{{3}}|"{{3}})(?:{_STRING}|[^"'#]))*+('{{3}}|"{{3}})"""),
    "'''": re.compile(r".*?'{3,5}"),
    '"""': re.compile(r'(?:\\.|[^\\])*?"{3,5}'),
}


def phh_passages(source: Source) -> Iterator[Passage]:
    """Yield a passage for each hand. Raises `ArenaError` if the file has none."""
    sections = _sections(source)
    _, _, opening = next(sections)
    first = next(sections, None)
    try:
        outside = list(_hands_in(_parse(opening, 1), 1, None))
    except BadHandError as error:
        if first is None:
            raise ArenaError(f"Cannot read {source.path}: {error}.") from None
        is_a_hand = re.search(r"^[ \t]*(variant|actions)\b", opening, re.MULTILINE)
        outside = [Passage(1, None, partial(_refuse, error))] if is_a_hand else []
    yield from outside

    last = None
    for line, name, text in chain([first], sections) if first else ():
        if name.startswith(f"{last}.") and not name.rpartition(".")[2].isdecimal():
            continue  # `[1.notes]` is a part of hand 1, but `["1.5"]` is another hand
        try:
            fields = _parse(text, line)
        except BadHandError as error:
            passages = [Passage(line, name, partial(_refuse, error))]
        else:
            if name.startswith("_") and (outside or not fields.keys() >= {"variant", "actions"}):
                continue  # a user-defined field
            passages = list(_hands_in(fields, line, name))
            if not passages and not outside and (name.isdecimal() or "starting_stacks" in fields):
                passages = [Passage(line, name, partial(parse_hand, fields))]
        if passages:
            last = name
            yield from passages
    if not outside and last is None:
        raise ArenaError(f"{source.path} holds no PHH hands.")


def _hands_in(table: Table, line: int, name: str | None) -> Iterator[Passage]:
    """Yield the table if it is a hand, or else those that it holds inline or under dotted keys."""
    if "variant" in table or "actions" in table:
        yield Passage(line, name, partial(parse_hand, table))
        return
    for key, value in table.items():
        for inner in value if isinstance(value, list) else [value]:
            if isinstance(inner, dict) and "variant" in inner:
                yield Passage(line, f"{name}.{key}" if name else key, partial(parse_hand, inner))


def _sections(source: Source) -> Iterator[tuple[int, str, str]]:
    """Yield the first line, name and text of each section, after whatever opens the file."""
    start, name, text = 1, "", StringIO()
    header: tuple[int, str, int] | None = None  # its line, its name and where it is in the text
    quotes = ""
    for number, line in source.lines():
        if header and (words := line.lstrip()) and not words.startswith("#"):
            # A line such as `['a']` is no header if an array goes on, or closes, after it.
            if not words.startswith((",", "]")):
                yield start, name, text.getvalue()[: header[2]]
                start, name, _ = header
                text = StringIO()
                text.write("\n" * (number - start))  # errors then keep their line numbers
            header = None
        was_in_string, quotes = bool(quotes), _quotes_left_open(line, quotes)
        if not was_in_string and not quotes and (found := _HEADER.match(line)):
            keys = (key.strip(" \t'\"") for key in found[1].split("."))
            header = number, ".".join(keys), text.tell()
        if text.tell() <= MAX_HAND_LENGTH:
            text.write(line)
    if header:
        yield start, name, text.getvalue()[: header[2]]
        yield header[0], header[1], ""
    else:
        yield start, name, text.getvalue()


def _quotes_left_open(line: str, quotes: str) -> str:
    """Return the quotes of a multi-line string still open after the line, given any before it."""
    position = 0
    if "'''" in line or '"""' in line:
        while found := _NEXT_QUOTES[quotes].match(line, position):
            position, quotes = found.end(), "" if quotes else found[1]
    return quotes


def _parse(text: str, first_line: int) -> Table:
    if len(text) > MAX_HAND_LENGTH:
        raise BadHandError(f"it is over the limit of {MAX_HAND_LENGTH // 2**20} MB for a hand")
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        cause = re.sub(r"(?<=at line )\d+", lambda at: str(first_line + int(at[0]) - 1), str(error))
        raise BadHandError(f"it is not valid PHH: {cause}") from None


def _refuse(error: BadHandError) -> NoReturn:
    raise error
