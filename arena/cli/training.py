"""`arena train`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arena._support.words import counted
from arena.cli.common import json_option, plain, print_json, resume_options, where_faults_are
from arena.cli.flags import flags
from arena.options.lab import BOTS_OWN, TrainOptions

if TYPE_CHECKING:
    from arena.lab.training.training import Trained


@click.command(short_help="Train a bot that can learn.")
@click.argument("bot", required=False)
@flags(TrainOptions, game={"usually": BOTS_OWN}, seats={"usually": BOTS_OWN})
@resume_options("training run")
@json_option
def train(bot: str | None, resume: bool | int, as_json: bool, **options: Any) -> None:
    """Train BOT, and write weights that play as BOT,weights=FILE.

    The bot chooses the game and the number of seats, unless they are given. `arena report` then
    draws its learning curves.
    """
    from arena._support.database import db_flag
    from arena.cli.progress import Progress
    from arena.games import GAMES
    from arena.lab.training.training import prepared
    from arena.plugins.syntax import parse_bot

    with prepared(bot, resume, options) as training:
        run = training.run
        click.echo(plain(f"Run {run.id}: {run.plan.command}"), err=True)
        game = GAMES[run.settings.game]
        if run.plan.test_hands and not game.is_banked:
            click.echo("The frozen copy's results have the luck taken out.", err=True)
        total, done = run.plan.training_hands, run.progress.hands
        with Progress(plain(run.plan.unit), total, done, tenths=False) as progress:
            run.on_hands = progress.advance
            trained = training.train(
                lambda so_far: click.echo(_line(so_far, run.plan.unit, game.rate_unit), err=as_json)
            )
    if as_json:
        print_json(trained.as_json())
        return
    in_db = db_flag(options["db"])
    for label, count in trained.faults.items():
        listing = where_faults_are(trained.tournament, in_db)
        click.echo(plain(f"{label} had {counted(count, 'fault')}. {listing}"))
    weights = trained.weights.removeprefix(f"{Path.cwd()}/")
    option = f'weights="{weights}"' if "," in weights else f"weights={weights}"
    what = parse_bot(shlex.split(trained.command)[2]).what
    click.echo(plain(f"Wrote {weights}. Play it as {shlex.quote(f'{what},{option}')}"))
    click.echo(f"Learning curves: arena report --tournament {trained.tournament}{in_db}")


def _line(trained: "Trained", unit: str, rate_unit: str) -> str:
    results = [
        f"{test.bb_per_100:+z,.1f}"
        + (f" ±{test.ci95[1] - test.bb_per_100:,.1f}" if test.ci95 else "")
        + f" ({opponent})"
        for opponent, test in trained.tests.items()
    ]
    frozen = f": frozen {rate_unit} {', '.join(results)}" if results else ""
    return plain(f"{trained.bot} after {counted(trained.hands, unit.removesuffix('s'))}{frozen}")
