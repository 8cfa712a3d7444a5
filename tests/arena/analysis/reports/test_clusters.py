import numpy as np
import pytest

from arena.analysis.reports.charts import COLOURS
from arena.analysis.reports.clusters import TRAITS, style_map
from arena.analysis.tracker.style import Rate


def rates(rng, chances=2000, **shares):
    return {trait: Rate(rng.binomial(chances, shares.get(trait, 0.3)), chances) for trait in TRAITS}


def test_planted_styles_are_found_and_described():
    rng = np.random.default_rng(1)
    styles = {"wild": {"vpip": 0.95, "pfr": 0.9}, "timid": {"fold_to_cbet": 0.95}, "plain": {}}
    field = {f"{name}{n}": rates(rng, **styles[name]) for n in range(4) for name in styles}
    groups = style_map(field).groups
    assert [group.bots for group in groups] == [[f"{x}{n}" for n in range(4)] for x in styles]
    assert groups[0].description == "High VPIP, high PFR"
    assert groups[1].description.startswith("High fold to c-bet")


@pytest.mark.parametrize("bots", [1, 2, 20])
@pytest.mark.parametrize("chances", [0, 2, 2000])
def test_noise_is_not_taken_for_a_style(bots, chances):
    rng = np.random.default_rng(2)
    (group,) = style_map({str(bot): rates(rng, chances) for bot in range(bots)}).groups
    assert group.description == "Near the average"


def test_there_is_a_colour_for_every_group():
    rng = np.random.default_rng(3)
    field = {str(bot): rates(rng, **{t: rng.random() for t in TRAITS}) for bot in range(40)}
    assert len(style_map(field).groups) == len(COLOURS)
