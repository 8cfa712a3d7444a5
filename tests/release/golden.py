"""Comparing today's behaviour with what the first release did.

`record.sh` writes `golden/`, by running these tests with that release. Where the release was wrong,
a file of the same name in `corrected/` replaces some of the record's fields, and says `why`.
"""

import json
import os
import shutil
from collections import defaultdict
from hashlib import sha256
from pathlib import Path

import pytest

import arena

HERE = Path(__file__).parent
IN_PROCESS = {"isolation": "none", "workers": 1}


def check(name, actual, tolerance=1e-6):
    """Hold `actual` to its record. It may have more fields than were recorded, at any depth."""
    actual = json.loads(json.dumps(actual).replace(str(Path.cwd()), "$PWD"))
    record, correction = (HERE / folder / f"{name}.json" for folder in ("golden", "corrected"))
    if not record.exists():
        assert os.environ.get("RECORD"), (
            f"{record} is missing. See docs/developing/architecture.md."
        )
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(json.dumps(actual, indent=1, ensure_ascii=False) + "\n", "utf-8")
    expected = json.loads(record.read_bytes())
    if correction.exists():
        expected |= json.loads(correction.read_bytes())
        assert expected.pop("why")
    assert _recorded_part(actual, expected, tolerance) == expected


def _recorded_part(actual, expected, tolerance):
    """`actual` without newer fields or rounding errors, so that pytest shows what matters."""
    match actual, expected:
        case dict(), dict():
            shared = [key for key in expected if key in actual]
            return {key: _recorded_part(actual[key], expected[key], tolerance) for key in shared}
        case list(), list() if len(actual) == len(expected):
            return [_recorded_part(*pair, tolerance) for pair in zip(actual, expected, strict=True)]
        case float(), float() if actual == pytest.approx(expected, rel=tolerance, abs=tolerance):
            return expected
    return actual


def copy_users_files(folder="."):
    for path in (HERE / "files").glob("*.*"):
        shutil.copy(path, folder)


def hands_of(event, db=None):
    """An event's hands as a digest, whatever their ids. The first are spelled out too."""

    def rows(columns, view, order):
        query = f"SELECT hand_id, {columns} FROM {view} WHERE event_id = ? ORDER BY {order}"
        return [list(row.values()) for row in arena.run_sql(query, [event], db=db)]

    words = defaultdict(list)
    for hand, deal, rotation, board, position, bot, cards, won in rows(
        "deal, rotation, board, position, bot, cards, won", "results", "position"
    ):
        if position == 0:
            words[hand].append(f"{deal or 0:04}/{rotation} [{board}]")
        words[hand].append(f"{bot} {cards} {won:+g}")
    moves = "actions JOIN results USING (hand_id, position)"
    for hand, position, kind, amount in rows("position, kind, amount", moves, "number"):
        words[hand].append(f"{position} {kind} {amount:g}".removesuffix(" 0"))
    hands = sorted(map(", ".join, words.values()))
    digest = sha256("\n".join(hands).encode()).hexdigest()[:16]
    return {"hands": len(hands), "digest": digest, "first": hands[:2]}
