"""Going on with a stored tournament: after a break, or with late, changed and withdrawn entries."""

import logging
import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from shlex import quote
from typing import Any

from arena._support.database import find_tournament
from arena._support.kinds import LADDER, ROUND_ROBIN, Kind, kind_of
from arena.errors import ArenaError, did_you_mean
from arena.games import GAMES
from arena.plugins.finding import with_distinct_labels
from arena.plugins.spec import BotSpec
from arena.plugins.versions import with_version
from arena.tournaments.field import Field, admit, entry_of, spec_of
from arena.tournaments.objects import check_objects_given, with_its_object
from arena.tournaments.renewing import OLD_HANDS, renew_bundled_bots
from arena.tournaments.settings import Settings
from arena.tournaments.tables import late_lineups, lineups_after_leaving
from storage.catalog import read_events, read_labels
from storage.database import Database
from storage.events import join_event, read_field
from storage.jobs import read_jobs
from storage.records import EntryRecord, EventRecord

log = logging.getLogger("arena")


def to_resume(
    database: Database, event_id: int | None, named: Sequence[BotSpec], options: Mapping[str, Any]
) -> EventRecord:
    """Choose the latest tournament that fits and is not the server's, an unfinished one first."""
    latest = find_tournament(database, event_id)
    events = [] if event_id else read_events(database, ROUND_ROBIN.family)
    jobs = read_jobs(database)
    candidates = [event for event in events if event.id not in jobs] or events or [latest]
    fitting = [event for event in candidates if not _conflict(event, options)]
    if not fitting:
        raise ArenaError(_conflict(candidates[-1], options))

    def has_them_all(event: EventRecord) -> bool:
        known = _stored_bots(database, event)
        identities = {spec.identity for spec in known.values()}
        return all(
            spec.label in known or (spec.identity in identities and not spec.label_is_given)
            for spec in named
        )

    unfinished = [event for event in fitting if not event.finished and has_them_all(event)]
    return (unfinished or fitting)[-1]


def latest_unfinished(database: Database, kind: Kind, resume: bool | int) -> EventRecord:
    """Find the event of this kind whose number is `resume`, or for True the latest unfinished."""
    events = read_events(database, kind.family)
    if fitting := [x for x in events if (not x.finished if resume is True else x.id == resume)]:
        return fitting[-1]
    missing = f"unfinished {kind.noun}" if resume is True else f"{kind.noun} {resume}"
    raise ArenaError(f"There is no {missing} in {database.name}.")


def unchanged_bots(
    entries: Collection[EntryRecord],
    event: EventRecord,
    objects: Sequence[BotSpec],
    secrets: Collection[Path],
    function: str,
) -> list[BotSpec]:
    """Bring back bots that must be as they were. `function` is the one to give `objects` to."""
    versions = {entry.label: entry.version for entry in entries}
    name = f"{kind_of(event).noun} {event.id}"
    specs = [with_its_object(spec_of(entry), objects) for entry in entries]
    check_objects_given(specs, name, f"{function}(..., resume={event.id})")
    specs = [with_version(spec, secrets) for spec in specs]
    if changed := [spec.label for spec in specs if spec.version != versions[spec.label]]:
        raise ArenaError(
            f"{changed[0]} has changed since {name} began. Put it back, or begin afresh."
        )
    return specs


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
    database: Database,
    event: EventRecord,
    named: Sequence[BotSpec],
    withdrawn: Collection[str],
    secrets: Collection[Path],
) -> tuple[Settings, Field]:
    """Bring the stored field up to date, and return it with the tournament's settings.

    A named bot with a new label joins, and one with a known label and new code supersedes.
    Those labelled `withdrawn` leave, and so do those that a named folder has lost.
    """
    settings, known = Settings.stored(event.settings), _stored_bots(database, event)
    if kind_of(event) is LADDER or any(spec.upload for spec in known.values()):
        raise ArenaError(f"Tournament {event.id} is the server's: `arena serve` goes on with it.")
    if unknown := min({*withdrawn} - read_labels(database, event.id), default=None):
        hint = did_you_mean(unknown, known)
        raise ArenaError(f"Tournament {event.id} has no entry {unknown!r} to withdraw. {hint}")
    given = _under_known_labels(named, known, secrets)
    unnamed = [spec for label, spec in known.items() if label not in {*given, *withdrawn}]
    folders = {Path(spec.found_in).resolve() for spec in named if spec.found_in}
    lost = {spec.label for spec in unnamed if _is_lost(spec, folders, secrets)}
    specs = [spec for label, spec in (known | given).items() if label not in {*withdrawn, *lost}]
    leaving = known.keys() & {*withdrawn, *lost}
    _check_remaining(specs, leaving, settings)
    check_objects_given(specs, f"tournament {event.id}", f"run_tournament(bots, resume={event.id})")
    field = admit(specs, settings, secrets)

    renew_bundled_bots(database, event.id, leaving)
    versions = {label: spec.version for label, spec in _stored_bots(database, event).items()}
    arrivals = [spec for spec, *_ in field.entrants if spec.version != versions.get(spec.label)]
    changed = {spec.label for spec in arrivals if spec.label in known}
    if unasked := min(changed - given.keys(), default=None):
        raise ArenaError(
            f"{unasked} has changed since tournament {event.id} began. Put its files back, "
            f"or name it after --resume to enter the new version. {_how_to_withdraw(unasked)}"
        )
    if arrivals or leaving:
        lineups = _new_lineups(database, event, field.labels, changed, settings)
        join_event(database, event.id, list(map(entry_of, arrivals)), lineups, leaving)
    for label in sorted(changed):
        log.warning("%s has changed. %s", label, OLD_HANDS)
    for label in sorted(leaving):
        _tell_of_withdrawal(known[label], event, label in lost)
    return settings, field


def _stored_bots(database: Database, event: EventRecord) -> dict[str, BotSpec]:
    """The current entries by label, each with the version that it was entered with."""
    entries = read_field(database, event.id)[0].values()
    return {entry.label: spec_of(entry)._replace(version=entry.version) for entry in entries}


def _under_known_labels(
    named: Sequence[BotSpec], known: Mapping[str, BotSpec], secrets: Collection[Path]
) -> dict[str, BotSpec]:
    """Match bots to their stored labels, by source first, since made-up labels can differ."""
    labelled: dict[str, BotSpec] = {}
    for spec in named:
        same_source = [
            label
            for label, entry in known.items()
            if entry.identity == spec.identity and label not in labelled
        ]
        namesake = None if same_source or spec.label_is_given else known.get(spec.label)
        if same_source and not spec.label_is_given and spec.label not in same_source:
            spec = with_its_object(known[same_source[0]], [spec])
        elif namesake and spec.is_submission and namesake.kind == "bundled":
            _, spec = with_distinct_labels([namesake._replace(label_is_given=True), spec])
        elif namesake and not spec.is_submission and _differs(spec, namesake.version, secrets):
            labelled_so = f"{{{spec.label!r}: …}}" if spec.kind == "object" else f"{spec.label}=…"
            raise ArenaError(
                f"The label {spec.label} belongs to another bot. Write {labelled_so} to replace "
                "that one, or give another label to enter beside it."
            )
        labelled[spec.label] = spec
    return labelled


def _is_lost(entry: BotSpec, folders: Collection[Path], secrets: Collection[Path]) -> bool:
    """Whether a submission that was not found again was in one of these, and is gone or edited."""
    was_in_one = entry.is_submission and any(
        map(Path(entry.root).resolve().is_relative_to, folders)
    )
    return was_in_one and (_is_gone(entry) or _differs(entry, entry.version, secrets))


def _is_gone(spec: BotSpec) -> bool:
    return spec.has_main_file and not os.path.isfile(Path(spec.root, spec.target))


def _differs(spec: BotSpec, version: str, secrets: Collection[Path]) -> bool:
    return with_version(spec, secrets).version != version


def _check_remaining(
    specs: Sequence[BotSpec], leaving: Collection[str], settings: Settings
) -> None:
    if settings.challenger in leaving:
        raise ArenaError(
            f"{settings.challenger} is the challenger, and a gauntlet cannot go on without it."
        )
    if leaving and len(specs) < (1 if GAMES[settings.game].is_banked else 2):
        raise ArenaError(
            f"Without {', '.join(sorted(leaving))}, too few bots are left for a tournament. "
            "Name another to enter in the same command."
        )
    if gone := next(filter(_is_gone, specs), None):
        advice = "" if gone.label == settings.challenger else f" {_how_to_withdraw(gone.label)}"
        raise ArenaError(
            f"The file of the bot {gone.label!r} is gone: {gone.root}/{gone.target}. "
            f"Put it back, or name it where it is now.{advice}"
        )


def _how_to_withdraw(label: str) -> str:
    return f"To go on without it, add --withdraw {quote(label)}"


def _tell_of_withdrawal(entry: BotSpec, event: EventRecord, is_lost: bool) -> None:
    why = " is no longer among its folder's bots, and" if is_lost else ""
    message = f"{entry.label}{why} is withdrawn from tournament {event.id}. {OLD_HANDS}"
    if entry.is_submission and not (is_lost or _is_gone(entry)):
        message += " Take it out of its folder, or naming the folder will enter it again."
    log.warning("%s", message)


def _new_lineups(
    database: Database,
    event: EventRecord,
    labels: Sequence[str],
    changed: set[str],
    settings: Settings,
) -> list[list[str]]:
    """The tables to add for a field of `labels`: those of `changed` again, and any new ones."""
    entries, tables = read_field(database, event.id)
    incumbents = {entry.label for entry in entries.values()}
    old = [[entries[entry].label for entry in table] for table in tables.values()]
    lineups = [lineup for lineup in old if changed & {*lineup} and {*lineup} <= {*labels}]
    if incumbents <= {*labels} or settings.challenger:
        lineups += late_lineups(labels, incumbents, settings.seats, settings.challenger)
    else:
        lineups += lineups_after_leaving(labels, old, settings.seats)
    return [sorted(lineup, key=labels.index) for lineup in lineups]
