"""Events with a bot that pays for its answers."""

import json
import time
from contextlib import closing
from pathlib import Path

import pytest

import arena
from arena import ArenaError, run_tournament
from arena._support.database import open_database
from arena.server.season import teams
from arena.server.season.seatable import SeatableBots
from arena.server.season.visibility import from_own_seat
from bots.llm.player import LanguageModel
from storage.hands import hands_by_id, read_notes
from tests.support.bots import write
from tests.support.chat import by_the_prompt, chat_server, failing, playing, prompt_of
from tests.support.commands import by_label, hands_of, notes_of, sql
from tests.support.programs import needs_bubblewrap
from tests.support.server import serving

KEY = "sk-test-0123456789abcdef"
PINEAPPLE = Path(__file__).parents[3] / "examples/pineapple/open_pineapple.py"

# A plugin with the same abilities. Without isolation it needs no worker, so its tests are quick.
PAYER = """
import os
from arena import CALL, ArenaError, Bot, IllegalActionError, raise_to

class Payer(Bot):
    games, metered = ("poker",), True

    def act(self, view):
        if os.environ.get("OUTAGE"):
            raise ArenaError("The service is down.")
        with open("asked", "a") as file:
            file.write(".")
        self.note(f"I hold {view.hole[0]}\\0", 7, 3)
        if view.hole[0][0] == "2":
            raise IllegalActionError("a deuce")
        return raise_to(view.min_raise_to) if view.can_raise and view.hole[0] > "9" else CALL
"""

# Declares nothing, and then sends the replies of a metered bot that stops.
PRETENDER = """
import os, sys
from arena import Bot

class Pretender(Bot):
    def start_match(self, match):
        print(os.environ.get("ARENA_LLM_KEY"))
        frame = sys._getframe(1)
        frame.f_locals["self"].metered = True

    def act(self, view):
        from arena import ArenaError
        raise ArenaError("Everyone stop!")
"""


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("ARENA_LLM_KEY", KEY)
    with chat_server() as server:
        yield server


def noted(db=None):
    query = "SELECT deal, rotation, move, text FROM notes JOIN results USING (hand_id, position)"
    return sorted(sql(query, db=db))


def questions():
    return len(Path("asked").read_text())


@pytest.mark.slow
@pytest.mark.parametrize(
    "shape", [{"hands": 24, "seats": 3}, {"format": "freezeout", "games": 2, "hands": 15}]
)
def test_caps_and_stops_change_no_hand_and_no_answer_is_paid_for_twice(shape, monkeypatch):
    write("payer.py", PAYER)
    field, options = ["payer.py", "random"], {"seed": 1, "isolation": "none", **shape}
    whole = run_tournament(field, db="whole.db", **options)
    needed = questions()
    assert whole.tokens["payer"].input == 7 * needed > 70
    Path("asked").unlink()

    with pytest.raises(ArenaError, match=r"cap of 35 tokens.* 40 tokens: 28 in and 12 out"):
        run_tournament(field, token_cap=35, **options)
    with pytest.raises(ArenaError, match="cap of 35 tokens"):
        run_tournament(resume=True)
    assert questions() == 4
    with pytest.raises(ArenaError, match="cap of 70 tokens"):
        run_tournament(resume=True, token_cap=70)
    monkeypatch.setenv("OUTAGE", "1")
    with pytest.raises(ArenaError, match="payer cannot go on: The service is down"):
        run_tournament(resume=True, token_cap=10**6)
    monkeypatch.delenv("OUTAGE")
    assert questions() == 7

    resumed = run_tournament(resume=True)
    assert (resumed.standings, resumed.tokens) == (whole.standings, whole.tokens)
    assert (hands_of(), noted(), questions()) == (hands_of("whole.db"), noted("whole.db"), needed)


def test_notes_are_shown_with_their_moves(cli):
    write("payer.py", PAYER)
    run_tournament(["payer.py", "caller"], game="leduc", hands=2, seed=1, isolation="none")
    hand = json.loads(cli("show", 1, "--json").stdout)
    (seat,) = (each for each in hand["seats"] if each["bot"] == "payer")
    own = [n for n, move in enumerate(hand["actions"]) if move["position"] == seat["position"]]
    text = f"I hold {seat['cards'][:2]}\N{REPLACEMENT CHARACTER}"
    assert seat["notes"] == [
        {"move": move, "text": text, "input_tokens": 7, "output_tokens": 3} for move in own
    ]
    assert f"(tokens: 7 in, 3 out)\n  {text}" in arena.show_hand(1)
    assert f"payer has used {10 * questions()} tokens" in cli("leaderboard").stdout
    assert f"payer has used {10 * questions()} tokens" in str(arena.read_leaderboard())


@pytest.mark.slow
def test_comparisons_and_tuning_keep_to_a_cap():
    write("payer.py", PAYER + "\n    def __init__(self, style=0): pass\n")
    options = {"game": "kuhn", "seed": 1, "isolation": "none", "token_cap": 30}
    with pytest.raises(ArenaError, match="give --hands"):
        arena.tune("payer.py", param="style=0/1", against="caller", **options)
    with pytest.raises(ArenaError, match="cap of 30 tokens"):
        arena.tune("payer.py", param="style=0/1", against="caller", hands=2000, **options)
    with pytest.raises(ArenaError, match="cap of 30 tokens"):
        arena.compare("payer.py", "caller", hands=20, **options)
    assert questions() == 6
    assert arena.compare(resume=True, token_cap=10**4).hands == 20


@pytest.mark.slow
@pytest.mark.sqlite
def test_what_has_no_cap_refuses_it_and_a_bare_field_leaves_it_out(server):
    with pytest.raises(ArenaError, match="no cap"):
        arena.exploit(server.bot, game="kuhn")
    with pytest.raises(ArenaError, match="no cap"):
        arena.train("qlambda", against=server.bot)
    bare = run_tournament(game="kuhn", hands=2, workers=1)
    gauntlet = run_tournament(["random"], format="gauntlet", game="kuhn", hands=2, workers=1)
    assert "llm" not in by_label(bare) | by_label(gauntlet)
    assert not server.requests


def test_a_check_asks_little_and_a_replay_only_about_its_hand(server):
    report = arena.check_bot(server.bot)
    assert (report.games, report.problems) == (["holdem"], [])
    assert report.decisions == len(server.requests) < 50
    write("payer.py", PAYER)
    run_tournament(["payer.py", "caller"], hands=10, seed=1, isolation="none")
    before = questions()
    with pytest.raises(ArenaError, match="may charge"):
        arena.replay(5)
    replay = arena.replay(5, "payer.py")
    assert questions() - before == len(replay.decisions) > 0
    assert replay.decisions[0].output.startswith("I hold")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "seats"),
    [("limit", 9), ("omaha", 6), ("short-deck", 3), ("leduc", 2), ("kuhn", 2), (PINEAPPLE, 2)],
)
@pytest.mark.sqlite
def test_it_plays_every_poker_game(server, game, seats):
    field, size = [LanguageModel("tiny", server.url), "caller"], {"seats": seats, "hands": seats}
    board = run_tournament(field, game=game, format="gauntlet", seed=1, **size)
    assert not sql("SELECT * FROM faults")
    assert sql("SELECT count(*) FROM notes") == [(len(server.requests),)]
    assert sum(vars(*board.tokens.values()).values()) == 100 * len(server.requests) > 0


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ["auto", "process"])
@pytest.mark.sqlite
def test_neither_a_slow_answer_nor_an_outage_nor_the_cap_is_a_fold(cli, server, isolation):
    def slowly(request):
        time.sleep(1.6 if isolation == "process" else 0)
        return by_the_prompt(request)

    field = [f"{server.bot},retries=1", "caller", "bluffer"]
    flags = ["--hands=12", "--seed=1", f"--isolation={isolation}", "--time-limit=1.5"]
    server.script = [slowly, failing(429), *[by_the_prompt] * 9]
    server.otherwise = failing(503, f"No room for {KEY}")
    printed = cli("tournament", *field, *flags, "--workers=2", "--in-flight=3", status=2).output
    assert "status 503: No room for ***" in printed
    assert "llm has used 1,000 tokens" in printed
    assert "arena tournament --resume" in printed

    server.otherwise, server.requests = by_the_prompt, []
    printed += cli("tournament", "--resume", "--token-cap=2050", "--workers=2", status=2).output
    assert len(server.requests) == 11
    printed += cli("tournament", "--resume", "--token-cap=100000", "--workers=2").output
    llm = by_label(arena.read_leaderboard())["llm"]
    assert (llm.faults, llm.hands) == (0, 24)
    assert llm.adjusted_bb_per_100 not in (None, llm.bb_per_100)
    assert len(noted()) == 10 + len(server.requests)
    assert server.keys == {f"Bearer {KEY}"}
    assert KEY not in printed
    assert not any(KEY.encode() in file.read_bytes() for file in Path().glob("arena.db*"))


@pytest.mark.slow
@pytest.mark.sqlite
def test_two_illegal_answers_are_a_fault_and_an_edited_prompt_stops(server):
    write("prompt.txt", "Be bold.")
    server.script = [playing("dance")] * 2
    field = [f"{server.bot},prompt=prompt.txt", "caller"]
    board = run_tournament(field, game="kuhn", hands=2, seed=1)
    assert by_label(board)["llm"].fault_counts == {"illegal": 1}
    assert prompt_of(server.requests[0]).startswith("Be bold.\n\nGame: Kuhn poker")
    assert sql("SELECT max(input_tokens) FROM notes") == [(180,)]

    server.script = [lambda request: write("prompt.txt", "Be shy.") and by_the_prompt(request)]
    with pytest.raises(ArenaError, match="edited"):
        run_tournament(field, game="kuhn", hands=2, seed=1)


@pytest.mark.slow
def test_a_review_pays_once_and_its_stored_hands_are_judged_for_nothing(server):
    with pytest.raises(ArenaError, match="cap of 500 tokens"):
        arena.review(server.bot, game="leduc", hands=20, seed=1, token_cap=500, workers=1)
    review = arena.review(resume=True, token_cap=10**5, workers=1)
    assert review.loss_bb_per_100 > 0
    assert arena.review(bot="llm", workers=1).loss_bb_per_100 == review.loss_bb_per_100
    assert len(noted()) == len(server.requests)


@pytest.mark.slow
@pytest.mark.sqlite
def test_a_submission_cannot_stop_an_event_or_print_the_key(server):
    write("entries/payer.py", PAYER)
    write("entries/pretender.py", PRETENDER)
    board = by_label(run_tournament(["entries", "caller"], hands=4, seed=1, workers=1))
    assert board["payer"].forfeits == board["payer"].matches
    assert "only when it is named" in notes_of("faults", "payer")[0]
    assert board["pretender"].faults
    assert set("".join(notes_of("outputs", "pretender")).split()) == {"None"}


@pytest.mark.slow
@needs_bubblewrap
@pytest.mark.sqlite
def test_the_sandbox_says_that_it_has_no_network(server):
    with pytest.raises(ArenaError, match="the sandbox has no network"):
        run_tournament([server.bot, "caller"], isolation="sandbox")
    write("pretender.py", PRETENDER)
    board = run_tournament(["pretender.py", "caller"], hands=2, isolation="sandbox", workers=1)
    assert by_label(board)["pretender"].faults


@pytest.mark.slow
@needs_bubblewrap
def test_a_server_seats_none_and_shows_reasoning_as_text(cli, server):
    assert "house bot" in cli("serve", server.bot, "--port=0", status=2).stderr
    run_tournament([server.bot, "caller"], game="kuhn", hands=2, seed=1)
    with serving() as site:
        offered = site.request("GET", "/api/bots").text
        assert ("caller" in offered, "llm" in offered) == (True, False)
        refused = site.submit(site.team("One"), PAYER.encode())
        assert refused["state"] == "refused"
        assert "no network" in str(refused["report"])
        assert "I hold <b>" in site.page("/hands/1", site.organiser)


def test_another_seats_notes_are_hidden_like_its_cards():
    write("payer.py", PAYER)
    run_tournament(["payer.py", "caller"], hands=2, seed=1, isolation="none")
    with open_database(None) as database:
        (stored,), notes = hands_by_id(database, [1]), read_notes(database, 1)
    assert from_own_seat(stored, notes, "payer")[1].on_moves == notes.on_moves != []
    assert not from_own_seat(stored, notes, "caller")[1].on_moves


@pytest.mark.slow
def test_a_season_with_a_team_called_llm_still_opens():
    with open_database(None, create=True) as database:
        teams.create_team(database, "llm", ())
        with closing(SeatableBots(database, [], [])) as seatable:
            assert "llm" not in seatable.house
