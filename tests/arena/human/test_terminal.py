import json
import re
import signal
import subprocess

import pytest
from click.testing import CliRunner

import arena
from arena.cli import main
from tests.support.bots import native, write
from tests.support.commands import sql, start

LETTERS = str.maketrans("♣♦♥♠", "cdhs")


def play(answers, *arguments):
    result = CliRunner().invoke(
        main, ["play", "--seed=1", *arguments], answers, catch_exceptions=False
    )
    assert result.exit_code == 0, result.output
    return result.stdout


def hands_in(screen):
    return re.split(r"── Hand \d+ ─+\n", screen)[1:]


def cards_in(text):
    return [card.translate(LETTERS) for card in re.findall(r"\w[♣♦♥♠]", text)]


def test_the_screen_has_the_cards_that_may_be_seen_and_no_others():
    screen = play("c\nc\nf\nc\nc\nc\nc\n" * 60, "random", "--seats=4", "--hands=25")
    assert sql("SELECT count(DISTINCT showdown), count(*) FROM hands") == [(2, 25)]
    for number, told in enumerate(hands_in(screen), 1):
        ((board, showdown),) = sql("SELECT board, showdown FROM hands WHERE id = ?", number)
        holes = dict(sql("SELECT bot, cards FROM results WHERE hand_id = ?", number))
        shown = [x for x in holes if showdown and not re.search(rf"  {x} folds?\n", told)]
        known = board + holes["you"]
        assert set(cards_in(told.partition("Showdown")[0])) == set(re.findall("..", known))
        assert set(cards_in(told)) == set(re.findall("..", known + "".join(map(holes.get, shown))))


def test_the_score_and_the_pots_are_those_that_are_stored():
    screen = play("c\n" * 200, "bluffer", "random", "--ante=2", "--stack=300", "--hands=12")
    totals = dict(sql("SELECT bot, sum(won) FROM results GROUP BY bot"))
    assert f"After 12 hands: you {totals['you']:+,} " in screen
    assert f"bluffer {totals['bluffer']:+,}, random {totals['random']:+,}\n" in screen
    for number, told in enumerate(hands_in(screen), 1):
        story = arena.show_hand(number)
        assert re.findall(r"\(pot (\d+)\)", told) == re.findall(r"\w \(pot (\d+)\)", story)[:-1]
        assert told.count(", all-in") == story.count("is all-in")
    assert sql("SELECT kind, finished_at IS NULL FROM events") == [("play", 0)]
    assert len(arena.find_hands(bot="you", tournament=1)) == 12


@pytest.mark.parametrize("ending", [b"q\nc\nc\nc\nc\n", b""])
def test_bad_answers_ask_again_and_leaving_keeps_finished_hands(ending):
    screen = play(b"\n\xff\x1b[2J\nr 1\nR  60\nc\nc\nc\nc\n" + ending, "caller")
    assert screen.count("[c]heck, [r]aise to 20–1,000") == 4
    assert "you raise to 60" in screen
    assert len(hands_in(screen)) == 2
    assert sql("SELECT pot FROM hands") == [(120,)]
    assert sql("SELECT count(*) FROM faults") == [(0,)]


@pytest.mark.slow
def test_ctrl_c_keeps_finished_hands():
    with start("play", "caller", stdin=subprocess.PIPE) as process:
        print("a", file=process.stdin, flush=True)
        while "Hand 2" not in (line := process.stdout.readline()):
            assert line, process.stderr.read()
        process.send_signal(signal.SIGINT)
        assert "arena hands --tournament 1" in process.stdout.read()
        assert (process.wait(), process.stderr.read()) == (0, "")
    assert sql("SELECT pot FROM hands") == [(2000,)]


def test_a_bot_stays_seated_and_its_output_and_errors_stay_off_the_table():
    act = """
        self.turns += 1
        print("I hold", view.hole)
        assert self.turns < 6, f"I hold {view.hole}"
        return CALL
    """
    bot = native("loud.py", act, init="self.turns = 0")
    screen = play("c\n" * 8, bot, "--hands=2", "--isolation=none")
    assert ["Fault by loud: crash" in told for told in hands_in(screen)] == [False, True]
    assert "I hold" not in screen
    assert "I hold" in arena.show_hand(2)


def test_blackjack_shows_one_card_of_the_others_until_the_end():
    screen = play("x\nh\ns\ns\n" * 30, "flat17", "--game=blackjack", "--hands=20")
    assert "Type h to hit" in screen
    for number, told in enumerate(hands_in(screen), 1):
        ((dealer,),) = sql("SELECT board FROM hands WHERE id = ?", number)
        holes = dict(sql("SELECT bot, cards FROM results WHERE hand_id = ?", number))
        during, _, after = told.partition("Result")
        for name, cards in (("dealer", dealer), ("flat17", holes["flat17"])):
            assert cards_in("".join(re.findall(f"  {name} .*", during))) in ([], [cards[:2]])
            assert "".join(cards_in(re.search(f"  {name} .*", after)[0])) == cards
    ((won,),) = sql("SELECT sum(won) FROM results WHERE bot = 'you'")
    assert f"After 20 hands: you {won:+}," in screen


@pytest.mark.parametrize(
    ("arguments", "labels"),
    [
        ([], ["you", "equity"]),
        (["me=caller", "--seats=3"], ["you", "me", "me-2"]),
        (["--game=blackjack"], ["you", "optimal"]),
        (["--game=blackjack", "--seats=1"], ["you"]),
    ],
)
def test_the_seats_are_filled(arguments, labels):
    play("", *arguments)
    assert [label for (label,) in sql("SELECT label FROM entries")] == labels


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["caller", "random", "--seats=2"], "takes 3 seats, not 2"),
        (["caller", "--game=blackjack"], "caller does not play blackjack"),
        (["broken.py", "--isolation=none"], "broken cannot play"),
        (["you=caller"], "The label 'you'"),
        (["--hands=0"], "hands"),
    ],
)
def test_bad_input_stores_nothing(cli, tmp_path, arguments, message):
    native("broken.py", top="1 / 0")
    assert message in cli("play", *arguments, status=2).stderr
    assert not (tmp_path / "arena.db").exists()


def test_each_match_of_a_session_counts_its_own_faults():
    play("c\n" * 40, native("clumsy.py", "return raise_to(1)"), "--hands=4", "--isolation=none")
    query = "SELECT fault_counts FROM match_seats WHERE seat = 1 ORDER BY match_id"
    assert [json.loads(counts) for (counts,) in sql(query)] == [{"resized": 4}] * 4
    assert sql("SELECT count(*) FROM faults GROUP BY hand_id") == [(4,)] * 4


@pytest.mark.parametrize(
    ("game", "answer", "does"), [("leduc", "c", "checks or folds"), ("blackjack", "s", "stands")]
)
def test_a_forfeit_is_told_after_every_later_hand(game, answer, does):
    bot = write(
        "broken.py",
        f"""
        from arena import Bot
        class Broken(Bot):
            games = [{game!r}]
            def act(self, view):
                raise ValueError
        """,
    )
    screen = play(f"?\n{answer}\n" * 99, bot, f"--game={game}", "--hands=35", "--isolation=none")
    note = f"broken has forfeited (crash), and only {does} from now on."
    last_fault = sql("SELECT max(hand_id) FROM faults")[0][0]
    assert last_fault < 34
    noted = [number for number, told in enumerate(hands_in(screen), 1) if note in told]
    assert noted == list(range(last_fault, 36))
    assert not re.search(r"(?i)bb\b|blind|board", screen)
