"""A bot's starting hands as heat maps."""

from collections.abc import Callable, Mapping

import numpy as np

from arena.analysis.reports.charts import LOSS_TO_GAIN, NONE_TO_ALL, Figure
from arena.analysis.tracker.style import GRID, Rate, StartingHand, Style
from arena.games import GAMES
from arena.games.game import Game


def grid_charts(style: Style) -> dict[str, Figure]:
    """Draw the heat maps, by title. A player whose cards are never known has none."""
    if not (hands := style.starting_hands()):
        return {}
    names = grid_of(GAMES[style.game])
    won = {name: round(hand.won_bb / hand.dealt, 1) for name, hand in hands.items()}
    # Aces would set a scale on which most other hands are blank.
    reach = float(np.quantile(np.abs(list(won.values())), 0.95)) or 1

    def how_often(rate_of: Callable[[StartingHand], Rate]) -> Figure:
        rates = {name: rate_of(hand) for name, hand in hands.items() if rate_of(hand).chances}
        return _grid(
            names,
            {name: round(100 * rate.times / rate.chances) for name, rate in rates.items()},
            {name: rate.chances for name, rate in rates.items()},
            "%{z}% of %{customdata:,} hands",
            {"colorscale": NONE_TO_ALL, "zmin": 0, "zmax": 100},
            "%",
        )

    return {
        "Plays (VPIP)": how_often(lambda hand: hand.vpip),
        "Raises (PFR)": how_often(lambda hand: hand.pfr),
        "Wins, in big blinds a hand": _grid(
            names,
            won,
            {name: hand.dealt for name, hand in hands.items()},
            "%{z:+} bb a hand, over %{customdata:,}",
            {"colorscale": LOSS_TO_GAIN, "zmin": -reach, "zmax": reach},
        ),
    }


def grid_of(game: Game) -> list[list[str]]:
    """Lay out the classes of two cards, without the ranks that a game's deck lacks."""
    ranks = {card[0] for card in game.deck}
    rows = [[name for name in row if {*name[:2]} <= ranks] for row in GRID]
    return [row for row in rows if row]


def _grid(
    names: list[list[str]],
    values: Mapping[str, float],
    counts: Mapping[str, int],
    hover: str,
    scale: Figure,
    unit: str = "",
) -> Figure:
    trace = {
        "type": "heatmap",
        "z": [[values.get(name) for name in row] for row in names],
        "customdata": [[counts.get(name, 0) for name in row] for row in names],
        "text": names,
        "texttemplate": "%{text}",
        "hovertemplate": f"<b>%{{text}}</b>: {hover}<extra></extra>",
        "showscale": True,
        "colorbar": {"ticksuffix": unit},
        **scale,
    }
    axes = {"xaxis": {"visible": False}, "yaxis": {"visible": False, "autorange": "reversed"}}
    return {"data": [trace], "layout": axes}
