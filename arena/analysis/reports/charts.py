"""Plotly figures as plain data. `templates/charts.js` draws them, and holds their common look.

Plotly reads some HTML in every label, and `%{...}` in its templates. So other people's text goes
through `label`, and reaches a template only as a value.

Colours are variables of `templates/style.css`, which has a light and a dark value for each.
"""

import html
from collections.abc import Iterable, Sequence
from itertools import cycle, product
from math import isnan
from typing import Any, NamedTuple

import numpy as np

Figure = dict[str, Any]

COLOURS = tuple(f"var(--series-{number})" for number in range(1, 8))
GREY = "var(--strong-edge)"
DASHES = ("solid", "dash", "dot")
SYMBOLS = {  # plotly's names, with characters to stand for them in a legend
    "circle": "●",
    "square": "■",
    "diamond": "◆",
    "triangle-up": "▲",
    "triangle-down": "▼",
    "star": "★",
    "cross": "✚",
}
LOSS_TO_GAIN = [[0, "var(--heat-loss)"], [0.5, "var(--heat-none)"], [1, "var(--heat-gain)"]]
NONE_TO_ALL = [[0, "var(--heat-none)"], [1, "var(--heat-all)"]]

LONGEST_LABEL = 18  # characters on an axis or beside a point
CHARACTER_WIDTH, LINE_HEIGHT = 0.026, 0.05  # as shares of a narrow chart
MAX_MARKED = 25  # points on a line; more would run together


class Stroke(NamedTuple):
    colour: str
    dash: str


class Line(NamedTuple):
    """A line with a band of any `margins` on either side of it. A `y` of NaN leaves a gap."""

    name: str
    stroke: Stroke
    x: Sequence[float]
    y: Sequence[float]
    margins: Sequence[float] = ()
    box: int = 0  # the place in the legend of the box that hides it
    shown: bool = True  # until the reader chooses


class LineCharts(NamedTuple):
    """Charts under one legend."""

    legend: list[Line]  # one for each box
    charts: list[tuple[str, Figure]]  # with their titles


class ScatterPoint(NamedTuple):
    name: str
    x: float
    y: float
    group: int


def label(text: str) -> str:
    return html.escape(text, quote=False)


def short_label(text: str) -> str:
    """Cut in the middle, since versions of one bot tend to differ at the end."""
    half = LONGEST_LABEL // 2
    return label(text if len(text) <= LONGEST_LABEL else f"{text[: half - 1]}…{text[-half:]}")


def strokes() -> Iterable[Stroke]:
    return cycle(Stroke(colour, dash) for dash, colour in product(DASHES, COLOURS))


def line_chart(lines: Sequence[Line], x_title: str, y_title: str) -> Figure:
    opacity = min(0.15, 0.6 / len(lines))  # many bands together should not hide the lines
    traces = [*(_band(line, opacity) for line in lines if line.margins), *map(_line, lines)]
    axes = {
        "xaxis": _axis(x_title) | {"rangemode": "tozero"},
        "yaxis": _axis(y_title) | {"zeroline": True},
    }
    return {"data": traces, "layout": axes}


def _line(line: Line) -> Figure:
    return {
        "x": line.x,
        "y": rounded(line.y),
        "mode": "lines" if len(line.x) > MAX_MARKED else "lines+markers",
        "marker": {"size": 5, "line": {"width": 0}},
        # A single point has no room for a band.
        "error_y": {"array": rounded(line.margins)} if len(line.x) == 1 else {},
        "line": {"color": line.stroke.colour, "dash": line.stroke.dash},
        "name": label(line.name),
        "hovertemplate": "<b>%{fullData.name}</b><br>%{y:+,} after %{x:,}<extra></extra>",
        "meta": line.box,
        "visible": line.shown,
    }


def _band(line: Line, opacity: float) -> Figure:
    above = [y + margin for y, margin in zip(line.y, line.margins, strict=True)]
    below = [y - margin for y, margin in zip(line.y, line.margins, strict=True)]
    return {
        "x": [*line.x, *reversed(line.x)],
        "y": rounded(above + below[::-1]),
        "mode": "none",
        "fill": "toself",
        "fillcolor": line.stroke.colour,
        "opacity": round(opacity, 3),
        "hoverinfo": "skip",
        "meta": line.box,
        "visible": line.shown,
    }


def scatter_chart(points: Sequence[ScatterPoint], x_title: str, y_title: str) -> Figure:
    sides = _sides_for_names(points)
    trace = {
        "x": rounded(point.x for point in points),
        "y": rounded(point.y for point in points),
        "mode": "markers+text",
        "marker": {
            "color": [COLOURS[point.group] for point in points],
            "symbol": [list(SYMBOLS)[point.group] for point in points],
        },
        "text": [short_label(point.name) if point in sides else "" for point in points],
        "textposition": [f"middle {sides.get(point, 'right')}" for point in points],
        "hovertext": [label(point.name) for point in points],
        "hovertemplate": "<b>%{hovertext}</b><br>%{x:.1f}, %{y:.1f}<extra></extra>",
        "cliponaxis": False,
    }
    return {"data": [trace], "layout": {"xaxis": _axis(x_title), "yaxis": _axis(y_title)}}


def _sides_for_names(points: Sequence[ScatterPoint]) -> dict[ScatterPoint, str]:
    """Find the side on which each name has room, even on a phone. Some may have none."""
    places = np.array([(point.x, point.y) for point in points])
    places = (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)
    taken = [(x, x, y) for x, y in places]  # left, right and height, as shares of the chart
    sides = {}
    for point, (x, y) in zip(points, places, strict=True):
        near, far = CHARACTER_WIDTH / 2, CHARACTER_WIDTH * (min(len(point.name), LONGEST_LABEL) + 1)
        in_line = [(low, high) for low, high, height in taken if abs(y - height) < LINE_HEIGHT]
        for side, left, right in (("right", x + near, x + far), ("left", x - far, x - near)):
            covers = any(low < right and left < high for low, high in in_line)
            if left > 0 and right < 1 and not covers:
                taken.append((left, right, y))
                sides[point] = side
                break
    return sides


def _axis(title: str) -> Figure:
    return {"title": {"text": label(title)}}


def rounded(values: Iterable[float]) -> list[float | None]:
    """Round values for a figure, whose size is mostly digits. NaN becomes None, for JSON."""
    return [
        None if isnan(value) else float(f"{value:.4g}") if abs(value) < 1000 else round(value)
        for value in values
    ]
