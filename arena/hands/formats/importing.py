"""`import_hands`: from files to an event, a batch at a time, adding only what is new."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any

from arena._support.database import Location, open_database
from arena._support.kinds import IMPORT
from arena._support.results import Tabular
from arena._support.tables import Table
from arena.errors import ArenaError
from arena.games.rules import Rules
from arena.hands.formats.history import BadHandError
from arena.hands.formats.recognising import passages_in
from arena.hands.formats.recording import Recording, recording_of
from arena.hands.formats.replay import Replay
from arena.hands.formats.results import is_raked
from arena.protocols.acpc.games import read_definition
from storage.database import Database
from storage.events import finish_event
from storage.imports import ImportedHand, played_lookalikes, save_imported, unfinished_import

BATCH_SIZE = 1000  # hands in a transaction
MAX_REFUSALS_LISTED = 10_000

FileName = str | os.PathLike[str]


@dataclass(frozen=True)
class Refusal:
    file: str
    place: str | None  # None for a whole file
    reason: str


@dataclass
class ImportSummary(Tabular):
    tournament: int | None = None  # the event that holds the new hands, if there are any
    kept: int = 0
    raked: int = 0  # of those kept
    known: int = 0  # skipped, since the database has them
    refused: int = 0  # hands; `refusals` also lists files that could not be read
    refusals: list[Refusal] = field(default_factory=list)

    def _data(self) -> Table:
        counts = asdict(self)
        notes = [": ".join(filter(None, each.values())) for each in counts.pop("refusals")]
        more = [f"... and {len(notes) - 10:,} more, in `refusals`."] if notes[10:] else []
        return Table([counts], notes=notes[:10] + more)


def import_hands(
    files: FileName | Iterable[FileName],
    db: Location = None,
    *,
    game_file: FileName | None = None,
    on_batch: Callable[[ImportSummary], object] = lambda summary: None,
) -> ImportSummary:
    """Store the files' hands. If one is missing or none can be read, raise and store nothing."""
    names = [files] if isinstance(files, str | os.PathLike) else files
    paths = list(map(_existing_file, names))
    rules = game_in(game_file)
    summary = ImportSummary()
    hands = (hand for path in paths for hand in _hands_in(path, rules, summary))
    batches = iter(lambda: list(islice(hands, BATCH_SIZE)), [])
    if (first := next(batches, None)) is None:
        if summary.refusals and not summary.refused:
            raise ArenaError(summary.refusals[0].reason)
        return summary

    settings = {"format": IMPORT.name, "files": list(map(_name_of, paths))}
    with open_database(db, create=True) as database:
        summary.tournament = unfinished_import(database, settings)
        try:
            for batch in chain([first], batches):
                _store(database, settings, batch, summary)
                on_batch(summary)
        except BaseException as error:
            error.add_note("What was stored is kept. Import the same files to add the rest.")
            raise
        if summary.tournament is not None:
            finish_event(database, summary.tournament)
    return summary


def game_in(game_file: FileName | None) -> Rules | None:
    """Read the rules in an ACPC game definition, if one is given."""
    return None if game_file is None else read_definition(_existing_file(game_file))


def _existing_file(name: FileName) -> Path:
    if not os.path.exists(name):
        raise ArenaError(f"There is no file {name}.")
    if (path := Path(name)).is_dir():
        raise ArenaError(f"{path} is a folder. Name the files in it, as in {path}/*.")
    return path


def _hands_in(path: Path, rules: Rules | None, summary: ImportSummary) -> Iterator[ImportedHand]:
    """Yield a file's good hands, numbering any that look alike to give each its own fingerprint."""
    seen: Counter[bytes] = Counter()
    try:
        for line, section, read, note in passages_in(path, rules):
            place = f"line {line}" if section is None else f"section [{section}], line {line}"
            try:
                recording = recording_of(Replay(read()))
            except BadHandError as error:
                summary.refused += 1
                if summary.refused <= MAX_REFUSALS_LISTED:
                    summary.refusals.append(Refusal(str(path), place, f"{error}{note}"))
                continue
            seen[identity := recording.identity()] += 1
            fingerprint = _fingerprint(identity, seen[identity])
            yield ImportedHand(
                game=recording.game,
                labels=recording.labels,
                hand=recording.hand,
                details=recording.details,
                fingerprint=fingerprint,
                place=f"{_name_of(path)}, {place}",
            )
    except ArenaError as error:
        summary.refusals.append(Refusal(str(path), None, str(error)))
    except OSError as error:
        summary.refusals.append(Refusal(str(path), None, f"Cannot read {path}: {error.strerror}."))


def _store(
    database: Database, settings: dict[str, Any], batch: list[ImportedHand], summary: ImportSummary
) -> None:
    played = _played_here(database, batch)
    outside = [hand for hand in batch if hand.fingerprint not in played]
    summary.tournament, kept = save_imported(database, summary.tournament, settings, outside)
    summary.kept += len(kept)
    summary.raked += sum(is_raked(each.hand.won) for each in kept)
    summary.known += len(batch) - len(kept)


def _played_here(database: Database, batch: Sequence[ImportedHand]) -> set[bytes]:
    """Fingerprint the hands played here that might be in the batch, since they carry none."""
    counts = Counter(
        Recording(stored.description, stored.labels, stored.hand, None).identity()
        for stored in played_lookalikes(database, batch)
    )
    return {
        _fingerprint(identity, occurrence)
        for identity, count in counts.items()
        for occurrence in range(1, count + 1)
    }


def _fingerprint(identity: bytes, occurrence: int) -> bytes:
    return identity + occurrence.to_bytes(4)


def _name_of(path: Path) -> str:
    return os.fsencode(path.name).decode(errors="replace")
