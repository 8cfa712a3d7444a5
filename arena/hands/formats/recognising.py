"""Telling what a file is from how it opens, and finding its hands if it has any."""

import re
from collections.abc import Iterator
from pathlib import Path

from arena.errors import ArenaError
from arena.games.rules import Rules
from arena.hands.formats.acpc_reading import acpc_passages
from arena.hands.formats.phh_sections import phh_passages
from arena.hands.formats.sites.finding import HAND_START, site_passages
from arena.hands.formats.sources import Passage, Source

_LINE = rb"(?:^|\r)(?:\xef\xbb\xbf)?[ \t]*"  # the start of any line
_START = rb"\A(?:\xef\xbb\xbf)?\s*"
_ACPC_OR_PHH = re.compile(_LINE + rb"""(?:(STATE:)|["']?(?:variant|actions)["']? *=)""", re.M)

_EXPORT_AGAIN = "Hold'em hands can be imported if they are exported with --format phh."
_CONVERT = "Convert it to PHH first, as with PokerKit's HandHistory."

# Containers, which may hold the text of hands among their own bytes.
_BINARY_FILES = {
    rb"PK\x03\x04": "a zip archive or a workbook. Unpack it, and name the files in it.",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd": "a compressed file. Unpack it first.",
    rb"7z\xbc\xaf|Rar!\x1a|(?s:.{257})ustar[\0 ]": "an archive. Unpack it first.",
    rb"SQLite format 3\0": "a database. To move hands from an arena's, use arena export --db.",
    rb"%PDF-": "a PDF document, not a hand history.",
}
_TEXT_FILES = {
    _LINE + rb"(?:(?:TO|FROM) \d+ at [\d.]+ |S-> ?|<-C ?)?MATCHSTATE:": (
        "a transcript of an ACPC dealer's messages. Import the dealer's .log file instead."
    ),
    _START + rb"[fcr]\d* \d+ \d+\.\d+ \d+\.\d+": (
        "an ACPC dealer's transaction file. Import its .log file instead."
    ),
    _LINE + rb"(?i:GAMEDEF)\b": "an ACPC game definition. Give it to --game-file, with a log.",
    _LINE + rb"[^:|\r\n]{1,99}\|[^:\r\n]{1,999}:\d+:[bcfr\d/]+:": (
        f"an ACPC log from before protocol 2.0.0. {_CONVERT}"
    ),
    _START + rb"\"?hand_id\b": f"a table of hands in CSV, which is for data tools. {_EXPORT_AGAIN}",
    _START + rb"""(?:\[\s*)?\{\s*"\w+" *:""": f"JSON, which is for data tools. {_EXPORT_AGAIN}",
    _START + rb"<(?i:!doctype html|html)": "a web page. Download the file itself.",
    _START + rb"version https://git-lfs": "a Git LFS pointer. Fetch the file with git lfs pull.",
}
_ANY_SITE = re.compile(rb"(?i:(?:Hand|HandId:|Game) #|\*\*\*[\w ]{0,20}(?:HOLE CARDS|History))")
_SITES = "PokerStars, Full Tilt, partypoker, iPoker, Ongame and Absolute Poker"


def passages_in(path: Path, rules: Rules | None) -> Iterator[Passage]:
    """Yield the hands of a PHH file, a site's file or an ACPC log, whose game may be `rules`.

    Raises `ArenaError`, saying what it is, for any other file.
    """
    source = Source(path)
    opening = source.opening()
    for signature, kind in _BINARY_FILES.items():
        if re.match(signature, opening):
            raise ArenaError(f"{path} is {kind}")
    found = _ACPC_OR_PHH.search(opening)
    if not found and b"starting_stacks =" not in opening:
        for signature, kind in _TEXT_FILES.items():
            if re.search(signature, opening[: 2**14], re.M):
                raise ArenaError(f"{path} is {kind}")
        if re.search(HAND_START.pattern.encode(), opening.replace("\xa0".encode(), b" ")):
            source.check_encoding()
            return site_passages(source)
        if _ANY_SITE.search(opening[: 2**14]):
            raise ArenaError(
                f"{path} is a poker site's own hand history, but not one that can be read. "
                f"Those of {_SITES} can, if they are in English."
            )
    source.check_encoding()
    return acpc_passages(source, rules) if found and found[1] else phh_passages(source)
