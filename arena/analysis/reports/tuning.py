"""The charts of a tuning run: its search, and each option's effect."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtri

from arena.analysis.reports.charts import (
    COLOURS,
    GREY,
    Figure,
    Line,
    Stroke,
    label,
    line_chart,
    rounded,
)
from arena.analysis.reports.privacy import public_text
from arena.analysis.reports.wording import terms_of
from arena.analysis.tuning.plan import Plan, Setting
from arena.analysis.tuning.search import Search
from arena.analysis.tuning.surface import Surface
from arena.plugins.spec import OptionValue
from storage.database import Database
from storage.records import EventRecord

POINTS = 41  # on an option's curve
BLUE, ORANGE = COLOURS[0], COLOURS[5]


class Effect(NamedTuple):
    name: str
    searched: str
    best: str
    chart: Figure


class Candidate(NamedTuple):
    label: str
    options: str
    rounds: int
    lead: float | None  # over the best, as estimated. None if it forfeited


def tuning_of(database: Database, event: EventRecord) -> dict[str, Any]:
    """Gather what a page shows of a run, with no seed, source or folder."""
    search, unit = Search(database, event), terms_of(event.game).rate_unit
    plan, surface, best = search.plan, search.surface, search.best
    page = {"words": search.in_words(), "unit": unit}
    if not (surface and best):
        return page | {"search": None, "effects": [], "candidates": []}
    leads = dict(zip(search.sound, surface.leads(search.sound, best)[0].tolist(), strict=True))
    played = [setting for each in search.rounds.values() for setting in each.settings]
    candidates = [
        Candidate(name, _in_words(plan, setting), played.count(setting), leads.get(setting))
        for setting, name in search.labels.items()
    ]
    return page | {
        "search": _search_chart(search, surface, best, unit),
        "effects": [_effect(plan, surface, best, number, unit) for number in range(len(best))],
        "candidates": sorted(candidates, key=lambda each: (each.lead is None, -(each.lead or 0))),
    }


def _search_chart(search: Search, surface: Surface, best: Setting, unit: str) -> Figure:
    """Draw each candidate's results. A round has only differences: the surface sets its level."""
    results: dict[Setting, dict[int, float]] = defaultdict(dict)
    for number, each in search.rounds.items():
        level = surface.leads(each.settings, best)[0].mean()
        for setting, mean in zip(each.settings, each.means, strict=True):
            results[setting][number] = level + mean
    settings = sorted(results, key=lambda setting: setting == best)  # the best is drawn on top
    lines = [
        Line(
            f"{search.labels[setting]}: {_in_words(search.plan, setting)}",
            Stroke(ORANGE if setting == best else GREY, "solid"),
            list(results[setting]),
            list(results[setting].values()),
        )
        for setting in settings
    ]
    figure = line_chart(lines, "Round", f"{unit} beyond the best")
    figure["layout"]["xaxis"] |= {"rangemode": "normal", "dtick": 1}
    for trace, setting in zip(figure["data"], settings, strict=True):
        trace["hovertemplate"] = "<b>%{fullData.name}</b><br>%{y:+,} in round %{x}<extra></extra>"
        trace["marker"]["size"], trace["line"]["width"] = (9, 2.5) if setting == best else (6, 0.7)
        del trace["error_y"]
    return figure


def _effect(plan: Plan, surface: Surface, best: Setting, number: int, unit: str) -> Effect:
    """Draw what changing one option costs, with the others at their best."""
    parameter, own = plan.parameters[number], best[number]
    places = [*np.linspace(parameter.low, parameter.high, POINTS), parameter.place_of(own)]
    values = list(parameter.choices or dict.fromkeys(map(parameter.value_at, sorted(places))))
    settings = [(*best[:number], value, *best[number + 1 :]) for value in values]
    leads, covariance = surface.leads(settings, best)
    margins = ndtri(0.975) * np.sqrt(covariance.diagonal().clip(0))
    x = list(map(parameter.place_of, values))
    line = Line("", Stroke(BLUE, "solid"), x, leads.tolist(), margins.tolist())
    figure = line_chart([line], parameter.name, f"{unit} beyond the best")
    band, curve = figure["data"]
    curve["text"] = [label(_shown(value)) for value in values]
    curve["hovertemplate"] = "<b>%{text}</b><br>%{y:+,}<extra></extra>"
    axis = figure["layout"]["xaxis"]
    axis["rangemode"] = "normal"
    if parameter.choices:
        bars = {"array": rounded(margins), "color": BLUE}
        curve |= {"mode": "markers", "marker": {"color": BLUE}, "error_y": bars}
        axis |= {"tickvals": x, "ticktext": curve["text"], "range": [-0.5, len(x) - 0.5]}
    elif parameter.size < 10:
        axis["dtick"] = 1
    mark: Figure = {"x": [parameter.place_of(own)], "y": [0], "hoverinfo": "skip"}
    mark |= {"mode": "markers", "marker": {"color": ORANGE}}
    figure["data"] = [curve, mark] if parameter.choices else [band, curve, mark]
    return Effect(parameter.name, public_text(parameter.in_words), _shown(own), figure)


def _in_words(plan: Plan, setting: Setting) -> str:
    return ", ".join(f"{name}={_shown(value)}" for name, value in plan.options_of(setting).items())


def _shown(value: OptionValue) -> str:
    return public_text(str(value))
