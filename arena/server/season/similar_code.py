"""Which of an assignment's uploads are alike. A worker compares them, for the organiser alone."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Future
from functools import lru_cache
from string import Template
from typing import NamedTuple

from cachetools import LRUCache, cached

from arena._support.unpacking import members_of, opened_zip, path_inside, read_member
from arena._support.zips import SOURCE_SUFFIXES, source_lines
from arena.analysis import similarity
from arena.analysis.similarity import Code, Fingerprints, MarkedFile
from arena.errors import ArenaError
from arena.lab.authoring.scaffold import starter_files
from arena.server.season.archives import as_archive
from arena.server.season.reading import Reader
from arena.server.season.refusals import NotFoundError
from arena.server.season.teams import MAX_TEAMS
from storage.database import Database
from storage.starters import StarterRecord, read_starter, save_starter
from storage.submissions import current_submissions, read_archive, read_submission

MOST_PAIRS = 100


class Upload(NamedTuple):
    id: int
    name: str  # the team's


class SimilarPair(NamedTuple):
    first: Upload
    second: Upload
    first_share: float  # of its code, other than the starter's, that the second has too
    second_share: float


class Findings(NamedTuple):
    compared: int
    identical: list[list[Upload]]  # the first of each group stands for it among the pairs
    pairs: list[SimilarPair]
    more_pairs: int  # which are less alike than those listed
    only_starter: list[Upload]
    cut_short: list[Upload]  # with more code than is compared


class Side(NamedTuple):
    upload: Upload
    files: list[MarkedFile]


def findings_for(database: Database, reader: Reader, assignment: int) -> Future[Findings]:
    """Compare the uploads that count, unless neither they nor the starter have changed since."""
    uploads = [Upload(x.id, x.name) for x in current_submissions(database, assignment)]
    given = (uploads, _handed_out(database, assignment))
    return reader.code.kept((_findings, assignment), given, True, _findings, *given)


def side_by_side(
    database: Database, reader: Reader, assignment: int, first: int, second: int
) -> Future[list[Side]]:
    """Mark the lines that two uploads share."""
    uploads = []
    for number in (first, second):
        if not (found := read_submission(database, number)) or found.assignment != assignment:
            raise NotFoundError(f"This assignment has no upload {number}.")
        if found.state != "accepted":
            raise NotFoundError(f"Upload {number} has not been accepted.")
        uploads.append(Upload(found.id, found.name))
    given = (uploads, _handed_out(database, assignment))
    return reader.code.kept((_sides, first, second), given, True, _sides, *given)


def set_starter(database: Database, assignment: int, filename: str, content: bytes) -> None:
    """Store the code that the organiser handed out, which is taken as an upload would be."""
    archive, name = as_archive(filename, content), path_inside(filename).name
    _digest_of(archive)  # which reads every file, and so refuses a damaged one
    if not source_lines(archive):
        raise ArenaError(f"{name} holds no source code.")
    save_starter(database, assignment, StarterRecord(name, archive))


def _handed_out(database: Database, assignment: int) -> bytes | None:
    starter = read_starter(database, assignment)
    return starter.archive if starter else None


def _findings(database: Database, uploads: Sequence[Upload], handed_out: bytes | None) -> Findings:
    starter, only_starter, cut_short = _starter(handed_out), [], []
    alike: defaultdict[bytes, list[Upload]] = defaultdict(list)
    codes: dict[bytes, Code] = {}
    for upload in uploads:
        digest, code = _read(database, upload.id)
        if code.is_cut_short:
            cut_short.append(upload)
        if similarity.is_only_starter(code, starter):
            only_starter.append(upload)
        else:
            alike[digest].append(upload)
            codes[digest] = code
    firsts = [group[0] for group in alike.values()]
    pairs = similarity.similar_pairs(list(codes.values()), starter)
    listed = [SimilarPair(firsts[x.first], firsts[x.second], *x[2:]) for x in pairs[:MOST_PAIRS]]
    identical = [group for group in alike.values() if len(group) > 1]
    more = len(pairs) - len(listed)
    return Findings(len(uploads), identical, listed, more, only_starter, cut_short)


def _sides(database: Database, uploads: Sequence[Upload], handed_out: bytes | None) -> list[Side]:
    codes, starter = [_read(database, upload.id)[1] for upload in uploads], _starter(handed_out)
    return [
        Side(upload, similarity.marked(code, other, starter))
        for upload, code, other in zip(uploads, codes, reversed(codes), strict=True)
    ]


# Fingerprints are Python's hashes, so they are kept and compared only inside one worker.
@cached(LRUCache(2 * MAX_TEAMS), key=lambda database, upload: (database.location, upload))
def _read(database: Database, upload: int) -> tuple[bytes, Code]:
    archive = read_archive(database, upload)
    return _digest_of(archive), similarity.read_code(source_lines(archive))


def _digest_of(archive: bytes) -> bytes:
    """Hash what the files hold, whatever their names."""
    with opened_zip(archive) as opened:
        contents = (read_member(opened, member) for member in members_of(opened).values())
        return b"".join(sorted(hashlib.sha256(content).digest() for content in contents))


@lru_cache(maxsize=4)
def _starter(handed_out: bytes | None) -> Fingerprints:
    """Fingerprint all that `arena new` writes, and what the organiser has handed out."""
    files = [source_lines(handed_out)] if handed_out else []
    for path in starter_files():
        name, template = path.name.removesuffix(".txt"), Template(path.read_text(encoding="utf-8"))
        if name.endswith(SOURCE_SUFFIXES):
            # Every other blank is inside a string or a comment, which has no shape.
            keywords = ("", ", game='any'")
            filled = {template.safe_substitute(Class="Mine", game_keyword=x) for x in keywords}
            files += [{name: text.splitlines()} for text in filled]
    return similarity.fingerprints_of(map(similarity.read_code, files))
