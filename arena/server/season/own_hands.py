"""The latest that a team may know of its own bot's play in one event."""

import re
import sys
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from arena._support.zips import source_lines
from arena.engine.seats.sandbox import HOME
from arena.server.season.checking import split_main
from arena.server.season.overview import Overview
from arena.server.season.reading import Reader
from arena.server.season.teams import Viewer
from arena.server.season.visibility import own_matches
from storage.database import Database
from storage.events import read_field
from storage.faults import fault_counts_of, latest_tracebacks
from storage.filters import ANY_FAULT
from storage.occupants import read_occupants
from storage.overviews import hands_with_output
from storage.records import EntryRecord
from storage.search import Order
from storage.submissions import read_archive, read_submission

HANDS, NOTES = 8, 5
TRACEBACKS = 200  # the latest, in which to look for different crashes

_FRAME = re.compile(r'^  File "(.*)", line (\d{1,9})\b', re.MULTILINE)
_EXCEPTION = re.compile(r"^[\w.<>]+", re.MULTILINE)


class Note(NamedTuple):
    """A fault, or what the bot printed."""

    hand: int
    kind: str
    text: str
    old_version: str | None  # the version that it came from, unless that is the current one


class Crash(NamedTuple):
    """Where a bot crashed, without the message and the hand, either of which may tell cards."""

    exception: str | None
    file: str
    line: int
    code: str


class OwnHands(NamedTuple):
    hands: list[dict[str, Any]]
    faults: list[Note]
    outputs: list[Note]
    version: str  # the one that counts in this event. The rest is of that, in every rotation
    fault_counts: dict[str, int]
    crashes: list[Crash]


def own_hands(database: Database, reader: Reader, viewer: Viewer, overview: Overview) -> OwnHands:
    assert viewer.name
    name = viewer.name

    def latest(count: int, fault: str | None = None) -> list[dict[str, Any]]:
        filters = {"bot": name, "fault": fault}
        return reader.find_hands(viewer, overview, filters, Order(reverse=True), count, 1)[0]

    def notes_in(hand: int) -> list[Note]:
        notes = reader.hand_for(viewer, hand)[1]
        seats = [seat for seat in read_occupants(database, [hand]) if seat.label == name]
        old = {seat.position: seat.version if seat.superseded else None for seat in seats}
        both = [*notes.faults, *((at, "output", text) for at, text in notes.outputs)]
        return [Note(hand, kind, text, old[at]) for at, kind, text in both if at in old]

    with_faults = dict.fromkeys(row["id"] for row in latest(NOTES, ANY_FAULT))
    with_output = hands_with_output(database, name, own_matches(database, viewer, overview), NOTES)
    entries = read_field(database, overview.id)[0].values()
    entry = next((each for each in entries if each.label == name), None)
    return OwnHands(
        latest(HANDS),
        [notes_in(hand)[0] for hand in with_faults],
        [note for hand in with_output for note in notes_in(hand) if note.kind == "output"],
        entry.version if entry else "",
        fault_counts_of(database, entry.id) if entry else {},
        _crashes_of(database, entry) if entry else [],
    )


def _crashes_of(database: Database, entry: EntryRecord) -> list[Crash]:
    """Find the different places at which an upload has crashed, the latest first."""
    upload = read_submission(database, entry.submission) if entry.submission else None
    if not upload or not (tracebacks := latest_tracebacks(database, entry.id, TRACEBACKS)):
        return []
    root = split_main(upload.main)[0].parent
    files = {
        str(PurePosixPath(path).relative_to(root)): lines
        for path, lines in source_lines(read_archive(database, upload.id)).items()
        if PurePosixPath(path).is_relative_to(root)
    }
    words = {word for lines in files.values() for word in re.findall(r"\w+", "\n".join(lines))}
    crashes = (crash_in(traceback, files, words) for traceback in tracebacks)
    return list(dict.fromkeys(filter(None, crashes)))[:NOTES]


def crash_in(traceback: str, files: dict[str, list[str]], words: set[str]) -> Crash | None:
    """Find the innermost line of the bot's own `files` in a traceback, and what was raised.

    A bot can write cards anywhere in a traceback, so nothing is repeated from it but a line that
    the upload has, and the name of an exception that Python knows or that is among its `words`.
    """
    frames = list(_FRAME.finditer(traceback))
    for frame in reversed(frames):
        file, line = frame[1].removeprefix(f"{HOME}/"), int(frame[2])
        if 0 < line <= len(files.get(file, ())):
            raised = _EXCEPTION.search(traceback, frames[-1].end())
            module, _, name = (raised[0] if raised else "").rpartition(".")
            known = getattr(sys.modules.get(module or "builtins"), "__dict__", {})
            is_real = name in words or isinstance(known.get(name), type)
            return Crash(name if is_real else None, file, line, files[file][line - 1].strip())
    return None
