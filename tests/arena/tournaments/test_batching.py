import pytest

from arena import compare, run_tournament
from arena.tournaments.starting import prepared
from tests.support.bots import native, stock, write
from tests.support.commands import sql

NET = """
    from arena import *
    class Net(Bot):
        def act_many(self, views):
            print(len(views))
            return [CALL if view.hole[0] < view.hole[1] else FOLD for view in views]
    """


def largest_batch():
    printed = sql("SELECT text FROM outputs")
    return max(int(size) for (text,) in printed for size in text.split())


def runs(*bots, **options):
    with prepared(bots, None, False, {"hands": 8000, "isolation": "none"} | options) as (event, _):
        return len(event.settings.runs())


@pytest.mark.slow
def test_runs_are_long_only_if_every_table_plays_in_batches():
    net = write("net.py", NET)
    assert runs(net, "random") == runs(net, "random", "caller", format="gauntlet") == 1
    assert runs(net, "random", "caller") == runs("random", "caller") == 4


@pytest.mark.slow
@pytest.mark.parametrize(
    ("neighbour", "options", "largest"),
    [
        (lambda: native("plain.py"), {}, 32),
        (lambda: native("planner.py", "self.plan = view.hole\nreturn CALL"), {}, 1),
        (lambda: stock("old.py"), {}, 1),
        (lambda: "caller", {"aivat": True, "game": "limit"}, 1),
    ],
)
def test_a_neighbour_decides_whether_there_are_batches(neighbour, options, largest, caplog):
    run_tournament([write("net.py", NET), neighbour()], hands=80, isolation="none", **options)
    assert largest_batch() == largest
    assert ("one view at a time" in caplog.text) == (largest == 1)


@pytest.mark.slow
def test_a_comparison_finds_the_same_with_batches_as_without():
    single = write("single.py", NET + "    interleaves = False")
    options = {"against": ["random"], "hands": 400, "seed": 1, "isolation": "none"}
    slow = compare(f"a={single}", "caller", **options)
    assert largest_batch() == 1
    fast = compare(f"a={write('net.py', NET)}", "caller", **options)
    assert largest_batch() == 32
    assert (fast.bb_per_100, fast.adjusted_ci95) == (slow.bb_per_100, slow.adjusted_ci95)


@pytest.mark.slow
def test_resuming_plays_the_same_batches():
    drawing = write("net.py", NET.replace("view.hole[0] < view.hole[1]", "self.rng.random() < 0.8"))
    options = {"hands": 200, "seed": 1, "isolation": "none"}
    whole = run_tournament([drawing, "random"], db="whole.db", **options)
    with prepared([drawing, "random"], None, False, options) as (event, _):
        assert event.matches_played == 0
    assert run_tournament(resume=True).standings == whole.standings
