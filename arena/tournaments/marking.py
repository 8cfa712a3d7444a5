"""Playing one entry against baselines, until each pass mark is sure or its hands are spent.

Each entry is an event of its own, so nobody else in a class has a say in its marks.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from arena._support.database import find_event
from arena._support.kinds import GRADING
from arena.analysis.leaderboards.marks import MarkSheet
from arena.errors import ArenaError
from arena.options.grading import HANDS
from arena.options.shared import IN_FLIGHT
from arena.tournaments.comparison import lineups_against
from arena.tournaments.field import Entrant, Field, store_event
from arena.tournaments.rounds import LONGEST_MATCH, Rounds
from arena.tournaments.settings import Settings
from arena.tournaments.tournament import Tournament
from storage.database import Database
from storage.records import MatchRecord

# Where whole matches are the samples, no verdict is sure before the sixth.
FEWEST_MATCHES = 10
SHORTEST_MATCH = 20  # deals; fewer would be mostly the starting of processes


class Baseline(NamedTuple):
    entrant: Entrant
    pass_mark: float


def check_markable(settings: Settings) -> None:
    """Refuse settings under which there is nothing to hold against a pass mark."""
    if settings.kind.stacks_carry_over:
        raise ArenaError("A pass mark is a rate of winning, so freezeouts cannot be graded.")
    if settings.seats == 1:
        raise ArenaError("A baseline sits at the entry's table, so grading needs 2 seats or more.")


def store_marking(
    database: Database,
    settings: Settings,
    entry: Entrant,
    baselines: Sequence[Baseline],
) -> int:
    """Store an entry's grading, and return its id. `settings.hands` caps each baseline's hands."""
    check_markable(settings)
    specs = [entry.spec, *(baseline.entrant.spec for baseline in baselines)]
    label, *opponents = labels = [spec.label for spec in specs]
    if len(set(labels)) < len(labels):
        raise ArenaError(f"{label} and its baselines must all have different names.")
    lineups = lineups_against([label], opponents, settings.seats)
    return store_event(database, settings_for(settings, entry, baselines), specs, lineups)


def settings_for(settings: Settings, entry: Entrant, baselines: Sequence[Baseline]) -> Settings:
    """Settle how an entry is judged: by deals, or by whole matches if a bot adapts."""
    deals, match_deals = (settings.hands or HANDS) // settings.seats, None
    if entry.profile.adapts or any(baseline.entrant.profile.adapts for baseline in baselines):
        # Whole matches are then the samples, so none may be shorter than the others.
        match_deals = min(max(deals // FEWEST_MATCHES, SHORTEST_MATCH), LONGEST_MATCH, deals)
        deals -= deals % match_deals
    return replace(
        settings,
        format=GRADING.name,
        hands=deals * settings.seats,
        match_deals=match_deals,
        pass_marks=[baseline.pass_mark for baseline in baselines],
    )


class Marking(Tournament):
    """A stored grading. Each table is given its next run only once the last has been judged.

    So the same matches are played and stored, however they are scheduled or interrupted.
    """

    _rounds: Rounds

    def __init__(
        self,
        database: Database,
        event_id: int,
        settings: Settings,
        field: Field,
        in_flight: int = IN_FLIGHT,
    ) -> None:
        super().__init__(database, event_id, settings, field, in_flight)
        self.has_waiting_bots = bool(field.waiting)
        self.sheet = MarkSheet(database, find_event(database, event_id))
        self._rounds = Rounds(self._runs, self.tables)
        self.plan_more()

    def plan_more(self) -> bool:
        """Plan the next run at each table that is in doubt, and say whether any is new."""
        wanted = {table: deals + 1 for table, deals in self.sheet.undecided().items()}
        return self._rounds.extend_to(wanted)

    def store(self, *matches: MatchRecord) -> None:
        super().store(*matches)
        for match in matches:
            self.sheet.add(match.key, match.seats)

    def _count_hang(self, entry: int) -> None:
        """Bench nobody: a forfeit ends its own table, and must not reach another by its timing."""
