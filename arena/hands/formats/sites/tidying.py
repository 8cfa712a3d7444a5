"""A site's hand as lines that patterns can be trusted on.

A name can hold anything, even the words of an action, so each is replaced by one character.
Amounts lose their currency signs and thousands separators.
"""

import re
from collections.abc import Iterator
from itertools import dropwhile, takewhile
from typing import NamedTuple
from xml.etree import ElementTree

from arena.hands.formats.history import BadHandError
from arena.hands.formats.sites.parsers import PLAYERS, Site

MAX_LINE_LENGTH = 500  # the rest of a longer line is chat, and would make the patterns slow

_SEAT = re.compile(r"[Ss]eat \d+(?::| -) (?P<name>.+) \([^\d()]{0,5}\d[^()]*\)")
_BEFORE_NAME = re.compile(r"[Ss]eat \d+(?::| -) |Deal(?:t|ing) to |")
_SIGNS = re.compile(r"(?:[$€£¥₹]|Rs\.)\s?(?=\d)|(?<=\d)(?:\s?€|,(?=\d{3}\b| and ))")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d\d?\b)")


class Line(NamedTuple):
    text: str
    written: str  # as the file has it, for messages


class TidyHand(NamedTuple):
    heading: str  # all that comes before the seats
    lines: list[Line]
    names: dict[str, str]  # by the character that stands in


def tidy_text(site: Site, text: str) -> TidyHand:
    """Tidy a hand of a site that writes a line for each thing that happens."""
    lines = [line for each in text.split("\n") if (line := each.strip()[:MAX_LINE_LENGTH])]
    heading = takewhile(lambda line: not _SEAT.match(line), lines[:12])
    seats = takewhile(bool, dropwhile(lambda seat: not seat, map(_SEAT.match, lines)))
    names = _stand_ins([seat["name"] for seat in seats if seat])
    longest_first = sorted(names.items(), key=lambda pair: -len(pair[1]))
    nameless = site.ENDING, site.BOARD_DEALING, site.FINAL_SEAT  # though a player is called "Total"

    def tidied(line: str) -> str:
        text = plain(line)
        is_nameless = any(each.match(text) for each in nameless)
        return _reworded(site, text if is_nameless else plain(unnamed(line)))

    def unnamed(line: str) -> str:
        before = _BEFORE_NAME.match(line)
        for start in (before.end() if before else 0, 0):
            for player, name in longest_first:
                if line.startswith((f"{name} ", f"{name}:"), start):
                    return line[:start] + player + line[start + len(name) :]
        return line

    return TidyHand("\n".join(heading), [Line(tidied(line), line) for line in lines], names)


def tidy_xml(site: Site, text: str, session: str) -> TidyHand:
    """Tidy an iPoker hand. PokerKit needs an element a line, and everything in order."""
    try:
        game = ElementTree.fromstring("".join(text.partition("</game>")[:2]))
    except ElementTree.ParseError:
        raise BadHandError("it is cut off, or its XML is damaged") from None
    players = [player for player in game.iter("player") if player.get("name")]
    names = _stand_ins([player.attrib["name"] for player in players])
    stand_in = {name: player for player, name in names.items()}

    def line(element: ElementTree.Element, *keys: str) -> Line:
        def tag(values: dict[str, str]) -> str:
            pairs = " ".join(f'{key}="{values[key]}"' for key in keys if key in values)
            cards = re.sub("[CDHS]", lambda suit: suit[0].lower(), element.text or "")
            content = f">{cards}</cards>" if element.tag == "cards" else " />"
            return f"<{element.tag} {pairs}{content}"[:MAX_LINE_LENGTH]

        values = {
            key: stand_in.get(value, "") if key in ("name", "player") else _bare(key, value)
            for key, value in ({"bet": "0"} | element.attrib).items()
            if key in keys
        }
        return Line(_reworded(site, tag(values)), tag(element.attrib))

    def lines() -> Iterator[Line]:
        for player in players:
            yield line(player, "seat", "name", "chips", "dealer", "win", "bet")
        for street in game.findall("round"):
            yield from (line(cards, "type", "player") for cards in street.findall("cards"))
            for action in sorted(street.findall("action"), key=lambda each: int(each.get("no", 0))):
                yield line(action, "player", "type", "sum")
        yield Line("</game>", "</game>")

    start = f"<startdate>{game.findtext('general/startdate', '').strip()}</startdate>"
    facts = re.findall(r"<(gametype|tablename)>\s*([^<]{0,200}?)\s*</", session)
    heading = [f'gamecode="{game.get("gamecode")}"', start, *(f"<{k}>{v}</{k}>" for k, v in facts)]
    return TidyHand("\n".join(each[:MAX_LINE_LENGTH] for each in heading), list(lines()), names)


def plain(text: str) -> str:
    """Write a line's amounts as bare numbers."""
    return _DECIMAL_COMMA.sub(".", _SIGNS.sub("", text))


def _stand_ins(names: list[str]) -> dict[str, str]:
    if len(set(names)) < len(names):
        raise BadHandError("two of its players have the same name")
    return dict(zip(PLAYERS, names, strict=False))


def _bare(key: str, value: str) -> str:
    """Reduce an attribute to a bare word or number. Numbers are as in the player's country."""
    return plain(re.sub(r"\W" if key == "type" else r"[^\d.,]|\.(?=\d{3}\b)", "", value))


def _reworded(site: Site, line: str) -> str:
    for pattern, replacement in site.REWORDINGS.items():
        line = re.sub(pattern, replacement, line)
    return line
