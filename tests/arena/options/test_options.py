"""An option is declared once, and means the same as a flag, a key, a keyword and a field."""

import ast
import re
import subprocess
import sys
from pathlib import Path
from typing import Annotated, Literal, TypedDict

import click
import pytest
from click.testing import CliRunner
from pydantic import ValidationError

import arena
from arena.cli import main
from arena.cli.flags import flags
from arena.options.events import ServerSettings
from arena.options.option import Given, Option, declared
from arena.options.shared import MatchLimitOptions
from arena.options.values import bots, within
from arena.server.web.models import Asked, with_options

ROOT = Path(__file__).parents[3]
HERE = {"seed": 1, "isolation": "none", "workers": 1}


class Toy(TypedDict, total=False):
    hot_seats: Annotated[int | None, Option("N", "How many.", within(1, 9), 3)]
    mood: Annotated[Literal["calm", "wild"] | None, Option("WORD", usually="the bot's")]
    rivals: Annotated[str | list[str] | None, Option("BOT", "", bots, (), repeats=True)]
    loud: Annotated[bool | None, Option(default=False)]
    fair: Annotated[bool | None, Option(default=True)]


def test_keywords_are_checked_and_the_rest_have_their_defaults():
    given = Given(Toy, {"hot_seats": None, "rivals": "one", "fair": False})
    assert given == {"rivals": ["one"], "fair": False}
    assert (given["hot_seats"], given["mood"]) == (3, None)
    for options, message in [
        ({"hot_seat": 2}, "There is no option 'hot_seat'. Did you mean 'hot_seats'?"),
        ({"hot_seats": 10}, "hot_seats must be from 1 to 9, not 10."),
        ({"mood": "wilde"}, "There is no mood 'wilde'. Did you mean 'wild'?"),
    ]:
        with pytest.raises(arena.ArenaError, match=re.escape(message)):
            Given(Toy, options)


def test_flags_follow_from_the_declaration():
    received = []
    command = click.command("toy")(flags(Toy)(lambda **typed: received.append(Given(Toy, typed))))
    for line in ("", "--hot-seats 4 --rivals a --rivals b --loud --no-fair"):
        assert CliRunner().invoke(command, line).exit_code == 0
    assert received == [{}, {"hot_seats": 4, "rivals": ["a", "b"], "loud": True, "fair": False}]
    shown = " ".join(CliRunner().invoke(command, "--help").output.split())
    assert "--hot-seats N How many. [default: 3] --mood WORD [default: the bot's]" in shown


def test_http_fields_follow_from_the_declaration():
    model = with_options(Toy, without=("loud",))(Asked)
    body = {"hot_seats": 4, "rivals": "a"}
    assert model.model_validate(body).model_dump(exclude_none=True) == body
    assert model.model_fields["hot_seats"].description == "How many. Default: 3."
    for wrong in ({"loud": True}, {"mood": "sad"}, {"hot_seats": "many"}):
        with pytest.raises(ValidationError):
            model.model_validate(wrong)


def test_a_server_neither_takes_nor_tells_the_seed_or_the_isolation():
    assert not declared(ServerSettings).keys() & {"seed", "isolation", "db"}


def test_a_flag_a_key_and_a_keyword_store_the_same_settings(cli):
    Path("event.toml").write_text('time-limit = 3\nblinds = [1, 2]\nstack = "50bb"\nhands = 2')
    here = ["caller", "random", "--seed=1", "--isolation=none", "--workers=1"]
    cli("tournament", *here, "--time-limit=3", "--blinds=1/2", "--stack=100", "--hands=2")
    cli("tournament", *here, "--config=event.toml")
    arena.run_tournament(here[:2], time_limit=3, blinds=(1, 2), stack="50bb", hands=2, **HERE)
    stored = [row["settings"] for row in arena.run_sql("SELECT settings FROM events")]
    assert stored == [stored[0]] * 3
    assert re.search(r'"time_limit": ?3.0', stored[0])


SHARED = ["blinds", "ante", "isolation", "workers", "db", *declared(MatchLimitOptions)]


def test_no_other_file_declares_a_shared_option_or_retypes_its_default():
    sources = {path: path.read_text("utf-8") for path in (ROOT / "arena").rglob("*.py")}

    def files_with(pattern):
        return [path.name for path, text in sources.items() for _ in re.findall(pattern, text)]

    for name in SHARED:
        assert files_with(rf"\b{name}: Annotated") == ["shared.py"]
        assert files_with(rf'option\(\s*"--{name.replace("_", "-")}"') == []
    assert files_with(r'"100bb"') == ["shared.py"]
    # The seats need these numbers in a bot's process, which should not load every option.
    assert files_with(r"\b(?:time_limit|load_time|memory_limit)\b[^=\n]*= *\d") == ["seat.py"] * 3


def test_every_command_shows_the_one_default():
    shown = {
        name: option.get_help_record(click.Context(command))
        for name, command in main.commands.items()
        for option in command.params
        if option.name == "time_limit"
    }
    assert shown.pop("replay")[1] == "The time for one decision.  [default: as it was played]"
    assert {*shown.values()} == {
        ("--time-limit SECONDS", "The time for one decision.  [default: 2]")
    }


def test_a_bot_does_not_wait_for_the_options_to_load():
    program = "import sys, arena; print(*sys.modules)"
    assert "arena.options" not in subprocess.check_output([sys.executable, "-c", program]).decode()


MISTAKES = {
    'arena.run_tournament(["equity"], time_limt=3)': "call-arg",
    'arena.run_tournament(["equity"], hands="many")': "arg-type",
    'arena.run_tournament(["equity"], isolation="jail")': "arg-type",
    'arena.compare("a", "b", level_hands=5)': "call-arg",
    'arena.train("a", keep_hands="no")': "arg-type",
    'arena.exploit("a", first_streets="flop")': "call-arg",
    'arena.solve("Ks9d7d2c", pots=5)': "call-arg",
    'arena.check_bot("a", seats="two")': "arg-type",
    'arena.find_hands(min_pot="big")': "arg-type",
    'arena.read_stats(sort="pot")': "call-arg",
    'arena.export_hands("out.csv", bots="a")': "call-arg",
}


def released_calls():
    """Its calls to `arena.*`, with `**HERE` spelled out so that each keyword's type is seen."""
    program = ast.parse((ROOT / "tests/release/program.py").read_text("utf-8"))
    spelled_out = ", ".join(f"{name}={value!r}" for name, value in (HERE | {"db": "x"}).items())
    return [
        ast.unparse(node).replace("**HERE", spelled_out)
        for node in ast.walk(program)
        if isinstance(node, ast.Call) and re.fullmatch(r"arena\.\w+", ast.unparse(node.func))
    ]


@pytest.mark.slow
def test_mypy_accepts_the_released_program_and_finds_mistakes():
    calls = released_calls()
    assert len(calls) > 14
    names = ["import arena", "from pathlib import Path", "me = query = ''"]
    lines = [*names, "row = arena.find_hands()[0]", *calls, *MISTAKES]
    Path("user.py").write_text("\n".join(lines))
    Path("mypy.ini").write_text(
        f"[mypy]\nmypy_path = {ROOT}\nfollow_imports = silent\nno_site_packages = True\n"
    )
    printed = subprocess.run([sys.executable, "-m", "mypy", "user.py"], capture_output=True).stdout
    errors = re.findall(r"user.py:(\d+): error: .*\[(.+)\]", printed.decode())
    assert {lines[int(number) - 1]: code for number, code in errors} == MISTAKES
