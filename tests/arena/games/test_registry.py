"""Games as plugins and as files."""

import json
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest

import arena
from arena.games.registry import BUNDLED
from tests.support.bots import native, write
from tests.support.commands import hands_of, notes_of, sql
from tests.support.plugins import forget_plugins, install_games, variant
from tests.support.programs import needs_bubblewrap

QUICK = {"hands": 20, "seed": 1, "isolation": "none"}

# Its bots get a view of a class that only the game's own code defines.
OWN_VIEW = """
    from typing import NamedTuple
    from arena import CALL, Action, Choice, FlopHand, flop_game

    class Glance(NamedTuple):
        position: int
        choices: tuple = (Choice(Action("stay"), "Stay"),)

    class Hand(FlopHand):
        def view(self):
            return Glance(self.actor)

        def apply(self, action):
            super().apply(CALL)

    GAME = flop_game("glance", "glance", hand=Hand, moves=["stay"])
"""


@pytest.fixture(autouse=True)
def _afresh():
    forget_plugins()


def test_the_bundled_games_are_our_entry_points():
    points = distribution("poker-arena").entry_points.select(group="arena.games")
    assert {point.name: point.value for point in points} == BUNDLED
    assert all(point.load().name == point.name for point in points)


@pytest.mark.slow
def test_a_bundled_game_is_found_without_a_scan_of_entry_points():
    code = (
        "import sys, arena.engine.seats.child; from arena.games import GAMES; GAMES['omaha'];"
        "print({'importlib.metadata', 'arena.games.sources'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.slow
def test_plugins_that_do_not_load_are_reported_and_the_others_play(cli, install):
    site = install()
    variant(site / "sound.py")
    variant(site / "misnamed.py", "other")
    variant(site / "thief.py", "holdem")
    write(site / "raising.py", "raise RuntimeError('no deck')")
    targets = {"three-card": "sound:GAME", "bad": "raising:GAME", "lost": "nowhere:GAME"}
    install_games(site, targets | {"odd": "misnamed:GAME", "holdem": "thief:GAME"})

    listed = cli("games", "--json")
    games = {game["game"]: game for game in json.loads(listed.stdout)}
    assert list(games) == [*BUNDLED, "bad", "lost", "odd", "three-card"]
    assert games["bad"]["error"] == "The game bad does not load: RuntimeError: no deck."
    assert "No module named 'nowhere'" in games["lost"]["error"]
    assert "the game's own name, other" in games["odd"]["error"]
    assert (games["holdem"]["title"], games["holdem"]["source"]) == ("no-limit hold'em", "bundled")
    assert "variants calls a game holdem" in listed.stderr
    assert (games["three-card"]["source"], games["three-card"]["error"]) == ("sound:GAME", None)

    assert "no deck" in cli("tournament", "--game=bad", status=2).stderr
    board = arena.run_tournament(["random", "bluffer", "caller"], game="three-card", **QUICK)
    assert board.hands == 60
    assert sql("SELECT DISTINCT game, length(cards) FROM results") == [("three-card", 6)]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x = (", "SyntaxError: '(' was never closed (mine.py, line 1)."),
        ("\n1 / 0", "ZeroDivisionError: division by zero (line 2)."),
        ("raise SystemExit(3)", "SystemExit: 3 (line 1)."),
        ("import helper", "must stand alone"),
        ("from arena.games.holdem import NO_LIMIT", "it defines no arena.Game."),
        ("A = flop_game('a', 'a'); B = flop_game('b', 'b')", "several games (A, B). Name one"),
        ("A = flop_game('omaha', 'mine')", "the name omaha is the arena's own."),
        ("A = flop_game('poker', 'mine')", "the name poker is the arena's own."),
        ("A = flop_game('My game', 'mine')", "'My game' cannot name a game"),
        ("A = flop_game('a', 'a', holecards=3)", "a game has no field holecards"),
        ("A = flop_game('a', 'a', moves=list('uvwxyz'))", "more than 5 kinds of move"),
    ],
)
def test_a_bad_file_gets_a_sentence_and_leaves_no_database(cli, code, message):
    write("helper.py", "")
    write("mine.py", f"from arena import flop_game\n{code}" if "flop_game" in code else code)
    assert message in cli("tournament", "--game=mine.py", status=2).stderr
    assert not Path("arena.db").exists()


def test_a_config_names_one_of_a_files_games_from_its_own_folder():
    variant("course/games.py", top="OTHER = flop_game('other', 'other', hole_cards=4)")
    write("course/event.toml", 'bots = ["caller", "random"]\ngame = "games.py:OTHER"')
    assert arena.run_tournament(config="course/event.toml", **QUICK).game == "other"


def test_an_edited_file_deals_its_new_cards_from_the_same_seed():
    for cards in (3, 4):
        path = Path(variant("mine.py", hole_cards=cards))
        arena.run_tournament(["caller", "random"], game=path, db=f"{cards}.db", **QUICK)
        assert sql("SELECT DISTINCT length(cards) FROM results", db=f"{cards}.db") == [(2 * cards,)]


@pytest.mark.slow
def test_resuming_notices_a_changed_file_and_follows_a_moved_one(cli):
    arena.run_tournament(["caller", "random"], game=variant("mine.py"), **QUICK)
    shutil.copy("mine.py", "moved.py")
    variant("mine.py", top="# edited")
    for also in ([], ["--game=mine.py"]):
        forget_plugins()
        refusal = cli("tournament", "--resume", "bluffer", *also, status=2).stderr
        assert "whose file has changed" in refusal
    forget_plugins()
    cli("tournament", "--resume", "bluffer", "--game=moved.py")
    arena.run_tournament(["caller", "random", "bluffer"], game="moved.py", db="whole.db", **QUICK)
    assert hands_of() == hands_of("whole.db")


def test_resuming_notices_a_changed_plugin(cli, install):
    variant((site := install()) / "changing.py")
    install_games(site, {"three-card": "changing:GAME"})
    arena.run_tournament(["caller", "random"], game="three-card", **QUICK)
    variant(site / "changing.py", top="# edited")
    forget_plugins()
    assert "three-card has changed" in cli("tournament", "--resume", "bluffer", status=2).stderr


def test_hands_rank_and_export_when_their_game_is_gone(cli):
    arena.run_tournament(["caller", "random"], **QUICK)  # which must not be resumed in its place
    board = arena.run_tournament(["caller", "random"], game=variant("mine.py"), **QUICK)
    commands = ["leaderboard"], ["export", "--format=csv"], ["export", "--format=jsonl"]
    before = [cli(*command).stdout for command in commands]
    assert all("caller" in output for output in before)
    Path("mine.py").unlink()
    forget_plugins()
    assert [cli(*command).stdout for command in commands] == before
    assert arena.read_leaderboard() == board
    assert len(arena.find_hands(game="three-card", bot="caller")) == 20
    assert "three-card poker" in arena.show_hand(21)
    refusal = cli("tournament", "--resume", "bluffer", status=2).stderr
    assert "This needs the game three-card, whose file is gone" in refusal


@pytest.mark.parametrize("game", ["kuhn", "blackjack", "mine.py"])
def test_a_new_bot_passes_its_check_in_any_game(cli, game):
    variant("mine.py")
    assert f"arena check fresh.py --game {game}" in cli("new", "fresh", "--game", game).stdout
    report = arena.check_bot("fresh.py", game=game, seats=2, isolation="none")
    assert (len(report.games), report.problems) == (1, [])
    assert report.decisions


def test_a_bot_of_every_poker_game_may_give_costs_for_only_some(cli):
    bot = native(
        "any.py", top="Bot = type('B', (Bot,), {'games': ('poker',), 'cost': {'kuhn': 9}})"
    )
    assert arena.run_tournament([bot, "caller"], game=variant("mine.py"), **QUICK).hands == 20
    refusal = cli("tournament", bot, "--game=blackjack", "--isolation=none", status=2).stderr
    assert "It plays holdem, limit, omaha, short-deck, leduc, kuhn, three-card." in refusal


@needs_bubblewrap
@pytest.mark.slow
def test_a_file_reaches_workers_and_the_sandbox_and_its_folder_does_not():
    game, folder = write("glance.py", OWN_VIEW), Path.cwd()
    act = f"print(type(view).__name__, os.path.exists('{folder}')); return view.choices[0].action"
    bot = native("spy.py", act, top="Bot = type('B', (Bot,), {'games': ('glance',)})")
    options = QUICK | {"isolation": "sandbox", "workers": 2, "hands": 2}
    arena.run_tournament([bot, "caller"], game=game, **options)
    assert sql("SELECT count(*) FROM faults") == [(0,)]
    assert set("".join(notes_of("outputs", "spy")).splitlines()) == {"Glance False"}
