import json
import re
import shlex
from contextlib import closing
from pathlib import Path

import pyspiel
import pytest

import arena
from arena import CALL, FOLD, ArenaError, Bot, Judgement, raise_to
from arena.analysis.reviews.judged import read_judged
from arena.analysis.reviews.leaks import review_of
from arena.lab.review.reviewing import prepared
from bots.cfr import MODELS, Cfr
from solvers.leduc import equilibrium
from storage.database import Database
from tests.support.bots import native, stock, write
from tests.support.databases import database_in, has_tables, sql
from tests.support.histories import SPLIT_POT, heads_up, write_hands
from tests.support.leduc import policy_of

HERE = {"seed": 1, "workers": 1, "isolation": "none"}
KUHN = {"game": "kuhn", **HERE}
MOVES = "FROM actions JOIN results USING (hand_id, position)"
RAISES, FOLDS = (0.5, 0.3, 0.2), (0.2, 0.4, 0.1)  # by rank


class Sloppy(Bot):
    games = ("leduc", "kuhn")

    def act(self, view):
        rank, draw = "JQK".index(view.hole[0][0]), self.rng.random()
        if view.can_raise and draw < RAISES[rank]:
            return raise_to(view.min_raise_to)
        return FOLD if view.to_call and draw > 1 - FOLDS[rank] else CALL


def exact_loss(game):
    """What `Sloppy` loses to `cfr` in 100 hands, by OpenSpiel's walk of its own tree."""
    name, model = f"{game}_poker", MODELS[game]
    ranks = [rank for rank in range(3) for _ in range(model.copies)]

    def sloppy(card, spot, move):
        legal = [each.betting[-1] for each in model.describe(spot.by_rank(ranks)).children]
        chances = {
            "r": RAISES[ranks[card]] * ("r" in legal),
            "f": FOLDS[ranks[card]] * ("f" in legal),
        }
        return chances.get(move, 1 - sum(chances.values()))

    def cfr(card, spot, move):
        after = spot.by_rank(ranks)._replace(betting=spot.betting + move)
        return equilibrium(model)[after][ranks[card]]

    ours, theirs = (pyspiel.TabularPolicy(policy_of(name, each)) for each in (sloppy, cfr))
    start = pyspiel.load_game(name).new_initial_state()
    first = pyspiel.expected_returns(start, [ours, theirs], -1, True)[0]
    second = pyspiel.expected_returns(start, [theirs, ours], -1, True)[1]
    return -100 * (first + second) / 2


@pytest.mark.slow
@pytest.mark.parametrize("game", ["leduc", "kuhn"])
def test_the_mean_is_the_exact_loss_to_cfr(game):
    review, exact = arena.review(Sloppy, game=game, hands=6000, **HERE), exact_loss(game)
    low, high = review.ci95
    assert low < exact < high
    assert high - low < exact / 5
    assert review.floor_bb_per_100 < 0.02
    leaks = [leak.loss_bb_per_100 for leak in review.leaks]
    assert leaks == sorted(leaks, reverse=True)
    rare = sum(each.loss_bb_per_100 for each in review.rare_moves)
    assert sum(leaks) + rare == pytest.approx(review.loss_bb_per_100, abs=0.2)


def test_the_judge_finds_nothing_wrong_with_its_own_play():
    review = arena.review("cfr", game="leduc", hands=200, **HERE)
    assert (review.loss_bb_per_100, review.leaks) == (pytest.approx(0, abs=0.05), [])


class Timid(Bot):
    def act(self, view):
        return CALL

    def judge(self, view, action, holes):
        return Judgement({action: -action.amount, CALL: 10})


def folds_to_any_bet(view):
    return FOLD if view.to_call else CALL


def test_a_leak_has_its_example_and_the_command_that_lists_its_hands(cli):
    arena.review(folds_to_any_bet, hands=60, **KUHN)
    text = cli("review", "--bot", "folds_to_any_bet").stdout
    assert "That is cfr's opinion, against an opponent who plays like cfr." in text
    assert "The floor is 0.0 ±0.0 chips/100, which cfr's own play scores" in text
    assert "1. Folds to a bet preflop: " in text
    assert "Ks: call 1 was worth 3.00 chips more than fold." in text  # a king wins the pot of 3

    worst = json.loads(cli("review", "--bot", "folds_to_any_bet", "--json").stdout)["leaks"][0]
    command = re.search(r"^ +arena (hands .*)", text, re.MULTILINE)[1]
    listed = json.loads(cli(*shlex.split(command), "--json", "--limit=100").stdout)
    folds = sql(f"SELECT hand_id {MOVES} WHERE kind = 'fold' AND bot != 'cfr'")
    assert sorted((row["id"],) for row in listed) == sorted(folds)
    assert worst["times"] == len(folds)
    assert (worst["example"],) in folds


def test_one_large_mistake_does_not_hide_a_habit():
    players = {"players": "['Zoë', 'José']"}
    folds = (f"d dh p1 ????, d dh p2 {x}s{y}d, p2 f" for x in "AKQJT9" for y in "AKQJT98765")
    shove = "d dh p1 ????, d dh p2 7c2d, p2 cbr 1000, p1 f"
    arena.import_hands(write_hands("a.phhs", *(heads_up(x, **players) for x in (*folds, shove))))
    review = arena.review(bot="José", judge=Timid(), workers=1, isolation="none")
    (habit,), (rare,) = review.leaks, review.rare_moves
    assert (habit.times, habit.loss_bb_per_100) == (60, pytest.approx(100 * 60 / 61))
    assert (rare.times, rare.example_move, rare.example_cost_bb) == (1, "raise to 1,000", 101)
    assert "Moves too rare to call leaks: 1" in arena.write_report().read_text("utf-8")


def test_a_stored_review_has_each_move_with_the_mix_and_the_range():
    review = arena.review(folds_to_any_bet, hands=60, **KUHN)
    with closing(Database(database_in())) as database:
        (judged,) = read_judged(database, review.leaks[0].example)
        again = review_of(database, {"bot": review.bot, "game": "kuhn", "tournament": 1})
        assert review_of(database, {"bot": "cfr", "game": "kuhn"}) is None
    assert (again.ci95, again.leaks) == (review.ci95, review.leaks)
    fold = judged.moves[-1]
    assert (judged.judge, fold.spot.facing, fold.cost_bb) == ("cfr", "a bet", 3)
    assert [(x.words, x.chance) for x in fold.candidates] == [("fold", 0), ("call 1", 1)]
    assert (fold.chart["J"][1], fold.chart["K"][0]) == (
        0,
        0,
    )  # a jack never calls, nor a king folds
    assert min(fold.chart["Q"]) > 0.2


def stop(_):
    raise KeyboardInterrupt


def test_an_interrupted_review_resumes_to_the_same_figures(cli):
    whole = arena.review("random", hands=80, db="whole.db", **KUHN)
    with (
        pytest.raises(KeyboardInterrupt) as stopped,
        prepared("random", False, {"hands": 80, **KUHN}) as begun,
    ):
        begun.run(stop)
    assert sql("SELECT count(*) FROM reviews") == [(40,)]
    sql("DELETE FROM reviews WHERE hand_id > 30")  # as if it had been killed between two commits
    command = re.search("arena (review .*)", stopped.value.__notes__[0])[1]
    resumed = json.loads(cli(*shlex.split(command), "--workers=1", "--json").stdout)
    assert (resumed["hands"], tuple(resumed["ci95"])) == (80, whole.ci95)


def test_hands_are_judged_once_and_as_many_as_asked(monkeypatch):
    arena.run_tournament(["random", "bluffer"], hands=40, **KUHN)
    assert arena.review(bot="random", hands=10, workers=1).hands == 10
    assert sql("SELECT count(*) FROM reviews") == [(10,)]
    whole = arena.review(bot="random", workers=1)
    monkeypatch.setattr(Cfr, "judge", None)
    assert arena.review(bot="random", workers=1) == whole
    assert arena.review(bot="random", hands=10, workers=1).hands == 10
    folds = arena.review(bot="random", action="fold", workers=1)
    assert 0 < folds.hands == len(arena.find_hands(bot="random", action="fold")) < whole.hands == 40


def the_manuals_judge():
    guide = (Path(__file__).parents[4] / "docs/guides/review.md").read_text("utf-8")
    write("pot_odds.py", re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1])
    return re.search(r"arena (review .*pot_odds.py.*)", guide)[1]


@pytest.mark.slow
def test_a_users_judge_works_in_its_own_process_on_several_workers(cli):
    result = cli(*shlex.split(the_manuals_judge()), "--seed=1", "--workers=2", "--json")
    review = json.loads(result.stdout)
    assert (review["judge"], review["hands"], review["floor_bb_per_100"]) == ("pot_odds", 100, None)
    assert review["ci95"][0] > 0
    assert review["leaks"][0]["description"].startswith(("bets", "raises", "3-bets"))


@pytest.mark.slow
def test_a_judge_in_a_child_process_gives_the_same_review():
    options = {"game": "kuhn", "hands": 40, "seed": 1, "workers": 1}
    here = arena.review("random", db="here.db", **options)
    assert arena.review("random", db="apart.db", isolation="process", **options) == here


@pytest.mark.slow
def test_a_pypokerengine_bot_is_reviewed_and_its_faults_are_told():
    the_manuals_judge()
    clumsy = stock(
        "old.py",
        "assert round_state['street'] != 'flop'\nreturn 'call', valid_actions[1]['amount']",
    )
    review = arena.review(clumsy, judge="pot_odds.py", hands=10, **HERE)
    assert review.faults == sql("SELECT count(DISTINCT hand_id) FROM faults")[0][0] > 0
    assert f"It had a fault in {review.faults} hands" in str(review)


@pytest.mark.slow
def test_imported_hands_that_cannot_be_judged_are_skipped_and_counted():
    the_manuals_judge()
    players = {"players": "['Zoë', 'José']"}
    hands = [
        heads_up("d dh p1 AsAd, d dh p2 ????, p2 cbr 30, p1 f", **players),
        heads_up("d dh p1 7c2d, d dh p2 ????, p2 f", **players),  # a walk, which costs nothing
        heads_up("d dh p1 ????, d dh p2 KsKd, p2 cbr 30, p1 f", **players),
        heads_up("d dh p1 AsAd, d dh p2 ????, p2 cbr 40, p1 f", "inf, inf", **players),
        SPLIT_POT,
    ]
    arena.import_hands(write_hands("a.phhs", *hands))
    review = arena.review(bot="Zoë", judge="pot_odds.py", workers=1, isolation="none")
    assert review.skipped == {
        "the player's cards are not known": 1,
        "the stacks are not known": 1,
        "it judges only pots between two": 1,
    }
    (leak,) = review.leaks
    assert (leak.description, leak.holding) == (
        "folds to a raise preflop from the BB",
        "a premium hand",
    )
    # Aces win 85.2% of a pot of 6 big blinds for a call of 2, in one of the two hands.
    assert (review.hands, review.loss_bb_per_100) == (
        2,
        pytest.approx(50 * (0.852 * 6 - 2), abs=10),
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("random --game limit", "no judge for fixed-limit hold'em, only for holdem, leduc, kuhn"),
        ("random --game blackjack", "Only poker is reviewed"),
        ("random --game kuhn --judge caller", "caller cannot judge these hands: it has no method"),
        ("random --game limit --judge cfr", "cfr does not play limit"),
        ("nobody --game kuhn", "nobody"),
        ("random --game kuhn --hands 0", "hands must be"),
        ("random --street turn", "Filters are for stored hands"),
        ("--bot random --seed 1", "leave out --seed"),
        ("--bot random", "There is no database"),
        ("", "Name a bot to review"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_stored(cli, arguments, message):
    assert message in cli("review", *arguments.split(), status=2).stderr
    assert not has_tables()


def test_stored_hands_that_cannot_be_reviewed_are_refused(cli):
    arena.run_tournament(["random", "caller"], game="limit", hands=4, **HERE)
    arena.run_tournament(["random", "bluffer"], hands=4, **KUHN)
    for arguments, message in {
        "--bot caller": "There is no judge for fixed-limit",
        "--tournament 2": "These hands have 2 players. Choose one with --bot: bluffer, random.",
        "--bot random --min-pot 900": "There are no such hands",
        "--bot bluffer --judge caller": "caller can judge none of these hands: it has no method",
        "--resume": "There is no review to resume",
    }.items():
        assert message in cli("review", *arguments.split(), "--workers=1", status=2).stderr
    assert sql("SELECT count(*) FROM reviews") == [(0,)]
    assert arena.review(bot="random", workers=1).skipped == {"they are of limit": 4}


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("{CALL: 1}", "not a Judgement"),
        ("Judgement({FOLD: 0})", "did not say what CALL was worth"),
        ("Judgement({CALL: float('nan')})", "gave a value of nan"),
        ("Judgement({CALL: 0}, {CALL: 0.5})", "add up to 0.5"),
        ("Judgement({CALL: 0}, {FOLD: 1})", "did not say what FOLD was worth"),
        ("Judgement({CALL: 0}, ranges=[[1], [1]])", "not 3 weights for each position"),
    ],
)
def test_a_judges_fault_is_explained(answer, message):
    source = Path(native("judge.py")).read_text()
    write("judge.py", f"{source}    games = 'kuhn'\n    def judge(self, *_): return {answer}\n")
    with pytest.raises(ArenaError, match=f"(?s)The judge judge had a fault.*{message}"):
        arena.review("random", judge="judge.py", **KUHN)
    assert not has_tables()


class Strict(Bot):
    games = ("poker",)

    def act(self, view):
        return CALL

    def judge(self, view, action, holes):
        return Judgement({action: 0, CALL: view.setup.big_blind}, {CALL: 1})


@pytest.mark.parametrize("game", ["omaha", "short-deck"])
def test_an_object_judges_any_poker_game(game):
    review = arena.review("random", judge=Strict(), game=game, hands=10, **HERE)
    ((others,),) = sql(
        f"SELECT count(*) {MOVES} WHERE bot = 'random' AND kind NOT IN ('check', 'call')"
    )
    assert (review.loss_bb_per_100, review.floor_bb_per_100) == (10 * others, 0)


def test_a_leaks_filters_find_just_its_moves_at_tables_of_any_size():
    for seats in (2, 3):  # heads-up, the button has SB as its second name
        bots = ["random", "caller", "bluffer"][:seats]
        arena.run_tournament(bots, game="limit", seats=seats, hands=30, **HERE)
    review = arena.review(bot="random", judge=Strict(), workers=1, isolation="none")
    assert any(leak.description.endswith("from the SB") for leak in review.leaks)
    for leak in review.leaks:
        assert len(arena.find_hands(**leak.filters)) == leak.times, leak.description
