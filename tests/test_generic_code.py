"""No generic code names a game: what differs between games, each game says for itself."""

import ast
import re
from fnmatch import fnmatch
from pathlib import Path

import pytest

from arena.games.registry import BUNDLED

ROOT = Path(__file__).parents[1]

# Code that is about particular games.
PARTICULAR = (
    "arena/games/*",
    "arena/__init__.py",  # exports blackjack's view
    "arena/bot.py",  # says what a bot plays by default
    "storage/first_games.py",  # describes the games of databases that have no descriptions
    # Abilities that a game names for itself.
    "arena/analysis/tracker/simple.py",
    "arena/lab/exploit/one_card.py",
    # Other people's formats and programs, which have their own lists of games.
    "arena/protocols/*",
    "arena/hands/formats/acpc_*",
    "arena/hands/formats/phh_*",
    "arena/hands/formats/pokerstars_writing.py",
    "arena/human/pypokergui/*",
    "arena/options/playing.py",  # lists the games of ACPC and PyPokerGUI
)

GAMES_OWN_NAMES = {target.partition(":")[2] for target in BUNDLED.values()}
GAMES_OWN_MODULES = {"arena.games.blackjack", "arena.games.leduc", "arena.games.variants"}
QUOTED = re.compile(rf"""(["'`])({"|".join(BUNDLED.keys() - {"limit"})})\1|==\s*["']limit""")


def names_in(text, suffix=".py"):
    """List the lines at which code has a game's name as a value, or imports a game."""
    if suffix != ".py":
        return [number for number, line in enumerate(text.splitlines(), 1) if QUOTED.search(line)]
    return sorted({node.lineno for node in ast.walk(ast.parse(text)) if _names_a_game(node)})


def _names_a_game(node):
    match node:
        case ast.Constant(str(text)):
            return bool(QUOTED.search(repr(text)))  # whole, or quoted in SQL
        case ast.Compare():  # "limit" is a plain word too, so it counts only beside a game
            return bool(re.search(r"game.*'limit'|'limit'.*game", ast.unparse(node)))
        case ast.ImportFrom(module, aliases):
            modules = {module, *(f"{module}.{alias.name}" for alias in aliases)}
            return bool(modules & GAMES_OWN_MODULES or {x.name for x in aliases} & GAMES_OWN_NAMES)
    return False


@pytest.mark.slow
def test_no_generic_code_names_a_game():
    files = [
        path.relative_to(ROOT)
        for package in ("arena", "storage")
        for path in (ROOT / package).rglob("*")
        if path.suffix in (".py", ".js", ".html", ".css")
    ]
    naming = {
        str(path): lines
        for path in files
        if (lines := names_in((ROOT / path).read_text("utf-8"), path.suffix))
    }
    assert {x: naming[x] for x in naming if not any(fnmatch(x, y) for y in PARTICULAR)} == {}
    assert [y for y in PARTICULAR if not any(fnmatch(x, y) for x in naming)] == []


def test_the_search_finds_each_way_of_naming_one():
    ways = [
        "x = game == 'kuhn'",
        "x = rules.game == 'limit'",
        "x = \"SELECT 1 WHERE game = 'blackjack'\"",
        "from arena.games.holdem import NO_LIMIT",
        "from arena.games import leduc",
        "x = options['limit']",
    ]
    assert names_in("\n".join(ways)) == [1, 2, 3, 4, 5]
    assert names_in('if (game !== "holdem") hide();\nshow("limit");', ".js") == [1]
