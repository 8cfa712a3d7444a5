"""Grouping bots that play alike, and laying their styles out on a map."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.cluster import AgglomerativeClustering
from sklearn.decomposition import PCA

from arena.analysis.leaderboards.estimates import Floats
from arena.analysis.reports.charts import COLOURS, Figure, ScatterPoint, scatter_chart
from arena.analysis.tracker.style import Rate, header_of

# Each is a share of the chances that a bot had. They are not standardised, which would blow up
# the noise between bots that play alike into styles of their own.
TRAITS = (
    "vpip",
    "pfr",
    "three_bet",
    "fold_to_three_bet",
    "cbet",
    "fold_to_cbet",
    "aggression_frequency",
    "went_to_showdown",
)
PRIOR_CHANCES = 10  # at the field's mean, so that a rate from few chances counts for little
ALIKE = 15  # percentage points, as the root mean square over the traits


class Group(NamedTuple):
    description: str
    bots: list[str]


class StyleMap(NamedTuple):
    groups: list[Group]  # in the order of their first bots
    charts: dict[str, Figure]  # by title


def style_map(rates: Mapping[str, Mapping[str, Rate]]) -> StyleMap:
    """Group the bots and lay them out on a map, from each one's `Style.rates`."""
    bots, traits = list(rates), _percentages(list(rates.values()))
    clusters = _clusters(traits)
    numbers = [list(dict.fromkeys(clusters)).index(cluster) for cluster in clusters]
    groups = []
    for number in range(max(numbers) + 1):
        members = np.flatnonzero(np.equal(numbers, number))
        apart = traits[members].mean(axis=0) - traits.mean(axis=0)
        groups.append(Group(_described(apart), [bots[member] for member in members]))

    def chart(places: Floats, *titles: str) -> Figure:
        rows = zip(bots, places.tolist(), numbers, strict=True)
        points = [ScatterPoint(bot, x, y, group) for bot, (x, y), group in rows]
        return scatter_chart(points, *titles)

    classic = traits[:, [TRAITS.index(each) for each in ("vpip", "aggression_frequency")]]
    charts = {
        "Tight or loose, passive or aggressive": chart(classic, "VPIP, %", "Aggression, %"),
    }
    if len(np.unique(traits.round(3), axis=0)) > 2:
        model = PCA(n_components=2).fit(traits)
        titles = [f"{_described(weights * 100)} →" for weights in model.components_]
        kept = model.explained_variance_ratio_.sum()
        title = f"All {len(TRAITS)} statistics ({kept:.0%} of their spread)"
        charts[title] = chart(model.transform(traits), *titles)
    return StyleMap(groups, charts)


def _percentages(rates: Sequence[Mapping[str, Rate]]) -> Floats:
    """Return percentages [bots, traits], drawn towards the mean where chances were few."""
    times, chances = np.array([[each[trait] for trait in TRAITS] for each in rates]).T
    mean = (times.sum(axis=1) / np.maximum(chances.sum(axis=1), 1))[:, None]
    shares: Floats = (times + PRIOR_CHANCES * mean) / (chances + PRIOR_CHANCES)
    return 100 * shares.T


def _clusters(traits: Floats) -> list[int]:
    """Cluster bots that are within `ALIKE` of each other, unless that takes too many colours."""
    if len(traits) < 2:
        return [0]
    threshold = ALIKE * np.sqrt(len(TRAITS))
    model = AgglomerativeClustering(None, linkage="complete", distance_threshold=threshold)
    if model.fit(traits).n_clusters_ > len(COLOURS):
        model = AgglomerativeClustering(len(COLOURS), linkage="complete").fit(traits)
    return list(model.labels_)


def _described(differences: Floats) -> str:
    """Describe a group by its two largest differences, where they amount to anything."""
    names = map(header_of, TRAITS)
    largest = sorted(zip(differences, names, strict=True), key=lambda pair: -abs(pair[0]))
    words = [f"{'high' if by > 0 else 'low'} {trait}" for by, trait in largest[:2] if abs(by) > 5]
    text = ", ".join(words) or "near the average"
    return text[0].upper() + text[1:]
