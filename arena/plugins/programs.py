"""A program: a folder in any language, whose `bot.toml` says how to build it and how to run it."""

import re
import shlex
import tomllib
from pathlib import Path
from typing import NamedTuple

from arena.errors import ArenaError, did_you_mean
from arena.plugins.spec import MANIFEST, BotSpec

MAX_MANIFEST_BYTES = 2**14

_RUN_LINE = re.compile(rb"^\W*run\W*=", re.MULTILINE)


class Manifest(NamedTuple):
    run: str  # a command that speaks ACPC, which is started without a shell
    build: str = ""  # a command for the shell


def is_a_program(folder: Path) -> bool:
    """Say whether a folder is a program. A Python bot may keep its own settings in a `bot.toml`."""
    if not (file := folder / MANIFEST).is_file():
        return False
    try:
        return not any(folder.glob("*.py")) or bool(_RUN_LINE.search(_start_of(file)))
    except OSError:
        return True  # its seat will report why


def program_in(folder: Path) -> BotSpec:
    return BotSpec(folder.name, "command", MANIFEST, root=str(folder))


def read_manifest(folder: Path) -> Manifest:
    try:
        if len(content := _start_of(folder / MANIFEST)) > MAX_MANIFEST_BYTES:
            raise ArenaError(f"{MANIFEST} is over the limit of {MAX_MANIFEST_BYTES // 1024} KB.")
        # A command that is pasted from a web page may have no-break spaces.
        given = tomllib.loads(content.decode("utf-8-sig").replace("\N{NO-BREAK SPACE}", " "))
    except OSError as error:
        raise ArenaError(f"{MANIFEST} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ArenaError(f"{MANIFEST} is not UTF-8 text. Save it as that.") from None
    except (ValueError, RecursionError) as error:
        raise ArenaError(f'{MANIFEST} needs lines such as run = "./bot": {error}.') from None
    for key, value in given.items():
        if key not in Manifest._fields:
            hint = did_you_mean(key, Manifest._fields)
            raise ArenaError(f"{MANIFEST} has no setting {key[:50]!r}. {hint}")
        if not isinstance(value, str) or "\0" in value:
            raise ArenaError(f"In {MANIFEST}, {key} must be one command, in quotes.")
    try:
        if not shlex.split(given.get("run", "")):
            raise ArenaError(f'{MANIFEST} must say what to run, as in run = "./bot".')
    except ValueError as error:
        raise ArenaError(f"In {MANIFEST}, run cannot be read: {error}.") from None
    return Manifest(given["run"], given.get("build", "").strip())


def _start_of(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(MAX_MANIFEST_BYTES + 1)
