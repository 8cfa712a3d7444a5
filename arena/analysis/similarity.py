"""Finding code that is alike after renaming. docs/guides/course.md has the method.

copydetect reduces a file to its shape, without names, strings, comments or spaces. Each stretch of
that shape is a fingerprint, and two bots are alike by the fingerprints that they share.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

STRETCH = 25  # characters of shape in a fingerprint: about two lines
LEAST_SHARED = 50  # fingerprints, since small bots are alike by chance
LEAST_SHARE = 0.3  # of the smaller bot's own fingerprints
MAX_CODE = 200_000  # characters of one bot

_LAYOUT = "(){},;"  # which formatters add and remove
# copydetect takes no name in these for a variable, and so would not see through a renaming.
_READ_AS_JAVA = (".js", ".mjs", ".cjs", ".ts", ".go")

Fingerprints = NDArray[np.int64]
Origin = Literal["own", "shared", "starter"]


class SourceFile(NamedTuple):
    path: str
    lines: Sequence[str]
    fingerprints: Fingerprints  # of the stretch that starts at each character of its shape
    line_numbers: NDArray[np.intp]  # of each character of its shape, counted from 0


class Code(NamedTuple):
    files: list[SourceFile]
    is_cut_short: bool


class Pair(NamedTuple):
    """Two bots that are alike, by their places in a list, and how much of each is in the other."""

    first: int
    second: int
    first_share: float
    second_share: float


class MarkedFile(NamedTuple):
    path: str
    lines: list[tuple[Origin, str]]


def read_code(files: Mapping[str, Sequence[str]]) -> Code:
    """Fingerprint a bot's files. The shortest go first, so that no big table crowds them out."""
    texts = {path: "\n".join(lines) for path, lines in files.items()}
    read, room = [], MAX_CODE
    for path in sorted(texts, key=lambda path: (len(texts[path]), path)):
        if room > 0:
            read.append(_read_file(path, texts[path][:room]))
        room -= len(texts[path])
    return Code(sorted(read, key=lambda file: file.path), room < 0)


def fingerprints_of(codes: Iterable[Code]) -> Fingerprints:
    return _joined(file.fingerprints for code in codes for file in code.files)


def is_only_starter(code: Code, starter: Fingerprints) -> bool:
    fingerprints = fingerprints_of([code])
    return bool(fingerprints.size and np.isin(fingerprints, starter).all())


def similar_pairs(codes: Sequence[Code], starter: Fingerprints) -> list[Pair]:
    """List the pairs that share much of their own code, those that share most first."""
    from scipy.sparse import csr_array

    own = [_own_fingerprints(code, starter) for code in codes]
    sizes = [len(each) for each in own]
    if not any(sizes):
        return []
    columns = np.unique(np.concatenate(own), return_inverse=True)[1]
    holds = csr_array((np.ones(len(columns)), columns, np.cumsum([0, *sizes])))
    shared = np.triu((holds @ holds.T).toarray(), 1)
    pairs = (
        Pair(one, other, *(float(shared[one, other] / sizes[x]) for x in (one, other)))
        for one, other in np.argwhere(shared >= LEAST_SHARED).tolist()
    )
    alike = [pair for pair in pairs if max(pair[2:]) >= LEAST_SHARE]
    return sorted(alike, key=lambda pair: (-max(pair[2:]), -min(pair[2:])))


def marked(code: Code, other: Code, starter: Fingerprints) -> list[MarkedFile]:
    """Tell where each line comes from, in those of a bot's files that share any with `other`."""
    theirs, files = _own_fingerprints(other, starter), []
    for file in code.files:
        given = _covered(file, starter)
        shared = _lines_mostly(file, _covered(file, theirs) & ~given, among=~given)
        origins = np.where(_lines_mostly(file, given), "starter", "own")
        if shared.any():
            origins = np.where(shared, "shared", origins)
            files.append(MarkedFile(file.path, [*zip(origins.tolist(), file.lines, strict=True)]))
    return files


def _read_file(path: str, text: str) -> SourceFile:
    from copydetect.utils import filter_code, hashed_kgrams  # which imports matplotlib

    language = "java" if PurePosixPath(path).suffix.lower() in _READ_AS_JAVA else None
    code = text.lstrip("\n")  # as the lexer would, without counting what it drops
    shape, dropped = filter_code(code, path.lower(), language)
    places = np.arange(len(shape))
    if len(dropped) > 1:  # up to each place in the shape, how much was dropped before it
        ends, counts = dropped[1:].T
        counts = np.maximum.accumulate(counts)  # it forgets its count at a class's name
        places += counts[np.searchsorted(ends, places).clip(max=len(ends) - 1)]
    places = places[np.array([each not in _LAYOUT for each in shape], bool)]
    shape = "".join(each for each in shape if each not in _LAYOUT)
    lines = text.split("\n")
    starts = np.cumsum([len(line) + 1 for line in lines[:-1]])
    numbers = np.searchsorted(starts, places + len(text) - len(code), side="right")
    return SourceFile(path, lines, hashed_kgrams(shape, STRETCH).astype(np.int64), numbers)


def _own_fingerprints(code: Code, starter: Fingerprints) -> Fingerprints:
    """Keep the stretches whose middle is not the starter's, so that a small edit counts little."""
    return _joined(
        file.fingerprints[~_covered(file, starter)[STRETCH // 2 :][: len(file.fingerprints)]]
        for file in code.files
    )


def _covered(file: SourceFile, fingerprints: Fingerprints) -> NDArray[np.bool_]:
    """Say which characters of a file's shape lie in a stretch with one of these fingerprints."""
    if not file.fingerprints.size:
        return np.zeros(len(file.line_numbers), bool)
    return np.convolve(np.isin(file.fingerprints, fingerprints), np.ones(STRETCH)) > 0


def _lines_mostly(
    file: SourceFile, chosen: NDArray[np.bool_], among: NDArray[np.bool_] | None = None
) -> NDArray[np.bool_]:
    """Say in which lines over half of the characters, or of those `among` some, are `chosen`."""
    count, whole = (np.bincount(file.line_numbers, x, len(file.lines)) for x in (chosen, among))
    return 2 * count > whole


def _joined(parts: Iterable[Fingerprints]) -> Fingerprints:
    return np.unique(np.concatenate([np.empty(0, np.int64), *parts]))
