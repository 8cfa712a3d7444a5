"""An event at a glance: what it is, and how far it has got."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from arena._support.countdown import Countdown
from arena._support.kinds import KINDS, LADDER, ROUND_ROBIN, Kind, kind_of
from arena.options.events import ServerSettings
from arena.options.option import declared
from arena.server.season.warnings import event_warnings
from arena.tournaments.settings import Settings
from storage.catalog import read_event
from storage.database import Database
from storage.events import read_field
from storage.jobs import JobRecord, read_job
from storage.overviews import EventRow, list_events, progress_by_table
from storage.records import EventRecord

State = Literal["running", "finished", "cancelled", "failed", "unfinished"]

_PUBLIC_SETTINGS = [name for name in declared(ServerSettings) if name != "game"]  # never the seed


@dataclass(frozen=True)
class Overview:
    event: EventRecord  # its settings hold the seed
    job: JobRecord | None  # if the server plays it
    state: State  # "unfinished" is for one that is not the server's, which may be running or not
    error: str | None  # which may name the server's files
    warnings: list[str]  # for the organiser
    is_open: bool  # whether its hands are for everyone
    started_at: datetime
    entries: dict[int, str]  # labels, of those that count
    matches: int | None  # where the number is known beforehand
    matches_played: int
    hands: int
    seconds_left: float | None  # while the server plays it, once its pace is known

    @property
    def id(self) -> int:
        return self.event.id

    @property
    def kind(self) -> Kind:
        return kind_of(self.event)

    @property
    def is_final(self) -> bool:
        return self.job is not None and self.job.is_final

    @property
    def title(self) -> str:
        """What pages call it. One that was given no title goes by its kind and number."""
        if not self.job:
            return f"{self.kind.title} {self.id}"
        is_untitled = self.job.title == self.job.purpose.capitalize()
        return f"{self.job.title} {self.id}" if is_untitled else self.job.title

    @property
    def settings(self) -> dict[str, object]:
        return {
            name: self.event.settings[name]
            for name in _PUBLIC_SETTINGS
            if name in self.event.settings
        }

    @property
    def has_ended(self) -> bool:
        return self.state in ("finished", "cancelled")

    @property
    def stamp(self) -> object:
        """A value that changes whenever a figure could."""
        return tuple(self.entries), self.matches_played, self.hands, self.event.finished


def kind_of_row(row: EventRow, job: JobRecord | None) -> Kind:
    """Tell a listed event's kind, as far as who may see it goes. A row has no settings."""
    return LADDER if job and job.is_ladder else KINDS.get(row.kind, ROUND_ROBIN)


def is_open(row: EventRow, kind: Kind) -> bool:
    """Say whether everyone may see an event's hands. Our own bots have no secrets."""
    return row.published or (row.only_bundled and not kind.has_secrets)


def overview_of(database: Database, event_id: int, countdown: Countdown | None) -> Overview | None:
    if not (event := read_event(database, event_id)):
        return None
    (row,), job = list_events(database, event_id), read_job(database, event_id)
    entries, tables = read_field(database, event_id)
    progress = progress_by_table(database, event_id)
    counted = [each for table, each in progress.items() if table in tables or table is None]
    played = sum(count for count, _ in counted)
    matches = None
    kind = kind_of(event)
    if (kind.is_tournament or kind.is_for_challenger) and not event.settings.get("until_sure"):
        settings = Settings.stored(event.settings)
        matches = len(tables) * len(settings.runs()) * settings.rotations
    state = _state(event, job, has_matches_left=played < (matches or 0))
    return Overview(
        event,
        job,
        state,
        job.error if job else None,
        event_warnings(database, event, job),
        is_open(row, kind_of_row(row, job)),
        row.started_at,
        {key: entry.label for key, entry in entries.items()},
        matches,
        played,
        sum(hands for _, hands in counted),
        countdown.seconds_left() if countdown and state == "running" else None,
    )


def _state(event: EventRecord, job: JobRecord | None, has_matches_left: bool) -> State:
    if job and (job.cancelled or job.error):
        return "cancelled" if job.cancelled else "failed"
    if job and has_matches_left:  # a team may have joined since the event was read
        return "running"
    return "finished" if event.finished else "running" if job else "unfinished"
