"""Uploads. A team has its own, and the organiser has all."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from arena.analysis.leaderboards.marks import Mark
from arena.lab.authoring.check import Report
from arena.server.season import archives, uploads
from arena.server.season.marks import practice_marks
from arena.server.season.warnings import lateness, upload_warnings
from arena.server.web.access import Id, OwnTeam, SignedIn, Site
from arena.server.web.arrival import arrival_of
from arena.server.web.bodies import FILE_AS_BODY, body_of
from arena.server.web.models import Page, Paging, Time
from storage.database import Database
from storage.records import FIRST_ASSIGNMENT
from storage.submissions import (
    State,
    SubmissionRecord,
    current_submissions,
    read_archive,
    read_submissions,
)

router = APIRouter(prefix="/submissions", tags=["Submissions"])


class Submission(BaseModel):
    id: int
    team: int
    name: str
    filename: str
    main: str
    state: State
    version: str | None
    report: Report | None = Field(description="As `arena check --json`, once it is checked.")
    build_log: str | None = Field(description="What its build printed, if it is a program.")
    created_at: Time
    assignment: int
    late: bool = Field(description="Whether it arrived after its team's deadline.")
    practice: list[Mark] = Field(description="Its practice marks, once it has them.")
    warnings: list[str] = Field(description="Why it is not playing, if it is current or late.")

    @classmethod
    def all_of(cls, database: Database, records: Sequence[SubmissionRecord]) -> list["Submission"]:
        current = {upload.id for upload in current_submissions(database, None)}
        warnings = {x.id: upload_warnings(database, x) for x in records if x.id in current}
        warnings |= {x.id: [lateness(database, x)] for x in records if x.is_late}
        marks = practice_marks(database, records)
        return [
            cls.model_validate(
                x._asdict()
                | {"late": x.is_late, "practice": marks.get(x.id, [])}
                | {"warnings": warnings.get(x.id, [])}
                | {"build_log": (x.report or {}).get("build_log")}
            )
            for x in records
        ]


@router.post("", status_code=202, openapi_extra=FILE_AS_BODY)
async def upload(
    request: Request,
    site: Site,
    viewer: SignedIn,
    team: OwnTeam,
    filename: Annotated[str, Query(description="It ends in .py or .zip.")],
    main: Annotated[str, Query(description="file.py[:Class], if there are several bots.")] = "",
    assignment: int = FIRST_ASSIGNMENT,
) -> Submission:
    """Upload a file as the body, with a team's token. Read it again until it is not waiting.

    It has arrived once its last byte has. After the deadline it is kept, but does not count.
    """
    content, arrived = await body_of(request, archives.check_size), arrival_of(request)
    sent = uploads.Upload(team, assignment, filename, main, content, arrived)
    number = await run_in_threadpool(uploads.submit, site.season, sent)
    return await run_in_threadpool(read_submission, site, viewer, number)


@router.get("")
def list_submissions(
    site: Site,
    viewer: SignedIn,
    paging: Paging,
    assignment: Annotated[int | None, Query(ge=1, lt=2**31)] = None,
) -> Page[Submission]:
    """The newest first, of one assignment or of all."""
    rest = read_submissions(site.database, viewer.team, paging.limit + 1, paging.skip, assignment)
    records, next_page = paging.first_of(rest)
    return Page(items=Submission.all_of(site.database, records), next_page=next_page)


@router.get("/{submission}")
def read_submission(site: Site, viewer: SignedIn, submission: Id) -> Submission:
    """Its state, and what its check found."""
    record = uploads.submission_for(site.season, viewer, submission)
    return Submission.all_of(site.database, [record])[0]


@router.get("/{submission}/archive", response_class=Response)
def download(site: Site, viewer: SignedIn, submission: Id) -> Response:
    """Its files, as a zip. Publishing a tournament does not publish these."""
    number = uploads.submission_for(site.season, viewer, submission).id
    saved_as = {"Content-Disposition": f'attachment; filename="submission-{number}.zip"'}
    return Response(read_archive(site.database, number), 200, saved_as, "application/zip")
