from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from arena import run_tournament
from arena.analysis.tracker import kept, reading
from arena.analysis.tracker.reading import read_styles
from storage import stats
from storage.backend import LOCK_WAIT
from storage.database import Database
from tests.support.commands import sql

QUICKLY = {"hands": 200, "seed": 1, "workers": 1}


@pytest.fixture
def counts(monkeypatch):
    """Make 200 hands a large tournament, and list each pass over the hands."""
    passes, count = [], reading._count

    def counted(database, where, **options):
        passes.append(where)
        return count(database, where, **options)

    monkeypatch.setattr(kept, "FEWEST_HANDS", 200)
    monkeypatch.setattr(reading, "_count", counted)
    return passes


def whole(styles):
    return [(repr(style), style.starting_hands()) for style in styles]


def afresh(**filters):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kept, "FEWEST_HANDS", 10**9)
        return whole(read_styles(**filters))


def test_a_large_tournament_is_counted_once_as_it_finishes(counts):
    run_tournament(["random", "bluffer"], **QUICKLY)
    assert len(counts) == 1
    asked = [{}, {"tournament": 1}, {"game": "holdem", "still_counting": True}]
    read = [whole(read_styles(**filters)) for filters in asked]
    assert len(counts) == 1
    assert read == [afresh(**filters) for filters in asked]
    assert any(style.spots for style in read_styles())


def test_other_hands_are_not_answered_with_what_was_kept(counts):
    run_tournament(["random", "mine=bluffer"], **QUICKLY)
    assert whole(read_styles(position="BB")) == afresh(position="BB")
    run_tournament(["mine=caller"], resume=1, workers=1)
    for still_counting, versions in ((True, 2), (False, 3), (True, 2)):
        styles = read_styles(still_counting=still_counting)
        assert (len(styles), whole(styles)) == (versions, afresh(still_counting=still_counting))
    run_tournament(["random", "caller"], **QUICKLY)
    assert whole(read_styles()) == afresh()


def test_a_new_release_counts_again_and_keeps_that(counts, monkeypatch):
    run_tournament(["random", "caller"], **QUICKLY)
    monkeypatch.setattr(kept, "release", lambda: "the next")
    assert read_styles() == read_styles()
    assert len(counts) == 2


def test_a_reader_does_not_wait_for_a_long_writer(counts, monkeypatch):
    run_tournament(["random", "caller"], **QUICKLY)
    monkeypatch.setattr(kept, "release", lambda: "the next")
    monkeypatch.setattr(stats, "LOCK_WAIT", 0)
    with ThreadPoolExecutor() as threads, closing(Database("arena.db")) as other, other.writing():
        assert whole(threads.submit(read_styles).result(LOCK_WAIT / 2)) == afresh()


def test_a_small_tournament_or_one_with_another_tracker_is_not_counted(counts):
    run_tournament(["random", "caller"], **QUICKLY | {"hands": 198})
    run_tournament(["random", "caller"], game="kuhn", **QUICKLY)
    assert (counts, sql("SELECT event_id FROM kept_stats")) == ([], [])
