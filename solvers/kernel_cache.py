"""Where compiled kernels are kept: in memory, and on disk if any folder can be written.

numba's own cache cannot be read from a read-only folder, fails on a full disk or a damaged file,
and misses a change in a kernel that another file calls. Here each of those only means compiling
again. This module does not import numba, so a bot's process can take kernels at no cost.
"""

import hashlib
import os
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

# Every kernel that this process has compiled, read or been given, by its name and signature.
in_memory: dict[str, bytes] = {}


def load(name: str, source: Path, target: str) -> bytes | None:
    """Find a kernel. `target` describes the compiler and the processor that it must suit."""
    if name in in_memory:
        return zlib.decompress(in_memory[name])
    stamp = _stamp_of(source)
    for path in _places(name, source, target):
        with suppress(OSError, zlib.error):  # zlib's checksum finds a damaged file
            if (stored := path.read_bytes()).startswith(stamp):
                code = zlib.decompress(packed := stored.removeprefix(stamp))
                in_memory[name] = packed
                return code
    return None


def save(name: str, source: Path, target: str, code: bytes) -> None:
    """Keep a kernel in memory, and in the first folder that takes it."""
    in_memory[name] = packed = zlib.compress(code)
    for path in _places(name, source, target):
        unfinished = path.with_suffix(f".{os.getpid()}")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            unfinished.write_bytes(_stamp_of(source) + packed)
            unfinished.replace(path)
            return
        except OSError:
            with suppress(OSError):
                unfinished.unlink()


def _places(name: str, source: Path, target: str) -> list[Path]:
    """The files that may hold a kernel, in the folders that numba would choose, in its order."""
    digest = hashlib.sha256(repr((name, target)).encode()).hexdigest()
    file = f"{source.stem}.{digest[:24]}.nbc"
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen, "poker-arena", file)]
    users = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
    folders = (source.parent / "__pycache__", users / "poker-arena")
    return [folder / file for folder in folders if folder.is_absolute()]


@cache
def _stamp_of(source: Path) -> bytes:
    """A hash of the code that a kernel may hold: its neighbours' and the solvers'."""
    files = {*source.parent.glob("*.py"), *Path(__file__).parent.rglob("*.py")}
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).digest()
