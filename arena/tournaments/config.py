"""A whole event in a file: our TOML, or PyPokerGUI's YAML."""

import os
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from arena._support.kinds import FREEZEOUT
from arena.errors import ArenaError, did_you_mean
from arena.games.registry import names_a_file
from arena.options import values
from arena.plugins.finding import find_bots
from arena.plugins.spec import BotSpec
from arena.plugins.syntax import BotText, check_label

MAX_CONFIG_BYTES = 2**20
NO_BREAK_SPACE = "\xa0"

_GUI_KEYS = ("ai_players", "ante", "blind_structure", "initial_stack", "max_round", "small_blind")


class Config(NamedTuple):
    bots: list[BotSpec]
    options: dict[str, Any]  # the settings, and perhaps db, workers and scheduler


class _TextLoader(yaml.SafeLoader):
    """A YAML loader that leaves scalars as text, so that a player may be called 007 or No."""


for _tag in ("int", "float", "bool"):
    _TextLoader.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda _, node: node.value)


def read_config(path: Path) -> Config:
    if path.stat().st_size > MAX_CONFIG_BYTES:
        raise ArenaError(f"{path} is over the limit of 1 MB for a configuration.")
    folder = path.absolute().parent
    try:
        if path.suffix.lower() in (".yaml", ".yml"):
            with path.open("rb") as file:
                return _from_pypokergui(yaml.load(file, _TextLoader), folder)
        return _from_toml(tomllib.loads(path.read_text(encoding="utf-8-sig")), folder)
    except UnicodeDecodeError:
        raise ArenaError(f"{path} is not UTF-8 text, as TOML must be. Save it as UTF-8.") from None
    except (ArenaError, ValueError, RecursionError, yaml.YAMLError) as error:
        is_syntax = isinstance(error, tomllib.TOMLDecodeError | yaml.YAMLError)
        hint = _no_break_spaces(path) if is_syntax else ""
        raise ArenaError(f"{path}: {' '.join(str(error).split())}{hint}") from None


def _no_break_spaces(path: Path) -> str:
    """Point out a no-break space.

    Text pasted from a web page has them, and no editor shows them.
    """
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if NO_BREAK_SPACE.encode() in line:
            return f". Line {number} has a no-break space: type a plain one there."
    return ""


def _from_toml(document: dict[str, Any], folder: Path) -> Config:
    if not document:
        raise ArenaError("it has no bots and no settings.")
    options = {name.replace("-", "_"): value for name, value in document.items()}
    if len(options) < len(document):
        raise ArenaError("a setting is given twice, once with - and once with _.")
    bots = options.pop("bots", [])
    if not isinstance(bots, list) or not all(isinstance(bot, str) for bot in bots):
        raise ArenaError('bots must be a list of strings, as in bots = ["equity", "mine.py"].')
    if "db" in options and "://" not in (db := values.text("db", options["db"])):
        options["db"] = folder / os.path.expanduser(db)
    if "game" in options and names_a_file(game := values.text("game", options["game"])):
        options["game"] = folder / os.path.expanduser(game)
    return Config(find_bots(bots, folder), options)


def _from_pypokergui(document: object, folder: Path) -> Config:
    """Read PyPokerGUI's game: one freezeout for everyone, with a big blind of twice the small."""
    if not isinstance(document, dict):
        raise ArenaError("this is not a PyPokerGUI configuration.")
    for key in map(str, document):
        if key not in _GUI_KEYS:
            raise ArenaError(f"PyPokerGUI has no setting {key!r}. {did_you_mean(key, _GUI_KEYS)}")
    players, structure = document.get("ai_players") or [], document.get("blind_structure") or {}
    if not isinstance(players, list) or not isinstance(structure, dict):
        raise ArenaError("ai_players must be a list, and blind_structure a mapping from rounds.")
    options = {
        "format": FREEZEOUT.name,
        "seats": min(max(len(players), 2), 9),
        "hands": values.whole_number("max_round", _required(document, "max_round")),
        "stack": values.whole_number("initial_stack", _required(document, "initial_stack")),
        **_stakes(document),
        "levels": [{"hand": hand, **_stakes(level)} for hand, level in structure.items()],
    }
    return Config(find_bots([_gui_player(player, folder) for player in players]), options)


def _stakes(level: Any) -> dict[str, Any]:
    small = values.whole_number("small_blind", _required(level, "small_blind"))
    return {"blinds": (small, 2 * small), "ante": level.get("ante") or 0}


def _gui_player(player: Any, folder: Path) -> BotText:
    name, path = (values.text(key, _required(player, key)) for key in ("name", "path"))
    path = path.replace("\\", "/")
    # PyPokerGUI reads paths from wherever it was started, which is usually beside the file.
    found = folder / path if (folder / path).exists() else Path(path).absolute()
    return BotText(check_label(name.replace(NO_BREAK_SPACE, " ")), str(found), ())


def _required(mapping: object, key: str) -> object:
    if not isinstance(mapping, dict) or mapping.get(key) is None:
        raise ArenaError(f"{key} is missing.")
    return mapping[key]
