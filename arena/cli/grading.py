"""`arena grade`, and `arena check` of a class."""

from dataclasses import asdict
from pathlib import Path
from shlex import quote
from typing import Any

import click

from arena._support.words import counted
from arena.cli.common import json_option, plain, print_json
from arena.cli.flags import flags, help_of
from arena.options.grading import GradeOptions
from arena.options.option import Given, declared

_PASS = declared(GradeOptions)["pass_mark"]  # which Python cannot call `pass`


@click.command(short_help="Mark a class's bots.")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option(
    "--pass",
    "pass_mark",
    type=float,
    multiple=True,
    metavar=_PASS.metavar,
    help=help_of(_PASS),
)
@flags(
    GradeOptions,
    without=("pass_mark",),
    isolation={"usually": "auto, which puts entries in the sandbox if there is one"},
)
@json_option
def grade(folder: Path, as_json: bool, **options: Any) -> None:
    """Play each entry in FOLDER against the baselines, until its pass mark is sure.

    FOLDER may be a zip, as Canvas, Moodle or Gradescope gives it. With the same --seed again, only
    what is missing, new or changed is played.
    """
    from arena.cli.progress import Progress
    from arena.lab.grading.entries import NO_SANDBOX
    from arena.lab.grading.grading import prepared

    with prepared(folder, options) as grading:
        classroom = grading.classroom
        entries, live = len(classroom.entries), classroom.settings.isolation != "none"
        seed = f"--seed {quote(classroom.settings.seed)}"
        click.echo(plain(f"Grading {counted(entries, 'entry', 'entries')}, with {seed}"), err=True)
        with Progress("marks", classroom.marks_in_all, live=live, tenths=False) as progress:
            grades = grading.mark(progress.advance)
        with Progress("pages", entries, live=live, tenths=False) as progress:
            grading.write_feedback(progress.advance)
    if as_json:
        print_json(asdict(grades))
    else:
        given = Given(GradeOptions, options)
        click.echo(grades._table().as_text())
        if any(mark.verdict == "unsure" and not mark.reason for mark in grades.marks):
            click.echo(
                "An unsure entry is too near its pass mark to tell. "
                "Grading again with more --hands may settle it."
            )
        click.echo(plain(f"Wrote {given['out']}, and each entry's page in {given['feedback']}."))
    if not grades.sandboxed:
        click.secho(f"Warning: {NO_SANDBOX}", err=True, fg="red", bold=True)


def check_class(folder: Path, as_json: bool, options: dict[str, Any]) -> None:
    """Check each entry of a class, and exit 1 if any has a fault."""
    from arena.cli.progress import Progress
    from arena.lab.grading.checking import prepared_checks

    with (
        prepared_checks(folder, options) as checks,
        Progress("entries", len(checks.entries), tenths=False) as progress,
    ):
        reports = checks.run(progress.advance)
    failing = sum(bool(report.problems) for report in reports)
    if as_json:
        print_json(list(map(asdict, reports)))
    else:
        click.echo(reports._table().as_text())
        click.echo(f"\n{len(reports) - failing:,} of {len(reports):,} pass.")
        if failing:
            click.echo("--json has every fault in full.")
    if failing:
        raise SystemExit(1)
