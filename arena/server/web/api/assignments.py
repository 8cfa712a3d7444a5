"""Assignments, extensions and marks. A team has its own marks, and the organiser has all."""

from typing import Any, cast

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from arena.analysis.leaderboards.marks import Mark
from arena.options.events import AssignmentSettings as AssignmentOptions
from arena.server.season import assignments, marks
from arena.server.season.ladder import latest_ladder
from arena.server.season.teams import Viewer
from arena.server.web.access import Id, OfAssignment, Organiser, Server, SignedIn, Site, Who
from arena.server.web.models import Asked, Page, Paging, Time, with_options
from storage import assignments as stored
from storage.assignments import AssignmentRecord

router = APIRouter(prefix="/assignments", tags=["Assignments"])

_DEADLINE = "As 2030-03-01 17:00, in the assignment's time zone unless it ends with an offset."


class Baseline(Asked):
    bot: str = Field(description="A house bot's name.")
    pass_mark: float = Field(0, ge=-1e6, le=1e6, description="In bb/100, or the game's own unit.")


class Assignment(BaseModel):
    id: int
    title: str
    settings: dict[str, Any]
    baselines: list[Baseline]
    has_ladder: bool
    ladder: int | None = Field(description="The tournament, once it has started.")
    deadline: Time | None
    your_deadline: Time | None = Field(description="With your team's extension, if it has one.")
    time_zone: str

    @classmethod
    def of(cls, site: Server, viewer: Viewer, record: AssignmentRecord) -> "Assignment":
        ladder = latest_ladder(site.database, record.id)
        return cls(
            id=record.id,
            title=record.title,
            settings=assignments.options_of(site.season, record),
            baselines=[Baseline(**each._asdict()) for each in record.baselines],
            has_ladder=record.has_ladder,
            ladder=ladder.event if ladder else None,
            deadline=record.deadline,
            your_deadline=assignments.deadline_for(site.database, record, viewer.team),
            time_zone=record.time_zone,
        )


@with_options(AssignmentOptions)
class AssignmentSettings(Asked):
    """As the options of `arena grade`. There is no seed: deals are always fresh and secret."""

    game: str | None = Field(default=None, description="A game's name.")
    hands: int | None = Field(
        default=None,
        ge=1,
        le=10**6,
        description="The most against each baseline, for a final mark.",
    )


class AssignmentChange(Asked):
    title: str = ""
    settings: AssignmentSettings = AssignmentSettings()
    baselines: list[Baseline] = Field(default_factory=list)
    has_ladder: bool = False
    deadline: str | None = Field(None, description=_DEADLINE)
    time_zone: str = Field("UTC", description="An IANA name, such as Europe/London.")

    def terms(self) -> assignments.Terms:
        """Those that were sent."""
        terms = self.model_dump(exclude_unset=True)
        if "settings" in terms:
            terms["settings"] = self.settings.model_dump(exclude_none=True)
        if "baselines" in terms:
            terms["baselines"] = [
                stored.Baseline(x.bot, float(x.pass_mark)) for x in self.baselines
            ]
        return cast(assignments.Terms, terms)


class NewAssignment(AssignmentChange):
    title: str


class Extension(Asked):
    deadline: str = Field(description=_DEADLINE)


class TeamMarks(BaseModel):
    team: int
    name: str
    status: marks.Status = Field(
        description="It is open until the team's deadline. With no upload that counts, "
        "it is then late if one was accepted too late, or else missing."
    )
    deadline: Time | None = Field(description="With its extension, if it has one.")
    submission: int | None = Field(description="The upload that counts.")
    practice: list[Mark] = Field(description="That upload's practice marks, while it is open.")
    final: list[Mark]
    passed: int | None = Field(description="How many baselines, once that is settled.")

    @classmethod
    def of(cls, standing: marks.Standing) -> "TeamMarks":
        return cls(
            team=standing.team.id,
            name=standing.team.name,
            status=standing.status,
            deadline=standing.deadline,
            submission=standing.upload.id if standing.upload else None,
            practice=standing.practice_marks,
            final=standing.final_marks,
            passed=standing.passed,
        )


@router.get("")
def list_assignments(site: Site, viewer: Who, paging: Paging) -> Page[Assignment]:
    """The oldest first. Uploads go to the first, unless they name another."""
    some, next_page = paging.part_of(list(stored.read_assignments(site.database).values()))
    return Page(items=[Assignment.of(site, viewer, each) for each in some], next_page=next_page)


@router.post("", status_code=201)
def create_assignment(site: Site, viewer: Organiser, new: NewAssignment) -> Assignment:
    """Set one. In a season with no upload or ladder yet, it is the first. For the organiser."""
    return Assignment.of(site, viewer, assignments.create_assignment(site.season, **new.terms()))


@router.get("/{assignment}")
def read_assignment(site: Site, viewer: Who, record: OfAssignment) -> Assignment:
    """Its game, its baselines and its deadline."""
    return Assignment.of(site, viewer, record)


@router.patch("/{assignment}")
def change_assignment(
    site: Site, viewer: Organiser, record: OfAssignment, change: AssignmentChange
) -> Assignment:
    """Change what is sent. For the organiser.

    Settings and baselines are each replaced whole, and every team is then marked again.
    """
    changed = assignments.change_assignment(site.season, record, **change.terms())
    site.reader.forget()
    return Assignment.of(site, viewer, changed)


@router.delete("/{assignment}", status_code=204)
def delete_assignment(site: Site, _: Organiser, record: OfAssignment) -> None:
    """Delete one that has no upload and no tournament. For the organiser."""
    assignments.delete_assignment(site.database, record)


@router.put("/{assignment}/extensions/{team}", status_code=204)
def extend_deadline(
    site: Site, _: Organiser, record: OfAssignment, team: Id, extension: Extension
) -> None:
    """Give a team a later deadline. Late uploads that it covers then count. For the organiser."""
    assignments.extend(site.database, record, team, extension.deadline)


@router.delete("/{assignment}/extensions/{team}", status_code=204)
def remove_extension(site: Site, _: Organiser, record: OfAssignment, team: Id) -> None:
    """Hold a team to the usual deadline again. For the organiser."""
    assignments.extend(site.database, record, team, None)


@router.get("/{assignment}/marks")
def list_marks(
    site: Site, viewer: SignedIn, record: OfAssignment, paging: Paging
) -> Page[TeamMarks]:
    """Your team's marks, or for the organiser every team's, by name."""
    some, next_page = paging.part_of(marks.standings(site.database, record, viewer.team))
    return Page(items=list(map(TeamMarks.of, some)), next_page=next_page)


@router.get("/{assignment}/marks.csv", response_class=Response)
def download_marks(site: Site, _: Organiser, record: OfAssignment) -> Response:
    """Each member's final marks, for a spreadsheet. For the organiser."""
    saved_as = {"Content-Disposition": f'attachment; filename="marks-{record.id}.csv"'}
    return Response(marks.marks_csv(site.database, record), 200, saved_as, "text/csv")
