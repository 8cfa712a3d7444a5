"""Going on with a stored tournament: after a break, or with late and changed entries."""

import logging
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from arena.database import find_tournament
from arena.errors import ArenaError
from arena.plugins.spec import BotSpec
from arena.plugins.versions import with_version
from arena.tournaments.field import admit, entry_of, spec_of
from arena.tournaments.renewing import renew_bundled_bots
from arena.tournaments.settings import Settings
from arena.tournaments.tables import late_lineups
from arena.tournaments.tournament import Tournament
from storage.catalog import read_events
from storage.database import Database
from storage.events import join_event, read_field
from storage.records import EventRecord

log = logging.getLogger("arena")


def to_resume(
    database: Database, number: int | None, named: Sequence[BotSpec], options: Mapping[str, Any]
) -> EventRecord:
    """The latest that fits what was typed, preferring one that is unfinished."""
    latest = find_tournament(database, number)
    candidates = [latest] if number else read_events(database, "tournament")
    fitting = [event for event in candidates if not _conflict(event, options)]
    if not fitting:
        raise ArenaError(_conflict(latest, options))
    labels = {spec.label for spec in named}
    unfinished = [
        event
        for event in fitting
        if not event.finished
        and labels <= {entry.label for entry in read_field(database, event.id)[0].values()}
    ]
    return (unfinished or fitting)[-1]


def _conflict(event: EventRecord, options: Mapping[str, Any]) -> str:
    stored = Settings.stored(event.settings)
    try:
        asked = stored.updated(options)
    except ArenaError as error:
        return str(error)
    for name in options:
        if (was := getattr(stored, name)) != (now := getattr(asked, name)):
            held = f"began without {name}" if was is None else f"has {name} {was}"
            return f"Tournament {event.id} {held}, so it cannot resume with {now}."
    return ""


def resume(
    database: Database, event: EventRecord, named: Sequence[BotSpec], secrets: Collection[Path]
) -> Tournament:
    """A named bot with a new label joins. One with a known label and new code supersedes."""
    settings = Settings.stored(event.settings)
    entries, tables = read_field(database, event.id)
    if settings.format == "ladder" or any(entry.submission for entry in entries.values()):
        raise ArenaError(f"Tournament {event.id} is the server's: `arena serve` goes on with it.")
    renew_bundled_bots(database, event.id)
    entries, tables = read_field(database, event.id)
    versions = {entry.label: entry.version for entry in entries.values()}
    specs = {entry.label: spec_of(entry) for entry in entries.values()}
    named = _under_known_labels(named, specs, versions, secrets)
    specs |= {spec.label: spec for spec in named}
    field = admit(list(specs.values()), settings, secrets)

    arrivals = [spec for spec, *_ in field.entrants if spec.version != versions.get(spec.label)]
    for spec in arrivals:
        if spec.label not in {each.label for each in named}:
            raise ArenaError(
                f"{spec.label} has changed since tournament {event.id} began. Put its files back, "
                "or name it after --resume to enter the new version."
            )
    if arrivals:
        changed = {spec.label for spec in arrivals if spec.label in versions}
        for label in sorted(changed):
            log.warning("%s has changed. Its old hands stay stored, but no longer count.", label)
        old = [[entries[entry].label for entry in table] for table in tables.values()]
        lineups = [lineup for lineup in old if changed.intersection(lineup)]
        lineups += late_lineups(field.labels, set(versions), settings.seats, settings.challenger)
        in_order = [sorted(lineup, key=field.labels.index) for lineup in lineups]
        join_event(database, event.id, [entry_of(spec) for spec in arrivals], in_order)
    return Tournament(database, event.id, settings, field)


def _under_known_labels(
    named: Sequence[BotSpec],
    known: Mapping[str, BotSpec],
    versions: Mapping[str, str],
    secrets: Collection[Path],
) -> list[BotSpec]:
    """Labels that the arena made up depend on who was named together, so go by source first."""
    labelled: dict[str, BotSpec] = {}
    for spec in named:
        same_source = [
            label
            for label, entry in known.items()
            if (entry.source, entry.options) == (spec.source, spec.options)
            and label not in labelled
        ]
        if same_source and not spec.label_is_given and spec.label not in same_source:
            spec = known[same_source[0]]
        elif (
            spec.label in known
            and not (same_source or spec.label_is_given or spec.is_submission)
            and with_version(spec, secrets).version != versions[spec.label]
        ):
            raise ArenaError(
                f"The label {spec.label} belongs to another bot. Write {spec.label}=… to replace "
                "that one, or give another label to enter beside it."
            )
        labelled[spec.label] = spec
    return list(labelled.values())
