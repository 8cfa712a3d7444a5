import re
from pathlib import Path

import pytest

import arena
from arena._support.database import find_event, open_database
from arena.analysis.reports import contents
from arena.analysis.reports.report import write_report
from arena.errors import ArenaError
from tests.arena.analysis.reports.reading import figures, sections, words
from tests.support.bots import native, write
from tests.support.commands import sql

SEED = "5eed5eed5eed5eed"
QUICK = {"seed": SEED, "workers": 1, "isolation": "none"}
THREE = ["random", "bluffer", "caller"]


def play(bots=THREE, **options):
    return arena.run_tournament(bots, **QUICK, **options)


def test_the_figures_are_those_of_the_stored_hands():
    board = play(hands=200, rank_by="adjusted")
    report = sections()
    totals = dict(sql("SELECT bot, sum(won_bb) FROM results GROUP BY bot"))
    bots = [row.bot for row in board.standings]
    assert "Ranked by adjusted winnings" in report["leaderboard"]
    for row in board.standings:
        shown = rf"{row.bot} {re.escape(f'{row.adjusted_bb_per_100:+,.1f}')} ±\S+ (\S+) ±"
        real = re.search(shown, words(report["leaderboard"]))[1]
        assert float(real.replace(",", "")) == pytest.approx(totals[row.bot] / 4, abs=0.06)

    real, adjusted = (figure["data"][3:] for figure in figures(report["winnings"]))
    assert {line["name"]: line["y"][-1] for line in real} == pytest.approx(totals, abs=0.5)
    assert [line["y"][-1] for line in adjusted] == pytest.approx(
        [row.adjusted_bb_per_100 * 4 for row in board.standings], abs=0.5
    )

    (cells,) = figures(report["crosstable"])[0]["data"]
    lead = board.crosstable["bluffer"]["random"].lead
    row, column = bots.index("bluffer"), bots.index("random")
    assert cells["text"][row][column].startswith(f"{lead:+,.0f}<br>±")
    assert cells["z"][row][column] == -cells["z"][column][row] > 0

    (wins,) = figures(report["profiles"])[2]["data"]
    ace_low = sql(
        "SELECT won_bb FROM results WHERE bot = ? AND substr(cards, 2, 1) != substr(cards, 4, 1)"
        " AND (cards GLOB 'A?2?' OR cards GLOB '2?A?')",
        bots[0],
    )
    assert (wins["text"][12][0], wins["customdata"][12][0]) == ("A2o", len(ace_low))
    assert wins["z"][12][0] == pytest.approx(sum(sum(ace_low, ())) / len(ace_low), abs=0.06)


def test_the_biggest_hands_are_the_biggest_and_of_different_deals():
    play(["random", "caller"], hands=200, stack="1000bb")
    ids = re.findall(r"<small>hand (\d+)", sections()["hands"])
    pots = [sql("SELECT pot FROM hands WHERE id = ?", each)[0] for each in ids]
    assert pots == sql("SELECT max(pot) FROM hands GROUP BY deal ORDER BY 1 DESC LIMIT 10")


def test_an_endless_hand_is_cut():
    raiser = native("raiser.py", "return raise_to(view.min_raise_to) if view.can_raise else CALL")
    play([raiser, raiser], hands=2, stack="2000bb")
    hands = sections()["hands"]
    assert "has the rest" in hands
    assert "Result (pot 40,000)" in hands
    assert hands.count("\n") < 400


def test_it_shows_faults_and_output_but_no_seed_folder_or_code(tmp_path):
    act = """
        print("I am", __file__)
        if view.street == "river":
            open(__file__ + ".weights")  # my secret
        return CALL
    """
    play([native(tmp_path / "private" / "leaky.py", act), "caller"], hands=20)
    report = sections()
    assert "leaky : crash × 20" in words(report["faults"])
    assert "…/leaky.py.weights" in report["faults"]
    assert "I am …/leaky.py" in report["hands"]
    page = Path("report.html").read_text("utf-8")
    assert not [x for x in (SEED, tmp_path.name, "private/", "my secret") if x in page]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "section", "expected"),
    [
        ({"format": "freezeout", "games": 4}, "crosstable", "Places that the row finishes ahead"),
        ({"format": "gauntlet", "hands": 20}, "winnings", "not corrected for unequal opposition"),
        ({"seats": 6, "hands": 12}, "crosstable", "outdoes the column at shared tables"),
        ({"game": "limit", "hands": 2}, "leaderboard", "no interval"),
        ({"hands": 20}, "leaderboard", "Bot Real bb/100 Adjusted bb/100"),
    ],
)
def test_each_kind_of_tournament_is_explained(options, section, expected):
    play(**options)
    assert expected in words(sections()[section])


@pytest.mark.parametrize(("seats", "where"), [(1, "on the same cards"), (2, "at shared tables")])
def test_blackjack_has_its_own_words_and_no_poker(seats, where):
    timid = write(
        "timid.py",
        """
        from arena import Bot

        class Timid(Bot):
            games = ("blackjack",)

            def act(self, view):
                return None
        """,
    )
    play(["flat17", timid], game="blackjack", seats=seats, hands=20)
    report = sections()
    assert set(report) == {"header", "leaderboard", "crosstable", "winnings", "profiles", "faults"}
    text = words(report["header"].partition("<body>")[2])
    assert f"{seats}-seat round-robin" in text
    assert "chasing dealer" in text
    assert where in report["crosstable"]
    assert not re.search("blind|fold|VPIP|Run-off|Adjusted|Heads-up", text, re.IGNORECASE)
    (winnings,) = figures(report["winnings"])
    totals = dict(sql("SELECT bot, sum(won) FROM results GROUP BY bot"))
    assert {line["name"]: line["y"][-1] for line in winnings["data"][2:]} == totals
    ((wins,),) = sql("SELECT count(*) FROM results WHERE bot = 'flat17' AND won > 0")
    assert f"Won {wins / 20:.0%} {wins} of 20" in words(report["profiles"])


def test_a_comparison_is_the_default_only_without_a_tournament():
    arena.compare("random", "caller", hands=40, **QUICK)
    assert "Undecided: random and caller are" in words(sections()["leaderboard"])
    play(hands=2)
    arena.compare("random", "caller", hands=40, **QUICK)
    assert "Tournament 2" in sections()["header"]
    assert "Comparison 3" in sections(tournament=3)["header"]


def test_only_the_latest_version_of_a_bot_is_reported():
    play([native("mine.py", "1 / 0"), "caller"], hands=10)
    arena.run_tournament([native("mine.py", "return CALL  # mended")], resume=True, workers=1)
    report = sections()
    assert "None: no bot crashed" in report["faults"]
    assert report["profiles"].count("<bdi>mine</bdi>") == 1


def test_hands_against_a_superseded_version_are_left_out():
    play(
        [native("mine.py", "return raise_to(1000) if view.can_raise else CALL"), "caller"], hands=10
    )
    arena.run_tournament([native("mine.py", "return FOLD")], resume=True, workers=1)
    with open_database(None) as database:
        report = contents.contents_of(database, find_event(database, 1))
    assert [profile.style.hands for profile in report["profiles"].values()] == [10, 10]
    assert max(hand.stored.hand.pot for hand in report["hands"]) == 20


def test_an_unfinished_tournament_says_so_even_with_no_hands():
    play(hands=10)
    sql("UPDATE events SET finished_at = NULL")
    sql("DELETE FROM matches WHERE id > 3")
    assert "2 bots · 10 hands so far (unfinished)" in words(sections()["header"])
    sql("DELETE FROM matches")
    assert "No table has played" in sections()["header"]


def test_an_import_shows_its_busiest_players_with_real_winnings(cli, monkeypatch):
    monkeypatch.setattr("arena.analysis.reports.standings.MAX_LISTED_BOTS", 3)
    hands = [
        f"[{number}]\nvariant = 'NT'\nantes = [0, 0]\nblinds_or_straddles = [1, 2]\nmin_bet = 2\n"
        f"starting_stacks = [200, {200 + number}]\nplayers = ['regular', '{visitor}']\n"
        "actions = ['d dh p1 ????', 'd dh p2 ????', 'p2 f']\n"
        for number, visitor in enumerate("abcbdd", 1)
    ]
    cli("import", write("private/day.phhs", "".join(hands)))
    report = sections()
    assert "5 players · 6 hands" in words(report["header"])
    assert re.findall("<bdi>(.*?)</bdi>", report["leaderboard"]) == ["regular", "b", "d"]
    assert "Only the 3 players with the most hands" in report["leaderboard"]
    assert "Adjusted" not in report["leaderboard"] + report["winnings"]
    assert not figures(report["profiles"])
    assert "day.phhs" in report["hands"]
    assert "private" not in report["header"]


def test_bad_input_is_refused_and_costs_nothing(cli):
    assert "no database" in cli("report", status=2).stderr
    play(hands=2)
    write("report.html", "old")
    assert "no tournament 7" in cli("report", "--tournament", 7, status=2).stderr
    assert "is a database" in cli("report", "--out", "arena.db", status=2).stderr
    assert "no folder" in cli("report", "--out", "missing/report.html", status=2).stderr
    with pytest.raises(ArenaError, match="by its number"):
        write_report(tournament="latest")
    assert Path("report.html").read_text() == "old"
    assert cli("report").stderr == "Wrote report.html.\n"
    assert Path("report.html").read_text("utf-8").startswith("<!doctype html>")
