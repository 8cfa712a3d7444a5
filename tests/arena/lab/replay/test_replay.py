import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import arena
from arena import ArenaError
from arena.cli import main
from tests.release import stored
from tests.support.bots import native, stock, write
from tests.support.databases import sql
from tests.support.histories import edited, write_hands
from tests.support.programs import needs_bubblewrap

HERE = {"seed": 1, "workers": 1, "isolation": "none"}
ISOLATED = {"seed": 1, "workers": 1}
PINEAPPLE = Path(__file__).parents[4] / "examples/pineapple/open_pineapple.py"

# Each answer depends on all three generators, and on how every earlier hand ended.
MOODY = """
import os, random, time
import numpy as np
from arena import CALL, FOLD, Bot, raise_to

class Moody(Bot):
    games = ("poker", "blackjack")

    def start_match(self, match):
        self.mood, self.asked = match.hands + match.seat + len(match.levels), 0

    def act(self, view):
        self.asked += 1
        # edit
        roll = self.rng.randrange(60) + random.randrange(60) + np.random.randint(60) + self.mood
        if view.choices:
            return view.choices[roll % len(view.choices)].action
        raises = [raise_to(min(view.min_raise_to + roll % 7, view.max_raise_to))] * view.can_raise
        answers = [CALL, CALL, FOLD, *raises, *raises]
        return answers[roll % len(answers)]

    def end_hand(self, outcome):
        self.mood += outcome.won[outcome.position]
"""
STEP = """
    def __init__(self, step=0):
        self.step = step
"""


def moody(edit="", path="moody.py"):
    return write(path, MOODY.replace("# edit", edit))


def hands_of(bot):
    return [row.id for row in arena.find_hands(bot=bot)]


def assert_same(hands, *bot, **options):
    replays = [arena.replay(hand, *bot, **options) for hand in hands]
    assert [x.hand for x in replays if not x.same or x.earlier_differences] == []
    assert sum(len(x.decisions) + x.earlier_decisions for x in replays) >= 3
    return replays


@pytest.mark.slow
def test_every_decision_of_200_hands_comes_back_after_a_print_is_added():
    arena.run_tournament([moody(), "bluffer"], hands=200, **ISOLATED)
    moody("print('asked', self.asked)")
    hands = hands_of("moody")
    replays = [*assert_same(hands, isolation="none"), *assert_same(hands[49::50], "moody.py")]
    made = [x for hand in hands for x in arena.read_decisions(hand) if x.bot == "moody"]
    again = [decision for replay in replays[:200] for decision in replay.decisions]
    assert (len(hands), [x.view for x in again]) == (200, [x.view for x in made])
    assert all(x.output.startswith("asked") for replay in replays for x in replay.decisions)
    assert not any(replay.seats[0].is_same_version for replay in replays)
    # Without the earlier hands, the same file does not answer alike.
    assert sum(arena.replay(x, alone=True, isolation="none").same for x in hands[20:40]) < 12


@pytest.mark.parametrize(
    "options",
    [
        {"game": "leduc"},
        {"game": "blackjack", "dealer": "casino"},
        {"game": PINEAPPLE},
        {"game": "omaha", "seats": 3},
        {"format": "freezeout", "games": 2, "level_hands": 3},
    ],
    ids=lambda options: Path(next(iter(options.values()))).stem,
)
def test_every_game_is_replayed_among_bots_that_shared_the_global_generators(options):
    bots = [moody(path=f"{name}.py") for name in "abc"[: options.get("seats", 2)]]
    arena.run_tournament(bots, hands=18, **options, **HERE)
    assert_same(hands_of("a")[-3:], seat="a")


def test_a_comparison_has_its_random_numbers_for_each_hand():
    arena.compare(moody(), "caller", against="bluffer", hands=800, **HERE)
    assert_same(hands_of("moody")[10:12])


@pytest.mark.slow
def test_a_tuned_candidate_keeps_the_options_that_it_had():
    write("tuned.py", MOODY.replace("# edit", "self.mood += self.step") + STEP)
    table = {"game": "blackjack", "seats": 1}
    arena.tune("tuned.py", param="step=1/2", hands=1000, match_deals=10, **table, **HERE)
    (hand,) = arena.find_hands(reverse=True, limit=1)
    assert_same([hand.id])
    assert_same([hand.id], "tuned.py")


def test_a_training_run_replays_its_opponents_and_cannot_restore_its_learner():
    arena.train(
        "qlambda", against=moody(), hands=20, every=20, test_hands=8, keep_hands=True, **HERE
    )
    assert_same([hands_of("moody")[at] for at in (19, -1)])
    with pytest.raises(ArenaError, match="qlambda had weights that were still being trained"):
        arena.replay(1, seat="qlambda")


def test_a_session_is_one_match_for_its_bots():
    command = ["play", moody(), "--hands", "6", "--seed", "1", "--isolation", "none"]
    CliRunner().invoke(main, command, "c\n" * 60, catch_exceptions=False)
    assert assert_same([6])[0].earlier_hands == 5
    assert {x.bot for x in arena.replay(6, "caller").decisions} == {"you"}


def test_a_bot_that_played_by_its_published_strategy_gets_the_arenas_draws():
    arena.run_tournament(["cfr", "random"], game="leduc", hands=80, aivat=True, **HERE)
    assert_same([20, 80], seat="cfr")


def test_a_base_poker_player_hears_the_earlier_hands():
    declare = """
        self.seen = getattr(self, "seen", 0) + len(round_state["community_card"]) + 1
        action = valid_actions[(self.seen + random.randrange(3)) % 3]
        return action["action"], action["amount"]["min"] if action is valid_actions[2] else action["amount"]
    """  # noqa: E501
    arena.run_tournament([stock("old.py", declare, "import random"), "caller"], hands=40, **HERE)
    assert_same([10, 40])


@pytest.mark.slow
@pytest.mark.parametrize(
    "fault", ["1 / 0", "return 'fold'", "os._exit(3)", "time.sleep(60)"], ids=lambda x: x[:6]
)
def test_faults_and_restarts_are_gone_through_even_once_they_are_mended(fault):
    bot = moody(f"if self.asked == 9: {fault}")
    arena.run_tournament([bot, "caller"], hands=48, time_limit=1, **ISOLATED)
    faulty = [row.id for row in arena.find_hands(bot="moody", fault="any")]
    (replay,) = assert_same(faulty[:1])
    assert replay.seats[0].faults[0]["kind"] == replay.seats[0].stored_faults[0]["kind"]
    assert sum(bool(decision.fault) for decision in replay.decisions) == 1
    assert faulty[0] < 12
    # It draws no number at that decision, as it drew none then.
    moody("if self.asked == 9: return CALL")
    assert not arena.replay(faulty[0]).seats[0].faults
    assert_same([hand for hand in range(faulty[0], 13) if hand not in faulty][-2:])


def test_a_bot_that_had_forfeited_is_asked_all_the_same():
    arena.run_tournament([native("broken.py", "1 / 0"), "caller"], hands=200, **HERE)
    replay = arena.replay(49)
    assert "forfeited in hand" in replay.notes[0]
    assert "ZeroDivisionError" in str(replay)
    native("broken.py", "return raise_to(view.max_raise_to)")
    assert arena.replay(49).decisions[0].now == "raise 1000"


BATCHER = """
from arena import CALL, Bot, raise_to

class Batcher(Bot):
    def act_many(self, views):
        # edit
        return [raise_to(x.pot_raise()) if x.can_raise and self.rng.random() < 0.3 else CALL for x in views]
"""  # noqa: E501


@pytest.mark.parametrize("edit", ["", "assert len(views) != 4"], ids=["sound", "failing"])
@pytest.mark.parametrize("compared", [False, True], ids=["tournament", "comparison"])
def test_batches_come_in_their_order_for_the_bot_and_for_its_neighbour(edit, compared):
    batcher = write("batcher.py", BATCHER.replace("# edit", edit))
    plain = native("plain.py", "return self.rng.choice([CALL, CALL, FOLD])")
    if compared:
        arena.compare(batcher, "caller", against=plain, hands=100, **HERE)
    else:
        arena.run_tournament([batcher, plain], hands=100, **HERE)
    write("batcher.py", BATCHER.replace("# edit", f"print(len(views)); {edit}"))
    hands = hands_of("batcher")[-40::19]
    assert_same(hands, seat="plain")
    assert any(x.output for replay in assert_same(hands, batcher) for x in replay.decisions)


def test_the_command_shows_answers_and_output_beside_the_stored_ones(cli):
    arena.run_tournament(
        [native("mine.py", "print('old'); return CALL"), "caller"], hands=2, **HERE
    )
    native("mine.py", "print('new\\x1b'); return raise_to(40) if view.street == 'turn' else CALL")
    tables = [sql(f"SELECT * FROM {table}") for table in ("events", "hands", "bots")]
    lines = [" ".join(line.split()) for line in cli("replay", 1).stdout.splitlines()]
    assert sum(line.endswith("check bet 40 DIFFERS") for line in lines) == 1
    assert lines.count("old new\\x1b") == 4
    found = json.loads(cli("replay", 1, "mine.py", "--json").stdout)["decisions"]
    assert [(x["stored"], x["now"], x["same"]) for x in found[1:3]] == [
        ("check", "check", True),
        ("check", "bet 40", False),
    ]
    assert "There is no hand 3" in cli("replay", 3, status=2).stderr
    assert "has no seat 'CO'" in cli("replay", 1, "--seat", "CO", status=2).stderr
    assert "does not play holdem" in cli("replay", 1, "flat17", status=2).stderr
    assert tables == [sql(f"SELECT * FROM {table}") for table in ("events", "hands", "bots")]


def test_another_bot_takes_the_users_seat_or_else_every_seat():
    arena.run_tournament([native("mine.py"), "bluffer"], hands=2, **HERE)
    arena.run_tournament(["random", "bluffer"], hands=2, **HERE)
    assert [seat.bot for seat in arena.replay(1, "caller").seats] == ["mine"]
    assert [seat.bot for seat in arena.replay(1, "bluffer").seats] == ["bluffer"]
    assert len(arena.replay(3, "caller").seats) == len(assert_same([3, 4])[0].seats) == 2
    assert {x.now for x in arena.replay(1, lambda _: arena.CALL).decisions} <= {"call", "check"}


def test_an_object_must_be_given_again():
    class Coin(arena.Bot):
        def act(self, view):
            return self.rng.choice([arena.CALL, arena.FOLD])

    arena.run_tournament([Coin, "caller"], hands=40, **HERE)
    assert_same([20], Coin)
    with pytest.raises(ArenaError, match="Coin was an object in Python"):
        arena.replay(20)


def test_an_imported_hand_is_replayed_where_its_cards_are_known():
    arena.import_hands(write_hands("one.phhs", edited(("7c2d", "????"))))
    replay = arena.replay(1, stock("old.py"), isolation="none")
    assert [(x.bot, x.stored) for x in replay.decisions if not x.same] == [("José", "bet 10")]
    with pytest.raises(ArenaError, match="does not say what Zoë held"):
        arena.replay(1, "caller", seat="Zoë")
    with pytest.raises(ArenaError, match="José was imported"):
        arena.replay(1)


@pytest.mark.slow
def test_hands_that_the_first_release_stored_are_replayed(tmp_path):
    with stored.stored_season(tmp_path):
        for event in (stored.HOLDEM, stored.LEDUC, stored.FREEZEOUT, stored.COMPARISON):
            (last,) = arena.find_hands(tournament=event, reverse=True, limit=1)
            assert_same([last.id])


@pytest.mark.parametrize(
    "launch",
    [
        {"kind": "command", "target": "touch ran"},
        {"kind": "module", "target": "os", "attribute": "mkdir", "options": [["path", "ran"]]},
        {"target": "tool.py"},
    ],
    ids=["command", "module", "script"],
)
def test_a_database_cannot_name_code_that_is_no_bot(launch):
    arena.run_tournament([native("mine.py"), "caller"], hands=2, **HERE)
    write("tool.py", "open('ran', 'w')")
    ((was,),) = sql("SELECT launch FROM entries WHERE label = 'mine'")
    sql("UPDATE entries SET launch = ? WHERE label = 'mine'", json.dumps(json.loads(was) | launch))
    with pytest.raises(ArenaError, match="is not run unasked"):
        arena.replay(1)
    assert not Path("ran").exists()


@pytest.mark.slow
@needs_bubblewrap
def test_a_bot_that_played_in_the_sandbox_leaves_it_only_when_asked():
    bot = moody(f"print(os.path.exists({str(Path('mark').absolute())!r}))")
    write("../mark", "")
    Path("mark").symlink_to("../mark")
    arena.run_tournament([bot, "bluffer"], hands=8, isolation="sandbox", **ISOLATED)
    assert set(assert_same([2, 8])[0].seats[0].output.split()) == {"False"}
    with pytest.raises(ArenaError, match="If you trust it, give --isolation none"):
        arena.replay(2, bot, pdb=True)
    assert set(arena.replay(2, isolation="process").seats[0].output.split()) == {"True"}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["native", "stock"])
def test_pdb_stops_in_the_bots_own_code_with_its_memory(kind):
    count = "self.asked = getattr(self, 'asked', 0) + 1\n"
    answer = {"native": "return CALL", "stock": "return 'call'"}[kind]
    bot = globals()[kind]("mine.py", count + answer)
    arena.run_tournament([bot, "caller"], hands=12, **HERE)

    def debugged(typed):
        command = [sys.executable, "-m", "arena", "replay", "3", "--pdb"]
        return subprocess.run(command, input=typed, capture_output=True, text=True, check=False)

    ran = debugged("p self.asked * 100\nc\n" * 4)
    assert ran.stdout.count("mine.py(") == 4
    assert all(f"(Pdb) {asked}00\n" in ran.stdout for asked in (8, 9, 10, 11))
    assert ran.stdout.count(" same\n") == 4
    assert (debugged("q\n").stderr, ran.returncode) == ("Interrupted.\n", 0)
