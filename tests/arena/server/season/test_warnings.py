from contextlib import closing
from datetime import timedelta
from types import SimpleNamespace

from arena.server.season.warnings import event_warnings
from storage.assignments import AssignmentRecord, add_assignment, save_extension
from storage.database import Database
from storage.events import now
from storage.members import add_teams
from tests.support.databases import database_in


def test_a_final_after_the_deadline_warns_only_while_a_team_has_an_extension():
    event = SimpleNamespace(id=1, finished=False, published=False)
    final = SimpleNamespace(assignment=1, cancelled=False, is_ladder=False, is_final=True)
    with closing(Database(database_in(), create=True)) as database:
        with database.writing() as connection:
            (team,) = add_teams(connection, ["Alpha"]).values()
        add_assignment(database, AssignmentRecord(options={}, deadline=now() - timedelta(days=2)))
        save_extension(database, 1, team, now() - timedelta(days=1))
        assert event_warnings(database, event, final) == []
        save_extension(database, 1, team, now() + timedelta(days=1))
        assert "no later upload plays" in event_warnings(database, event, final)[0]
