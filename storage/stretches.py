"""Dividing matches into stretches for a search, with the stakes that can rule one out unread."""

from collections.abc import Generator
from typing import NamedTuple

from storage.conditions import Conditions
from storage.database import Database
from storage.filters import HandFilter
from storage.games import games_in

SHORTEST, LONGEST = 1_000, 100_000  # hands

# Only a match that is neither imported nor a freezeout starts every hand as it did its first.
_MATCHES = """
SELECT matches.id, game, hand_count, big_blind, stack,
       (SELECT count(*) FROM match_seats WHERE match_id = matches.id AND place IS NULL)
FROM matches
{join} hands ON hands.id = (SELECT min(id) FROM hands WHERE match_id = matches.id)
{join} seats ON hand_id = hands.id AND position = 0
WHERE {condition} ORDER BY matches.id {order}
"""


class Stakes(NamedTuple):
    """The stakes of every hand in a stretch whose players win only from each other."""

    big_blind: int
    stack: int
    players: int

    def allow(self, of: str, low: float, high: float) -> bool:
        """Whether a "pot" or a "result" could lie between these numbers of big blinds."""
        stacks = (0, self.players) if of == "pot" else (-1, self.players - 1)
        least, most = (count * self.stack / self.big_blind for count in stacks)
        return max(low, least) <= min(high, most)

    def least_pot(self, swing: float) -> float:
        """Return the least pot for a swing of this size: a winner puts in as much as anyone."""
        return swing * self.players / (self.players - 1) - 1 / self.big_blind  # a chip for rounding


class Stretch(NamedTuple):
    """Consecutive matches of one game."""

    game: str
    matches: list[int]
    stakes: Stakes | None  # None if they vary, or if the house plays


def stretches_of(
    database: Database, where: HandFilter, reverse: bool
) -> Generator[Stretch, None, None]:
    """Yield stretches in order of id. They start short, since most searches end in the first."""
    sql, order = Conditions(where, database.dialect), "DESC" if reverse else "ASC"
    query = _MATCHES.format(join=database.dialect.join, condition=sql.on_matches(), order=order)
    stretch, room, earlier = Stretch("", [], None), 0, 0
    with database.browsing() as browser:
        games = games_in(browser)
        for match, game, hands, *table in browser.stream(query, **sql.values):
            stakes = Stakes(*table) if table[-1] and not games[game].is_banked else None
            if room <= 0 or (game, stakes) != (stretch.game, stretch.stakes):
                if stretch.matches:
                    yield stretch
                stretch, room = Stretch(game, [], stakes), min(max(earlier, SHORTEST), LONGEST)
            stretch.matches.append(match)
            room -= hands
            earlier += hands
    if stretch.matches:
        yield stretch
