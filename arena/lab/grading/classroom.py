"""Marking every entry of a class, with one pool of workers.

All that is stored of a class is each entry's own event. An entry finds that again by its settings
and its bots' versions, so with the same seed only what is missing, new or changed is played.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from arena._support.kinds import GRADING
from arena.analysis.leaderboards.marks import Mark
from arena.engine.seats.isolation import Isolation, Loaded
from arena.engine.seats.seat import FaultError
from arena.engine.workers.flights import play_flight
from arena.engine.workers.local import all_cores
from arena.engine.workers.pool import pool_of
from arena.errors import ArenaError
from arena.lab.grading.entries import Entry, cause_of
from arena.plugins.spec import BotSpec, Profile
from arena.tournaments.field import Entrant, Field, check_suits
from arena.tournaments.marking import Baseline, Marking, settings_for, store_marking
from arena.tournaments.settings import Settings
from storage.catalog import read_events
from storage.database import Database
from storage.events import finish_event, read_field
from storage.faults import FaultGroup, fault_groups
from storage.records import EntryRecord


class Result(NamedTuple):
    """What became of one entry."""

    entry: Entry
    marks: list[Mark]
    event: int | None = None  # unless it could not play
    faults: Sequence[FaultGroup] = ()  # its own, the commonest first


class Classroom:
    def __init__(
        self,
        database: Database,
        settings: Settings,
        isolation: Isolation,
        baselines: Sequence[Baseline],
        entries: Sequence[Entry],
    ) -> None:
        """Load each entry. One that can play gets an event, and any other its `defect`."""
        self.database, self.settings = database, settings
        self._isolation, self._baselines = isolation, baselines
        self._stored = self._stored_events()
        self._events: dict[Entry, Marking] = {}
        self.entries = [self._named_apart(entry) for entry in entries]
        specs = {number: entry.spec for number, entry in enumerate(self.entries) if entry.spec}
        profiles = isolation.profiles(list(specs.values()))
        for (number, spec), profile in zip(specs.items(), profiles, strict=True):
            entry = self.entries[number]
            try:
                entrant = _able_to_play(spec, profile, settings)
            except (ArenaError, FaultError) as error:
                self.entries[number] = entry._replace(defect=entry.in_own_words(str(error)))
            else:
                self._events[entry] = self._event_of(entrant)

    @property
    def marks_in_all(self) -> int:
        return len(self.entries) * len(self._baselines)

    def play(self, workers: int | None, on_marks: Callable[[int], object]) -> None:
        """Play in rounds, each with one more run of deals at every table that is in doubt."""
        playing = list(self._events.values())
        event_at = {table: event for event in playing for table in event.tables}
        usual = 1 if self._isolation.level == "none" else all_cores()
        workers = min(workers or usual, len(event_at) * self.settings.seats) or 1
        with pool_of(workers, threaded=any(event.has_waiting_bots for event in playing)) as pool:
            while playing := [event for event in playing if self._goes_on(event)]:
                made = self.marks_in_all - sum(len(event.sheet.undecided()) for event in playing)
                flights = chain.from_iterable(event.missing_flights() for event in playing)
                for flight in pool(play_flight, flights):
                    event_at[flight.matches[0].key.table].store_flight(flight)
                    on_marks(made)

    def results(self) -> list[Result]:
        return [self._failure(x) if x.defect else self._result(x) for x in self.entries]

    def _result(self, entry: Entry) -> Result:
        event = self._events[entry]
        marks = event.sheet.marks()
        groups = fault_groups(self.database, event.id)
        faults = [
            group._replace(first_detail=entry.in_own_words(group.first_detail))
            for group in groups
            if group.bot == marks[0].bot
        ]
        return Result(entry, [_explained(x, entry, faults) for x in marks], event.id, faults)

    def _failure(self, entry: Entry) -> Result:
        reason = f"It cannot play: {cause_of(entry.defect)}"
        marks = [
            Mark(entry.name, entrant.spec.label, pass_mark, "fail", reason=reason)
            for entrant, pass_mark in self._baselines
        ]
        return Result(entry, marks)

    def _goes_on(self, event: Marking) -> bool:
        event.plan_more()
        if not (lacks_matches := event.lacks_matches):
            finish_event(self.database, event.id)
        return lacks_matches

    def _named_apart(self, entry: Entry) -> Entry:
        taken = [baseline.entrant.spec.label for baseline in self._baselines]
        if (spec := entry.spec) and spec.label in taken:
            return entry._replace(spec=spec._replace(label=f"{spec.label} (entry)"))
        return entry

    def _stored_events(self) -> dict[str, list[int]]:
        """List the gradings that have this seed, by what was played in them."""
        stored = defaultdict(list)
        for event in read_events(self.database, GRADING.family):
            if event.settings["seed"] == self.settings.seed:
                bots = read_field(self.database, event.id)[0].values()
                stored[_identity(Settings.stored(event.settings), bots)].append(event.id)
        return stored

    def _event_of(self, entry: Entrant) -> Marking:
        settings = settings_for(self.settings, entry, self._baselines)
        field = Field([entry, *(x.entrant for x in self._baselines)], self._isolation)
        if earlier := self._stored.get(_identity(settings, field.specs)):
            event = earlier.pop(0)  # long names may be cut to one label, and have the same code
        else:
            event = store_marking(self.database, settings, entry, self._baselines)
        return Marking(self.database, event, settings, field)


def _explained(mark: Mark, entry: Entry, faults: Sequence[FaultGroup]) -> Mark:
    """Give a mark its entry's full name, and a forfeit its commonest cause."""
    failure = next((group for group in faults if group.kind != "resized"), None)
    if mark.verdict == "fail" and mark.reason and failure:
        mark = replace(mark, reason=f"{mark.reason} {cause_of(failure.first_detail)}")
    return replace(mark, bot=entry.name)


def _identity(settings: Settings, bots: Iterable[BotSpec | EntryRecord]) -> str:
    return json.dumps([settings.as_json(), [(bot.label, bot.version) for bot in bots]])


def _able_to_play(spec: BotSpec, profile: Loaded, settings: Settings) -> Entrant:
    if not isinstance(profile, Profile):
        raise profile
    if not profile.plays(settings.game):
        raise ArenaError(profile.refusal(spec.label, settings.game))
    check_suits(spec, settings)
    return Entrant(spec, profile)
