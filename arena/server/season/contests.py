"""Starting the tournaments that the server plays, and loading them in order to play."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from arena._support.database import find_event
from arena._support.kinds import FREEZEOUT, LADDER
from arena._support.words import counted
from arena.engine.seats.seat import Limits
from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.registry import plays
from arena.plugins.spec import BotSpec
from arena.plugins.versions import with_version
from arena.server.season import ladder
from arena.server.season.checking import why_unfit
from arena.server.season.refusals import NotNowError
from arena.server.season.season import Season
from arena.tournaments.field import (
    Field,
    check_field_size,
    check_suits,
    cut_for_waiting,
    seating_key,
    spec_of,
    store_event,
)
from arena.tournaments.renewing import renew_bundled_bots
from arena.tournaments.rounds import for_bots_that_adapt
from arena.tournaments.settings import Settings
from arena.tournaments.tournament import Tournament
from storage.assignments import AssignmentRecord, read_assignments
from storage.events import join_event, read_departed, read_field
from storage.jobs import Purpose, cancel_job, read_job, read_jobs
from storage.records import FIRST_ASSIGNMENT, EntryRecord, NewJob
from storage.submissions import (
    SubmissionRecord,
    current_submissions,
    read_submission,
    waiting_submissions,
)

HANDS = {"ladder": 2000, "tournament": 2000, "final": 20_000}  # for a table
FREEZEOUTS = 20  # likewise


def start(
    season: Season,
    purpose: Purpose,
    title: str = "",
    names: Sequence[str] | None = None,
    options: Mapping[str, Any] = {},
    assignment: int = FIRST_ASSIGNMENT,
) -> int:
    """Store a tournament with a fresh seed. A ladder or final has every team, and those named."""
    database = season.database
    record = read_assignments(database)[assignment]
    settings, is_final = _settings(season, purpose, options, record), purpose == "final"
    is_ladder = settings.kind is LADDER
    waiting = [x for x in waiting_submissions(database) if x.assignment == assignment]
    if is_final and (waiting := [upload for upload in waiting if not upload.is_late]):
        raise NotNowError(f"Wait for the check of {counted(len(waiting), 'upload')}.")
    uploads = current_submissions(database, assignment)
    if is_ladder or is_final or names is None:
        uploads = season.bots.asked_about(settings.game, uploads)
    teams = [each.name for each in uploads]
    if is_ladder:  # the teams join it as it plays
        # Everyone sees a ladder's results, and those against a baseline would tell a mark.
        usual = () if record.baselines else GAMES[settings.game].usual_opponents
        names = [name for name in (usual if names is None else names) if name not in teams]
    elif is_final or names is None:
        if teams and season.bots.without_sandbox:
            raise NotNowError(season.bots.without_sandbox)
        _check_that_all_play(uploads, settings.game)
        names = [*teams, *(names or ())]
    specs = season.bots.specs_of(list(dict.fromkeys(names)), settings.game, assignment)
    check_field_size(specs)
    for spec in specs:
        check_suits(spec, settings)
    specs.sort(key=seating_key)
    lineups = ladder.lineups_for([spec.label for spec in specs], set(), settings.seats)
    if not is_ladder and not lineups:
        raise ArenaError("A tournament needs at least two bots.")
    if not is_ladder:
        field = Field(list(map(season.bots.entrant, specs)), settings.isolation_policy())
        settings = cut_for_waiting(for_bots_that_adapt(settings, field), field, lineups)
    untitled = f"{record.title} {purpose}" if record.is_set_up else purpose.capitalize()
    job = NewJob(purpose, title.strip() or untitled, assignment)
    return store_event(database, settings, specs, lineups, job)


def cancel(season: Season, event: int) -> None:
    job = read_job(season.database, event)
    if not job:
        raise NotNowError(f"Tournament {event} is not one that the server plays.")
    if job.finished and not job.is_ladder:
        raise NotNowError(f"Tournament {event} has finished.")
    if not job.cancelled:
        cancel_job(season.database, event)


def reopen_for(season: Season, uploads: Sequence[SubmissionRecord]) -> None:
    """Reopen what has finished without a team that is let back, unless it is published."""
    database, teams = season.database, {(upload.assignment, upload.name) for upload in uploads}
    for event, job in read_jobs(database).items():
        if job.finished and not job.is_ladder and not job.cancelled:
            departed = read_departed(database, event)
            is_awaited = any((job.assignment, entry.label) in teams for entry in departed)
            if is_awaited and not find_event(database, event).published:
                join_event(database, event, [], [])


def load(
    season: Season, event: int, uploads: Sequence[SubmissionRecord], in_flight: int
) -> Tournament:
    """Bring a tournament's field up to date, given the current upload of each team that is in.

    Its bots are not tried again: each was checked when it came, and may still forfeit its matches.
    """
    database = season.database
    settings = Settings.stored(find_event(database, event).settings)
    renew_bundled_bots(database, event)
    entries = list(read_field(database, event)[0].values())
    if settings.kind.is_open_ended:
        specs = [_spec_of(season, entry) for entry in entries if not entry.submission]
        uploads = season.bots.asked_about(settings.game, uploads)
        specs += [season.bots.uploaded(x) for x in uploads if not why_unfit(x, settings)]
    else:
        teams = {upload.name for upload in uploads}
        entries += read_departed(database, event)
        entries = [entry for entry in entries if entry.label in teams or not entry.submission]
        specs = [_spec_of(season, entry) for entry in entries]
        for spec, entry in zip(specs, entries, strict=True):
            if spec.version != entry.version:
                raise ArenaError(f"{spec.label} has changed since this tournament began.")
    ladder.update_field(database, event, settings.seats, specs)
    isolation = settings.isolation_policy([*season.secrets, *(spec.home for spec in specs)])
    field = Field(list(map(season.bots.entrant, specs)), isolation)
    return Tournament(database, event, settings, field, in_flight)


def _check_that_all_play(uploads: Sequence[SubmissionRecord], game: str) -> None:
    """Refuse a game that some team does not play. To leave one out is the organiser's decision."""
    if unable := [each.name for each in uploads if not plays(each.games, game)]:
        raise NotNowError(
            f"These teams' bots do not play {GAMES[game].title}: {', '.join(unable)}. "
            "Wait for new uploads, withdraw the teams, or choose another game."
        )


def _settings(
    season: Season, purpose: Purpose, options: Mapping[str, Any], assignment: AssignmentRecord
) -> Settings:
    """Settle a new tournament's settings, which are its assignment's unless it is told.

    A final is played as the ladder was.
    """
    usual, latest = (
        season.settings(assignment.id),
        ladder.latest_ladder(season.database, assignment.id),
    )
    if purpose == "final" and latest:
        usual = Settings.stored(find_event(season.database, latest.event).settings)
    inherited = _inherited(usual, options) if purpose == "final" or assignment.is_set_up else {}
    if purpose == LADDER.name and assignment.is_set_up:
        if options.get("game", usual.game) != usual.game:
            raise ArenaError(f"{assignment.title}'s ladder plays {GAMES[usual.game].title}.")
        inherited |= {} if GAMES[usual.game].is_banked else {"rank_by": "head-to-head"}
    freezeout = options.get("format") == FREEZEOUT.name
    if freezeout and purpose == LADDER.name:
        raise ArenaError("A ladder cannot be made of freezeouts.")
    if options.get("until_sure") and purpose == LADDER.name:
        raise ArenaError("A ladder never ends, so it takes no until_sure. A final does.")
    length = {"games": FREEZEOUTS} if freezeout else {"hands": HANDS[purpose]}
    settings = Settings.new(inherited | length | dict(options))
    if purpose == LADDER.name:
        return replace(settings, format=LADDER.name, match_deals=ladder.MATCH_DEALS)
    return settings


def _inherited(usual: Settings, options: Mapping[str, Any]) -> dict[str, Any]:
    """Choose those of the ladder's settings that a final with these options can take."""
    game = GAMES.get(str(options.get("game", usual.game)).strip())
    if not game:
        return {}
    kept = list(Limits._fields)
    has_adjusted = game.has_luck_terms and options.get("format") != FREEZEOUT.name
    if has_adjusted or (usual.rank_by == "head-to-head" and not game.is_banked):
        kept.append("rank_by")
    if game.name == usual.game:
        kept += ["seats", "dealer"]
    if not (game.fixed_stakes or GAMES[usual.game].fixed_stakes):
        kept += ["seats", "stack", "blinds", "ante"]
    fresh = Settings.new({"game": game.name})
    changed = [name for name in kept if getattr(usual, name) != getattr(fresh, name)]
    if "blinds" in changed:  # or the stack would be the usual number of these big blinds
        changed.append("stack")
    return {name: getattr(usual, name) for name in changed} | {"game": game.name}


def _spec_of(season: Season, entry: EntryRecord) -> BotSpec:
    if entry.submission and (submission := read_submission(season.database, entry.submission)):
        return season.bots.uploaded(submission)
    return with_version(spec_of(entry), season.secrets)
