"""What is allowed but may not be meant, as sentences for the organiser or for a team."""

from arena.games import GAMES
from arena.games.registry import plays
from arena.server.season.checking import why_unfit
from arena.server.season.deadlines import in_words
from arena.server.season.ladder import assignment_settings, latest_ladder
from arena.tournaments.settings import Settings
from storage.assignments import read_assignments, read_extensions
from storage.database import Database
from storage.events import now, read_field, replaced_house_bots
from storage.jobs import JobRecord
from storage.records import EventRecord
from storage.submissions import SubmissionRecord, current_submissions, submissions_are_open


def event_warnings(database: Database, event: EventRecord, job: JobRecord | None) -> list[str]:
    """List what the organiser should know of a tournament."""
    if not job or job.cancelled:
        return []
    warnings = [
        f"{label} changed after this began, so its new version plays its tables again."
        for label in replaced_house_bots(database, event.id)
    ]
    if job.is_ladder:
        if event.published:
            warnings.append("It is published, so teams that play on can study every bot's cards.")
        uploads = current_submissions(database, job.assignment)
        if left_off := [each.name for each in uploads if not plays(each.games, event.game)]:
            warnings.append(
                f"These teams are left off, since their bots do not play "
                f"{GAMES[event.game].title}: {', '.join(left_off)}."
            )
        settings = Settings.stored(event.settings)
        reasons = (why_unfit(each, settings) for each in uploads if each.name not in left_off)
        warnings += [f"A team is left off: {reason}" for reason in reasons if reason]
    elif not event.finished:
        if event.published:
            warnings.append("It is published but still running, so its result may yet change.")
        if job.is_final and _takes_uploads_in_time(database, job.assignment):
            warnings.append("Submissions are still open, but no later upload plays in this final.")
    return warnings


def _takes_uploads_in_time(database: Database, assignment: int) -> bool:
    """Say whether any team, with or without an extension, can still send an upload that counts."""
    longest = max(read_extensions(database, assignment).values(), default=None)
    deadline = read_assignments(database)[assignment].deadline_with(longest)
    return submissions_are_open(database) and not (deadline and deadline < now())


def lateness(database: Database, upload: SubmissionRecord) -> str:
    """Tell a team that an upload came too late."""
    assignment = read_assignments(database)[upload.assignment]
    deadline = assignment.deadline_with(read_extensions(database, assignment.id).get(upload.team))
    when = f" of {in_words(deadline, assignment.time_zone)}" if deadline else ""
    return (
        f"It came after the deadline{when}. It is kept, but counts only if the organiser "
        "gives you an extension."
    )


def upload_warnings(database: Database, upload: SubmissionRecord) -> list[str]:
    """Say why a team's current bot is not playing on the ladder, if it is not."""
    ladder = latest_ladder(database, upload.assignment)
    settings = assignment_settings(database, upload.assignment)
    if not read_assignments(database)[upload.assignment].has_ladder:
        return []
    if not ladder or ladder.cancelled or ladder.error:
        return ["No ladder is running, so this bot waits until the organiser starts one."]
    if not plays(upload.games, settings.game):
        return [f"This bot is not on the ladder: it does not play {GAMES[settings.game].title}."]
    if reason := why_unfit(upload, settings):
        return [f"This bot is not on the ladder: {reason}"]
    others = {entry.label for entry in read_field(database, ladder.event)[0].values()}
    if settings.seats > 1 and others <= {upload.name}:
        return ["The ladder has no other bot yet, so this one waits for an opponent."]
    return []
