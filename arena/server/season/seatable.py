"""Every bot that the server may seat, by name. A request can choose among these alone."""

from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from arena.engine.seats.isolation import Isolation
from arena.engine.seats.sandbox import check_sandbox
from arena.errors import ArenaError, did_you_mean
from arena.games import GAMES
from arena.games.registry import spelled_out
from arena.plugins.finding import installed_bots
from arena.plugins.spec import BotSpec, Profile
from arena.plugins.versions import with_version
from arena.server.season.checking import declared_games
from arena.server.season.ladder import assignment_settings
from arena.server.season.unpacked import UnpackedUploads
from arena.tournaments.field import Entrant
from storage.database import Database
from storage.records import FIRST_ASSIGNMENT
from storage.submissions import (
    BATCHES,
    INTERLEAVES,
    PLAYS,
    SubmissionRecord,
    current_submissions,
    read_submission,
    record_report,
)
from storage.teams import read_teams


class Opponent(NamedTuple):
    name: str
    games: Sequence[str]
    summary: str
    is_team: bool


class SeatableBots:
    def __init__(
        self, database: Database, named: Sequence[BotSpec], secrets: Collection[Path]
    ) -> None:
        self._database, self._secrets = database, secrets
        specs = installed_bots() | {spec.label: spec for spec in named}
        self.house = {label: with_version(spec, secrets) for label, spec in specs.items()}
        clashes = specs.keys() & {team.name for team in read_teams(database)}
        for label in sorted(clashes.union(spec.label for spec in named)):
            (profile,) = Isolation().profiles([self.house[label]], listing=True)
            if isinstance(profile, Profile) and profile.metered:
                if label in {spec.label for spec in named}:
                    raise ArenaError("A metered bot cannot be a house bot: visitors would spend.")
                del self.house[label]
            elif label in clashes:
                raise ArenaError(f"{label} is the name of a team. Give the bot another label.")
        self.without_sandbox = _sandbox_problem()
        self.copies = UnpackedUploads(database)

    def opponents(self, assignment: int = FIRST_ASSIGNMENT) -> list[Opponent]:
        """List the bots that can be seated, each with the games here that it plays."""
        house = [
            Opponent(name, profile.games, profile.summary, is_team=False)
            for name, profile in self._house_profiles.items()
        ]
        teams = [
            Opponent(upload.name, upload.games, "", is_team=True)
            for upload in current_submissions(self._database, assignment)
            if not self.without_sandbox
        ]
        offered = [game.name for game in GAMES.playable()]
        return [
            bot._replace(games=[game for game in spelled_out(bot.games) if game in offered])
            for bot in house + teams
        ]

    def specs_of(
        self, names: Sequence[str], game: str, assignment: int = FIRST_ASSIGNMENT
    ) -> list[BotSpec]:
        """Find bots by name. A team's is its current one in this assignment."""
        named = [x for x in current_submissions(self._database, assignment) if x.name in names]
        self.asked_about(game, named)
        games = {opponent.name: opponent.games for opponent in self.opponents(assignment)}
        for name in names:
            if name not in games:
                raise ArenaError(
                    f"There is no bot {name[:100]!r}. {did_you_mean(name[:100], games)}"
                )
            if game not in games[name]:
                raise ArenaError(f"{name} does not play {game}. It plays {', '.join(games[name])}.")
        uploads = {x.name: x for x in current_submissions(self._database, assignment)}
        return [self.house.get(name) or self.uploaded(uploads[name]) for name in names]

    def asked_about(self, game: str, uploads: Sequence[SubmissionRecord]) -> list[SubmissionRecord]:
        """Bring the uploads up to date, so that their `games` tell whether they play this one.

        A stored check may name only the game that it tried. Such a bot is asked, once.
        """
        unsure = [x for x in uploads if game not in x.games and PLAYS not in (x.report or {})]
        if self.without_sandbox or not unsure:
            return list(uploads)
        isolation = assignment_settings(self._database).isolation_policy(self._secrets)
        answers = declared_games(list(map(self.uploaded, unsure)), isolation)
        told = {}
        for upload, plays in zip(unsure, answers, strict=True):
            if plays:
                report = (upload.report or {}) | {PLAYS: plays}
                record_report(self._database, upload.id, report)
                told[upload.id] = upload._replace(report=report)
        return [told.get(upload.id, upload) for upload in uploads]

    def uploaded(self, submission: SubmissionRecord) -> BotSpec:
        if self.without_sandbox:
            raise ArenaError(self.without_sandbox)
        return self.copies.spec_of(submission)

    def close(self) -> None:
        self.copies.close()

    def entrant(self, spec: BotSpec) -> Entrant:
        """Pair a bot with what it declares. Of an upload, only what batches need is known."""
        unknown = Profile((), {}, "", adapts=True)
        if not spec.upload:
            return Entrant(spec, self._house_profiles.get(spec.label, unknown))
        upload = read_submission(self._database, spec.upload)
        if not (upload and upload.report and upload.report.get(INTERLEAVES)):
            return Entrant(spec, unknown)
        return Entrant(spec, Profile((), {}, "", batches=upload.report[BATCHES], interleaves=True))

    @cached_property
    def _house_profiles(self) -> dict[str, Profile]:
        """What the house bots that load declare. A metered one is left out."""
        found = Isolation().profiles(list(self.house.values()), listing=True)
        profiles = zip(self.house, found, strict=True)
        return {name: x for name, x in profiles if isinstance(x, Profile) and not x.metered}


def _sandbox_problem() -> str | None:
    try:
        check_sandbox()
    except ArenaError as error:
        return f"Uploads are off, since they run only in the sandbox. {error}"
    return None
