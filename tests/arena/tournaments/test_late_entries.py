from collections import Counter

import numpy as np
import pytest

from arena import ArenaError, run_tournament
from arena.analysis.leaderboards.tally import Tally
from arena.tournaments.tables import round_robin, tables_for_newcomer
from tests.support.bots import native
from tests.support.commands import by_label, hands_of, sql, stored_matches

OPTIONS = {"hands": 60, "seed": 1, "workers": 1}


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 3])
def test_a_late_entry_plays_only_its_own_matches_and_ends_as_if_it_had_been_there(seats):
    early = ["random", "caller", "equity"]
    run_tournament(early, seats=seats, **OPTIONS)
    before = sql("SELECT * FROM hands")
    joined = run_tournament(["bluffer"], resume=True, workers=1)
    assert sql("SELECT * FROM hands")[: len(before)] == before
    assert joined == run_tournament([*early, "bluffer"], seats=seats, db="all.db", **OPTIONS)
    assert hands_of() == hands_of("all.db")


@pytest.mark.slow
def test_a_changed_entry_supersedes_its_old_version():
    bots = [native("mine.py"), "bluffer", "caller"]
    old = by_label(run_tournament(bots, **OPTIONS))["mine"]
    native("mine.py", "return FOLD")
    board = run_tournament(bots, resume=True, workers=1)
    assert (stored_matches(), board.hands, len(board.standings)) == (6 + 4, 180, 3)
    assert by_label(board)["mine"].version != old.version
    assert board.crosstable["mine"]["bluffer"].lead == -75
    assert run_tournament(bots, resume=True, workers=1) == board


def test_a_gauntlet_plays_one_bot_against_each_other_and_takes_late_opponents():
    run_tournament(["bluffer", "caller", "random"], format="gauntlet", seats=3, **OPTIONS)
    board = run_tournament(["equity"], resume=True, workers=1)
    met = {bot: set(row) for bot, row in board.crosstable.items()}
    others = {"caller", "random", "equity"}
    assert met == {"bluffer": others} | {bot: {"bluffer"} for bot in others}
    challenger = by_label(board)["bluffer"]
    assert (challenger.hands, challenger.bb_per_100) == (
        180,
        pytest.approx(challenger.raw_bb_per_100),
    )


def test_a_lone_challenger_meets_the_bundled_bots():
    board = run_tournament(["random"], format="gauntlet", game="limit", **OPTIONS)
    assert set(board.crosstable["random"]) == {"bluffer", "caller", "equity", "qlambda"}
    board = run_tournament(["flat17"], format="gauntlet", game="blackjack", **OPTIONS)
    assert set(board.crosstable["flat17"]) == {"optimal", "sarsa"}


def test_in_a_large_field_a_newcomer_meets_everyone_and_is_ranked_without_bias():
    late = tables_for_newcomer(31, 6, newcomer=30)
    met = Counter(bot for table in late for bot in table if bot != 30)
    assert (len(met), set(met.values())) == (30, {3})

    # A very strong newcomer, and some incumbents whose tables were superseded and dropped.
    strengths = np.array([*np.linspace(-50, 50, 30), 400])
    tables = [table for table in round_robin(30, 6) if 0 not in table or 1 in table] + late
    tally = Tally(dict(enumerate(tables)), 31)
    at_table = [strengths[list(table)] for table in tables]
    tally.add_run({key: 6 * (s - (s.sum() - s) / 5)[:, None] for key, s in enumerate(at_table)})
    truth = strengths - (strengths.sum() - strengths) / 30
    assert tally.rates(corrected=True).means == pytest.approx(truth)
    assert tally.rates(corrected=False).means != pytest.approx(truth, abs=5)


@pytest.mark.slow
def test_a_bot_is_known_again_by_its_source_and_a_namesake_replaces_nobody():
    bots = [native("a/player.py"), native("b/player.py"), "equity"]
    run_tournament(bots, **OPTIONS)
    native("a/player.py", "return FOLD")
    board = run_tournament(bots[:1], resume=True, workers=1)
    assert set(by_label(board)) == {"a/player", "b/player", "equity"}
    assert run_tournament(bots[1:2], resume=True, workers=1) == board
    with pytest.raises(ArenaError, match="label equity belongs to another bot"):
        run_tournament(["equity,value=0.05"], resume=True)
