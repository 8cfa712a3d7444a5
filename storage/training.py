"""Training runs: their checkpoints, and what their charts show."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import select

from storage.database import Database
from storage.outages import retried
from storage.schema import checkpoints, curve_points, figures

# The charts that the arena draws for every run. Any other is the bot's own.
WINNINGS, FROZEN = "winnings", "frozen"


class Point(NamedTuple):
    hands: int  # of training, by then
    chart: str
    line: str  # in FROZEN, the opponent
    value: float | None  # big blinds so far in WINNINGS, and bb/100 in FROZEN; None for NaN
    margin: float | None = None  # half of a 95% interval


class HeatMap(NamedTuple):
    rows: list[str]
    columns: list[str]
    cells: list[list[float | None]]


class Predictions(NamedTuple):
    truth: list[float | None]
    predicted: list[float | None]


Drawing = HeatMap | Predictions

_KINDS: dict[str, type[Drawing]] = {"heat map": HeatMap, "predictions": Predictions}


class Checkpoint(NamedTuple):
    progress: dict[str, Any]  # the arena's own counts
    arrays: bytes  # the trainer's


@retried
def save_stage(
    database: Database,
    event: int,
    checkpoint: Checkpoint,
    points: Sequence[Point],
    drawings: Mapping[str, Drawing],
) -> None:
    """Store a stage in one transaction, so a resumed run neither lacks nor repeats a point."""
    with database.writing() as connection:
        stored = connection.scalar(select(checkpoints.c.progress).filter_by(event_id=event))
        if stored == json.loads(json.dumps(checkpoint.progress)):  # only the answer was lost
            return
        connection.execute(checkpoints.delete().filter_by(event_id=event))
        connection.execute(checkpoints.insert().values(event_id=event, **checkpoint._asdict()))
        if points:
            rows = [{"event_id": event, **point._asdict()} for point in points]
            connection.execute(curve_points.insert(), rows)
        for title, drawing in drawings.items():
            key = {"event_id": event, "title": title}
            kind = next(name for name, each in _KINDS.items() if isinstance(drawing, each))
            connection.execute(figures.delete().filter_by(**key))
            connection.execute(figures.insert().values(**key, kind=kind, data=drawing._asdict()))


@retried
def read_checkpoint(database: Database, event: int) -> Checkpoint | None:
    query = select(checkpoints.c.progress, checkpoints.c.arrays).filter_by(event_id=event)
    with database.reading() as connection:
        row = connection.execute(query).first()
    return Checkpoint(*row) if row else None


@retried
def read_points(database: Database, event: int) -> list[Point]:
    """Read a run's points in the order in which they were logged."""
    query = select(*(curve_points.c[name] for name in Point._fields)).filter_by(event_id=event)
    with database.reading() as connection:
        return list(map(Point._make, connection.execute(query.order_by(curve_points.c.id))))


def read_drawings(database: Database, event: int) -> dict[str, Drawing]:
    query = select(figures).filter_by(event_id=event).order_by("title")
    with database.reading() as connection:
        return {row.title: _KINDS[row.kind](**row.data) for row in connection.execute(query)}
