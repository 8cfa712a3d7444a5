from concurrent.futures import Future
from types import SimpleNamespace

import pytest

from arena.server.season import cache


@pytest.fixture
def bench(monkeypatch):
    """Passes that end when the test says so, on a clock that it sets."""
    bench = SimpleNamespace(now=0, passes=[])
    pool = SimpleNamespace(submit=lambda *_: bench.passes.append(Future()) or bench.passes[-1])
    monkeypatch.setattr(cache, "worker_pool", lambda _: pool)
    monkeypatch.setattr(cache, "monotonic", lambda: bench.now)
    kept = cache.FigureCache(SimpleNamespace(location="arena.db"))

    def ask(now, stamp, has_ended=False):
        bench.now = now
        overview = SimpleNamespace(id=1, event=None, stamp=stamp, has_ended=has_ended)
        return bench.passes.index(kept.of(len, overview))

    bench.ask = ask
    assert ask(0, stamp=1) == ask(1, stamp=2) == 0
    bench.passes[0].set_result("after a second")
    return bench


def test_readers_of_a_running_event_do_not_wait_and_passes_rest_between(bench):
    assert (bench.ask(3, stamp=3), len(bench.passes)) == (0, 1)
    assert (bench.ask(4, stamp=3), bench.ask(5, stamp=4), len(bench.passes)) == (0, 0, 2)
    bench.passes[1].set_result("newer")
    assert bench.ask(5, stamp=4) == 1


def test_old_figures_are_kept_only_if_nothing_has_changed(bench):
    assert bench.ask(3600, stamp=1) == 0
    assert bench.ask(3600, stamp=2) == 1


def test_an_event_that_has_ended_gets_its_last_figures(bench):
    assert bench.ask(1, stamp=2, has_ended=True) == 1


def test_a_failure_is_not_kept(bench):
    bench.ask(1, stamp=2, has_ended=True)
    bench.passes[1].set_exception(OSError())
    assert bench.ask(1, stamp=2, has_ended=True) == 2
