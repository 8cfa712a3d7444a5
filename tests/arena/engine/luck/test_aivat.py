import pytest

from arena import check_bot, run_tournament
from arena.engine.luck.fitting import Fit
from tests.support.bots import write
from tests.support.commands import by_label, hands_of, notes_of, sql
from tests.support.matches import standard_scores, table_run

CHANCE_TERMS = 14


def publisher(path="open.py", strategy=None):
    """By default it mixes, more boldly with high cards and pairs."""
    mixing = "{FOLD: 0.3 * (1 - bold), CALL: 0.7 - 0.3 * bold, push: 0.6 * bold}"
    return write(
        path,
        f"""
        import numpy as np
        from arena import *

        class Open(Bot):
            def act(self, view):
                return CALL

            def strategy(self, view, holes):
                assert view.hole == () and not any(card in view.board for card in holes[0])
                board = str(view.board)
                bold = np.array([(a[0] in "AKQJ") + (b[0] in board) for a, b in holes]) / 2
                if not view.can_raise:
                    return {{FOLD: (1 - bold) / 2, CALL: (1 + bold) / 2}}
                push = raise_to(view.pot_raise(2))
                return {strategy or mixing}
        """,
    )


@pytest.mark.slow
@pytest.mark.parametrize(("others", "deals"), [(["equity"], 900), (["bluffer", "equity"], 400)])
def test_every_term_has_mean_zero(others, deals):
    run = table_run([publisher(), *others], deals, aivat=[0], rotations=1)
    scores = standard_scores(run.terms()[0, 0, CHANCE_TERMS:])
    assert len(scores) >= 25
    assert abs(scores).max() < 3.3


@pytest.mark.slow
def test_it_takes_out_the_luck_of_a_bots_own_choices():
    run = table_run(["random", "bluffer"], 300, game="limit", aivat=[0])
    won, terms = run.won()[:1] / 100, run.terms() * 10
    with_aivat = won - Fit().luck(won, terms)
    without = won - Fit().luck(won, terms[:, :, :CHANCE_TERMS])
    assert with_aivat.var() < without.var() / 1.5


@pytest.mark.slow
def test_what_is_published_is_what_is_played_in_every_kind_of_seat():
    bot = publisher(strategy="{CALL: 1 - (bold == 0.5), push: bold == 0.5}")
    for isolation in ("none", "process"):
        options = {"hands": 40, "seed": 1, "workers": 1, "isolation": isolation}
        run_tournament([bot, "caller"], aivat=True, db=isolation, **options)
    assert hands_of("none") == hands_of("process")
    query = """SELECT cards, kind FROM actions JOIN results USING (hand_id, position)
               WHERE bot = 'open' AND actions.street = 'preflop'"""
    played = sql(query, db="none")
    assert len(played) == 40
    assert all((kind == "raise") == bool(set(cards) & set("AKQJ")) for cards, kind in played)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        ("{CALL: 0.5}", "add up to 0.5"),
        ("{CALL: np.inf}", "add up to inf"),
        ("{CALL: [1, 1]}", "not one chance or"),
        ("{CALL: 2, FOLD: -1}", "published -1 for FOLD"),
        ("{CALL: 'often'}", "published 'often'"),
        ("{raise_to(1): 1}", "published raise_to(1); legal"),
        ("{'call': 1}", "not FOLD, CALL"),
        ("[1]", "not a dictionary"),
    ],
)
def test_a_bad_strategy_is_a_fault(strategy, message):
    bots = [publisher(strategy=strategy), "caller"]
    board = run_tournament(bots, hands=2, aivat=True, workers=1, isolation="none")
    assert by_label(board)["open"].fault_counts.keys() == {"illegal"}
    assert message in notes_of("faults", "open")[0]


@pytest.mark.slow
def test_a_subclass_that_changes_act_does_not_play_its_parents_strategy(caplog):
    source = """
        from arena import FOLD
        from bots import caller
        class Quitter(caller.Caller):
            def act(self, view):
                return FOLD
        """
    bots = [write("a.py", source), write("b.py", source)]
    run_tournament(bots, hands=10, aivat=True, workers=1)
    assert sql("SELECT DISTINCT kind FROM actions") == [("fold",)]
    assert "None of the bots publishes" in caplog.text


def test_a_check_finds_a_strategy_that_is_not_how_the_bot_acts():
    (problem,) = check_bot(publisher(strategy="{push: 1}"), game="limit", isolation="none").problems
    assert "returned CALL, to which its strategy gives no chance" in problem.detail
