import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

from arena import ArenaError, run_tournament
from arena.tournaments.tables import lineups_after_leaving, round_robin
from tests.support.bots import native, write
from tests.support.commands import by_label, stored_matches

OPTIONS = {"hands": 12, "seed": 1, "isolation": "none"}
FIELD = ["bluffer", "caller", "random"]


@pytest.fixture
def folder():
    native("in/a.py")
    native("in/b.py", "return FOLD")
    native("in/c.py", "return raise_to(view.min_raise_to) if view.can_raise else CALL")
    native("in/d/src/bot.py")
    run_tournament(["in"], **OPTIONS)
    return Path("in")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "lost"),
    [
        (lambda: Path("in/b.py").unlink(), "b"),
        (lambda: shutil.rmtree("in/d"), "d"),
        (lambda: Path("in/b.py").rename("in/e.py"), "b"),
        (lambda: Path("in/d").rename("in/e"), "d"),
        (lambda: write("in/b.py", "# I give up"), "b"),
    ],
    ids=["file", "subfolder", "renamed file", "renamed subfolder", "emptied"],
)
def test_what_a_folder_has_lost_is_withdrawn(cli, folder, change, lost):
    change()
    result = cli("tournament", "--resume", folder, "--json")
    assert f"{lost} is no longer among its folder's bots, and is withdrawn" in result.stderr
    fresh = run_tournament([folder], db="fresh.db", **OPTIONS)
    assert json.loads(result.stdout) == json.loads(json.dumps(fresh.as_json()))
    assert "withdrawn" not in cli("tournament", "--resume").stderr


def test_a_missing_file_stops_a_resume_that_does_not_name_its_folder(cli, folder):
    (folder / "b.py").unlink()
    native("late/e.py")
    for named in ([], ["late"]):
        refusal = cli("tournament", "--resume", *named, status=2).stderr
        assert refusal.endswith("add --withdraw b\n")
    for _ in range(2):  # as after Ctrl-C
        result = cli("tournament", "--resume", "--withdraw", "b", "--json")
        assert {row["bot"] for row in json.loads(result.stdout)["standings"]} == {*"acd"}


def test_a_withdrawn_submission_comes_back_when_its_folder_is_named_again(folder, caplog):
    whole = run_tournament(resume=True)
    assert {*by_label(run_tournament([folder], resume=True, withdraw=["a", "b"]))} == {*"cd"}
    assert "naming the folder will enter it again" in caplog.text
    assert {*by_label(run_tournament(resume=True))} == {*"cd"}
    assert run_tournament([folder], resume=True) == whole


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [{}, {"seats": 3}, {"seats": 4}, {"seats": 6}, {"format": "gauntlet", "seats": 3}],
    ids=str,
)
def test_the_rest_end_as_if_it_had_never_entered(options):
    run_tournament([*FIELD, "late=bluffer"], **OPTIONS, **options)
    board = run_tournament(resume=True, withdraw="late")
    assert board == run_tournament(FIELD, db="fresh.db", **OPTIONS, **options)


def test_one_bot_may_take_anothers_place():
    run_tournament(["caller", "random"], **OPTIONS)
    board = run_tournament(["bluffer"], resume=True, withdraw="random")
    assert board == run_tournament(["caller", "bluffer"], db="fresh.db", **OPTIONS)


def test_a_lone_blackjack_player_may_remain_but_not_none():
    run_tournament(["flat17", "optimal"], game="blackjack", seats=1, **OPTIONS)
    assert [*by_label(run_tournament(resume=True, withdraw="flat17"))] == ["optimal"]
    with pytest.raises(ArenaError, match="too few bots"):
        run_tournament(resume=True, withdraw="optimal")


@pytest.mark.parametrize(("bots", "seats"), [(13, 9), (12, 6), (30, 6), (10, 3)])
def test_in_a_balanced_selection_the_empty_seats_are_shared_out(bots, seats):
    old = [[f"{bot:02}" for bot in table] for table in round_robin(bots, seats)]
    labels = [f"{bot:02}" for bot in range(1, bots)]
    tables = [table for table in old if "00" not in table]
    tables += lineups_after_leaving(labels, old, seats)
    assert {len({*table}) for table in tables} == {seats}
    assert len({frozenset(table) for table in tables}) == len(tables)
    places = Counter(label for table in tables for label in table)
    assert sorted(places) == labels
    assert max(places.values()) - min(places.values()) <= 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--resume", "--withdraw", "bluffer"], "bluffer is the challenger"),
        (["--resume", "--withdraw", "caller", "--withdraw", "random"], "too few bots"),
        (
            ["--resume", "--withdraw", "caler"],
            "no entry 'caler' to withdraw. Did you mean 'caller'",
        ),
        (["--withdraw", "caller"], "--withdraw goes with --resume"),
    ],
)
def test_a_refusal_withdraws_nobody(cli, arguments, message):
    board, matches = run_tournament(FIELD, format="gauntlet", **OPTIONS), stored_matches()
    assert message in cli("tournament", *arguments, status=2).stderr
    assert (run_tournament(resume=True), stored_matches()) == (board, matches)


def test_a_late_submission_does_not_replace_a_bundled_namesake(folder):
    run_tournament(["caller"], resume=True)
    native("in/caller.py")
    for _ in range(2):
        board = run_tournament([folder], resume=True)
        assert {*by_label(board)} == {*"abcd", "caller", "in/caller"}
