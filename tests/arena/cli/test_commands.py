import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from arena.cli import main
from tests.support.bots import native, write
from tests.support.commands import sql, start
from tests.support.figures import as_rounded


def test_the_real_command_plays_a_new_bot_in_its_own_process_and_stores_every_hand(cli):
    cli("new", "mine")
    with start("tournament", "mine.py", "random", "--hands=200", "--seed=1", "--json") as run:
        printed, errors = run.communicate()
    assert run.returncode == 0, errors
    board = json.loads(printed)
    assert (board["finished"], [row["faults"] for row in board["standings"]]) == (True, [0, 0])
    stored = dict(sql("SELECT bot, sum(won_bb) / 2 FROM results GROUP BY bot"))
    assert {row["bot"]: row["bb_per_100"] for row in board["standings"]} == as_rounded(stored)
    assert sql("SELECT count(*) FROM hands") == [(200,)]


@pytest.mark.slow
def test_with_no_bots_named_all_that_play_the_game_take_part(cli, install):
    site = install(limited="limited:Player")
    write(site / "limited.py", "import arena\nclass Player(arena.Bot):\n    games = ('limit',)")
    result = cli("tournament", "--hands", 3, "--workers", 1, "--json")
    assert "--hands 4 (rounded up" in result.stderr
    board = json.loads(result.stdout)
    assert (board["tournament"], board["hands"]) == (1, 21 * 4)
    bundled = {"random", "bluffer", "caller", "equity", "qlambda", "sixnet", "deepstack"}
    assert {row["bot"] for row in board["standings"]} == bundled
    rates = [row["bb_per_100"] for row in board["standings"]]
    assert rates == sorted(rates, reverse=True)
    assert json.loads(cli("leaderboard", "--json").stdout) == board
    listed = {row["bot"]: row["games"] for row in json.loads(cli("bots", "--json").stdout)}
    assert listed["limited"] == ["limit"]
    assert listed["equity"] == ["holdem", "limit", "omaha", "short-deck"]


def test_the_leaderboard_says_when_it_is_too_close_and_keeps_labels_as_text(cli):
    output = cli("tournament", "[red]x=caller", "bluffer", "--hands", 20, "--workers", 1).stdout
    assert "too close to call between [red]x and bluffer" in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("equty random", "There is no bot 'equty'. Did you mean 'equity'?"),
        ("random", "at least two bots"),
        ("random,caller", "Separate bots with spaces"),
        ("random missing.py", "There is no file or folder missing.py"),
        ("random empty.py", "empty.py has no class that extends"),
        ("random two.py", "several bots (A, B)"),
        ("random two.py:C", "two.py has no class 'C'"),
        ("random two.py:A", "A does not play holdem. It plays limit."),
        ("random equity,sise=1", "no option 'sise'. Did you mean 'size'?"),
        ("random equity,size=big", "size must be a number"),
        ("--game no-limit", "holdem (no-limit hold'em), limit (fixed-limit hold'em)"),
        ("random ~nobody-at-all/x.py", "There is no file or folder"),
        ("--seats 10", "2 to 9 seats, not 10"),
        ("--seats 0", "2 to 9 seats, not 0"),
        ("--blinds 10/5", "Blinds of 10/5 are impossible"),
        ("--blinds 0/0", "Blinds of 0/0 are impossible"),
        ("--blinds 0.5/1", "must be a whole number"),
        ("--blinds 10", "as in 5/10"),
        ("--blinds 50/100 --stack 60", "cannot post blinds of 50/100"),
        ("--stack 99999999", "too deep"),
        ("--ante -1", "cannot be negative"),
        ("--hands 0", "hands must be from 1"),
        ("--workers 0", "workers must be from 1"),
        ("--time-limit nan", "time_limit must be above 0"),
        ("random caller --db nowhere/a.db", "there is no folder"),
        ("random caller --db .", "it is a folder"),
        ("random caller --db /proc/a.db", "cannot be opened"),
        ("random caller --db two.py", "not an arena database"),
        ("--db mysql://me:secret@localhost/x", "are supported, not mysql."),
        ("--resume", "There is no database at"),
    ],
)
def test_bad_input_gets_one_message_before_any_hand(cli, arguments, message):
    write("empty.py", "")
    write("two.py", "from arena import Bot\nclass A(Bot): games = ['limit']\nclass B(Bot): pass")
    result = cli("tournament", *arguments.split(), status=2)
    assert message in result.stderr
    assert len(result.output.splitlines()) == 1
    assert not Path("arena.db").exists()


def test_the_database_can_come_from_the_environment(cli, monkeypatch):
    monkeypatch.setenv("ARENA_DB", "season.db")
    cli("tournament", "random", "caller", "--hands", 2, "--workers", 1)
    assert sql("SELECT count(*) FROM hands", db="season.db") == [(2,)]
    assert "The latest is 1" in cli("leaderboard", "--tournament", 2, status=2).stderr


def test_export_then_verify_and_never_over_a_database(cli):
    for _ in range(2):
        cli("tournament", "random", "bluffer", "--hands", 50, "--workers", 1)
    cli("export", "--out", "all.phhs")
    cli("export", "--out", "second.phhs", "--tournament", 2)
    assert "150 of 150 hands pass" in cli("verify", "all.phhs", "second.phhs").stdout
    assert "They are in PHH" in cli("export", "--out", "all.xlsx").stderr
    assert "PHH" not in cli("export", "--out", "all.csv").stderr
    sql("CREATE TABLE precious (x)", db="other.db")
    for database in ("arena.db", "other.db"):
        assert "is a database" in cli("export", "--out", database, status=2).stderr


@pytest.mark.slow
def test_users_files_in_the_current_folder_shadow_nothing_of_ours():
    write("bots/__init__.py", "raise SystemExit('the wrong bots')")
    run = start("tournament", "mine=" + native("random.py"), "caller", "--hands", 4, "--workers", 2)
    errors = run.communicate()[1]
    assert run.returncode == 0, errors
    assert sql("SELECT count(*) FROM faults") == [(0,)]


def test_help_lists_every_command_by_job_on_one_screen(cli):
    lines = cli("--help").stdout.splitlines()
    assert len(lines) < 24
    assert max(map(len, lines)) < 80
    listed = re.findall(r"  (\w+)  +([A-Z][^.]+\.)", "\n".join(lines))
    assert dict(listed) == {name: command.short_help for name, command in main.commands.items()}


def test_every_flag_is_explained_in_a_sentence():
    for command in main.commands.values():
        for flag in (x for x in command.params if isinstance(x, click.Option)):
            words = flag.get_help_record(click.Context(command))[1].partition("  [")[0]
            assert words.endswith("."), f"{command.name} {flag.name}"


def test_help_imports_nothing_heavy():
    program = "import sys, arena.cli; from arena import *; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "click" in modules
    heavy = {"numpy", "numba", "optuna", "scipy", "sqlalchemy", "rich", "arena.analysis"}
    assert not heavy & set(modules)


def test_the_leaderboard_owns_up_to_absent_bots_and_thin_samples(cli):
    broken = write("broken.py", "def act(:")
    options = ("--hands", 40, "--seed", 1, "--workers", 1)
    result = cli("tournament", broken, "bluffer", "random", *options)
    output = result.stdout
    assert "`arena check BOT` explains" in result.stderr
    assert "broken forfeited every match" in output
    assert "intervals may be too narrow" in output
    assert "more than luck" not in output
    assert json.loads(cli("leaderboard", "--json").stdout)["run_off"][-1] == "broken"


def test_a_suggested_command_reads_the_same_database(cli):
    cli("tournament", "caller", "bluffer", "--hands", 2, "--workers", 1)
    cli("tournament", "caller", "other=caller", "--hands", 2, "--workers", 1, "--db", "my b.db")
    assert "--db" not in cli("hands").stderr
    _, *suggested = shlex.split(cli("hands", "--db", "my b.db").stderr.split("`")[1])
    assert "other" in cli(*suggested).stdout
