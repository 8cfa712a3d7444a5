"""However valid TOML is laid out, its hands are found."""

import tomllib
from pathlib import Path

import pytest

from arena.hands.formats.importing import import_hands
from tests.support.commands import sql
from tests.support.histories import heads_up

HAND = heads_up("d dh p1 ????, d dh p2 ????, p2 f")
FIELDS = HAND.strip().splitlines()
INLINE = f"{{{', '.join(FIELDS)}}}"
USERS_FIELDS = [
    "_note = '''\n[Final table]\n'''",
    '_note = """\n[2]\nvariant = \\"""\n[3]\n"""',
    "_note = '''it's''' # '''\n_other = \"'''\"",
    "_note = ['''a''', '''\n[b]\nSTATE:0:f:|:50|-50:a|b\n''''']",
    "_x = [\n  ['a'],\n  ['b']\n]",
    "_x = [\n  [1]  # first\n\n  # more\n  , [\n[2]\n]\n]",
    "_x = [\n['''\nb''']]",
    "_x = {variant = 'PO'}",
]


def places(text):
    tomllib.loads(text)
    Path("a.phh").write_text(text, encoding="utf-8")
    assert import_hands("a.phh").refusals == []
    return [place.removeprefix("a.phh, ") for (place,) in sql("SELECT place FROM imports")]


@pytest.mark.parametrize("field", USERS_FIELDS)
@pytest.mark.parametrize("is_first", [False, True])
def test_a_users_field_is_no_section(field, is_first):
    hand = f"\n{field}{HAND}" if is_first and "STATE" not in field else f"{HAND}{field}\n"
    assert places(hand) == ["line 1"]
    second = hand.count("\n") + 1
    assert places(f"[1]{hand}[2]{hand}")[1:] == [f"section [2], line {second}"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (f'["1.5"]{HAND}["1.6"]{HAND}', ["1.5", "1.6"]),
        (f'[1]{HAND}["1.5"]{HAND}', ["1", "1.5"]),
        (f"[ 'a, [b]' ]  # one{HAND}[_c]{HAND}", ["a, [b]", "_c"]),
        (f"[day.one]{HAND}[day.two]{HAND}", ["day.one", "day.two"]),
        (f"[[hands]]{HAND}[[hands]]{HAND}", ["hands", "hands"]),
        (f"[1]{HAND}[1._notes]\nactions = 3\n[[1.more]]\n[2]{HAND}[_notes]\nx = 1", ["1", "2"]),
        (f"title = 'Hand #1'\n[about]\nby = 'me'\n[1]{HAND}", ["1"]),
        (f"1 = {INLINE}\n2 = {INLINE}", ["1", "2"]),
        ("".join(f"{name}.{field}\n" for field in FIELDS for name in "ab"), ["a", "b"]),
    ],
)
def test_sections_may_have_any_name(text, names):
    assert [place.rpartition(", line")[0] for place in places(text)] == [
        f"section [{name}]" for name in names
    ]


@pytest.mark.parametrize("table", ["[_notes]\nactions = 1", "[notes]\nx = 1", "[[_notes]]"])
def test_a_single_hand_may_have_tables_of_its_own(table):
    assert places(f"{HAND}{table}") == ["line 1"]


@pytest.mark.parametrize("broken", [HAND.removesuffix("]\n") + "\n", "\n", "\nmin_bet = 1\n"])
def test_a_section_that_is_cut_short_costs_one_hand(broken):
    Path("a.phhs").write_text(f"[1]{HAND}[2]{broken}[3{HAND}[4]")
    summary = import_hands("a.phhs")
    assert summary.kept == 2
    assert [each.place.partition(",")[0] for each in summary.refusals] == [
        "section [2]",
        "section [4]",
    ]
