"""Weight files: numpy's .npz, with no pickles, and a note of where they came from."""

import io
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any, NamedTuple

from arena.errors import ArenaError, hiding_passwords

MAX_BYTES = 2**30  # unpacked

_NOTE = "arena.json"


class Weights(NamedTuple):
    arrays: dict[str, Any]
    bot: str  # the name of its class
    game: str
    options: dict[str, Any]  # that it was trained with
    command: str  # that makes it again


@hiding_passwords()
def load_weights(path: str | os.PathLike[str], bot: object) -> Weights:
    """Load what `arena train` wrote for this bot. Raises `ArenaError` for any other file."""
    weights, kind = read_weights(path), bot if isinstance(bot, type) else type(bot)
    if weights.bot not in (each.__name__ for each in kind.__mro__):
        raise ArenaError(f"{path} holds weights for {weights.bot}, not {kind.__name__}.")
    return weights


def read_weights(path: str | os.PathLike[str]) -> Weights:
    from zipfile import BadZipFile, ZipFile
    from zlib import error as zlib_error

    try:
        with ZipFile(str(path)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ArenaError(f"{path} is over the limit of 1 GB for weights.")
        arrays = unpack_arrays(str(path))
        note = json.loads(str(arrays.pop(_NOTE)))
        return Weights(arrays, *(note[name] for name in Weights._fields[1:]))
    except OSError as error:
        where = Path(path).absolute()  # a bot runs in its own folder, which may not be the user's
        raise ArenaError(f"Cannot read the weights {where}: {error.strerror}.") from None
    except (BadZipFile, zlib_error, EOFError, KeyError, TypeError, ValueError):
        raise ArenaError(f"{path} is damaged, or is not a file from `arena train`.") from None


def pack_weights(weights: Weights) -> bytes:
    note = dict(zip(Weights._fields[1:], weights[1:], strict=True))
    return pack_arrays({**weights.arrays, _NOTE: json.dumps(note)})


def pack_arrays(arrays: Mapping[str, Any]) -> bytes:
    import numpy as np

    for name, values in arrays.items():
        if name in ("file", "allow_pickle"):
            raise ArenaError(f"An array cannot be called {name!r}, which numpy keeps for itself.")
        if np.asarray(values).dtype == object:
            raise ArenaError(f"{name} cannot be saved: it is not an array of numbers or text.")
    np.savez_compressed(packed := io.BytesIO(), **arrays)
    return packed.getvalue()


def unpack_arrays(file: str | IO[bytes]) -> dict[str, Any]:
    import numpy as np

    with np.load(file) as arrays:
        return dict(arrays)
