"""From an upload's files to a bot, and trying that bot in the sandbox."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from arena._support.unpacking import path_inside, unpack
from arena.engine.seats.isolation import Isolation
from arena.engine.seats.seat import HostError
from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.registry import plays
from arena.games.sources import MAX_NAME_LENGTH
from arena.lab.authoring.check import Problem, Report, check_spec
from arena.plugins.folders import sole_main_file
from arena.plugins.interleaving import may_interleave
from arena.plugins.programs import program_in
from arena.plugins.spec import MANIFEST, BotSpec, Profile
from arena.plugins.versions import with_version
from arena.tournaments.field import check_suits
from arena.tournaments.settings import Settings
from storage.submissions import SubmissionRecord

MAX_GAMES = 100  # that are kept of those which a bot declares


class UploadCheck(NamedTuple):
    report: Report
    main: str = ""
    version: str | None = None
    plays: Sequence[str] = ()  # every game that it declares, though only one is checked
    batches: bool = False
    interleaves: bool = False
    adapts: bool = True

    @classmethod
    def refusing(cls, submission: SubmissionRecord, reason: str) -> "UploadCheck":
        problem = Problem("illegal", "while loading", reason)
        return cls(Report(submission.name, problems=[problem]), submission.main)


def examine(
    submission: SubmissionRecord, archive: bytes, isolation: Isolation, settings: Settings
) -> UploadCheck:
    """Check an upload. This is for a worker: even to parse a stranger's code can take seconds."""
    with TemporaryDirectory(prefix="arena-upload-") as scratch:
        folder = Path(scratch, "upload")
        folder.mkdir()
        try:
            unpack(archive, folder)
            main = _located(submission.main, folder) if submission.main else sole_main_file(folder)
            spec = uploaded_bot(submission._replace(main=main), folder)
            check_suits(spec, settings)
            report = check_spec(spec, isolation, settings.game, settings.seats)
            (profile,) = [None] if report.problems else isolation.profiles([spec])
            if not isinstance(profile, Profile):
                return UploadCheck(report, main, spec.version)
            declared = _games_in(profile), profile.batches, may_interleave(spec, profile)
            return UploadCheck(report, main, spec.version, *declared, profile.adapts)
        except HostError:
            raise
        except ArenaError as error:
            return UploadCheck.refusing(submission, str(error).replace(f"{folder}/", ""))


def why_unfit(upload: SubmissionRecord, settings: Settings) -> str:
    """Say why an accepted upload cannot play on these terms, or nothing if it can."""
    if not plays(upload.games, settings.game):
        return f"{upload.name} does not play {GAMES[settings.game].title}."
    try:
        if PureWindowsPath(upload.main).name == MANIFEST:
            check_suits(program_in(Path())._replace(label=upload.name), settings)
    except ArenaError as error:
        return str(error)
    return ""


def declared_games(specs: Sequence[BotSpec], isolation: Isolation) -> list[list[str]]:
    """Ask each bot, in its seat, which games it plays. One that does not load names none.

    Names that mean nothing here are kept too, since the organiser may yet add such a game.
    """
    return [_games_in(x) if isinstance(x, Profile) else [] for x in isolation.profiles(specs)]


def _games_in(profile: Profile) -> list[str]:
    return [game[:MAX_NAME_LENGTH] for game in profile.games[:MAX_GAMES] if game.isprintable()]


def uploaded_bot(submission: SubmissionRecord, folder: Path) -> BotSpec:
    """Find the bot in an upload. It has the folder of its main file, and what that imports."""
    file, attribute = split_main(submission.main)
    root = str(folder / file.parent)
    if not (folder / file).is_file():
        raise ArenaError(f"There is no {file} in the upload.")
    spec = BotSpec("", "folder", file.name, attribute, root, depth=len(file.parent.parts))
    if file.name == MANIFEST:
        spec = program_in(Path(root))
    named = spec._replace(label=submission.name, label_is_given=True, upload=submission.id)
    return with_version(named)


def split_main(main: str) -> tuple[PurePosixPath, str]:
    file, colon, attribute = main.rpartition(":") if ".py:" in main else (main, "", "")
    is_known = file.endswith(".py") or PureWindowsPath(file).name == MANIFEST
    if not is_known or (colon and not attribute.isidentifier()):
        raise ArenaError(
            f"Name the main file as bot.py or bot.py:Class, not {main[:200]!r}. "
            f"In another language it is {MANIFEST}."
        )
    return path_inside(file), attribute


def _located(main: str, folder: Path) -> str:
    """Give the main file its path in the upload, whether a folder was zipped or only its files."""
    file, attribute = split_main(main)
    if (folder / file).is_file():
        return main
    paths = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    found = [
        path
        for path in paths
        if all(a == b for a, b in zip(path.parts[::-1], file.parts[::-1], strict=False))
    ]
    if len(found) > 1:
        listed = ", ".join(map(str, found[:5]))
        raise ArenaError(f"The upload has several of {file} ({listed}). Name one with its folder.")
    if not found:
        return main
    return f"{found[0]}:{attribute}" if attribute else str(found[0])
