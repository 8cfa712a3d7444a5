"""The commands take the first release's flags, and print its text and JSON."""

import json
import re
import shlex
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from arena.cli import main
from tests.release import stored
from tests.release.golden import check
from tests.release.stored import stored_season

HERE = "--seed 1 --isolation none --workers 1"
EVENTS = ["HOLDEM", "LEDUC", "BLACKJACK", "FREEZEOUT", "COMPARISON", "IMPORT", "UNFINISHED"]
OF_EVENT = {name.lower(): f"--tournament {getattr(stored, name)}" for name in EVENTS}

WITH_JSON = {
    **{f"leaderboard-{name}": f"leaderboard {flag}" for name, flag in OF_EVENT.items()},
    **{f"hands-{name}": f"hands {flag} --limit 3" for name, flag in OF_EVENT.items()},
    "leaderboard-adjusted": f"leaderboard --tournament {stored.HOLDEM} --rank-by adjusted",
    "leaderboard-ladder": f"leaderboard --tournament {stored.LADDER}",
    "hands-filtered": "hands --bot equity --position BTN --cards 'A2+, K9+' --sort pot --limit 3",
    "hands-lost": "hands --street river --showdown --sort result --reverse --limit 2 --page 2",
    "stats-holdem": f"stats {OF_EVENT['holdem']} --bot equity",
    "stats-leduc": f"stats {OF_EVENT['leduc']}",
    "stats-blackjack": f"stats {OF_EVENT['blackjack']}",
    "stats-import": f"stats {OF_EVENT['import']} --bot Small",
    "sql": "sql 'SELECT * FROM results WHERE hand_id = 1 ORDER BY position'",
    "tournament": f"tournament equity sparring.py --hands 40 {HERE}",
    "tournament-gauntlet": f"tournament equity caller bluffer --format gauntlet --hands 40 {HERE}",
    "tournament-config": f"tournament --config event.toml {HERE}",
    "compare-undecided": f"compare equity caller --hands 40 {HERE}",
    "compare-decided": f"compare equity bluffer --game limit {HERE}",
    "train": f"train qlambda --against caller --hands 20 --every 10 --test-hands 4 {HERE}",
    "check": "check sparring.py --game limit --seats 2 --isolation none",
    "check-faults": "check clumsy.py --game holdem --seats 2 --isolation none",
    "exploit-leduc": "exploit random --game leduc --isolation none",
    "import": "import club.phhs --db new.db",
    "import-again": "import club.phhs",
    "verify": "verify club.phhs",
    "bots": "bots",
}
COMPILED = {  # they need the solver's kernels
    "exploit-holdem": f"exploit caller --hands 4 {HERE}",
    "solve": "solve Ks9d7d2c3h --oop 'AA, 77' --ip KQs --bets 1 --raises none --target 0.001",
}
TEXT_ONLY = {
    "sql-csv": "sql --csv 'SELECT * FROM actions WHERE hand_id = 1 ORDER BY number'",
    "new": "new mine",
    "report": f"report {OF_EVENT['leduc']}",
    "play-holdem": "play caller --hands 2 --seed 1",
    "play-leduc": "play caller --game leduc --hands 2 --seed 1",
    "play-blackjack": "play flat17 --game blackjack --hands 2 --seed 1",
    "no-such-bot": "tournament nobody equity",
}
TIMES = re.compile(r"\b[\d.,]+ (µs|ms|s|core-seconds)\b")
NEWER_LINES = ("Wins most from this field", "Best head to head", "A circle")  # under a leaderboard


@pytest.fixture(autouse=True)
def _in_the_season(tmp_path, monkeypatch, _in_an_empty_folder):
    monkeypatch.setenv("COLUMNS", "100")
    with stored_season(tmp_path):
        yield


def run(command, *more):
    answers = "s\n" if "blackjack" in command else "c\n"
    words = [*shlex.split(command), *more]
    return CliRunner().invoke(main, words, answers * 20, catch_exceptions=False)


def text_of(command):
    result = run(command)
    lines = TIMES.sub("(time)", result.stdout).splitlines()
    lines = [line for line in lines if not line.startswith(NEWER_LINES)]
    return {"status": result.exit_code, "text": [line.rstrip() for line in lines]}


def json_of(command):
    def untimed(fields):
        return {name: value for name, value in fields.items() if not name.endswith("seconds")}

    return json.loads(run(command, "--json").stdout, object_hook=untimed)


def test_every_flag_is_still_there():
    context, flags = click.Context(main), {}
    for name in main.list_commands(context):
        flags[name] = {
            flag: "switch" if option.is_flag else "values" if option.multiple else "value"
            for option in main.get_command(context, name).params
            if isinstance(option, click.Option)
            for flag in (*option.opts, *option.secondary_opts)
        }
    check("commands/flags", flags)


@pytest.mark.parametrize(
    "name", [*WITH_JSON, *(pytest.param(name, marks=pytest.mark.slow) for name in COMPILED)]
)
def test_text_and_json(name, tmp_path):
    command = (WITH_JSON | COMPILED)[name]
    printed = text_of(command)
    (again := tmp_path / "again").mkdir()
    with stored_season(again):
        record = printed | {"json": json_of(command)}
        record = json.loads(json.dumps(record).replace(str(again), str(tmp_path)))
    if name == "solve":
        del record["json"]["grid"]  # 169 cells that repeat its `hands`
    check(f"commands/{name}", record, tolerance=1e-3 if name in COMPILED else 1e-6)


@pytest.mark.parametrize("name", TEXT_ONLY)
def test_text(name):
    check(f"commands/{name}", text_of(TEXT_ONLY[name]))


@pytest.mark.parametrize("filters", [*OF_EVENT.values(), "--fault any", "--all-in"])
def test_show(filters):
    command = f"show {json_of(f'hands {filters} --sort pot')[0]['id']}"
    name = next((name for name, flag in OF_EVENT.items() if flag == filters), filters[2:])
    record = text_of(command) | {"json": json_of(command)}
    check(f"commands/show-{name.replace(' ', '-')}", record)


@pytest.mark.parametrize("form", ["phh", "acpc", "csv", "jsonl"])
def test_export(form):
    out = Path("hands.phhs" if form == "phh" else "hands.txt")
    assert run(f"export --tournament {stored.LIMIT} --format {form} --out {out}").exit_code == 0
    lines = out.read_text("utf-8").splitlines()
    first = [json.loads(lines[0])] if form == "jsonl" else lines[:20]
    check(f"commands/export-{form}", {"lines": len(lines), "first": first})


def test_copy():
    check("commands/copy", {"json": json_of("copy arena.db backup.db")})
