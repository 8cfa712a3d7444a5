"""From what the user gave to bots with labels and versions, without importing any of them."""

import os
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from importlib.metadata import entry_points
from itertools import count
from pathlib import Path
from shutil import which

from arena.errors import ArenaError, did_you_mean
from arena.plugins.folders import bots_in
from arena.plugins.given import BotLike, Bots, one_by_one
from arena.plugins.programs import program_in
from arena.plugins.spec import MANIFEST, BotSpec, OptionValue
from arena.plugins.syntax import (
    MAX_LABEL_LENGTH,
    BotText,
    check_label,
    fits_a_label,
    parse_bot,
    split_label,
    unquote,
)
from arena.plugins.versions import installed_at, with_version

ENTRY_POINT_GROUP = "arena.bots"
DISTRIBUTION = "poker-arena"


def installed_bots() -> dict[str, BotSpec]:
    """List every installed bot by name. Nobody can take a bundled bot's name."""
    specs: dict[str, BotSpec] = {}
    for point in entry_points(group=ENTRY_POINT_GROUP):
        module, _, attribute = (part.strip() for part in point.value.partition(":"))
        if point.dist and point.dist.name == DISTRIBUTION:
            specs[point.name] = BotSpec(point.name, "bundled", module, attribute)
        else:
            specs.setdefault(point.name, BotSpec(point.name, "module", module, attribute))
    return dict(sorted(specs.items()))


def find_bots(bots: Bots | Sequence[BotText], folder: Path | None = None) -> list[BotSpec]:
    """Find the bots that were given. Relative paths start from `folder`, or the current one."""
    folder, installed = folder or Path.cwd(), installed_bots()
    found = (spec for bot in one_by_one(bots) for spec in _find(bot, installed, folder))
    return with_distinct_labels(list(found))


def find_bot(bot: BotLike) -> BotSpec:
    """Find one bot, with its version."""
    found = _find(bot, installed_bots(), Path.cwd(), as_one=True)
    first, *others = with_distinct_labels(found)
    if others:
        raise ArenaError(f"{bot} holds {len(others) + 1} bots. Name one, such as {first.source}.")
    return with_version(first._replace(is_submission=False))


def _find(
    bot: object, installed: dict[str, BotSpec], folder: Path, as_one: bool = False
) -> list[BotSpec]:
    if isinstance(bot, os.PathLike):
        bot = os.fspath(bot)
    if isinstance(bot, str | BotText):
        return _find_typed(bot, installed, folder, as_one)
    if not isinstance(bot, Mapping):
        from arena.plugins.objects import spec_of_object

        spec = spec_of_object(bot, installed.values(), folder)
        return [spec._replace(options=tuple((x, absolute(y, folder)) for x, y in spec.options))]
    if len(bot) != 1:
        raise ArenaError(f"Give one bot here, as {{label: bot}}, not {len(bot)}.")
    ((label, unlabelled),) = bot.items()
    first, *others = _find(unlabelled, installed, folder, as_one)
    if others:
        raise ArenaError(f"The label {label!r} cannot stand for all the bots in {unlabelled}.")
    return [first._replace(label=check_label(str(label).strip()), label_is_given=True)]


def _find_typed(
    text: str | BotText, installed: dict[str, BotSpec], folder: Path, as_one: bool
) -> list[BotSpec]:
    label, what, options = parse_bot(text) if isinstance(text, str) else text
    # An = may end a label or belong to a path. Where the syntax leaves that open, files settle it.
    whole = f"{label}={what}" if label else what
    if _is_a_path(whole, folder) and not (what in installed or _is_a_path(what, folder)):
        label, what = "", whole
    elif not (label or _is_a_path(what, folder)):
        label, what = split_label(what)
    try:
        label = label and check_label(label)
        found = _locate(what, installed, folder, as_one)
    except ArenaError as error:
        if "/" not in label or not isinstance(text, str):
            raise
        message = f"There is no file or folder {whole}. If {label} is meant as a label: {error}"
        raise ArenaError(message) from None
    if label and len(found) > 1:
        raise ArenaError(f"The label {label!r} cannot stand for all the bots in {what}.")
    if options and found[0].kind == "command":
        if found[0].is_program:
            raise ArenaError(f"A program takes no options. Put them in its {MANIFEST}: {text}")
        raise ArenaError(f"A command takes no options. If it has a comma, quote it: {text}")
    options = tuple((name, absolute(value, folder)) for name, value in options)
    return [
        spec._replace(label=label or spec.label, label_is_given=bool(label), options=options)
        for spec in found
    ]


def _is_a_path(what: str, folder: Path) -> bool:
    return os.path.exists(folder / os.path.expanduser(_without_class(what)[0]))


def _without_class(what: str) -> tuple[str, str]:
    """Split `bots.py:Tight` into `bots.py` and `Tight`."""
    named = re.fullmatch(r"(.+):([^\W\d]\w*)", what)
    return (named[1], named[2]) if named else (what, "")


def _locate(what: str, installed: dict[str, BotSpec], folder: Path, as_one: bool) -> list[BotSpec]:
    if what in installed:
        return [installed[what]]
    if what.startswith("acpc:"):
        return [_command(unquote(what.removeprefix("acpc:").strip()), folder)]
    where, attribute = _without_class(what)
    path = Path(os.path.normpath(folder / os.path.expanduser(where)))
    if path.is_dir() and not attribute:
        return [spec._replace(found_in=str(path)) for spec in bots_in(path, as_one)]
    if path.is_file():
        return [_file(path, where, attribute)]
    if where.endswith((".py", ".json")) or "/" in where:
        raise ArenaError(f"There is no file or folder {where}.")
    if attribute and all(part.isidentifier() for part in where.split(".")):
        # A module in the user's folder comes first: theirs may be called `bots`, like ours.
        stem = where.replace(".", "/")
        for target in (f"{stem}.py", f"{stem}/__init__.py"):
            if (folder / target).is_file():
                return [BotSpec(attribute, "file", target, attribute, str(folder))]
        if installed_at(where):
            return [BotSpec(attribute, "module", where, attribute)]
        raise ArenaError(f"There is no module {where!r}, here or installed.")
    nearby = [path.name for path in folder.glob("*.py") if path.stem == what]
    raise ArenaError(f"There is no bot {what!r}. {did_you_mean(what, nearby or installed)}")


def _file(path: Path, typed: str, attribute: str) -> BotSpec:
    if path.name == MANIFEST and not attribute:
        return program_in(path.parent)
    spec = BotSpec(attribute or path.stem, "file", path.name, attribute, str(path.parent))
    if spec.is_policy and attribute:
        raise ArenaError(f"{typed} is a policy, so it has no class {attribute!r}.")
    if spec.is_policy:
        from arena.protocols.policies import read_policy

        read_policy(path)  # it is only data, so it can be refused here and at once
    elif path.suffix != ".py":
        raise ArenaError(
            f"{typed} is not a Python file, nor a policy that ends in .json. "
            f"For a program, write acpc:COMMAND, or name a folder that has a {MANIFEST}."
        )
    return spec


def _command(line: str, folder: Path) -> BotSpec:
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise ArenaError(f"Cannot read the command {line!r}: {error}.") from None
    if not words or not which(str(folder / words[0]) if "/" in words[0] else words[0]):
        raise ArenaError(f"acpc:{line} does not start with a program that can be run.")
    own_files = [word for word in words if os.path.isfile(folder / word)]
    scripts = [word for word in own_files if Path(word).suffix in (".py", ".js", ".jar", ".sh")]
    outside = [str(absolute(word, folder)) if word.startswith("../") else word for word in words]
    return BotSpec(
        Path((scripts or words)[0]).stem, "command", shlex.join(outside), root=str(folder)
    )


def absolute(value: OptionValue, folder: Path) -> OptionValue:
    """Make absolute an option that names a file, to find it from the bot's own folder too."""
    if isinstance(value, str) and ("." in value or "/" in value):
        path = os.path.normpath(folder / value)
        return path if os.path.isfile(path) else value
    return value


def with_options(spec: BotSpec, options: Mapping[str, OptionValue]) -> BotSpec:
    """Lay options over those that a bot has. It then needs its version again."""
    return spec._replace(options=tuple(sorted((dict(spec.options) | dict(options)).items())))


def with_distinct_labels(specs: list[BotSpec]) -> list[BotSpec]:
    """Tell namesakes apart by their options or folders, and copies of one bot by a number."""
    given = Counter(spec.label for spec in specs if spec.label_is_given)
    for label, uses in given.items():
        if uses > 1:
            raise ArenaError(f"The label {label!r} is given to {uses} bots.")
    namesakes = defaultdict(list)
    for spec in specs:
        namesakes[spec.label].append(spec)
    taken, labelled = set(given), []
    for spec in specs:
        if not spec.label_is_given:
            stem = _default_label(spec, namesakes[spec.label])
            numbered = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
            spec = spec._replace(label=next(label for label in numbered if label not in taken))
            taken.add(spec.label)
        labelled.append(spec)
    return labelled


def _default_label(spec: BotSpec, namesakes: Sequence[BotSpec]) -> str:
    label = spec.label
    others = [x for x in namesakes if x.identity != spec.identity]
    if spec.kind == "file" and label == "bot":
        label = Path(spec.root).name or label
    elif others and spec.options:
        label += "," + ",".join(f"{name}={value}" for name, value in spec.options)
    elif spec.kind == "file" and any(other.root != spec.root for other in others):
        label = f"{Path(spec.root).name}/{label}"
    return "".join(each if fits_a_label(each) else "?" for each in label)[:MAX_LABEL_LENGTH]
