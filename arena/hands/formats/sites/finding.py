"""Finding where each hand of a site's file starts. PokerKit is imported only if there are any."""

import re
from collections.abc import Iterator
from functools import partial

from arena.errors import ArenaError
from arena.hands.formats.sources import MAX_HAND_LENGTH, Passage, Source

# PokerKit looks for blank lines between hands instead, and silently drops those that lack them.
HAND_START = re.compile(
    r"(?P<pokerstars>PokerStars (?:[A-Z][a-z]{1,9} ){1,3}#\d+: )"
    r"|(?P<full_tilt>Full ?Tilt ?Poker Game #\d+: )"
    r"|(?P<partypoker>\*{5} Hand History [Ff]or Game \d+ )"
    r"|(?P<ongame>\*{5} History for hand )"
    r"|(?P<absolute>Stage #C?\d+(?::| Tourney) )"
    r"|(?P<ipoker><game gamecode=)"
)
# iPoker names the game and the table once, at the start of a session.
_ANY_START = re.compile(rf"{HAND_START.pattern}|(?P<session><\?xml |<session\b)")


def site_passages(source: Source) -> Iterator[Passage]:
    """Yield the hands of a file that one or more sites wrote."""
    try:
        from arena.hands.formats.sites.reading import parse_site_hand
    except ModuleNotFoundError:
        raise ArenaError(
            f"{source.path} is a poker site's own hand history, which needs PokerKit. "
            """In the arena's folder, run: pip install ".[sites]\""""
        ) from None
    session = ""
    for site, line, text in _parts(source):
        if site == "session":
            session = text[: 2**12]
        elif site:
            yield Passage(line, None, partial(parse_site_hand, site, text, session))


def _parts(source: Source) -> Iterator[tuple[str | None, int, str]]:
    """Cut the text at each start, which is in the middle of a line where files were joined."""
    site, first_line, length = None, 0, 0
    pieces: list[str] = []
    for number, line in source.lines():
        # Text that was copied from a web page has no-break spaces.
        line, cut = line.replace("\ufeff", "").replace("\xa0", " "), 0
        for start in () if ' said, "' in line else _ANY_START.finditer(line):
            yield site, first_line, "".join([*pieces, line[cut : start.start()]])
            site, first_line, length, pieces, cut = start.lastgroup, number, 0, [], start.start()
        if length <= MAX_HAND_LENGTH:
            pieces.append(line[cut:])
            length += len(line) - cut
    yield site, first_line, "".join(pieces)
