"""A stored comparison reads as it was judged."""

import json
from dataclasses import asdict

import pytest

from arena import compare, read_leaderboard
from tests.support.commands import by_label, sql
from tests.support.figures import as_rounded

QUICK = {"seed": 6, "isolation": "none"}


def forget_the_margin():
    """As the first release stored it."""
    ((settings,),) = sql("SELECT settings FROM events")
    kept = {name: value for name, value in json.loads(settings).items() if name != "margin"}
    sql("UPDATE events SET settings = ?", json.dumps(kept))


@pytest.mark.parametrize(
    "options",
    [
        {"hands": 140},
        {"game": "limit", "margin": 20},
        {"game": "leduc", "against": ["caller", "other=random"], "hands": 800},
        {"game": "leduc", "match_deals": 10, "hands": 600},
    ],
)
def test_the_leaderboard_holds_the_verdict_and_its_figures(options):
    result = compare("random", "bluffer", **options, **QUICK)
    for rank_by in ("winnings", "adjusted"):
        board = read_leaderboard(rank_by=rank_by)
        assert asdict(board.comparison).items() <= result.as_json().items()
        a, b = (by_label(board)[bot] for bot in (result.a, result.b))
        if result.against:
            assert a.bb_per_100 - b.bb_per_100 == as_rounded(result.bb_per_100)
            lead = a.adjusted_bb_per_100 - b.adjusted_bb_per_100
            assert lead == as_rounded(result.adjusted_bb_per_100)
        else:
            assert a.bb_per_100 == -b.bb_per_100 == as_rounded(result.bb_per_100)
            assert a.adjusted_ci95 == as_rounded(result.adjusted_ci95)
            assert board.crosstable[a.bot][b.bot].ci95 == a.adjusted_ci95
    assert "seed" not in json.dumps(board.as_json())


@pytest.mark.parametrize("options", [{"hands": 140}, {}])
def test_one_that_had_no_margin_needs_none_stored(options):
    result = compare("equity", "caller", **options, **QUICK)
    forget_the_margin()
    assert asdict(read_leaderboard().comparison).items() <= result.as_json().items()


def test_one_that_stopped_early_with_no_lead_was_within_its_margin():
    assert compare("bluffer", "caller", margin=300, **QUICK).verdict == "within margin"
    forget_the_margin()
    finding = read_leaderboard().comparison
    assert finding.verdict == "within margin"
    assert max(map(abs, finding.adjusted_ci95)) < finding.margin <= 300
