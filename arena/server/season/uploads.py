"""Taking a team's upload, and giving it back to those who may have it."""

from datetime import datetime, timedelta
from math import ceil
from typing import NamedTuple

from arena._support.unpacking import path_inside
from arena._support.words import counted
from arena.server.season.archives import as_archive
from arena.server.season.assignments import find_assignment
from arena.server.season.checking import split_main
from arena.server.season.refusals import NotFoundError, NotNowError, TooOftenError
from arena.server.season.season import Season
from arena.server.season.teams import Viewer
from storage import submissions
from storage.assignments import AssignmentRecord
from storage.events import now
from storage.submissions import SubmissionRecord

UPLOADS_AN_HOUR = 10


class Upload(NamedTuple):
    team: int
    assignment: int
    filename: str
    main: str
    content: bytes
    arrived: datetime


def why_closed(season: Season) -> str | None:
    if season.bots.without_sandbox:
        return season.bots.without_sandbox
    return None if submissions.submissions_are_open(season.database) else "Submissions are closed."


def submit(season: Season, upload: Upload) -> int:
    """Store an upload as waiting. The runner checks it, and then has it play."""

    def veto() -> None:
        _check_may_upload(season, upload.team, find_assignment(season.database, upload.assignment))

    veto()
    if main := upload.main.strip():
        split_main(main)
    archive, name = as_archive(upload.filename, upload.content), path_inside(upload.filename).name
    if name.lower().endswith(".py"):
        main = main or f"{name[:-3]}.py"
    return submissions.add_submission(
        season.database, upload.team, name, main, archive, veto, upload.assignment, upload.arrived
    )


def _check_may_upload(season: Season, team: int, assignment: AssignmentRecord) -> None:
    if reason := why_closed(season):
        raise NotNowError(reason)
    latest = submissions.read_submissions(season.database, team, UPLOADS_AN_HOUR, 0, assignment.id)
    # Checks queue up before a deadline, and that must not keep a team from sending a fix in time.
    if latest and latest[0].state == "waiting" and not assignment.deadline:
        raise TooOftenError("Your last upload is still being checked.")
    if len(latest) == UPLOADS_AN_HOUR:
        minutes = ceil((latest[-1].created_at - now()) / timedelta(minutes=1) + 60)
        if minutes > 0:
            wait = counted(minutes, "minute")
            raise TooOftenError(f"A team has {UPLOADS_AN_HOUR} uploads an hour. Wait {wait}.")


def submission_for(season: Season, viewer: Viewer, number: int) -> SubmissionRecord:
    found = submissions.read_submission(season.database, number)
    if not found or not (viewer.is_organiser or viewer.team == found.team):
        raise NotFoundError(f"You have no submission {number}.")
    return found
