"""A page may be published, so it names none of its author's folders and quotes no bot's code.

Python quotes code in tracebacks and warnings, which are known by their shape. A library or the bot
may quote it in any other shape, so an upload's text is also compared with the upload itself.
"""

import re
from collections.abc import Collection
from itertools import groupby

from arena._support.zips import source_lines
from arena.engine.seats.programs import LOG_HEADING
from arena.engine.seats.seat import MAX_DETAIL
from storage.database import Database
from storage.faults import FaultGroup, fault_groups
from storage.hands import HandNotes, read_notes
from storage.occupants import read_occupants
from storage.submissions import read_archive

LEFT_OUT = "(code left out)"

# A line of code is known by its start, since a quotation may be cut short. One that is shorter
# than this, such as `pass`, is also an ordinary word, and counts only where it stands alone.
_SHORTEST_START, _LONGEST_START = 8, 24

_ROOT = r"(?:~|[A-Za-z]:)?[/\\]"
_FOLDERS = re.compile(
    rf"""
    (?<=["']) {_ROOT} [^"'\n]* [/\\]  # in quotes, a folder's name may hold spaces
    | (?<![\w<./\\)\]]) {_ROOT}+ (?: [^\s/\\]+ [/\\]+ )+
    """,
    re.VERBOSE,
)
_HEADING = re.compile(r"(?:Traceback|Stack) \(most recent call last\):")
_FRAME = re.compile(r'File "[^"]*", line \d+')
_WARNING = re.compile(r"\.py:\d+: \w+: ")
_NUMBA_EXCERPT = re.compile(r'File "[^"\n]*", line \d+:.*\n(?:.+\n?)*')  # which is not indented


def public_text(text: str) -> str:
    """Cut each path to its last part, and the code out of tracebacks and warnings."""
    return _FOLDERS.sub("…/", _without_quotations(text))


def public_place(place: str | None) -> str | None:
    """Say where an imported hand came from, without its file's folder."""
    return place and re.split(r"[/\\]", place)[-1]


def read_public_notes(database: Database, hand: int, team: int | None = None) -> HandNotes:
    """Read a hand's faults and output as anyone may see them. Those of `team` are left whole."""
    notes = read_notes(database, hand)
    noted = {at for at, *_ in (*notes.faults, *notes.outputs)}
    seats = [seat for seat in read_occupants(database, [hand]) if seat.position in noted]
    own = {seat.position for seat in seats if team and seat.team == team}
    code = {seat.position: _code_of(database, seat.submission) for seat in seats}
    return notes._replace(
        place=public_place(notes.place),
        faults=[
            (at, kind, detail if at in own else _public_detail(detail, code[at]))
            for at, kind, detail in notes.faults
        ],
        outputs=[
            (at, text if at in own else _public_output(text, code[at]))
            for at, text in notes.outputs
        ],
    )


def public_faults(database: Database, event: int) -> list[FaultGroup]:
    """Read an event's groups of faults, with examples that anyone may see."""
    return [
        group._replace(
            first_detail=_public_detail(group.first_detail, _code_of(database, group.submission))
        )
        for group in fault_groups(database, event)
    ]


def _public_detail(detail: str, code: Collection[str]) -> str:
    # A long fault is stored without its beginning, so it may start in the middle of a quotation.
    if len(detail) >= MAX_DETAIL and "\n" in detail:
        detail = _without_quotations(detail.partition("\n")[2], has_begun=True)
    return _public_output(detail, code)


def _public_output(text: str, code: Collection[str]) -> str:
    """Compare with the code before paths are cut, since a line of it may hold a path."""
    unescaped = _bare(text)
    quoted = {start for start in code if start in unescaped}
    telling = [start for start in quoted if len(start) >= _SHORTEST_START]

    def is_code(line: str) -> bool:
        bare = _bare(line)
        return bare in quoted or any(start in bare for start in telling)

    runs = groupby(_without_quotations(text).split("\n"), is_code)
    kept = (LEFT_OUT if are_code else "\n".join(lines) for are_code, lines in runs)
    return _FOLDERS.sub("…/", "\n".join(kept))


def _without_quotations(text: str, has_begun: bool = False) -> str:
    """Drop every indented line after the first sign of a traceback or a warning, and any log."""
    kept, text = [], text.partition(f"\n{LOG_HEADING}\n")[0]
    for line in _NUMBA_EXCERPT.sub("", text).split("\n"):
        if heading := _HEADING.search(line):
            has_begun, line = True, line[: heading.start()]
        has_begun = has_begun or bool(_FRAME.search(line))
        if not has_begun or line[:1].strip():
            kept.append(line)
        has_begun = has_begun or bool(_WARNING.search(line))
    return "\n".join(kept)


def _code_of(database: Database, submission: int | None) -> set[str]:
    """Find the start of each line of an upload. The arena keeps no other bot's code."""
    files = source_lines(read_archive(database, submission)) if submission else {}
    return {_bare(line)[:_LONGEST_START] for lines in files.values() for line in lines} - {""}


def _bare(text: str) -> str:
    """Drop the indentation, and backslashes, since `repr` and JSON add some to what they quote."""
    return text.replace("\\", "").strip()
