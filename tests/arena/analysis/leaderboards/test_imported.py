"""SciPy's t intervals are the oracle."""

from pathlib import Path
from random import Random

import numpy as np
import pytest
from scipy.stats import ttest_1samp

from arena import ArenaError, read_leaderboard
from arena._support.database import find_event, open_database
from arena.analysis.leaderboards.imported import (
    MAX_PAIRED_PLAYERS,
    imported_curves,
    imported_leaderboard,
)
from arena.hands.formats.importing import import_hands
from tests.support.commands import by_label
from tests.support.figures import as_rounded

# Three-seat limit hands, with what each position wins in big blinds.
HANDS = {
    "ff:||:-5|5|0": (-0.5, 0.5, 0),
    "rff:||:-5|-10|15": (-0.5, -1, 1.5),
    "frf:||:10|-10|0": (1, -1, 0),
}


def imported(lines):
    text = "".join(f"STATE:{number}:{line}\n" for number, line in enumerate(lines))
    Path("hands.log").write_text(text)
    assert import_hands("hands.log").kept == len(lines)
    with open_database(None) as database:
        event = find_event(database, None)
        return imported_leaderboard(database, event), imported_curves(database, event, 5)


def random_tables(names, count):
    """The lines, and each player's bb/100 by hand."""
    rng, lines, won = Random(1), [], {name: {} for name in names}
    for number in range(count):
        hand, table = rng.choice(list(HANDS)), rng.sample(names, 3)
        lines.append(f"{hand}:{'|'.join(table)}")
        for name, result in zip(table, HANDS[hand], strict=True):
            won[name][number] = 100 * result
    return lines, won


def interval(sample):
    return as_rounded(tuple(ttest_1samp(sample, 0).confidence_interval()))


def test_each_hand_is_one_sample():
    lines, won = random_tables(list("abcde"), 200)
    board, curves = imported(lines)
    assert (board.format, board.game, board.seats, board.hands) == ("import", "limit", 3, 200)
    rates = [standing.bb_per_100 for standing in board.standings]
    assert rates == sorted(rates, reverse=True)
    for name, standing in by_label(board).items():
        sample = list(won[name].values())
        assert (standing.hands, standing.ci95) == (len(sample), interval(sample))
        curve = curves[name]
        assert len(curve.hands) == 5
        assert curve.won == pytest.approx(np.cumsum(sample)[np.array(curve.hands) - 1] / 100)
        margin = (standing.ci95[1] - standing.bb_per_100) * len(sample) / 100
        assert curve.margins[-1] == pytest.approx(margin, rel=0.01)
    shared = won["a"].keys() & won["b"].keys()
    assert board.crosstable["a"]["b"].ci95 == interval([won["a"][n] - won["b"][n] for n in shared])


def test_heads_up_the_crosstable_is_what_one_wins_from_the_other():
    board, _ = imported(["f:|:5|-5:a|b", "rf:|:-10|10:b|a"] * 10 + ["f:|:5|-5:c|b"])
    assert board.crosstable["a"]["b"].lead == pytest.approx(75)
    assert "c" not in board.crosstable["a"]
    assert by_label(board)["a"].too_close_to_call == ["c"]
    assert by_label(board)["c"].ci95 is None


def test_the_biggest_winner_need_not_be_best_head_to_head():
    board, _ = imported(["f:|:5|-5:a|b", "f:|:5|-5:a|c", *["rf:|:-10|10:c|b"] * 9] * 3)
    assert (board.wins_most.bot, board.head_to_head.bot) == ("b", "a")
    assert [row.bot for row in read_leaderboard(rank_by="head-to-head").standings] == list("abc")


def test_copies_of_a_player_are_one_sample():
    board, curves = imported(["ff:||:-5|5|0:a|a|b", "rff:||:-5|-10|15:a|a|b"] * 3)
    standing = by_label(board)["a"]
    assert (standing.hands, standing.ci95) == (12, interval([0, -75] * 3))
    assert (curves["a"].hands[-1], curves["a"].won[-1]) == (12, -4.5)


def test_a_large_field_names_only_the_furthest_rivals():
    board, _ = imported(random_tables([f"p{n}" for n in range(MAX_PAIRED_PLAYERS + 1)], 600)[0])
    assert (board.crosstable, board.head_to_head) == ({}, None)
    assert board.wins_most.bot == board.standings[0].bot
    with pytest.raises(ArenaError, match="at most 40 players"):
        read_leaderboard(rank_by="head-to-head")
    for row in board.standings:
        overlapping = [
            other.bot
            for other in board.standings
            if other.ci95[0] <= row.ci95[1] and row.ci95[0] <= other.ci95[1]
        ]
        assert set(row.too_close_to_call) == {overlapping[0], overlapping[-1]} - {row.bot}
