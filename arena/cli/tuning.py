"""`arena tune`."""

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from arena.cli.common import json_option, plain, print_json, resume_options, where_faults_are
from arena.cli.flags import flags
from arena.options.tuning import TuneOptions

if TYPE_CHECKING:
    from arena.lab.tuning.tuning import Tuned


@click.command(short_help="Find its best options.")
@click.argument("bot", required=False)
@flags(TuneOptions)
@resume_options("tuning run")
@json_option
def tune(bot: str | None, resume: bool | int, as_json: bool, **options: Any) -> None:
    """Search BOT's options, and measure the best setting against the untuned BOT on fresh deals.

    \b
    arena tune equity --param value=0:0.6 --param size=0.5/1/2 --against bluffer

    If both ends of a range are whole numbers, only whole numbers are tried, except in 0:1.
    `arena report` then draws the search and each option's effect. Exits 1 if a bot forfeits during
    the measurement.
    """
    from arena._support.database import db_flag
    from arena.cli.progress import Progress
    from arena.lab.tuning.tuning import prepared

    with prepared(bot, resume, options) as run:
        ranges = ", ".join(f"{each.name} ({each.in_words})" for each in run.plan.parameters)
        click.echo(plain(f"Tuning {run.plan.bot} in {run.hands:,} hands: {ranges}"), err=True)
        live = run.settings.isolation != "none"
        with Progress("hands", run.hands, run.hands_played, live=live, tenths=False) as progress:
            tuned = run.tune(progress.advance)
    if as_json:
        print_json(tuned.as_json())
    else:
        click.echo(plain("\n".join(_explained(tuned, db_flag(options["db"])))))
    if tuned.ci95 is None:
        raise SystemExit(1)


def _explained(tuned: "Tuned", in_db: str) -> Iterator[str]:
    verdict, *figures = tuned.summary
    yield from [verdict, "", *figures]
    if tuned.faults:
        yield f"Faults: {sum(tuned.faults.values()):,}. {where_faults_are(tuned.tournament, in_db)}"
    if tuned.forfeited:
        yield f"Forfeited a match: {', '.join(tuned.forfeited)}"
    yield f"Stored as tournament {tuned.tournament}, with --seed {tuned.seed}"
    yield f"Charts: arena report --tournament {tuned.tournament}{in_db}"
    yield from ["", f"Play it as {shlex.quote(tuned.play_as or str(tuned.best))}"]
