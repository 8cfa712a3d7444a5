"""Bots that a program gives as a class, an instance or a function.

Such a bot is pickled once, as it is given. Its seats load copies, and the database gets only its
name and a hash.
"""

import os
import reprlib
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from arena.bot import Bot
from arena.errors import ArenaError
from arena.plugins.files import files_under
from arena.plugins.fingerprint import Fingerprint
from arena.plugins.given import name_of, why_not_callable
from arena.plugins.pickling import CopyingPickler, own_code_by_value
from arena.plugins.spec import BotSpec, OptionValue
from arena.protocols.pypokerengine.players import is_a_player

MAX_BYTES = 256 * 2**20


def spec_of_object(bot: Any, installed: Iterable[BotSpec], folder: Path) -> BotSpec:
    """Describe a class, an instance or a function. `folder` has the files that it may name."""
    options: dict[str, OptionValue] = {}
    if isinstance(bot, partial) and isinstance(bot.func, type):
        if bot.args or not all(type(x) in (str, int, float, bool) for x in bot.keywords.values()):
            bot = bot()
        else:
            bot, options = bot.func, bot.keywords
    name = name_of(bot)
    _check_playable(bot, name, options)
    place = (bot.__module__, bot.__qualname__) if isinstance(bot, type) else None
    known = (spec for spec in installed if (spec.target, spec.attribute) == place)
    spec = next(known, None) or pickled(bot, name, folder)
    return spec._replace(options=tuple(sorted(options.items())))


def _check_playable(bot: object, name: str, options: Collection[str]) -> None:
    if isinstance(bot, type):
        if not (issubclass(bot, Bot) or is_a_player(bot)):
            raise ArenaError(f"{name} must extend arena.Bot or BasePokerPlayer.")
        if not options and (lack := why_not_callable(bot)):
            raise ArenaError(f"{name} cannot be made ({lack}). Give an instance: {name}(...).")
    elif not (isinstance(bot, Bot) or is_a_player(type(bot))):
        if not callable(bot):
            raise ArenaError(
                f"{reprlib.repr(bot)} is not a bot. Give a name, a file, a function of a view, "
                "or a class or instance of arena.Bot or BasePokerPlayer."
            )
        if (lack := why_not_callable(bot, "view")) and why_not_callable(bot):
            raise ArenaError(
                f"{name} must take a view and nothing else ({lack}). "
                "Fill other arguments with functools.partial."
            )


def pickled(bot: object, name: str, folder: Path) -> BotSpec:
    """Describe an object by its pickle, which holds any of the user's own code that it needs."""
    with own_code_by_value():
        pickler = CopyingPickler()
        try:
            pickler.dump(bot)
        except Exception as error:  # a class's own way of pickling may raise anything
            raise ArenaError(
                f"{name} cannot be copied to its matches: {error}. Look in its attributes, and in "
                "the global variables that its code uses. Make that thing in start_match instead, "
                "or put the bot in a file and give the file's name."
            ) from None
        if pickler.stream.tell() > MAX_BYTES:
            raise ArenaError(
                f"{name} is over the limit of 256 MB for a bot that is an object. "
                "Save its data in a file, and read that in start_match."
            )
        fingerprint = Fingerprint(bot)
    return BotSpec(
        label=name,
        kind="object",
        target=name,
        attribute=fingerprint.digest,
        root=str(folder),
        files=tuple(sorted({str(x.relative_to(folder)) for x in _named(fingerprint, folder)})),
        pickled=pickler.stream.getvalue(),
        imports=tuple(sorted(fingerprint.modules | fingerprint.imported)),
    )


def _named(fingerprint: Fingerprint, folder: Path) -> Iterator[Path]:
    """Find the files in `folder` that an object names in a string, or imports as it runs."""
    packages = {name.partition(".")[0] for name in fingerprint.imported} - {""}
    for name in fingerprint.file_names | {f"{package}.py" for package in packages}:
        if os.path.isfile(path := Path(os.path.normpath(folder / name))) and folder in path.parents:
            yield path
    for package in packages:
        if os.path.isfile(folder / package / "__init__.py"):
            yield from files_under(folder / package)
