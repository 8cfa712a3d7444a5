"""Writing the report of one event, or of several training runs."""

import os
from collections.abc import Iterable
from pathlib import Path

from arena._support.database import Location, database_files, find_event, open_database
from arena._support.files import output_file
from arena._support.kinds import kind_of
from arena.errors import ArenaError
from arena.hands.search.filters import hand_filter
from storage.catalog import read_events
from storage.database import Database
from storage.records import EventRecord

LATEST_RUNS = 20


def write_report(
    out: str | Path = "report.html",
    *,
    db: Location = None,
    tournament: int | Iterable[int] | None = None,
    training: bool = False,
) -> Path:
    """Do what `arena report` does, and return the file's path."""
    with open_database(db) as database:
        events = _chosen(database, tournament, training)
        with output_file(os.fspath(out), never=database_files(db)) as file:
            file.write(_page(database, events))
    return Path(out)


def _page(database: Database, events: list[EventRecord]) -> str:
    # These take seconds to import, which a mistyped option should not have to wait for.
    from arena.analysis.reports.pages import render

    if kind_of(events[0]).has_learner:
        from arena.analysis.reports.learning import learning_of

        return render("learning.html", **learning_of(database, events))
    if kind_of(event := events[0]).has_candidates:
        from arena.analysis.reports.privacy import public_faults
        from arena.analysis.reports.tuning import tuning_of

        tuning, faults = tuning_of(database, event), public_faults(database, event.id)
        return render("tuning.html", event=event, tuning=tuning, faults=faults)
    from arena.analysis.reports.contents import contents_of

    return render("report.html", **contents_of(database, events[0]))


def _chosen(database: Database, asked: object, training: bool) -> list[EventRecord]:
    if not isinstance(asked, Iterable) or isinstance(asked, str):
        asked = [] if asked is None else [asked]
    numbers = dict.fromkeys(hand_filter(database, {"tournament": each}).event for each in asked)
    events = [find_event(database, number) for number in numbers] or _latest(database, training)
    for event in events:
        if not kind_of(event).has_learner and (training or len(events) > 1):
            raise ArenaError(
                f"Number {event.id} is not a training run, so it has no learning curves to draw."
            )
        if not kind_of(event).has_report:
            raise ArenaError(
                f"Number {event.id} is {kind_of(event).description}, which has no report. "
                f"`arena hands --tournament {event.id}` lists its hands."
            )
    return events


def _latest(database: Database, training: bool) -> list[EventRecord]:
    """Choose the newest of a tournament, a tuning run and the training runs, or else any event."""
    events = read_events(database)
    runs = [event for event in events if kind_of(event).has_learner][-LATEST_RUNS:]
    if training and not runs:
        raise ArenaError(f"There is no training run in {database.name} yet.")
    latest = max(
        events or [find_event(database, None)],
        key=lambda event: (
            (kind := kind_of(event)).is_tournament or kind.has_learner or kind.has_candidates,
            kind.has_report,
            event.id,
        ),
    )
    return runs if training or latest in runs else [latest]
