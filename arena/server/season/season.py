"""What the parts of a server share."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from arena._support.database import Location, database_files, make_private, open_database
from arena.plugins.finding import find_bots
from arena.server.season.ladder import assignment_settings
from arena.server.season.seatable import SeatableBots
from arena.tournaments.settings import Settings
from storage.catalog import read_events
from storage.database import Database
from storage.records import FIRST_ASSIGNMENT
from storage.teams import read_tokens


class Season(NamedTuple):
    database: Database
    bots: SeatableBots
    secrets: set[Path]

    def is_new(self) -> bool:
        """Whether nothing has been stored yet, not even the organiser's token."""
        return not (read_tokens(self.database) or read_events(self.database))

    def settings(self, assignment: int = FIRST_ASSIGNMENT) -> Settings:
        """Read the settings under which an assignment's uploads are checked and play."""
        return assignment_settings(self.database, assignment)


@contextmanager
def open_season(db: Location, bots: Sequence[str] = ()) -> Iterator[Season]:
    """Open a season, in which `bots` may be seated besides the installed ones and the teams'."""
    named, secrets = find_bots(bots), database_files(db)
    make_private(db)  # it will hold the teams' code
    with (
        open_database(db, create=True) as database,
        closing(SeatableBots(database, named, secrets)) as seatable,
    ):
        yield Season(database, seatable, secrets)
