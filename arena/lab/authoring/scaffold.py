"""`arena new`: a first bot, as one file, as a package, or as a program in another language."""

import keyword
import re
import sys
from importlib.util import find_spec
from pathlib import Path
from shutil import copyfile
from string import Template

from arena.bot import Bot
from arena.errors import ArenaError
from arena.games.game import Game
from arena.plugins.finding import installed_bots

_TEMPLATES = Path(__file__).with_name("templates")
_NAMES_IN_THE_TEMPLATE = ("Action", "Bot", "View")


def write_bot(name: str, game: Game, typed: str | None) -> Path:
    """Write a bot for a game, which the user may have `typed` as a name or a file."""
    path = Path(name.removesuffix(".py") + ".py")
    _write({path: _template(game)}, _words(path.stem, path.name, game, typed), path)
    return path


def write_package(name: str, game: Game, typed: str | None) -> Path:
    folder = Path(name)
    words = _words(folder.name, folder.name, game, typed)
    module = words["module"]
    if folder.name in installed_bots():
        raise ArenaError(f"A bot called {folder.name} is installed already. Choose another name.")
    taken = module in sys.stdlib_module_names or keyword.iskeyword(module)
    if taken or (not folder.exists() and find_spec(module)):
        raise ArenaError(f"Python already uses the name {module}. Choose another.")
    contents = {
        folder / "pyproject.toml": "pyproject.toml",
        folder / "src" / module / "__init__.py": _template(game),
        folder / "tests" / f"test_{module}.py": "test_bot.py",
    }
    _write(contents, words, folder)
    return folder


def write_program(name: str, language: str, game: Game) -> Path:
    """Write a folder that speaks ACPC. `language` is one of the folders among the templates."""
    if game.name not in Bot.games:
        raise ArenaError(
            f"A bot in another language speaks ACPC, which has only {' and '.join(Bot.games)}. "
            f"For {game.name}, write it in Python."
        )
    _check_name((folder := Path(name)).name)
    _check_free(folder)
    folder.mkdir(parents=True)
    for template in (_TEMPLATES / language).iterdir():
        copyfile(template, folder / template.name)
    return folder


def starter_files() -> list[Path]:
    """List the templates of every starter, in every language."""
    return sorted(path for path in _TEMPLATES.rglob("*") if path.is_file())


def _template(game: Game) -> str:
    return "bot.py" if game.name in Bot.games else "any_game.py"


def _check_name(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*", name):
        raise ArenaError(
            f"{name!r} cannot name a bot: start with a letter, then use A–Z, digits, - and _."
        )


def _check_free(path: Path) -> None:
    if path.exists():
        raise ArenaError(f"{path} exists already, and is left as it is.")


def _words(name: str, how_to_name: str, game: Game, typed: str | None) -> dict[str, str]:
    _check_name(name)
    parts = re.split("[-_]", name)
    title = "".join(part[0].upper() + part[1:] for part in parts)
    if title in _NAMES_IN_THE_TEMPLATE or keyword.iskeyword(title) or title.isupper():
        title = f"My{title}"
    return {
        "name": name,
        "bot": how_to_name,
        "module": "_".join(parts).lower(),
        "Class": title,
        "game": game.name,
        "game_keyword": f", game={typed!r}" if typed else "",
    }


def _write(contents: dict[Path, str], words: dict[str, str], top: Path) -> None:
    _check_free(top)
    for path, template in contents.items():
        text = (_TEMPLATES / f"{template}.txt").read_text(encoding="utf-8")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(Template(text).substitute(words), encoding="utf-8")
