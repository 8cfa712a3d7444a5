"""Where each team stands in an assignment: which upload counts, and what marks it has."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, Literal, NamedTuple

from arena._support.spreadsheet import csv_bytes
from arena.analysis.leaderboards.marks import Mark
from arena.server.season.deadlines import local_time
from storage.assignments import AssignmentRecord, read_assignments, read_extensions
from storage.database import Database
from storage.events import now
from storage.faults import FaultGroup, fault_groups
from storage.markings import MarkingKey, MarkingRecord, read_markings
from storage.members import MemberRecord, read_members
from storage.submissions import SubmissionRecord, list_submissions
from storage.teams import TeamRecord, read_teams

Status = Literal["open", "marking", "final", "late", "missing", "withdrawn"]


class Standing(NamedTuple):
    """One team in one assignment."""

    team: TeamRecord
    deadline: datetime | None  # its own
    is_extended: bool
    status: Status
    upload: SubmissionRecord | None  # the one that counts
    late_upload: SubmissionRecord | None  # the latest that was accepted after its deadline
    markings: dict[MarkingKey, MarkingRecord]  # those that it is owed now, finished or not

    def marking_of(self, upload: SubmissionRecord | None) -> MarkingRecord | None:
        owed = (x for key, x in self.markings.items() if upload and key.submission == upload.id)
        return next(owed, None)

    @property
    def final_marks(self) -> list[Mark]:
        return marks_in(self.marking_of(self.upload)) if self.status == "final" else []

    @property
    def practice_marks(self) -> list[Mark]:
        """Those of the upload that counts, until its deadline."""
        return marks_in(self.marking_of(self.upload)) if self.status == "open" else []

    @property
    def passed(self) -> int | None:
        """How many baselines it has passed, once that is settled."""
        if self.status not in ("final", "late", "missing"):
            return None
        return sum(mark.verdict == "pass" for mark in self.final_marks)


def marks_in(marking: MarkingRecord | None) -> list[Mark]:
    stored = marking.marks if marking and marking.marks else []
    marks = [Mark(**each) for each in stored]
    return [replace(x, ci95=(x.ci95[0], x.ci95[1])) if x.ci95 else x for x in marks]  # not a list


def standings(
    database: Database, assignment: AssignmentRecord, team: int | None = None
) -> list[Standing]:
    """Read every team's standing, by name, or one team's.

    A team's final marks are owed once its deadline has passed and all that it sent in time has
    been checked. They follow from what is stored, so an extension or a restart needs no care.
    """
    moment, extensions = now(), read_extensions(database, assignment.id)
    uploads = list_submissions(database, assignment.id, team)
    latest = {(each.team, each.state, each.is_late): each for each in uploads}
    terms, found = _terms_of(assignment), []
    teams = [each for each in read_teams(database) if team in (None, each.id)]
    for each in sorted(teams, key=lambda each: each.name.casefold()):
        deadline = assignment.deadline_with(extensions.get(each.id))
        upload, late = (latest.get((each.id, "accepted", is_late)) for is_late in (False, True))
        status: Status
        owed = [(late, False)]
        if each.withdrawn_at:
            status, owed = "withdrawn", []
        elif not deadline or moment <= deadline:
            status, owed = "open", [(upload, False)]
        elif (each.id, "waiting", False) in latest:
            status = "marking"
        elif upload:
            status, owed = "final", [*owed, (upload, True)]
        else:
            status = "late" if late else "missing"
        keys = [MarkingKey(x.id, final, terms) for x, final in owed if x and assignment.baselines]
        blank = dict.fromkeys(keys, MarkingRecord())
        is_extended = deadline != assignment.deadline
        found.append(Standing(each, deadline, is_extended, status, upload, late, blank))
    stored = read_markings(database, [key for each in found for key in each.markings])
    return [_with_markings(each, stored) for each in found]


def practice_marks(
    database: Database, uploads: Sequence[SubmissionRecord]
) -> dict[int, list[Mark]]:
    """Read the practice marks of those uploads that have them, by upload."""
    terms = {key: _terms_of(each) for key, each in read_assignments(database).items()}
    keys = [MarkingKey(upload.id, False, terms[upload.assignment]) for upload in uploads]
    stored = read_markings(database, keys)
    return {key.submission: marks_in(each) for key, each in stored.items() if each.marks}


def faults_behind(database: Database, standing: Standing) -> list[FaultGroup]:
    """List a team's own faults in the hands behind its marks, by kind.

    Those of final marks have no detail. It could tell the deals to a team with an extension.
    """
    marking = standing.marking_of(standing.upload)
    if not (marking and marking.event and any(mark.faults for mark in marks_in(marking))):
        return []
    own = [group for group in fault_groups(database, marking.event) if group.submission]
    return own if standing.status == "open" else [x._replace(first_detail="") for x in own]


def by_member(
    database: Database, teams: Sequence[Standing]
) -> list[tuple[MemberRecord | None, Standing]]:
    """Pair each member with its team's standing. A team that has no members stands alone."""
    members: dict[int, list[MemberRecord | None]] = {}
    for member in read_members(database):
        members.setdefault(member.team, []).append(member)
    return [(member, each) for each in teams for member in members.get(each.team.id, [None])]


def marks_csv(database: Database, assignment: AssignmentRecord) -> bytes:
    """Write each member's final marks. Practice marks are left out, lest they be taken for them."""
    header = ["id", "name", "email", "team", "assignment", "status", "passed", "unsure", "out_of"]
    header += ["deadline", "uploaded_at"]
    figures = ("verdict", "bb_per_100", "ci95_low", "ci95_high", "hands", "faults", "reason")
    header += [f"{each.bot} {name}" for each in assignment.baselines for name in figures]
    members = by_member(database, standings(database, assignment))
    rows = [list(_cells(assignment, member, standing)) for member, standing in members]
    return csv_bytes(header, [row + [None] * (len(header) - len(row)) for row in rows])


def _cells(
    assignment: AssignmentRecord, member: MemberRecord | None, standing: Standing
) -> Iterator[Any]:
    marks, passed = standing.final_marks, standing.passed
    unsure = None if passed is None else sum(mark.verdict == "unsure" for mark in marks)
    yield from (member.id, member.name, member.email) if member else (None, None, None)
    yield from (standing.team.name, assignment.title, standing.status)
    yield from (passed, unsure, len(assignment.baselines))
    upload = standing.upload or standing.late_upload
    for moment in (standing.deadline, upload.created_at if upload else None):
        yield moment and local_time(moment, assignment.time_zone).isoformat(" ", "seconds")
    for mark in marks:
        rates = (mark.bb_per_100, *(mark.ci95 or (None, None)))
        yield mark.verdict
        yield from (None if rate is None else round(rate, 1) for rate in rates)
        yield from (mark.hands, mark.faults, mark.reason)


def _with_markings(standing: Standing, stored: dict[MarkingKey, MarkingRecord]) -> Standing:
    markings = {key: stored[key] for key in standing.markings}
    is_unfinished = any(key.is_final and not each.marks for key, each in markings.items())
    return standing._replace(
        markings=markings, status="marking" if is_unfinished else standing.status
    )


def _terms_of(assignment: AssignmentRecord) -> str:
    """Hash what a mark depends on. A limit of 2 is the same as one of 2.0."""
    terms = json.loads(json.dumps([assignment.options, assignment.baselines]), parse_int=float)
    return hashlib.sha256(json.dumps(terms, sort_keys=True).encode()).hexdigest()[:16]
