"""`arena check` for a whole class."""

import logging
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from arena._support.results import Rows
from arena._support.unpacking import opened_zip
from arena._support.zips import files_in
from arena.engine.seats.isolation import Isolation
from arena.engine.seats.seat import HostError
from arena.engine.workers.local import all_cores
from arena.engine.workers.pool import pool_of
from arena.errors import ArenaError
from arena.lab.authoring.check import Problem, Report, check_spec
from arena.lab.grading.downloads import is_from_a_platform
from arena.lab.grading.entries import Entry, cause_of, confining, entries_in
from arena.options.lab import CheckOptions
from arena.options.option import Given
from arena.plugins.finding import installed_bots
from arena.plugins.folders import bots_in
from arena.plugins.spec import MANIFEST
from arena.tournaments.settings import Settings


def holds_a_class(given: str) -> bool:
    """Whether what `arena check` was given is many entries, and not one bot."""
    path = Path(given)
    if given in installed_bots() or not (os.path.exists(given) and path.is_dir()):
        return os.path.isfile(path) and path.suffix.lower() == ".zip"
    if is_from_a_platform(names := [each.name for each in path.iterdir()]):
        return True
    zips = [path / name for name in names if name.lower().endswith(".zip")]
    try:
        with _quietly():
            first, *others = bots_in(path.absolute(), as_one=True)
    except ArenaError:
        return bool(zips)
    return bool(others) or (first.is_submission and any(map(_has_code, zips)))


class Checks(NamedTuple):
    """A class that is unpacked, and how its entries are to be tried."""

    entries: list[Entry]
    isolation: Isolation
    options: Given

    def run(self, on_entries: Callable[[int], object] = id) -> Rows[Report]:
        """Check each entry. `on_entries` is told how many are done."""
        check = partial(_check, self.isolation, self.options.get("game"), self.options.get("seats"))
        workers = 1 if self.isolation.level == "none" else min(all_cores(), len(self.entries))
        reports = {}
        with pool_of(workers) as pool:
            for number, report in pool(check, enumerate(self.entries)):
                reports[number] = report
                on_entries(len(reports))
        return Rows((reports[number] for number in sorted(reports)), _summary)


@contextmanager
def prepared_checks(named: str | Path, given: Mapping[str, Any]) -> Iterator[Checks]:
    folder = Path(named).expanduser()
    options = Given(CheckOptions, given, "A check has no option")
    policy = Settings.new(options).isolation_policy([folder.resolve()])
    with entries_in(folder) as entries:
        yield Checks(entries, confining(policy), options)


def _check(
    policy: Isolation, game: str | None, seats: int | None, numbered: tuple[int, Entry]
) -> tuple[int, Report]:
    number, entry = numbered
    try:
        if not entry.spec:
            raise ArenaError(entry.defect)
        report = check_spec(entry.spec, policy, game, seats)
    except HostError:
        raise
    except ArenaError as error:
        report = Report("", problems=[Problem("illegal", "while loading", str(error))])
    report.bot = entry.name
    for problem in report.problems:
        problem.detail = entry.in_own_words(problem.detail)
    return number, report


def _summary(report: Report) -> dict[str, object]:
    return {
        "bot": report.bot,
        "verdict": "fail" if report.problems else "pass",
        "faults": sum(problem.count for problem in report.problems),
        "reason": cause_of(report.problems[0].detail) if report.problems else "",
    }


def _has_code(archive: Path) -> bool:
    with suppress(ArenaError, OSError), opened_zip(archive) as opened:
        return any(member.filename.endswith((".py", MANIFEST)) for member in files_in(opened))
    return False


@contextmanager
def _quietly() -> Iterator[None]:
    """Hold back warnings about a folder that is about to be read again."""
    log = logging.getLogger("arena")
    was, log.disabled = log.disabled, True
    try:
        yield
    finally:
        log.disabled = was
