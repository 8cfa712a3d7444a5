"""Sending bots with their matches, so that a worker needs none of the coordinator's files.

A bundle has one bot's files under their absolute paths. On the worker its folder takes the place of
the root, in the bot's folder, options and command alike.
"""

import hashlib
import io
import pickle
import shlex
import tarfile
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, NamedTuple

from cloudpickle import Pickler

from arena.engine.matches.job import Job, Player
from arena.engine.seats.isolation import Isolation
from arena.engine.seats.sandbox import check_sandbox, own_named_files, shown_to
from arena.errors import ArenaError
from arena.games.registry import Plugin
from arena.games.sources import installed_version
from arena.plugins.spec import BotSpec
from arena.plugins.versions import with_version

MAX_BYTES = 256 * 2**20  # for one bot

_INSTALLED = ("bundled", "module")


class Contents(NamedTuple):
    spec: BotSpec  # whose `files` are those that travel, unless it is installed
    named: tuple[tuple[str, int], ...]  # by its options or command, with when each was written


def pickled(call: object) -> tuple[bytes, list[Contents]]:
    """Pickle a call, and list the bundles that the bots of any match inside it need."""
    needed: dict[Contents, int] = {}

    class Packer(Pickler):  # type: ignore[misc]
        def persistent_id(self, job: object) -> object:
            if not isinstance(job, Job):
                return None
            players = [_contents_of(player, job.isolation) for player in job.players]
            bundles = [(x, needed.setdefault(x, len(needed))) if x else None for x in players]
            return tuple(job), bundles

    Packer(stream := io.BytesIO()).dump(call)
    return stream.getvalue(), list(needed)


def unpickled(call: bytes, folders: Sequence[Path]) -> Any:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, packed: Any) -> Job:
            job, players = Job(*packed[0]), []
            if game := job.isolation.game:
                _check_installed(game)
            for player, bundle in zip(job.players, packed[1], strict=True):
                if bundle and job.isolation.confines(player.spec):
                    _check_sandbox_once()
                spec = _moved(bundle[0], folders[bundle[1]]) if bundle else player.spec
                players.append(player._replace(spec=spec))
            return job._replace(players=tuple(players))

    return Unpacker(io.BytesIO(call)).load()


def pack(contents: Contents) -> bytes:
    spec, named = contents
    own = [] if spec.kind in _INSTALLED else [Path(spec.root, name) for name in spec.files]
    paths = sorted({*own, *(Path(path) for path, _ in named)})
    if sum(path.stat().st_size for path in paths) > MAX_BYTES:
        raise ArenaError(f"{spec.label} is over the limit of 256 MB for a bot on a cluster.")
    with tarfile.open(fileobj=(bundle := io.BytesIO()), mode="w", dereference=True) as archive:
        for path in paths:
            archive.add(path)
    return bundle.getvalue()


def unpack(bundle: bytes, scratch: Path) -> Path:
    """Unpack a bundle, unless this worker has done so already, and return its folder."""
    if not (folder := scratch / _name_of(bundle)).exists():
        with tarfile.open(fileobj=io.BytesIO(bundle)) as archive:
            archive.extractall(unfinished := mkdtemp(dir=scratch), filter="data")
        Path(unfinished).rename(folder)
    return folder


def _check_installed(game: Plugin) -> None:
    """Refuse a game that is not installed as on the coordinator. A file comes with its match."""
    source = game.source
    if not source.is_file and installed_version(source.place) != source.version:
        raise ArenaError(f"The game {game.name} is not installed as on the coordinator.")


def _name_of(bundle: bytes) -> str:
    return f"bot-{hashlib.sha256(bundle).hexdigest()[:16]}"


def _contents_of(player: Player, isolation: Isolation) -> Contents | None:
    if player.benched:
        return None
    named = tuple((str(path), path.stat().st_mtime_ns) for path in own_named_files(player.spec))
    return Contents(_as_shown(player.spec, isolation), named)


@lru_cache(maxsize=1024)
def _as_shown(spec: BotSpec, isolation: Isolation) -> BotSpec:
    """Leave out of a bot's files what is withheld, since a bundle has no links to tell it by."""
    if spec.kind in _INSTALLED or not isolation.confines(spec):
        return spec
    hidden = [Path(path).resolve() for path in isolation.hidden]
    return spec._replace(files=tuple(shown_to(spec, hidden)))


@lru_cache(maxsize=1024)
def _moved(contents: Contents, folder: Path) -> BotSpec:
    spec, named = contents.spec, {path for path, _ in contents.named}

    def moved(value: Any) -> Any:
        return f"{folder}{value}" if isinstance(value, str) and str(Path(value)) in named else value

    spec = spec._replace(options=tuple((name, moved(value)) for name, value in spec.options))
    if spec.kind in _INSTALLED:
        here = with_version(spec)
        if spec.kind == "module" and spec.version not in ("", here.version):
            raise ArenaError(f"The plugin {spec.label} is not installed as on the coordinator.")
        return here._replace(version=spec.version)
    if spec.kind == "command":
        spec = spec._replace(target=shlex.join(map(moved, shlex.split(spec.target))))
    Path(root := f"{folder}{spec.root}").mkdir(parents=True, exist_ok=True)
    return spec._replace(root=root)


_check_sandbox_once = cache(check_sandbox)
