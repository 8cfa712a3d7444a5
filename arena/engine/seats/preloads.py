"""Which slow modules to import for a bot before its process is forked.

What is imported counts towards a bot's memory limit. So these are only what it would import as it
loads: not what a function may import later, nor what a training script beside it needs.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

from arena.engine.seats.rehearsal import LIBRARIES
from arena.plugins.files import MAX_SOURCE_BYTES, OUR_FOLDER
from arena.plugins.spec import BotSpec

# Each brings others with it, so that bots with differing imports still share a few servers.
_NUMPY = ("numpy", "numpy.random")
_SLOW_MODULES = {
    "numpy": _NUMPY,
    "arena.odds": (*_NUMPY, "arena.odds"),
    "solvers.kernels": (*_NUMPY, "arena.odds"),
    "scipy.stats": (*_NUMPY, "scipy.stats"),
    "sklearn": (*_NUMPY, "scipy.stats", *(x for x in LIBRARIES if x.startswith("sklearn"))),
    "pandas": (*_NUMPY, "pandas"),
    "jax": (*_NUMPY, "jax"),
    "keras": (*_NUMPY, "jax", "keras"),
    "torch": (*_NUMPY, "torch"),
    "torch.optim": (*_NUMPY, "torch", "torch._dynamo"),  # which the first optimiser imports
}

_IMPORT = re.compile(
    r"^(?:try:\s+)?(?:from +([\w.]+) +)?import +(\([\w\s,]{0,2000}|[\w .,]+)", re.MULTILINE
)
# Libraries read these variables as they are imported, so a bot that sets one must do so first.
_SETTING = re.compile(
    r"""["'](?!KERAS_BACKEND["'][\], =]+["']jax)(?:KERAS|JAX|XLA|NUMBA|NPY|\w*TORCH)_[A-Z_]"""
)


@lru_cache(maxsize=1024)
def preloads_for(spec: BotSpec) -> frozenset[str]:
    """Follow the imports at the top of a bot's files, without running them."""
    files = [Path(spec.root, name) for name in spec.files if name.endswith(".py")]
    names = {*_imports_in("\n".join(f"import {name}" for name in spec.imports))}
    if spec.kind in ("bundled", "module"):
        names.add(spec.target)
    read, unread = set(), {path for name in names for path in _sources(name, files)}
    if spec.kind in ("file", "folder"):
        unread.add(Path(spec.root, spec.target))
    while unread:
        read.add(path := unread.pop())
        with suppress(OSError), path.open(encoding="latin-1") as file:  # its seat will report why
            source = file.read(MAX_SOURCE_BYTES)
            if path in files and _SETTING.search(source):
                return frozenset()
            for name in set(_imports_in(source)) - names:
                names.add(name)
                unread.update(set(_sources(name, files)) - read)
    if "tensorflow.keras" in names and not find_spec("tensorflow"):  # Keras stands in for it
        names.add("keras")
    installed = (name for name in names & _SLOW_MODULES.keys() if find_spec(name.partition(".")[0]))
    return frozenset(module for name in installed for module in _SLOW_MODULES[name])


def _imports_in(source: str) -> Iterator[str]:
    """Name whatever the unindented imports may load: `a` and `a.b` for `from a import b`."""
    for package, taken in _IMPORT.findall(source):
        for each in taken.strip("(").split(","):
            parts = [
                part for part in (package.split(".") + "".join(each.split()[:1]).split(".")) if part
            ]
            yield from (".".join(parts[:depth]) for depth in range(1, min(len(parts), 8) + 1))


def _sources(module: str, own_files: list[Path]) -> Iterator[Path]:
    """Find the files that a module may be, among a bot's own and those that it may borrow."""
    stem = module.replace(".", "/")
    endings = (f"/{stem}.py", f"/{stem}/__init__.py")
    yield from (path for path in own_files if str(path).endswith(endings))
    if module.startswith(("bots.", "solvers.")):
        yield from (Path(f"{OUR_FOLDER}{ending}") for ending in endings)
