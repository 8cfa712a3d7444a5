"""Every table that is open on a server, and the limits on opening another."""

import asyncio
import secrets
import time
from collections import deque
from typing import NamedTuple

from arena.errors import ArenaError
from arena.server.season.refusals import NotFoundError, TooOftenError
from arena.server.web.live_table import LiveTable, SeatBots

TABLES_FOR_A_CLIENT = 4
OPENINGS_A_MINUTE = 10  # by one client
CLOSED_TABLES_KEPT = 100  # so that those who come back to one can be told why it closed
CLOSING_SECONDS = 5


class _Booking(NamedTuple):
    client: str
    table: LiveTable


class LiveTables:
    """The open tables, by token. It is used only from the event loop."""

    def __init__(self) -> None:
        self._bookings: dict[str, _Booking] = {}  # by token
        self._openings: deque[tuple[float, str]] = deque()  # when, and by which client

    async def open(self, client: str, most: int, seat_bots: SeatBots) -> str:
        """Open a table, and return its token once its first hand has reached the person."""
        self._forget_the_past()
        self._check_room(client, most)
        self._openings.append((time.monotonic(), client))
        token, table = secrets.token_urlsafe(32), LiveTable(seat_bots)
        self._bookings[token] = _Booking(client, table)
        await table.after(0, seconds=None)  # loading and moves have time limits of their own
        if table.is_closed:
            raise ArenaError(table.state.reason)
        return token

    def find(self, token: str) -> LiveTable:
        if token not in self._bookings:
            raise NotFoundError("There is no table with that token. Open a new one.")
        return self._bookings[token].table

    async def close_all(self) -> None:
        tables = [booking.table for booking in self._bookings.values()]
        await asyncio.gather(*(x.close("The server stopped.", CLOSING_SECONDS) for x in tables))

    def _check_room(self, client: str, most: int) -> None:
        seated = [each.client for each in self._bookings.values() if not each.table.is_closed]
        if seated.count(client) >= TABLES_FOR_A_CLIENT:
            raise TooOftenError(f"You have {TABLES_FOR_A_CLIENT} tables open. Leave one first.")
        if len(seated) >= most:
            raise TooOftenError("Every table is taken. Try again in a few minutes.")
        if sum(opener == client for _, opener in self._openings) >= OPENINGS_A_MINUTE:
            raise TooOftenError(f"You can open {OPENINGS_A_MINUTE} tables a minute. Wait a little.")

    def _forget_the_past(self) -> None:
        while self._openings and self._openings[0][0] < time.monotonic() - 60:
            self._openings.popleft()
        closed = [token for token, each in self._bookings.items() if each.table.is_closed]
        for token in closed[:-CLOSED_TABLES_KEPT]:
            del self._bookings[token]
