"""Whatever we export imports again, here and in PokerKit."""

from pathlib import Path

import pytest
from pokerkit import HandHistory

from arena import run_tournament
from arena.hands.formats.exporting import export_hands
from arena.hands.formats.importing import import_hands
from tests.support.commands import sql
from tests.support.histories import SPLIT_POT, edited, heads_up, stored_hands, write_hands


def play(bots, **options):
    return run_tournament(bots, seed=1, workers=1, isolation="none", **options)


def assert_imports_again(name):
    count = export_hands(name)
    assert import_hands(name).known == count
    assert import_hands(name, f"{name}.db").kept == count


def test_a_phh_file_has_sections_only_if_it_has_many_hands(cli):
    import_hands(write_hands("a.phhs", SPLIT_POT))
    assert cli("export", "--out", "one.PHH").stderr == "Wrote 1 hand.\n"
    with Path("one.PHH").open("rb") as file:
        assert list(HandHistory.load(file))[-1].stacks == [95, 103, 102]

    import_hands(write_hands("b.phhs", f"{SPLIT_POT}hand = 2"))
    assert "Name this one .phhs" in cli("export", "--out", "two.phh").stderr
    assert len(list(HandHistory.loads_all(Path("two.phh").read_text("utf-8")))) == 2
    assert import_hands(["one.PHH", "two.phh"]).known == 3


@pytest.mark.slow
def test_hands_with_the_deepest_stacks():
    play(["a=bluffer", "b=bluffer"], hands=2, stack="10000bb")
    assert sql("SELECT max(json_array_length(moves)) FROM hands")[0][0] > 9_999
    for name in ("long.phhs", "long.log"):
        assert_imports_again(name)
        assert stored_hands(f"{name}.db") == stored_hands()


@pytest.mark.slow
def test_a_hand_of_over_a_megabyte():
    raises = (f"'p{2 - turn % 2} cbr {10 * turn + 20}'" for turn in range(60_000))
    text = heads_up("...", "2000000, 2000000").replace("'...'", f"{', '.join(raises)}, 'p2 f'")
    assert import_hands(write_hands("long.phhs", text)).refusals == []
    assert sql("SELECT won FROM seats") == [(600_000,), (-600_000,)]


@pytest.mark.slow
@pytest.mark.parametrize("game", ["holdem", "limit"])
def test_a_freezeout_at_the_highest_stakes(game):
    stakes = {"blinds": f"{5 * 10**7}/{10**8}", "stack": 10**12, "level_hands": 1}
    play(["random", "caller"], game=game, format="freezeout", seats=3, games=3, **stakes)
    assert_imports_again("out.phhs")
    assert stored_hands("out.phhs.db") == stored_hands()
    for history in HandHistory.loads_all(Path("out.phhs").read_text("utf-8")):
        assert list(history)[-1].stacks == history.finishing_stacks


@pytest.mark.parametrize("name", ["out.phhs", "out.log"])
def test_odd_labels(name):
    labels = ["\U0001f469\u200d\U0001f680 a\u00a0b", "a|%3A %257C 5%", "'''[1] #\\"]
    play([f"{label}=caller" for label in labels], seats=3, hands=3)
    assert_imports_again(name)
    assert stored_hands(f"{name}.db") == stored_hands()


def test_labels_with_their_accents_apart_are_recognised():
    play(["Zoe\u0308=caller", "Jose\u0301=caller"], hands=2)
    assert_imports_again("out.phhs")


def test_a_fingerprint_stays_what_databases_have_stored():
    import_hands(write_hands("a.phhs", edited(("José", "a\u00a0b\u200dc"))))
    assert [each.hex() for (each,) in sql("SELECT fingerprint FROM imports")] == [
        "b4f95239ce87e5f6ae732dcb00000001"
    ]
