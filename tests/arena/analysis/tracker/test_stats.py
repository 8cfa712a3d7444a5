import json
from pathlib import Path

import pandas as pd
import pytest

from arena import ArenaError, run_tournament
from arena.analysis.tracker.reading import read_stats
from arena.analysis.tracker.style import CostlySpot
from arena.games.spot_words import PREFLOP_RANGES
from storage import spans
from tests.support.bots import native
from tests.support.commands import by_label, sql
from tests.support.figures import as_rounded


def tournament(*bots, **options):
    return run_tournament(bots, **{"hands": 200, "seed": 1, "workers": 1, **options})


def test_rows_go_into_pandas_and_agree_with_the_leaderboard(cli):
    board = by_label(tournament("random", "caller", "bluffer", seats=3, hands=300))
    rows = read_stats()
    frame = pd.DataFrame(rows).set_index("bot")
    for bot, standing in board.items():
        assert frame.hands[bot] == standing.hands
        assert frame.bb_per_100[bot] == as_rounded(standing.raw_bb_per_100)
    assert (frame.pfr["caller"], frame.went_to_showdown["caller"]) == (0, 1)
    winnings = pd.json_normalize(rows, "winnings", "bot").groupby(["by", "bot"]).won_bb.sum()
    for split in ("position", "street", "showdown"):
        assert winnings[split].to_dict() == pytest.approx(frame.won_bb.to_dict(), abs=1e-5)
    assert json.loads(cli("stats", "--json").stdout) == json.loads(json.dumps(rows))


def test_the_size_of_batches_changes_nothing(monkeypatch):
    tournament("random", "bluffer")
    whole = read_stats()
    monkeypatch.setattr(spans, "BATCH_HANDS", 30)
    monkeypatch.setattr(spans, "BATCH_MOVES", 100)
    assert read_stats() == whole


def test_filters_choose_seats():
    tournament("random", "caller", "bluffer")
    (row,) = read_stats(bot="random", opponent="caller", position="BB", min_pot=3)
    assert [(row["hands"], row["won_bb"])] == sql(
        "SELECT count(*), round(sum(a.won_bb), 6) FROM results a JOIN results b USING (hand_id)"
        " JOIN hands ON id = hand_id"
        " WHERE a.bot = 'random' AND b.bot = 'caller' AND a.position = 0 AND hands.pot >= 30"
    )
    assert read_stats(min_pot=10**6) == []
    with pytest.raises(ArenaError, match="no bot 'nobody'"):
        read_stats(bot="nobody")


def test_a_label_adds_up_over_events_but_not_over_versions_or_games(cli):
    tournament("mine=caller", "random")
    tournament("mine=bluffer", "random")
    tournament("mine=bluffer", "random", game="limit")
    rows = read_stats()
    assert [(row["bot"], row["game"], row["hands"]) for row in rows] == [
        ("random", "holdem", 400),
        *[("mine", "holdem", 200)] * 2,
        ("mine", "limit", 200),
        ("random", "limit", 200),
    ]
    assert f"mine@{rows[1]['version'][:8]} (holdem)" in cli("stats").stdout
    assert "@" not in cli("stats", "--tournament", 2).stdout


def test_a_planted_leak_is_named_with_a_hand_that_shows_it(cli):
    timid = native("timid.py", "return FOLD if view.street == 'river' and view.to_call else CALL")
    bettor = "view.street == 'river' and view.can_raise"
    pushy = native("pushy.py", f"return raise_to(view.min_raise_to) if {bettor} else CALL")
    tournament(timid, pushy, hands=1000, isolation="none")
    spots = read_stats(bot="timid")[0]["spots"]
    assert (spots[0]["action"], spots[0]["street"]) == ("fold", "river")
    assert spots[0]["ci95"][0] > 0
    assert spots[0]["description"] in cli("stats", "--bot", "timid").stdout
    assert sql(
        "SELECT bot, street FROM actions JOIN results USING (hand_id, position)"
        " WHERE hand_id = ? AND kind = 'fold'",
        spots[0]["example"],
    ) == [("timid", "river")]


@pytest.mark.slow
def test_a_crowd_of_imported_names_at_ten_seats(cli):
    actions = [f"d dh p{n} ????" for n in range(1, 11)] + [f"p{n} f" for n in (*range(3, 11), 1)]
    hand = f"""
        variant = 'NT'
        antes = {[0] * 10}
        blinds_or_straddles = {[1, 2] + [0] * 8}
        min_bet = 2
        starting_stacks = {[200] * 10}
        actions = {actions}
    """
    names = [["[red]Zoë[/red]", *(f"guest {n}-{seat}" for seat in range(9))] for n in range(200)]
    text = "".join(f"[{n}]\nplayers = {players}{hand}" for n, players in enumerate(names))
    Path("crowd.phhs").write_text(text, "utf-8")
    cli("import", "crowd.phhs")
    assert len(read_stats()) == 1801
    output = cli("stats").stdout
    assert output.splitlines()[2].split()[:3] == ["[red]Zoë[/red]", "0.0%", "(200)"]
    assert "Not shown: 1,771 more" in output


def test_the_manual_lists_every_field_and_range():
    tournament("random", "bluffer")
    page = (Path(__file__).parents[4] / "docs/methods/stats.md").read_text("utf-8")
    row = read_stats()[0]
    fields = [name for name in row if not name.endswith(("_times", "_chances"))]
    for name in (*fields, *CostlySpot._fields, *row["winnings"][0], *PREFLOP_RANGES.values()):
        assert f"`{name}`" in page
