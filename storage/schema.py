"""Today's tables, which alembic/ creates and docs/reference/database.md describes."""

import json
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Numeric,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
)

_HAND_ID = BigInteger().with_variant(Integer, "sqlite")  # only INTEGER is SQLite's own row id
_TEXT = Text().with_variant(Text(collation="C"), "postgresql")  # sorted as SQLite sorts it


class Json(TypeDecorator[Any]):
    """JSON kept as text, since PostgreSQL's own refuses an infinity and trips over a NUL."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return None if value is None else json.dumps(value)

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        return None if value is None else json.loads(value)


class ChipsWon(TypeDecorator[float]):
    """An integer, unless an imported pot was split into half chips."""

    impl = Numeric(asdecimal=False)
    cache_ok = True

    def result_processor(self, dialect: Dialect, coltype: Any) -> None:
        """Leave results alone, as SQLAlchemy would turn PostgreSQL's integers into floats."""


def _assignment_id() -> Column[int]:
    """Make a column for an assignment. It is no foreign key, since the first may have no row."""
    return Column(
        "assignment_id", Integer, nullable=False, server_default="1", info={"since": "0006"}
    )


metadata = MetaData()

games = Table(
    "games",
    metadata,
    Column("name", _TEXT, primary_key=True),
    Column("title", _TEXT, nullable=False),
    Column("unit", _TEXT, nullable=False),
    Column("is_banked", Boolean, nullable=False),
    Column("details", Json, nullable=False),
    info={"since": "0002"},  # the revision that added a table, if the first did not
)

game_names = Table(
    "game_names",
    metadata,
    Column("game", ForeignKey("games.name"), primary_key=True),
    Column("part", _TEXT, primary_key=True),
    Column("code", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    info={"since": "0002"},
    sqlite_with_rowid=False,
)

events = Table(
    "events",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("kind", _TEXT, nullable=False),
    Column("game", _TEXT),
    Column("settings", Json, nullable=False),
    Column("started_at", DateTime, nullable=False),
    Column("finished_at", DateTime),
    Column("published_at", DateTime),
)

bots = Table(
    "bots",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("version", _TEXT, nullable=False, unique=True),
    Column("source", _TEXT, nullable=False),
    Column("options", Json, nullable=False),
)

entries = Table(
    "entries",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("event_id", ForeignKey("events.id"), nullable=False, index=True),
    Column("label", _TEXT, nullable=False),
    Column("bot_id", ForeignKey("bots.id")),
    Column("launch", Json),
    Column("superseded", Boolean, nullable=False),
    Column("submission_id", ForeignKey("submissions.id")),
)

lineups = Table(
    "lineups",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("event_id", ForeignKey("events.id"), nullable=False, index=True),
    Column("entry_ids", Json, nullable=False),
)

matches = Table(
    "matches",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("event_id", ForeignKey("events.id"), nullable=False),
    Column("game", _TEXT, nullable=False),
    Column("lineup_id", ForeignKey("lineups.id")),
    Column("first_deal", BigInteger),
    Column("rotation", Integer),
    Column("hand_count", Integer, nullable=False),
    UniqueConstraint("lineup_id", "first_deal", "rotation", name="played_once"),
    Index("in_order_of_deals", "event_id", "first_deal", "lineup_id", "rotation"),
)

match_seats = Table(
    "match_seats",
    metadata,
    Column("match_id", ForeignKey("matches.id"), primary_key=True),
    Column("seat", Integer, primary_key=True),
    Column("entry_id", ForeignKey("entries.id"), nullable=False),
    Column("won", ChipsWon, nullable=False),
    Column("place", Float),
    Column("forfeit", _TEXT),
    Column("fault_counts", Json, nullable=False),
    Column("deal_totals", LargeBinary, nullable=False),
    Column("luck_terms", LargeBinary),
)

batched_seats = Table(
    "batched_seats",
    metadata,
    Column("match_id", ForeignKey("matches.id"), primary_key=True),
    Column("seat", Integer, primary_key=True),
    info={"since": "0004"},
)

leaderboards = Table(
    "leaderboards",
    metadata,
    Column("event_id", ForeignKey("events.id"), primary_key=True),
    Column("stamp", _TEXT, nullable=False),
    Column("boards", Json, nullable=False),
)

kept_stats = Table(
    "kept_stats",
    metadata,
    Column("event_id", ForeignKey("events.id"), primary_key=True),
    Column("stamp", Text, nullable=False),
    Column("styles", Json, nullable=False),
    info={"since": "0008"},
)

# PostgreSQL lacks the foreign keys of `hands` and `seats`, which it would check row by row.
hands = Table(
    "hands",
    metadata,
    Column("id", _HAND_ID, primary_key=True, autoincrement=False),
    Column("match_id", ForeignKey("matches.id"), nullable=False),
    Column("deal", BigInteger),
    Column("big_blind", BigInteger, nullable=False),
    Column("board", _TEXT, nullable=False),
    Column("street", _TEXT, nullable=False),
    Column("pot", BigInteger, nullable=False),
    Column("showdown", Boolean, nullable=False),
    Column("all_in", Boolean, nullable=False),
    Column("moves", _TEXT, nullable=False),
    Index("in_the_match", "match_id", "id"),
)

seats = Table(
    "seats",
    metadata,
    Column("hand_id", _HAND_ID, ForeignKey("hands.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("entry_id", ForeignKey("entries.id"), nullable=False),
    Column("seat", Integer, nullable=False),
    Column("stack", BigInteger, nullable=False),
    Column("blind", BigInteger, nullable=False),
    Column("ante", BigInteger, nullable=False),
    Column("cards", _TEXT, nullable=False),
    Column("won", ChipsWon, nullable=False),
    sqlite_with_rowid=False,
)

faults = Table(
    "faults",
    metadata,
    Column("hand_id", _HAND_ID, ForeignKey("hands.id"), nullable=False, index=True),
    Column("position", Integer, nullable=False),
    Column("kind", _TEXT, nullable=False),
    Column("detail", _TEXT, nullable=False),
)

imports = Table(
    "imports",
    metadata,
    Column("hand_id", _HAND_ID, ForeignKey("hands.id"), primary_key=True),
    Column("fingerprint", LargeBinary, nullable=False, unique=True),
    Column("place", _TEXT, nullable=False),
    Column("details", Json),
)

outputs = Table(
    "outputs",
    metadata,
    Column("hand_id", _HAND_ID, ForeignKey("hands.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("text", _TEXT, nullable=False),
)

notes = Table(
    "notes",
    metadata,
    Column("hand_id", _HAND_ID, ForeignKey("hands.id"), primary_key=True),
    Column("move", Integer, primary_key=True),
    Column("position", Integer, nullable=False),
    Column("text", Text, nullable=False),
    Column("input_tokens", BigInteger, nullable=False),
    Column("output_tokens", BigInteger, nullable=False),
    info={"since": "0005"},
)

answers = Table(
    "answers",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("entry_id", ForeignKey("entries.id"), nullable=False, index=True),
    Column("lineup_id", ForeignKey("lineups.id"), nullable=False),
    Column("first_deal", BigInteger, nullable=False),
    Column("rotation", Integer, nullable=False),
    Column("input_tokens", BigInteger, nullable=False),
    Column("output_tokens", BigInteger, nullable=False),
    Column("kept", Json),
    info={"since": "0005"},
)

reviews = Table(
    "reviews",
    metadata,
    Column("hand_id", _HAND_ID, ForeignKey("hands.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("judge_version", _TEXT, primary_key=True),
    Column("judge", _TEXT, nullable=False),
    Column("cost_bb", Float, nullable=False),
    Column("moves", Json, nullable=False),
    Column("charts", LargeBinary, nullable=False),
    info={"since": "0003"},
)

checkpoints = Table(
    "checkpoints",
    metadata,
    Column("event_id", ForeignKey("events.id"), primary_key=True),
    Column("progress", Json, nullable=False),
    Column("arrays", LargeBinary, nullable=False),
)

curve_points = Table(
    "curve_points",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("event_id", ForeignKey("events.id"), nullable=False, index=True),
    Column("hands", BigInteger, nullable=False),
    Column("chart", _TEXT, nullable=False),
    Column("line", _TEXT, nullable=False),
    Column("value", Float),
    Column("margin", Float),
)

figures = Table(
    "figures",
    metadata,
    Column("event_id", ForeignKey("events.id"), primary_key=True),
    Column("title", _TEXT, primary_key=True),
    Column("kind", _TEXT, nullable=False),
    Column("data", Json, nullable=False),
)

teams = Table(
    "teams",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", _TEXT, nullable=False, unique=True),
    Column("created_at", DateTime, nullable=False),
    Column("withdrawn_at", DateTime),
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("team_id", ForeignKey("teams.id")),
    Column("digest", LargeBinary, nullable=False, unique=True),
    Column("created_at", DateTime, nullable=False),
    Column("revoked_at", DateTime),
)

submissions = Table(
    "submissions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("team_id", ForeignKey("teams.id"), nullable=False, index=True),
    Column("filename", _TEXT, nullable=False),
    Column("main", _TEXT, nullable=False),
    Column("state", _TEXT, nullable=False, index=True),
    Column("version", _TEXT),
    Column("report", Json),
    Column("created_at", DateTime, nullable=False),
    Column("archive", LargeBinary, nullable=False),
    _assignment_id(),
)

jobs = Table(
    "jobs",
    metadata,
    Column("event_id", ForeignKey("events.id"), primary_key=True),
    Column("purpose", _TEXT, nullable=False),
    Column("title", _TEXT, nullable=False),
    Column("cancelled_at", DateTime),
    Column("error", _TEXT),
    _assignment_id(),
)

assignments = Table(
    "assignments",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("title", _TEXT, nullable=False),
    Column("options", Json, nullable=False),
    Column("baselines", Json, nullable=False),
    Column("has_ladder", Boolean, nullable=False),
    Column("deadline", DateTime),
    Column("time_zone", _TEXT, nullable=False),
    Column("seed", _TEXT, nullable=False),
    info={"since": "0006"},
)

markings = Table(
    "markings",
    metadata,
    Column("submission_id", ForeignKey("submissions.id"), primary_key=True),
    Column("is_final", Boolean, primary_key=True),
    Column("terms", _TEXT, primary_key=True),
    Column("event_id", ForeignKey("events.id")),
    Column("marks", Json),
    Column("error", _TEXT),
    info={"since": "0006"},
)

extensions = Table(
    "extensions",
    metadata,
    Column("assignment_id", ForeignKey("assignments.id"), primary_key=True),
    Column("team_id", ForeignKey("teams.id"), primary_key=True),
    Column("deadline", DateTime, nullable=False),
    info={"since": "0006"},
)

members = Table(
    "members",
    metadata,
    Column("id", _TEXT, primary_key=True),
    Column("team_id", ForeignKey("teams.id"), nullable=False),
    Column("name", _TEXT, nullable=False),
    Column("email", _TEXT, nullable=False),
    info={"since": "0006"},
)

starters = Table(
    "starters",
    metadata,
    Column("assignment_id", Integer, primary_key=True, autoincrement=False),
    Column("filename", _TEXT, nullable=False),
    Column("archive", LargeBinary, nullable=False),
    info={"since": "0006"},
)

season = Table(
    "season",
    metadata,
    Column("setting", _TEXT, primary_key=True),
    Column("value", Json, nullable=False),
)
