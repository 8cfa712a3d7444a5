"""Bundled bots that a new release of the arena has changed, in events that are to go on."""

import logging
from collections.abc import Collection, Iterable, Sequence

from arena.plugins.spec import BotSpec
from arena.plugins.versions import bundled_versions, is_bundled
from arena.tournaments.field import entry_of, spec_of
from storage.database import Database
from storage.events import join_event, read_field
from storage.records import EntryRecord

log = logging.getLogger("arena")

NEW_RELEASE = "has changed with this release of the arena"
OLD_HANDS = "Its old hands stay stored, but no longer count."


def renew_bundled_bots(database: Database, event: int, but: Collection[str] = ()) -> None:
    """Enter this release's version of each bundled bot that has changed, and say so.

    `but` are the labels of any that are about to leave.
    """
    entries = read_field(database, event)[0].values()
    if specs := changed_by_release(entry for entry in entries if entry.label not in but):
        enter_again(database, event, specs)
    for spec in specs:
        log.warning("%s %s, so its tables are played again. %s", spec.label, NEW_RELEASE, OLD_HANDS)


def changed_by_release(entries: Iterable[EntryRecord]) -> list[BotSpec]:
    """The bundled bots among these that have a new version, through no change of the user's."""
    changed = []
    for entry in entries:
        if is_bundled(spec := spec_of(entry)):
            *earlier, version = bundled_versions(spec)
            # With a file of weights, only a known earlier version shows that the file is as it was.
            names_a_file = any(str(value).startswith("/") for _, value in spec.options)
            if entry.version != version and (entry.version in earlier or not names_a_file):
                changed.append(spec._replace(version=version))
    return changed


def enter_again(database: Database, event: int, specs: Sequence[BotSpec]) -> None:
    """Supersede the entries with these bots' labels, and seat the new versions where they sat."""
    entries, tables = read_field(database, event)
    new = {spec.label: spec.version for spec in specs}
    versions = {entry.label: entry.version for entry in entries.values()} | new
    lineups = ([entries[key].label for key in table] for table in tables.values())
    again = [
        sorted(lineup, key=lambda label: (versions[label], label))  # as in a new tournament
        for lineup in lineups
        if new.keys() & lineup
    ]
    join_event(database, event, [entry_of(spec) for spec in specs], again)
