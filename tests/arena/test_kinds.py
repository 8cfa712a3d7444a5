"""Code asks a kind of event what it is like, and never compares its name."""

import re
from pathlib import Path

import pytest

import arena
from arena._support.kinds import KINDS, kind_of
from storage.records import EventRecord

NAME = "[\"'](?:{})[\"']".format("|".join([*KINDS, "tournament"]))
COMPARISON = re.compile(
    rf"[=!]= *{NAME}|{NAME} *[=!]=|\bin [(\[{{][^)\n]*{NAME}|{NAME} (not )?in \w*(kind|format)"
    rf"|\bcase {NAME}"
)


@pytest.mark.parametrize(
    "line",
    [
        'if event.kind == "import":',
        "{% if 'freezeout' != format %}",
        'overview.kind not in ("training", "play")',
        '"comparison" in formats',
        'case "ladder":',
    ],
)
def test_a_comparison_is_recognised(line):
    assert COMPARISON.search(line)


def test_no_code_or_template_compares_the_name_of_a_kind():
    root = Path(arena.__file__).parent
    files = [*root.rglob("*.py"), *root.rglob("*.html")]
    found = [
        f"{file.relative_to(root)}: {line.strip()}"
        for file in files
        if file != root / "_support" / "kinds.py"
        for line in file.read_text().splitlines()
        if COMPARISON.search(line)
    ]
    assert found == []


@pytest.mark.parametrize(
    ("stored_kind", "stored_format"),
    [
        ("tournament", "round-robin"),
        ("tournament", "gauntlet"),
        ("tournament", "freezeout"),
        ("tournament", "ladder"),
        ("comparison", "comparison"),
        ("training", "training"),
        ("import", "import"),
        ("play", "play"),
    ],
)
def test_each_kind_keeps_the_names_that_it_is_stored_under(stored_kind, stored_format):
    kind = kind_of(EventRecord(1, stored_kind, "holdem", {"format": stored_format}, True))
    assert (kind.family, kind.name) == (stored_kind, stored_format)
