"""Winnings over time, as they fell and with the luck taken out."""

from collections.abc import Mapping, Sequence

from arena.analysis.leaderboards.standings import Curve
from arena.analysis.reports.charts import COLOURS, Line, LineCharts, line_chart, strokes

SHOWN_OF_MANY = 3  # more bands than this run together


def winnings_title(unit: str) -> str:
    return f"{unit.capitalize()} won"


def points_for(bots: int) -> int:
    """Choose how many points each curve gets, so that more curves make no larger a file."""
    return min(max(6000 // bots, 40), 200)


def winnings_of(curves: Mapping[str, Curve], ranking: Sequence[str], unit: str) -> LineCharts:
    shown = ranking if len(ranking) <= len(COLOURS) else ranking[:SHOWN_OF_MANY]
    real, adjusted = [], []
    for box, (bot, stroke) in enumerate(zip(ranking, strokes(), strict=False)):
        curve = curves[bot]
        hands = [0, *curve.hands]
        line = Line(bot, stroke, hands, [0, *curve.won], _band(curve.margins), box, bot in shown)
        real.append(line)
        if curve.adjusted:
            margins = _band(curve.adjusted_margins)
            adjusted.append(line._replace(y=[0, *curve.adjusted], margins=margins))
    titled = {"Real winnings" if adjusted else "Winnings": real, "Adjusted for luck": adjusted}
    return LineCharts(
        real,
        [
            (title, line_chart(lines, "Hands played", winnings_title(unit)))
            for title, lines in titled.items()
            if lines
        ],
    )


def _band(margins: Sequence[float] | None) -> list[float]:
    return [0, *margins] if margins else []
