"""A file that holds no hands that we read gets a message that says what it is."""

import bz2
import gzip
import lzma
import shutil
from pathlib import Path

import pytest

from arena import ArenaError
from arena.games.rules import Rules
from arena.hands.formats.exporting import export_hands
from arena.hands.formats.importing import import_hands
from arena.hands.formats.verify import verify
from arena.protocols.acpc.games import definition_of
from tests.support.histories import SPLIT_POT, write_hands

DEALER = "# name/game/hands/seed demo some.game 2 0\n"
MESSAGE = "TO 1 at 1471220049.447470 MATCHSTATE:0:0::5d5c|\n"


def assert_is_called(name, kind):
    for read in (import_hands, lambda name: verify([Path(name)])):
        with pytest.raises(ArenaError, match=f"^{name} is .*{kind}"):
            read(name)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Poker Hand #HD1: Hold'em No Limit (€1/€2)\nSeat 1: one (€200)\n", "poker site's"),
        ("#Game No : 1\n***** 888poker Hand History for Game 1 *****\n", "poker site's"),
        ("Winamax Poker - CashGame - HandId: #1-2-3\n*** ANTE/BLINDS ***\n", "poker site's"),
        (f"{DEALER}STATE:0:rc/cc:Ks|Qh/As:3|-3:one|two\n", "ACPC log of Leduc"),
        ("STATE:0:ccc:Js|Qs|As:-1|-1|2:a|b|c\n", "ACPC log of Leduc or Kuhn"),
        ("STATE:0:f:AsAhKsKh|2c2d3c3d:5|-5:a|b\n", "4 hole cards"),
        (f"{DEALER}STARTED at 1471220049.447404\n{MESSAGE}", "transcript"),
        ("MATCHSTATE:0:0::5d5c|\nMATCHSTATE:0:0:c:5d5c|\n", "transcript"),
        ("r250 0 1471220049.447483 1471220049.447594\n", "transaction file"),
        ("one|two:0:b1b2f:AsKd|7h7c:1|-1\n", "before protocol 2.0.0"),
        (definition_of(Rules("holdem", 2, 200, 1, 2, 0)), "--game-file"),
        ("<!DOCTYPE html>\n<title>hands.phhs</title>", "web page"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_text_of_another_kind(text, kind, encoding):
    Path("hands.txt").write_text(text, encoding)
    assert_is_called("hands.txt", kind)


def test_our_own_tables_and_database():
    import_hands(write_hands("a.phhs", SPLIT_POT))
    for name, kind in [("a.csv", "CSV"), ("a.jsonl", "JSON")]:
        export_hands(name)
        assert_is_called(name, f"{kind}.*--format phh")
    assert_is_called("arena.db", "a database")


def test_archives():
    Path("hands").mkdir()
    write_hands("hands/a.phhs", SPLIT_POT)
    for form in ("zip", "tar"):
        assert_is_called(Path(shutil.make_archive("all", form, "hands")).name, "archive")
    for packer in (gzip, bz2, lzma):
        Path("packed").write_bytes(packer.compress(SPLIT_POT.encode()))
        assert_is_called("packed", "compressed")
