"""Setting assignments, changing them, and giving teams more time."""

import secrets
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, TypedDict, Unpack

from arena.engine.seats.seat import Limits
from arena.errors import ArenaError
from arena.games import GAMES
from arena.options.grading import HANDS
from arena.server.season import contests
from arena.server.season.deadlines import in_words, read_deadline, zone_named
from arena.server.season.ladder import latest_ladder
from arena.server.season.refusals import NotFoundError, NotNowError
from arena.server.season.season import Season
from arena.server.season.teams import find_team
from arena.tournaments.marking import check_markable
from arena.tournaments.settings import Settings
from storage import assignments as stored
from storage.assignments import AssignmentRecord, Baseline, read_assignments
from storage.database import Database
from storage.records import FIRST_ASSIGNMENT
from storage.submissions import read_submissions

MAX_ASSIGNMENTS, MAX_BASELINES = 50, 10


class Terms(TypedDict, total=False):
    """What the organiser may set, as it was typed."""

    title: str
    settings: Mapping[str, Any]
    baselines: Sequence[Baseline]
    has_ladder: bool
    deadline: str | None
    time_zone: str


def find_assignment(database: Database, number: int) -> AssignmentRecord:
    if not (found := read_assignments(database).get(number)):
        raise NotFoundError(f"There is no assignment {number}.")
    return found


def course_of(database: Database) -> list[AssignmentRecord]:
    """List the assignments. A season in which none has been set is a plain one, and lists none."""
    assignments = list(read_assignments(database).values())
    return assignments if any(each.is_set_up for each in assignments) else []


def create_assignment(season: Season, **terms: Unpack[Terms]) -> AssignmentRecord:
    if len(read_assignments(season.database)) >= MAX_ASSIGNMENTS:
        raise NotNowError(f"A season takes at most {MAX_ASSIGNMENTS} assignments.")
    blank = AssignmentRecord(id=0, options={}, has_ladder=False)
    return stored.add_assignment(season.database, _with_terms(season, blank, terms))


def change_assignment(
    season: Season, old: AssignmentRecord, **terms: Unpack[Terms]
) -> AssignmentRecord:
    """Change some of an assignment's terms. Marks that they outdate are then given again."""
    database, settings = season.database, season.settings(old.id)
    new = _with_terms(season, old._replace(options=options_of(season, old)), terms)
    ladder = latest_ladder(database, old.id)
    has_begun = ladder or read_submissions(database, None, 1, assignment=old.id)
    if has_begun and Settings.new(new.options or {}).game != settings.game:
        raise NotNowError(
            f"{old.title} has begun as {GAMES[settings.game].title}, so its game cannot change. "
            "Set another assignment."
        )
    stored.save_assignment(database, new)
    if has_begun and new.has_ladder and not old.has_ladder:
        contests.start(season, "ladder", assignment=new.id)
    elif ladder and old.has_ladder and not new.has_ladder:
        contests.cancel(season, ladder.event)
    return new


def delete_assignment(database: Database, assignment: AssignmentRecord) -> None:
    """Delete an assignment that was set by mistake. Nothing that a team has sent is ever lost."""
    if assignment.id == FIRST_ASSIGNMENT and len(read_assignments(database)) > 1:
        raise NotNowError(
            f"{assignment.title} is the first assignment, which takes the uploads that name no "
            "other. Change it instead, or delete the others first."
        )
    if not stored.remove_assignment(database, assignment.id):
        raise NotNowError(
            f"{assignment.title} has an upload or a tournament, so it cannot be deleted. "
            "You can still change it."
        )


def extend(database: Database, assignment: AssignmentRecord, team: int, typed: str | None) -> None:
    """Give a team a later deadline, or with None take its extension away."""
    find_team(database, team)
    if typed is None:
        return stored.save_extension(database, assignment.id, team, None)
    if not assignment.deadline:
        raise NotNowError(f"{assignment.title} has no deadline to extend.")
    if (deadline := read_deadline(typed, assignment.time_zone)) <= assignment.deadline:
        usual = in_words(assignment.deadline, assignment.time_zone)
        raise ArenaError(f"An extension must end after the deadline, which is {usual}.")
    return stored.save_extension(database, assignment.id, team, deadline)


def deadline_for(
    database: Database, assignment: AssignmentRecord, team: int | None
) -> datetime | None:
    """Find the deadline that holds for a team, or for everyone else."""
    extensions = stored.read_extensions(database, assignment.id)
    return assignment.deadline_with(extensions.get(team or 0))


def options_of(season: Season, assignment: AssignmentRecord) -> dict[str, Any]:
    """Give an assignment's table and limits, even if it has not been set up."""
    return dict(assignment.options or _table_of(season.settings(assignment.id)))


def _with_terms(season: Season, old: AssignmentRecord, terms: Terms) -> AssignmentRecord:
    new = old._replace(
        title=" ".join(terms.get("title", old.title).split()),
        options=terms.get("settings", old.options),
        baselines=terms.get("baselines", old.baselines),
        has_ladder=terms.get("has_ladder", old.has_ladder),
        time_zone=zone_named(terms.get("time_zone", old.time_zone)),
        seed=old.seed or secrets.token_hex(16),
    )
    if "deadline" in terms:
        typed = terms["deadline"]
        new = new._replace(deadline=None if typed is None else read_deadline(typed, new.time_zone))
    _check_title(season.database, new)
    settings = Settings.new(new.options or {})
    if new.baselines:
        check_markable(settings)
        _check_baselines(season, [each.bot for each in new.baselines], settings.game)
    return new._replace(options=_table_of(settings) | {"hands": settings.hands or HANDS})


def _table_of(settings: Settings) -> dict[str, Any]:
    """Write out a table and its limits, so that they outlast any change of the defaults."""
    names = ["game", "seats", "dealer", *Limits._fields]
    if not GAMES[settings.game].fixed_stakes:
        names += ["stack", "blinds", "ante"]
    return {name: value for name, value in settings.as_json().items() if name in names}


def _check_title(database: Database, assignment: AssignmentRecord) -> None:
    title = assignment.title
    if not title.isprintable() or not title or title.isdecimal():
        raise ArenaError("An assignment needs a title of printable words, such as Homework 1.")
    others = [each.title for each in course_of(database) if each.id != assignment.id]
    if title.casefold() in map(str.casefold, others):
        raise NotNowError(f"There is an assignment called {title!r} already.")


def _check_baselines(season: Season, names: Sequence[str], game: str) -> None:
    if len(names) > MAX_BASELINES:
        raise ArenaError(f"An assignment takes at most {MAX_BASELINES} baselines.")
    if twice := [name for name in names if names.count(name) > 1]:
        raise ArenaError(f"{twice[0]} is a baseline twice. Give each bot one pass mark.")
    if teams := [spec.label for spec in season.bots.specs_of(names, game) if spec.upload]:
        raise ArenaError(f"{teams[0]} is a team. A baseline must be a house bot.")
