from itertools import combinations
from random import Random

import pytest

from arena.plugins.spec import BotSpec
from arena.server.season.ladder import update_field
from storage.database import Database
from storage.events import create_event, read_field
from storage.jobs import read_jobs
from storage.records import NewJob
from tests.support.databases import database_in
from tests.support.hands import described


@pytest.mark.slow
@pytest.mark.parametrize("seats", [1, 2, 3, 6])
def test_however_teams_come_change_and_go_everyone_has_a_table(seats):
    database, rng, versions = Database(database_in(), create=True), Random(seats), {}
    event, latest = create_event(database, "tournament", described("holdem"), {}, [], []), {}
    for step in range(40):
        for label in rng.sample("abcdefghijkl", rng.randint(1, 2)):
            if label not in latest or rng.random() < 0.5:  # or it comes back as it was
                latest[label] = str(step)
            versions[label] = latest[label]
            if rng.random() < 0.3:
                del versions[label]
        wanted = [BotSpec(label, "folder", "bot.py", version=x) for label, x in versions.items()]
        update_field(database, event, seats, wanted)
        entries, lineups = field = read_field(database, event)
        update_field(database, event, seats, wanted)
        assert read_field(database, event) == field

        tables = sorted(
            tuple(sorted(entries[x].label for x in table)) for table in lineups.values()
        )
        assert {entry.label: entry.version for entry in entries.values()} == versions
        if seats <= 2:
            assert tables == list(combinations(sorted(versions), seats))
        elif len(versions) > 1:
            assert {label for table in tables for label in table} == versions.keys()
            assert {len(table) for table in tables} == {seats}


@pytest.mark.parametrize("seats", [2, 3])
def test_a_bot_that_comes_back_has_its_old_tables_and_meets_those_who_came_meanwhile(seats):
    database = Database(database_in(), create=True)
    event = create_event(database, "tournament", described("holdem"), {}, [], [])

    def tables_with(labels):
        specs = [BotSpec(label, "folder", "bot.py", version=label) for label in labels]
        update_field(database, event, seats, specs)
        entries, tables = read_field(database, event)
        return {key: tuple(sorted(entries[x].label for x in tables[key])) for key in tables}

    before = tables_with("abcd")
    assert "a" not in str(tables_with("bcde"))
    after = tables_with("abcde")
    assert before.items() <= after.items()
    assert sorted(after.values()) == list(combinations("abcde", seats))


def test_a_ladder_is_cancelled_only_by_one_that_is_stored():
    database, job = Database(database_in(), create=True), NewJob("ladder", "Ladder")
    create_event(database, "tournament", described("holdem"), {}, [], [], job)
    create_event(database, "tournament", described("holdem"), {}, [], [], NewJob("final", "Final"))
    with pytest.raises(KeyError):
        create_event(database, "tournament", described("holdem"), {}, [], [["nobody"]], job)
    assert [each.cancelled for each in read_jobs(database).values()] == [False, False]
    create_event(database, "tournament", described("holdem"), {}, [], [], job)
    assert [each.cancelled for each in read_jobs(database).values()] == [True, False, False]
