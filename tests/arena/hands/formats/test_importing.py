import json
import unicodedata
from pathlib import Path

import pytest
from pokerkit import HandHistory

from arena import ArenaError, run_tournament
from arena.hands.formats import importing, sources
from arena.hands.formats.exporting import export_hands
from arena.hands.formats.importing import import_hands
from tests.support.commands import sql
from tests.support.histories import SPLIT_POT, edited, stored_hands, write_hands

UNSEEN = [("AsKd", "????"), ("AhKc", "????")]
NO_RESULTS = ("finishing_stacks = [95, 103, 102]", "")
IN_CENTS = [
    ("[5, 10, 0]", "[0.05, 0.10, 0]"),
    ("min_bet = 10", "min_bet = 0.1"),
    ("cbr 10", "cbr 0.10"),
    ("[95, 103, 102]", "[99.95, 100.03, 100.02]"),
]
LIMIT = [("'NT'", "'FT'"), ("min_bet = 10", "small_bet = 10\nbig_bet = 30"), ("cbr 10", "cbr 30")]


def numbered(*numbers):
    return [f"{SPLIT_POT}hand = {number}\n" for number in numbers]


def counts(summary):
    return summary.kept, summary.known, summary.refused


def test_a_hand_is_stored_as_the_dealer_played_it(cli):
    Path("hand.phh").write_text(SPLIT_POT, encoding="utf-8")
    output = cli("import", "hand.phh").stdout
    assert output == "Kept 1 hand as tournament 1, skipped 0 already stored, and refused 0.\n"
    assert sql("SELECT bot, version, cards, board, won, won_bb FROM results") == [
        ("Zoë", None, "7c2d", "Ad9h8s4c3d", -5, -0.5),
        ("José", None, "AsKd", "Ad9h8s4c3d", 3, 0.3),
        ("Łukasz", None, "AhKc", "Ad9h8s4c3d", 2, 0.2),
    ]
    assert sql("SELECT street, pot, showdown, all_in FROM hands") == [("river", 45, 1, 0)]
    assert sql("SELECT place, details FROM imports") == [("hand.phh, line 1", None)]


@pytest.mark.parametrize(
    ("edits", "won", "pokerkit_agrees"),
    [
        ([("103, 102", "102.5, 102.5")], [-5, 2.5, 2.5], False),
        ([("103, 102", "101.75, 101.75")], [-5, 1.75, 1.75], False),  # a rake
        ([NO_RESULTS], [-5, 3, 2], True),
        (IN_CENTS, [-5, 3, 2], False),
        (LIMIT, [-5, 3, 2], True),
        ([("min_bet = 10", "min_bet = 5")], [-5, 3, 2], True),
        ([("[0, 0, 0]", "[0, 10, 0]"), ("103, 102", "98, 107")], [-5, -2, 7], True),
        ([("p3 sm AhKc", "p3 sm"), ("103, 102", "125, 80")], [-5, 25, -20], True),
        ([("[100, 100, 100]", "[inf, 100, inf]"), NO_RESULTS], [-5, 3, 2], False),
        ([("7c2d", "????")], [-5, 3, 2], True),
        ([("AhKc", "????"), NO_RESULTS], [-5, 25, -20], True),
        (UNSEEN, [-5, 3, 2], False),
        ([UNSEEN[1], ("103, 102", "80, 125")], [-5, -20, 25], False),
        (
            [("players", "hand = 'A-1'\ntime = 20:15:00\nseats = [9, 2, 4]\nplayers")],
            [-5, 3, 2],
            True,
        ),
    ],
)
def test_odd_hands_keep_their_results_and_survive_a_round_trip(edits, won, pokerkit_agrees):
    assert import_hands(write_hands("odd.phhs", edited(*edits))).kept == 1
    assert [each for (each,) in sql("SELECT won FROM seats")] == won
    export_hands("out.phhs")
    assert counts(import_hands("out.phhs")) == (0, 1, 0)
    assert import_hands("out.phhs", "other.db").kept == 1
    assert stored_hands("other.db") == stored_hands()
    for query in ("SELECT details FROM imports", "SELECT seat FROM seats"):
        assert sql(query, db="other.db") == sql(query)

    (history,) = HandHistory.loads_all(Path("out.phhs").read_text("utf-8"))
    *_, end = history
    assert not end.status
    assert not pokerkit_agrees or end.stacks == history.finishing_stacks


def test_amounts_go_out_in_the_units_that_they_came_in(cli):
    import_hands(write_hands("cents.phhs", edited(*IN_CENTS)))
    assert sql("SELECT details FROM imports") == [('{"chip": "0.01"}',)]
    assert "finishing_stacks = [99.95, 100.03, 100.02]" in cli("export").stdout
    hand = json.loads(cli("export", "--format", "jsonl").stdout)
    assert (hand["pot"], hand["seats"][0]["won"], hand["seats"][0]["won_bb"]) == (0.45, -0.05, -0.5)


def test_a_rake_is_counted(cli):
    raked = edited(("103, 102", "101, 101"))
    assert "net of a rake: 1." in cli("import", write_hands("a.phhs", raked, SPLIT_POT)).stdout


@pytest.mark.parametrize(
    ("players", "labels"),
    [
        ("", ["p1", "p2", "p3"]),
        ("players = ['twin', ' twin ', '']", ["twin", "twin", "p3"]),
        ('players = ["a\\u001b[2J", "b\\nc", 7]', ["a\\x1b[2J", "b c", "7"]),
    ],
)
def test_players_are_named_somehow(players, labels):
    import_hands(write_hands("a.phhs", edited(("players = ['Zoë', 'José', 'Łukasz']", players))))
    assert [bot for (bot,) in sql("SELECT bot FROM results ORDER BY position")] == labels


@pytest.mark.parametrize(
    ("edits", "reason"),
    [
        ([("cbr 10", "cbr 9")], "action 11 'p2 cbr 9': the legal actions are"),
        ([("min_bet = 10", "min_bet = ")], "not valid PHH: Invalid value (at line 18,"),
        ([("'NT'", "'NT")], "not valid PHH"),
        ([("103, 102", "102, 103")], "the dealer has [95, 103, 102]"),
        ([("103, 102", "103, 90")], "the dealer has"),  # too much for a rake
        ([("95, 103", "94, 103")], "the dealer has"),  # losers pay no rake
        ([*UNSEEN, ("95, 103, 102", "96, 102, 102")], "cards that it does not give"),
        ([*UNSEEN, NO_RESULTS], "cards that it does not give"),
        ([(" 'p2 sm AsKd', 'p3 sm AhKc',", ""), UNSEEN[1], NO_RESULTS], "it does not give"),
        ([("'p3 cc', 'p2 sm AsKd', 'p3 sm AhKc',", "")], "it stops before the hand is over"),
        ([("'Zoë', ", "")], "players has 2 names for 3 players"),
        ([("Zoë", "Z" * 201)], "more than 200 characters"),
        ([("min_bet", f"# {'x' * 2**22}\nmin_bet")], "over the limit of 4 MB for a hand"),
    ],
)
def test_a_bad_hand_is_named_and_the_rest_are_kept(cli, edits, reason):
    write_hands("mixed.phhs", SPLIT_POT, edited(*edits), *numbered(3))
    problem, summary = cli("import", "mixed.phhs", status=1).stdout.splitlines()
    assert problem.startswith("mixed.phhs: section [2], line 14: ")
    assert reason in problem
    assert summary == "Kept 2 hands as tournament 1, skipped 0 already stored, and refused 1."
    assert sql("SELECT deal FROM hands") == [(None,), (3,)]


def test_importing_twice_adds_nothing_however_the_file_was_saved():
    text = Path(write_hands("first.phhs", *numbered(1, 2, 3))).read_text("utf-8")
    import_hands("first.phhs")
    resaved = "\ufeff# notes\n" + unicodedata.normalize("NFD", text).replace("[2]", "[b]  # two")
    Path("second.txt").write_bytes(resaved.replace("\n", "\r\n\r\n").encode())
    summary = import_hands(["first.phhs", "second.txt"])
    assert (summary.tournament, *counts(summary)) == (None, 0, 6, 0)
    assert sql("SELECT count(*) FROM events") == [(1,)]


def test_files_that_overlap_give_each_hand_once():
    files = [write_hands("a.phhs", *numbered(1, 2)), write_hands("b.phhs", *numbered(2, 3))]
    assert counts(import_hands(files)) == (3, 1, 0)
    assert counts(import_hands(write_hands("c.phhs", *numbered(4, 3)))) == (1, 1, 0)
    assert sql("SELECT DISTINCT event_id, deal FROM results") == [(1, 1), (1, 2), (1, 3), (2, 4)]


def test_hands_that_were_played_alike_are_all_kept():
    assert counts(import_hands(write_hands("two.phhs", SPLIT_POT, SPLIT_POT))) == (2, 0, 0)
    assert counts(import_hands(write_hands("three.phhs", *[SPLIT_POT] * 3))) == (1, 2, 0)
    assert import_hands(write_hands("elsewhere.phhs", f"{SPLIT_POT}table = 2")).kept == 1


@pytest.mark.parametrize(
    "options", [{"hands": 12}, {"format": "freezeout", "stack": 20, "games": 3}]
)
def test_a_database_knows_the_hands_that_were_played_in_it(options, monkeypatch):
    monkeypatch.setattr(importing, "BATCH_SIZE", 7)
    board = run_tournament(["caller", "bluffer"], seats=3, seed=1, workers=1, **options)
    export_hands("own.phhs")
    assert counts(import_hands("own.phhs")) == (0, board.hands, 0)
    [(renamed,)] = sql("SELECT count(DISTINCT hand_id) FROM results WHERE bot = 'bluffer'")
    Path("theirs.phhs").write_text(Path("own.phhs").read_text().replace("bluffer", "other"))
    assert counts(import_hands("theirs.phhs")) == (renamed, board.hands - renamed, 0)


def test_an_interrupted_import_is_finished_by_running_it_again(cli, monkeypatch):
    write_hands("long.phhs", *numbered(*range(5)))
    monkeypatch.setattr(importing, "BATCH_SIZE", 2)
    with monkeypatch.context() as patch:
        record = importing.recording_of

        def interrupt_the_fourth(replay):
            if replay.recorded.number == 3:
                raise KeyboardInterrupt
            return record(replay)

        patch.setattr(importing, "recording_of", interrupt_the_fourth)
        assert "Import the same files" in cli("import", "long.phhs", status=130).stderr
    assert counts(import_hands("long.phhs")) == (3, 2, 0)
    assert sql("SELECT id, finished_at IS NOT NULL FROM events") == [(1, 1)]
    assert sql("SELECT count(*) FROM entries") == [(3,)]


def test_a_file_that_cannot_be_read_costs_only_itself(cli):
    Path("README").write_text("These are hands.")
    write_hands("good.phhs", SPLIT_POT)
    summary = json.loads(cli("import", "README", "good.phhs", "--json", status=1).stdout)
    assert (summary["kept"], summary["refused"]) == (1, 0)
    assert [(each["file"], each["place"]) for each in summary["refusals"]] == [("README", None)]


def test_bad_input_leaves_no_database(monkeypatch):
    monkeypatch.setattr(sources, "MAX_PIPE_BYTES", 2**20)
    write_hands("good.phhs", SPLIT_POT)
    Path("empty.phh").touch()
    Path("old.phh").write_bytes("players = ['Zoë']".encode("latin-1"))
    for files, message in [
        (["good.phhs", "typo.phhs"], "There is no file typo.phhs"),
        (".", "is a folder"),
        ("empty.phh", "holds no"),
        ("old.phh", "not UTF-8"),
        ("/dev/zero", "over the limit of 1 MB for a pipe"),
    ]:
        with pytest.raises(ArenaError, match=message):
            import_hands(files)
    assert not Path("arena.db").exists()
