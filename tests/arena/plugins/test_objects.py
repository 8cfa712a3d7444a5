"""Bots that a program gives as a class, an instance or a function."""

import os
import subprocess
import sys
import threading
from functools import cache, cached_property, partial
from pathlib import Path
from random import random

import numpy as np
import pytest
from pypokerengine.players import BasePokerPlayer

import arena
from arena import CALL, FOLD, ArenaError, Bot
from arena.plugins.copies import fresh_copy
from arena.plugins.finding import find_bot, find_bots
from bots.caller import Caller
from tests.support.programs import needs_bubblewrap


class Tiring(Bot):
    """Calls a few times, and then folds whenever it can."""

    def __init__(self, calls=0):
        self.calls = calls

    def act(self, view):
        self.calls -= 1
        return CALL if self.calls >= 0 or not view.to_call else FOLD


class Fish(BasePokerPlayer):
    def declare_action(self, valid_actions, hole_card, round_state):
        return "call", valid_actions[1]["amount"]


def calls(view):
    return CALL


def folds(view, price=0):
    return FOLD if view.to_call > price else CALL


def play(bots, **options):
    options = {"hands": 20, "seed": 1, "isolation": "none", "db": "a.db"} | options
    return arena.run_tournament(bots, **options)


def winnings(board):
    return {row.bot: row.bb_per_100 for row in board.standings}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "caller",
    [
        calls,
        lambda view: CALL,
        partial(folds, price=9999),
        Fish,
        Fish(),
        lambda: Fish(),
        Tiring(10**6),
    ],
)
def test_every_form_of_a_caller_takes_the_small_blind_of_a_folder(caller):
    board = play({"caller": caller, "folder": lambda view: FOLD})
    assert winnings(board)["caller"] >= 25
    assert winnings(board) == winnings(play({"caller": "caller", "folder": lambda view: FOLD}))
    assert not any(row.faults for row in board.standings)


def test_each_match_gets_the_instance_as_it_was_given():
    bot = Tiring(calls=3)
    given = winnings(play([{"it": bot}, "caller"]))
    assert bot.calls == 3
    assert given == winnings(play([{"it": partial(Tiring, calls=3)}, "caller"]))
    assert given != winnings(play([{"it": Tiring(0)}, "caller"]))


def test_a_copy_shares_nothing_with_its_class_or_another_copy():
    class Keeper(Bot):
        seen = []  # noqa: RUF012

    seen, spec = Keeper.seen, find_bot(Keeper)
    fresh_copy(spec).seen.append("a card")
    assert fresh_copy(spec).seen == Keeper.seen == []
    assert Keeper.seen is seen


def test_labels():
    specs = find_bots([Tiring(1), Tiring(2), calls, partial(folds, price=1), {"x": Fish}, Caller])
    assert [x.label for x in specs] == ["Tiring", "Tiring-2", "calls", "folds", "x", "caller"]
    assert specs[0].identity != specs[1].identity
    assert specs[-1].kind == "bundled"


def test_the_version_follows_code_and_state():
    def with_table(table):
        return lambda view: table

    bots = [
        Tiring, Tiring(1), Tiring(2), partial(Tiring, calls=1), calls, folds,
        partial(folds, price=1), lambda view: CALL, lambda view: FOLD,
        *map(with_table, [np.zeros(3), np.ones(3), {1}, {2}, [1], (1,), "1", 1, 1.0]),
    ]  # fmt: skip
    versions = [find_bot(bot).version for bot in bots]
    assert len(set(versions)) == len(bots)
    assert [find_bot(bot).version for bot in bots] == versions


def test_caches_and_the_global_generator_can_be_copied():
    @cache
    def factorial(n):
        return n * factorial(n - 1) if n else 1

    class Gambler(Bot):
        @cached_property
        def odds(self):
            return 3 / factorial(3)

        def act(self, view):
            return CALL if random() < self.odds else FOLD

    first = play([Gambler, "caller"])
    random()
    assert first.standings == play([Gambler, "caller"]).standings
    assert not any(row.faults for row in first.standings)


def test_a_function_plays_any_game():
    board = play([lambda view: arena.STAND], game="blackjack", seats=1)
    assert (board.standings[0].hands, board.standings[0].faults) == (20, 0)
    report = arena.check_bot(calls, seats=2, isolation="none")
    assert (report.games, report.problems) == (["holdem"], [])


@pytest.mark.slow
def test_compare_and_exploit_take_objects():
    options = {"seed": 1, "isolation": "none"}
    found = arena.compare({"new": calls}, Tiring, against={"foe": folds}, hands=40, **options)
    assert (found.a, found.b, found.against) == ("new", "Tiring", ["foe"])

    class Calling(Bot):
        games = ("kuhn",)

        def strategy(self, view, holes):
            return {CALL: 1.0}

    # Against it the best response bets the king alone, and so gains a chip in a third of the hands.
    assert arena.exploit(Calling(), game="kuhn", **options).exploitability == pytest.approx(1 / 3)


def test_resuming_needs_the_same_objects_and_the_database_holds_no_code():
    def marked(view):
        return "a word in the code" and CALL

    marked.note = "a word in its state"
    board = play([Tiring(1), Tiring(2), marked])
    assert not any(b"a word in" in path.read_bytes() for path in Path().glob("a.db*"))
    assert play([marked, Tiring(2), Tiring(1)], resume=True) == board
    with pytest.raises(ArenaError, match=r"no code of marked.*run_tournament\(bots, resume=1\)"):
        play([Tiring(1), Tiring(2)], resume=True)
    with pytest.raises(ArenaError, match=r"Write \{'Tiring': …\} to replace"):
        play([Tiring(3)], resume=True)
    changed = play([{"Tiring": Tiring(3)}, Tiring(2), marked], resume=True)
    assert len({row.version for row in (*changed.standings, *board.standings)}) == 4


@pytest.mark.slow
def test_a_class_trains_and_resumes():
    class Counter(arena.Trainer):
        values = np.zeros(1)

        def train(self, gym, hands):
            gym.play_copies(Mine(), hands)
            self.values = self.values + hands

        def weights(self):
            return {"values": self.values}

    class Mine(Bot):
        trainer = Counter

        def __init__(self, weights=None):
            pass

        def act(self, view):
            return CALL

    options = {"hands": 40, "every": 20, "test_hands": 10, "seed": 1, "isolation": "none"}
    with pytest.raises(ArenaError, match="give the class Mine and not an instance"):
        arena.train(Mine(), **options)
    trained = arena.train(Mine, against=[folds, {"foe": Fish}], workers=2, **options)
    assert list(trained.to_dataframe().against) == ["folds", "foe"]
    assert "foe" in str(trained)
    with pytest.raises(ArenaError, match="no code of Mine"):
        arena.train(resume=1, out="again.npz")
    arena.train(Mine, against=[Fish, folds], resume=1, out="again.npz", workers=1)
    assert arena.load_weights("again.npz", Mine).arrays["values"] == [40]


LOCK = threading.Lock()


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        (lambda view: LOCK, "lambda cannot be copied.*lock.*global variables.*start_match"),
        (7, "7 is not a bot"),
        (dict, "dict must extend arena.Bot"),
        (lambda view, odds: CALL, "lambda must take a view"),
        (type("Needy", (Bot,), {"__init__": lambda self, net: None}), "Give an instance"),
        ({"a": calls, "b": calls}, "Give one bot here"),
        ({"": calls}, "cannot be a label"),
    ],
)
def test_what_cannot_play_is_refused_with_advice(bot, message):
    with pytest.raises(ArenaError, match=message):
        find_bot(bot)


def test_a_function_with_no_view_must_make_a_bot():
    with pytest.raises(ArenaError, match="lambda must take a view, or else return a bot"):
        play([lambda: CALL, "caller"])


SCRIPT = """
import sys
from random import choice
import arena, helpers

GOOD = {"A", "K", "Q", "J", "T"}

def mine(view):
    import late
    assert open("price.txt").read() == late.PRICE
    return arena.CALL if view.hole[0][0] in GOOD else choice([arena.CALL, helpers.give_up(view)])

helpers.ANSWER = arena.FOLD
board = arena.run_tournament(
    [mine, helpers.Calling()], hands=8, seed=1, isolation=sys.argv[1], workers=int(sys.argv[2])
)
print([(x.bot, x.version, x.bb_per_100) for x in board.standings])
print(sum(x.faults for x in board.standings), "pandas" in sys.modules)
"""
HELPERS = """
import arena
ANSWER = None
def give_up(view): return ANSWER if view.to_call else arena.CALL
class Calling(arena.Bot):
    def act(self, view): return arena.CALL
"""


@pytest.mark.slow
@needs_bubblewrap
def test_a_script_repeats_in_new_processes_with_workers_and_in_the_sandbox():
    files = {"late.py": "PRICE = '5'", "helpers.py": HELPERS, "price.txt": "5"}
    for name, text in files.items():
        Path(name).write_text(text)
    outputs = set()
    for number, how in enumerate([("process", "1"), ("sandbox", "2")]):
        Path(script := f"script{number}.py").write_text("\n" * number + SCRIPT)
        environment = os.environ | {"PYTHONHASHSEED": str(number)}
        outputs.add(subprocess.check_output([sys.executable, script, *how], env=environment))
    (output,) = outputs
    assert output.endswith(b"0 False\n")
