"""`arena grade`: from what the teacher asked for to the marks and the pages of feedback."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from shlex import quote
from typing import Any

from arena._support.database import database_files, open_database
from arena._support.files import check_output, write_bytes
from arena._support.words import counted
from arena.errors import ArenaError
from arena.games import GAMES
from arena.lab.grading.classroom import Classroom
from arena.lab.grading.entries import EntriesConfined, confining, entries_in
from arena.lab.grading.feedback import feedback_page, page_names
from arena.lab.grading.results import Grade, Grades
from arena.lab.review.judge import Judge, find_judge
from arena.options.grading import GradeOptions
from arena.options.option import Given
from arena.options.shared import MatchOptions
from arena.plugins.finding import find_bots
from arena.plugins.spec import BotSpec
from arena.plugins.versions import with_version
from arena.tournaments.field import Entrant
from arena.tournaments.marking import Baseline, check_markable
from arena.tournaments.opponents import check_opponents
from arena.tournaments.settings import Settings
from arena.tournaments.tournament import check_workers


class Grading:
    """A class that is unpacked, checked and stored. Call `mark`, and then `write_feedback`."""

    def __init__(self, classroom: Classroom, judge: Judge | None, options: Given) -> None:
        self.classroom, self._judge, self._options = classroom, judge, options
        names = page_names([entry.name for entry in classroom.entries])
        self._pages = [Path(options["feedback"], name) for name in names]

    def mark(self, on_marks: Callable[[int], object] = id) -> Grades:
        """Play what is missing, and write the marks. `on_marks` is told how many are made."""
        classroom, settings = self.classroom, self.classroom.settings
        classroom.play(self._options["workers"], on_marks)
        marks = [
            Grade(**vars(mark), tournament=result.event, feedback=str(page))
            for result, page in zip(classroom.results(), self._pages, strict=True)
            for mark in result.marks
        ]
        grades = Grades(settings.game, settings.seed, settings.isolation == "sandbox", marks)
        write_bytes(self._options["out"], grades.as_spreadsheet())
        return grades

    def write_feedback(self, on_pages: Callable[[int], object] = id) -> None:
        """Write each entry's page. This comes second, so that a judge's trouble costs no mark."""
        classroom = self.classroom
        Path(self._options["feedback"]).mkdir(exist_ok=True)
        for done, (result, path) in enumerate(zip(classroom.results(), self._pages, strict=True)):
            page = feedback_page(classroom, result, self._judge, self._options["workers"])
            write_bytes(path, page.encode(errors="replace"))
            on_pages(done + 1)


@contextmanager
def prepared(named: str | Path, given: Mapping[str, Any]) -> Iterator[Grading]:
    """Yield a class with no hand dealt. Any mistake of the teacher's is found before that."""
    folder = Path(named).expanduser()
    options = Given(GradeOptions, given, "Grading has no option")
    options["workers"] = check_workers(options["workers"])
    settings = Settings.new(options.among(MatchOptions) | {"hands": options["hands"]})
    check_markable(settings)
    secrets = database_files(options["db"])
    outputs = _checked_outputs(options, folder, secrets)
    against = find_bots(options["against"])
    specs = [with_version(spec._replace(is_submission=False), secrets) for spec in against]
    pass_marks = _pass_marks(specs, options["pass_mark"], settings.game)
    judge = find_judge(options["judge"], settings, secrets) if "judge" in options else None
    homes = {Path(spec.home).resolve() for spec in specs if spec.kind in ("file", "folder")}
    hidden = {folder.resolve(), *secrets, *outputs, *(spec.home for spec in specs)}
    policy = settings.isolation_policy(hidden)
    entrants = map(Entrant, specs, check_opponents(specs, settings, policy))
    baselines = list(map(Baseline, entrants, pass_marks))
    with entries_in(folder, secrets | outputs | homes) as entries:
        isolation = confining(policy)
        if isinstance(isolation, EntriesConfined):
            settings = replace(settings, isolation="sandbox")
        with open_database(options["db"], create=True) as database, _resumable(settings.seed):
            classroom = Classroom(database, settings, isolation, baselines, entries)
            yield Grading(classroom, judge, options)


def _checked_outputs(options: Given, folder: Path, secrets: Collection[Path]) -> set[Path]:
    out, pages = Path(options["out"]), Path(options["feedback"])
    for path in (out, pages):
        check_output(path, never=secrets)
        if path.resolve() == folder.resolve():
            raise ArenaError(f"{path} has the entries, and is left as it is. Write elsewhere.")
    if out.is_dir():
        raise ArenaError(f"{out} is a folder. Give --out the name of a CSV file.")
    if out.suffix.lower() in (".xlsx", ".xls", ".ods"):  # a spreadsheet would call it damaged
        raise ArenaError(f"The marks are CSV. Give --out a name such as {out.stem}.csv.")
    if pages.is_file() or pages.resolve() == out.resolve():
        raise ArenaError(f"{pages} is a file. Give --feedback the name of a folder.")
    return {out.resolve(), pages.resolve()}


def _pass_marks(baselines: Sequence[BotSpec], marks: list[float], game: str) -> list[float]:
    if not baselines:
        usual = GAMES[game].usual_opponents[0]
        raise ArenaError(f"Name the baselines, as in --against {usual} --pass 0.")
    if len(marks) not in (1, len(baselines)):
        raise ArenaError(
            f"There are {len(marks)} pass marks for {counted(len(baselines), 'baseline')}. "
            "Give one --pass for all, or one for each --against, in the same order."
        )
    return marks * len(baselines) if len(marks) == 1 else marks


@contextmanager
def _resumable(seed: str) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        error.add_note(
            f"Finished matches are stored. To go on, run the same again with --seed {quote(seed)}"
        )
        raise
