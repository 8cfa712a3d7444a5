"""Bundled bots that a new release of the arena has changed, in events that are to go on."""

import logging
import os
from collections.abc import Iterable, Sequence

from arena.plugins.spec import BotSpec
from arena.plugins.versions import with_version
from arena.tournaments.field import entry_of, spec_of
from storage.database import Database
from storage.events import join_event, read_field
from storage.records import EntryRecord

log = logging.getLogger("arena")


def renew_bundled_bots(database: Database, event: int) -> None:
    """Enter this release's version of each bundled bot that has changed, and say so."""
    if specs := changed_by_release(read_field(database, event)[0].values()):
        enter_again(database, event, specs)
    for spec in specs:
        log.warning(
            "%s has changed with this release of the arena, so its tables are played again. "
            "Its old hands stay stored, but no longer count.",
            spec.label,
        )


def changed_by_release(entries: Iterable[EntryRecord]) -> list[BotSpec]:
    """The bundled bots among these that have a new version, through no change of the user's."""
    changed = []
    for entry in entries:
        if (spec := spec_of(entry)).kind == "bundled":
            spec = with_version(spec)
            names_a_file = any(os.path.isabs(str(value)) for _, value in spec.options)
            if spec.version != entry.version and not names_a_file:
                changed.append(spec)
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
