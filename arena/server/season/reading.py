"""What a viewer can read of a season. The API and the pages both ask here."""

from collections.abc import Mapping
from concurrent.futures import Future
from threading import Condition
from typing import Any, NamedTuple

from cachetools import TTLCache, cached

from arena._support.countdown import Countdown
from arena._support.kinds import Kind
from arena.analysis.leaderboards.leaderboard import keep_leaderboard
from arena.analysis.leaderboards.standings import Leaderboard
from arena.analysis.reports.privacy import read_public_notes
from arena.analysis.tracker.reading import outward_styles_in, styles_in
from arena.analysis.tracker.style import Style
from arena.errors import ArenaError
from arena.hands.search.finding import rows_of
from arena.options.stored import rules_of
from arena.server.season import visibility
from arena.server.season.cache import FigureCache
from arena.server.season.hand_index import HandIndex
from arena.server.season.overview import Overview, is_open, kind_of_row, overview_of
from arena.server.season.refusals import NotFoundError
from arena.server.season.teams import Viewer
from storage.database import Database
from storage.hands import HandNotes, hands_by_id, read_notes
from storage.jobs import read_jobs
from storage.occupants import bots_by_event, read_occupants
from storage.overviews import appearances_of, list_events, match_of_hand
from storage.records import StoredHand
from storage.search import Order

FRESH_SECONDS = 0.5  # how old an overview may be
DEEPEST_ROW = 10_000  # a search holds every row before the page that it is asked for


class BotInEvent(NamedTuple):
    """A bot in one event."""

    overview: Overview
    version: str | None
    counts: bool  # False once a newer version has taken its place, or it has withdrawn
    hands: int
    raw_bb_per_100: float | None  # plain winnings, with no allowance for luck or opposition


class Reader:
    def __init__(self, database: Database, countdowns: Mapping[int, Countdown] = {}) -> None:
        """`countdowns` are by event, and the runner keeps them up to date."""
        self._database = database
        # A pass over the totals takes a second or two, and must not queue behind one over hands.
        self.totals, self.hands = FigureCache(database), FigureCache(database)
        self.code = FigureCache(database)  # whose worker starts only if uploads are compared
        self._index = HandIndex(database)
        self._overviews: TTLCache[int, Overview | None] = TTLCache(1024, FRESH_SECONDS)
        self._guard = Condition()
        self._overview = cached(self._overviews, key=int, condition=self._guard)(
            lambda number: overview_of(database, number, countdowns.get(number))
        )

    def remembers(self, number: int) -> bool:
        """Whether an event's overview can be had without reading the database."""
        with self._guard:
            return number in self._overviews

    def forget(self) -> None:
        """Drop the cached overviews, after a change that must show at once."""
        self._overview.cache_clear()

    def close(self) -> None:
        self._index.close()
        self.totals.close()
        self.hands.close()
        self.code.close()

    def events(self, viewer: Viewer) -> list[int]:
        """List the events that the viewer may see, the newest first."""
        jobs = read_jobs(self._database)
        rows = ((row, kind_of_row(row, jobs.get(row.id))) for row in list_events(self._database))
        return [row.id for row, kind in rows if _is_listed(viewer, kind, is_open(row, kind))]

    def overview(self, viewer: Viewer, number: int) -> Overview:
        found = self._overview(number)
        if not found or not (
            _is_listed(viewer, found.kind, found.is_open) or visibility.is_challenger(viewer, found)
        ):
            raise viewer.not_found(f"tournament {number}")
        return found

    def leaderboard(self, overview: Overview) -> Future[Leaderboard]:
        if not overview.kind.is_ranked:
            raise NotFoundError(f"{overview.title} has no leaderboard.")
        return self.totals.of(keep_leaderboard, overview)

    def styles(self, viewer: Viewer, overview: Overview) -> Future[list[Style]]:
        in_full = visibility.sees_everything(viewer, overview)
        return self.hands.of(styles_in if in_full else outward_styles_in, overview)

    def find_hands(
        self,
        viewer: Viewer,
        overview: Overview,
        filters: Mapping[str, Any],
        order: Order,
        limit: int,
        page: int,
    ) -> tuple[list[dict[str, Any]], bool]:
        """Find a page of hands, each with its bot's version, and whether there are more."""
        if limit * page > DEEPEST_ROW:
            raise ArenaError(f"Pages end after {DEEPEST_ROW:,} hands. Narrow the search.")
        where = visibility.allowed_filter(self._database, viewer, overview, filters)
        found = self._index.search(overview, where, order, limit * page + 1)
        on_the_page = found[limit * (page - 1) : limit * page]
        occupants = read_occupants(self._database, {find.hand_id for find in on_the_page})
        versions = {
            (seat.hand, seat.label): {"version": seat.version, "superseded": seat.superseded}
            for seat in occupants
        }
        rows = rows_of(self._database, on_the_page)
        return [x._asdict() | versions[x.id, x.bot] for x in rows], len(found) > limit * page

    def hand_for(self, viewer: Viewer, number: int) -> tuple[StoredHand, HandNotes]:
        """Read a hand, with whatever the viewer may not see taken out."""
        for stored in hands_by_id(self._database, [number]):
            overview, notes = self._overview(stored.event), read_notes(self._database, number)
            if viewer.is_organiser:
                return stored, notes
            if overview and overview.is_open:
                return stored, read_public_notes(self._database, number, viewer.team)
            if overview and viewer.name:
                own = visibility.own_matches(self._database, viewer, overview)
                if match_of_hand(self._database, number) in own:
                    return visibility.from_own_seat(stored, notes, viewer.name)
        raise viewer.not_found(f"hand {number}")

    def other_bots(self, viewer: Viewer) -> list[str]:
        """List the bots of every event that the viewer may see, seatable or not."""
        listed = set(self.events(viewer))
        labels = {label for event, label in bots_by_event(self._database) if event in listed}
        return sorted(labels, key=str.casefold)

    def versions(self, viewer: Viewer, name: str, also: int = 0) -> list[BotInEvent]:
        """List a bot's entries, the newest first, in the listed events and the event `also`."""
        listed, versions = {*self.events(viewer), also}, []
        for event, version, superseded, hands, won in appearances_of(self._database, name):
            if event in listed:
                overview = self.overview(viewer, event)
                if not overview.kind.is_played_here:  # so its matches have no totals
                    standings = self.leaderboard(overview).result().standings
                    own = ((x.hands, x.raw_bb_per_100) for x in standings if x.bot == name)
                    hands, rate = next(own, (0, None))
                else:
                    big_blind = rules_of(overview.event).big_blind
                    rate = 100 * won / big_blind / hands if hands else None
                versions.append(BotInEvent(overview, version, not superseded, hands, rate))
        return versions


def _is_listed(viewer: Viewer, kind: Kind, is_open: bool) -> bool:
    return kind.is_tournament or is_open or viewer.is_organiser
