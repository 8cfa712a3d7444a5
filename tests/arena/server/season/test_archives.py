import io
import stat
import struct
import tracemalloc
from pathlib import Path
from random import Random
from zipfile import ZIP_BZIP2, ZipFile, ZipInfo

import pytest

from arena import ArenaError
from arena._support.unpacking import MAX_FILES, MAX_UNPACKED, unpack
from arena.server.season.archives import as_archive, zipped


def with_member(name, compression=0, mode=0):
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        member = ZipInfo(name)
        member.external_attr = mode << 16
        archive.writestr(member, "/etc/passwd", compression)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (lambda: zipped({"../bot.py": b""}), "leads out"),
        (lambda: zipped({"a/../../bot.py": b""}), "leads out"),
        (lambda: zipped({"..\\bot.py": b""}), "leads out"),
        (lambda: zipped({"/tmp/bot.py": b""}), "leads out"),
        (lambda: zipped({"C:\\bot.py": b""}), "leads out"),
        (lambda: zipped({"a\nb.py": b""}), "printable"),
        (lambda: zipped({"a" * 300: b""}), "200 printable"),
        (lambda: zipped({"a": b"", "a/b": b""}), "same path"),
        (lambda: zipped({"a/b": b"", "a/./b": b""}), "same path"),
        (lambda: zipped({f"{n}.py": b"" for n in range(MAX_FILES + 1)}), "500 files"),
        (lambda: zipped({"a": bytes(MAX_UNPACKED + 1)}), "50 MB"),
        (lambda: with_member("bot.py", mode=stat.S_IFLNK), "is a link"),
        (lambda: with_member("bot.py", ZIP_BZIP2), "unusual compression"),
        (lambda: zipped({"bot.py": b"pass"})[:-10], "cannot be read"),
        (lambda: b"", "empty"),
    ],
)
def test_an_archive_past_a_limit_is_refused_before_it_is_unpacked(archive, cause):
    with pytest.raises(ArenaError, match=cause):
        as_archive("entry.zip", archive())


def test_a_member_that_understates_its_size_is_not_inflated():
    size = 30 * 2**20
    lying = zipped({"a": bytes(size)}).replace(struct.pack("<I", size), struct.pack("<I", 10))
    tracemalloc.start()
    with pytest.raises(ArenaError, match="cannot be read"):
        unpack(as_archive("entry.zip", lying), Path())
    assert tracemalloc.get_traced_memory()[1] < 2**20
    tracemalloc.stop()


def test_a_zip_from_windows_and_a_lone_file_unpack_as_plain_files():
    unpack(as_archive("entry.zip", zipped({"bot\\": b"", "bot\\é.py": b"1"})), Path())
    unpack(as_archive("Mine.PY", b"2"), Path())
    assert {str(x): x.read_text() for x in Path().rglob("*.py")} == {
        "bot/é.py": "1",
        "Mine.py": "2",
    }


def test_what_finder_and_git_add_is_neither_counted_nor_unpacked():
    own = ["My Bot/mine.py", "My Bot/Screenshot at 9.41\u202fAM.png"]
    added = ["My Bot/.DS_Store", "My Bot/Icon\r", "My Bot/__pycache__/mine.pyc"]
    for number in range(MAX_FILES):
        added += [f"My Bot/.git/objects/{number}", f"__MACOSX/My Bot/{number}"]
    unpack(as_archive("My Bot.zip", zipped(dict.fromkeys(own + added, b"1"))), Path())
    assert {str(path) for path in Path().rglob("*") if path.is_file()} == set(own)


def test_a_damaged_zip_unpacks_or_gets_a_message():
    rng, whole, refused = Random(1), zipped({"a/bot.py": b"pass\n" * 50, "b": b"1"}), 0
    for attempt in range(500):
        damaged = bytearray(whole)
        damaged[rng.randrange(len(whole))] = rng.randrange(256)
        try:
            unpack(as_archive("entry.zip", bytes(damaged)), Path(str(attempt)))
        except ArenaError:
            refused += 1
    assert 100 < refused < 500
