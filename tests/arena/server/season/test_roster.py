"""Importing a roster: what is read, what is refused, and what a second import changes."""

import csv
import io
from contextlib import closing
from types import SimpleNamespace

import pytest

from arena.errors import ArenaError
from arena.server.season import roster
from arena.server.season.roster_file import MAX_ROWS, read_roster
from arena.server.season.teams import MAX_TEAMS, viewer_of
from storage.database import Database
from storage.members import read_members
from storage.teams import read_teams, read_tokens, withdraw_team
from tests.support.databases import database_in

HEAD = "team,id,name,email\n"
CLASS = HEAD + 'Reds,007,"Student, 1",s1@example.org\nReds,08,Étudiant 2,\nBlues,9,Student 3,\n'
READ = [
    ("Reds", "007", "Student, 1", "s1@example.org"),
    ("Reds", "08", "Étudiant 2", ""),
    ("Blues", "9", "Student 3", ""),
]


@pytest.fixture
def season(tmp_path):
    with closing(Database(database_in(tmp_path), create=True)) as database:
        yield SimpleNamespace(database=database, bots=SimpleNamespace(house=["caller"]))


def imported(season, text, **options):
    return roster.import_roster(season, text.encode(), **options)


def stored(season):
    names = {team.id: team.name for team in read_teams(season.database)}
    return [(names[x.team], x.id, x.name, x.email) for x in read_members(season.database)]


def tokens_in(result):
    return list(csv.DictReader(io.StringIO(result.tokens.removeprefix("\ufeff"))))


@pytest.mark.parametrize(
    "text",
    [
        CLASS,
        "\ufeff" + CLASS.replace("\n", "\r\n"),
        CLASS.replace("\n", "\r").strip(),
        CLASS.replace("\n", "\n\n,,,\n"),
        "Team,,,\nSpring term,,,\n\n" + CLASS,
        CLASS.replace("Reds,", " Reds\u00a0, ").replace("É", "E\u0301"),
        CLASS.replace("007", '"=""007"""').replace("08", "'08"),
        "sep=;\nTeam;ID;Name;E-mail\nReds;007;Student, 1;s1@example.org\nReds;08;Étudiant 2\n"
        "Blues;9;Student 3;;\n",
        "First name\tSurname\tID number\tNotes\tEmail address\tGroups\n"
        'Student,\t1\t007\t"two\nlines"\ts1@example.org\tReds\n'
        "Étudiant\t2\t08\t\t\tReds\nStudent\t3\t9\t\t\tBlues\n",
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(text):
    assert [row[1:] for row in read_roster(text.encode())] == READ


@pytest.mark.parametrize(
    ("row", "told"),
    [
        (",10,Student 4,", "Row 6: it has no team"),
        ("Greens,,Student 4,", "Row 6: Student 4 has no id"),
        ("Greens,08,Student 4,", "Row 6: the id 08 is in row 3 too"),
        ("Greens,1.23E+11,Student 4,", "Row 6: the id 1.23E.11 has been rounded"),
        ("Greens,10,Student, 4,s4@example.org", "Row 6: it has more cells than headings"),
        ('Greens,10,"Student 4,\nGreens,11,Student 5,', "Row 6: a quotation mark is never closed"),
        ("Caller,10,Student 4,", "Row 6: The name 'Caller' is a bot's"),
        ("Greens,10,\0,", "Row 6: .* has a character that is not printable"),
        ("Total: 3", "Row 6: 'Total: 3' has no member"),
        ("Greens,10," + "x" * 200_000, "Row 6: a cell is too long"),
        ("\n".join(f"Team {x},a{x}" for x in range(MAX_TEAMS)), "at most 200 teams"),
        ("Reds\n" * MAX_ROWS, "at most 2,000 rows"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_row_is_named_and_nothing_is_stored(season, row, told):
    with pytest.raises(ArenaError, match=told):
        imported(season, f"{CLASS}\n{row}\n")
    assert read_teams(season.database) == read_tokens(season.database) == []


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (b"", "no column headed “team”"),
        (b"id,name\n1,Student 1\n", "no column headed “team”"),
        (b"team,name\nReds,Student 1\n", "in a column headed “id”"),
        (b"team,id,ID\nReds,1,2\n", "two columns headed “id”"),
        (HEAD.encode(), "no rows"),
        (CLASS.encode("cp1252"), "Save it as “CSV UTF-8”"),
        (CLASS.encode("utf-16"), "Save it as “CSV UTF-8”"),
    ],
)
def test_a_file_that_is_no_roster_is_told_why(content, told):
    with pytest.raises(ArenaError, match=told):
        read_roster(content)


def test_a_failure_while_storing_leaves_nothing(season, monkeypatch):
    monkeypatch.setattr(roster, "add_tokens", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        imported(season, CLASS)
    assert read_teams(season.database) == stored(season) == []


def test_each_member_gets_its_teams_token_once(season):
    first = imported(season, CLASS)
    assert (first.teams, first.members, first.new_teams) == (2, 3, ["Reds", "Blues"])
    assert (stored(season), first.changes) == (READ, [])
    told = [(x["id"], viewer_of(season.database, x["token"]).name) for x in tokens_in(first)]
    assert told == [("007", "Reds"), ("08", "Reds"), ("9", "Blues")]
    assert imported(season, CLASS) == imported(season, first.tokens) == (2, 3, [], [], None)
    again = tokens_in(imported(season, CLASS, new_tokens=True))
    assert viewer_of(season.database, again[2]["token"]).name == "Blues"
    assert len(read_tokens(season.database)) == 4


def test_a_second_import_says_what_it_changed(season):
    imported(season, CLASS + "Pinks,5,Student 5,\nGreys,6,,\n")
    withdraw_team(season.database, 4, True)
    rows = "REDS,007,Student 1,s1@example.org\nreds,4,Student 4,\nGreens,9,Student 3,\nGreys,6\n"
    second = imported(season, HEAD + rows)
    assert second.changes == [
        "Student 1 (007) has another name.",
        "Student 4 (4) joined Reds.",
        "Student 3 (9) moved from Blues to Greens.",
        "Étudiant 2 (08) left Reds.",
        "Not in the file, and still in the season: Blues, Pinks.",
        "Still withdrawn: Greys.",
    ]
    assert [row["team"] for row in tokens_in(second)] == second.new_teams == ["Greens"]
    now = [("Reds", "007"), ("Reds", "4"), ("Pinks", "5"), ("Greys", "6"), ("Greens", "9")]
    assert [member[:2] for member in stored(season)] == now


def test_a_list_of_teams_alone_leaves_their_members(season):
    imported(season, CLASS)
    assert imported(season, "Team\nReds\nBlues\nGreens\n")[:4] == (3, 0, ["Greens"], [])
    assert stored(season) == READ


def test_an_id_that_has_lost_its_zeros_is_not_taken_for_a_newcomer(season):
    imported(season, CLASS)
    with pytest.raises(ArenaError, match="Row 2: the id 7 was 007"):
        imported(season, CLASS.replace("007", "7"))
    assert stored(season) == READ


def test_a_name_like_a_formula_stays_text_and_comes_back_the_same(season):
    first = imported(season, HEAD + "=1+1,1,@Student,\n")
    assert [(x["team"], x["name"]) for x in tokens_in(first)] == [("'=1+1", "'@Student")]
    assert imported(season, first.tokens) == (1, 1, [], [], None)
