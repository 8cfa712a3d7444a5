"""Playing against bots."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, Query, Request
from fastapi.security import APIKeyHeader
from pydantic import BaseModel, Field

from arena.errors import ArenaError
from arena.server.season.refusals import NotAllowedError, UnknownTokenError
from arena.server.season.teams import Viewer
from arena.server.web.access import Server, Site, Who
from arena.server.web.live_seating import TableTerms, seat_bots
from arena.server.web.live_state import TableState
from arena.server.web.live_table import LiveTable
from arena.server.web.live_tables import CLOSING_SECONDS, LiveTables
from arena.server.web.models import Asked

POLL_SECONDS = 20

_table_token = APIKeyHeader(
    name="X-Table-Token", auto_error=False, description="The token that opening a table gave."
)


class OpenedTable(BaseModel):
    token: str = Field(description="Send it as `X-Table-Token`. Whoever has it has your seat.")
    table: TableState


class Answer(Asked):
    step: int = Field(description="That of the state which this answers. Any other gets a 409.")


class TableAction(Answer):
    kind: str = Field(max_length=100, description="One of the turn's `kinds`.")
    amount: int | None = Field(
        None, description="To bet or raise to, or that of one of the `choices`."
    )


def refusal_to_play(site: Server, viewer: Viewer) -> ArenaError | None:
    if site.play == "off":
        return NotAllowedError("The organiser has turned play off.")
    if site.play == "teams" and viewer.role == "public":
        return UnknownTokenError("Only teams can play here. Sign in with your team's token.")
    return None


@asynccontextmanager
async def _lifespan(_: FastAPI) -> AsyncIterator[dict[str, Any]]:
    tables = LiveTables()
    yield {"tables": tables}
    await tables.close_all()


async def _client(request: Request, site: Site, viewer: Who) -> str:
    """Name someone who may play, as the limits count them."""
    if refusal := refusal_to_play(site, viewer):
        raise refusal
    # A class may share one address, so whoever has a token is counted by that.
    address = request.client.host if request.client else ""
    return address if viewer.role == "public" else f"{viewer.role} {viewer.team}"


Client = Annotated[str, Depends(_client)]


async def _tables(request: Request, _: Client) -> LiveTables:
    tables: LiveTables = request.state.tables
    return tables


Tables = Annotated[LiveTables, Depends(_tables)]


async def _own_table(
    tables: Tables, token: Annotated[str | None, Depends(_table_token)]
) -> LiveTable:
    if not token:
        raise UnknownTokenError("This needs a table's token, as X-Table-Token.")
    return tables.find(token)


OwnTable = Annotated[LiveTable, Depends(_own_table)]

router = APIRouter(prefix="/tables", tags=["Play"], lifespan=_lifespan)


@router.post("", status_code=201)
async def open_table(site: Site, client: Client, tables: Tables, terms: TableTerms) -> OpenedTable:
    """Take the first seat at a new table. The first hand is dealt at once."""
    seating = partial(seat_bots, site.season, terms.opponents, terms.settings())
    token = await tables.open(client, site.max_tables, seating)
    return OpenedTable(token=token, table=tables.find(token).state)


@router.get("/current")
async def read_table(table: OwnTable, after: Annotated[int, Query(ge=0)] = 0) -> TableState:
    """With `after`, it waits up to 20 seconds for a later step than that."""
    return await table.after(after, POLL_SECONDS)


@router.post("/current/actions")
async def act_at_table(table: OwnTable, action: TableAction) -> TableState:
    """Take your turn. While the status is `waiting`, read the table with `after`."""
    table.act(action.step, action.kind, action.amount)
    return table.state


@router.post("/current/hands")
async def deal_next_hand(table: OwnTable, answer: Answer) -> TableState:
    """Go on once a hand is over. While the status is `waiting`, read the table with `after`."""
    table.deal(answer.step)
    return table.state


@router.delete("/current")
async def leave_table(table: OwnTable) -> TableState:
    """A hand in play is dropped. Those that were finished stay stored."""
    await table.close("You left it.", CLOSING_SECONDS)
    return table.state
