"""`arena compare`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from arena.analysis.leaderboards.verdicts import finding_in_words, lead_in_words, lead_with_interval
from arena.cli.common import json_option, plain, print_json
from arena.cli.flags import flags
from arena.options.events import CompareOptions

if TYPE_CHECKING:
    from arena.tournaments.comparison import Comparison


@click.command(short_help="Play two bots until it is clear which is better.")
@click.argument("a")
@click.argument("b")
@flags(CompareOptions)
@json_option
def compare(a: str, b: str, as_json: bool, **options: Any) -> None:
    """Play A and B on the same cards, and stop as soon as the answer is sure.

    Exits 0 if A is better or within the margin, and 1 if it is worse or the hands ran out.
    """
    from arena._support.database import db_flag
    from arena.cli.progress import Progress
    from arena.tournaments import comparison

    def show(so_far: "Comparison") -> None:
        progress.advance(so_far.hands, lead_with_interval(so_far, so_far.game))

    with comparison.prepared(a, b, options) as (event, workers):
        cap, live = (event.settings.hands or 0) * len(event.tables), options["isolation"] != "none"
        with Progress(
            "hands", cap, live=live, tenths=False, may_stop_early=True, countdown=event.countdown
        ) as progress:
            progress.expect(event.expected_seconds(workers))
            result = comparison.play(event, workers, show)
    if as_json:
        print_json(result.as_json())
    else:
        click.echo(plain("\n".join(_explained(result, db_flag(options["db"])))))
    if result.verdict in ("worse", "undecided"):
        raise SystemExit(1)


def _explained(result: "Comparison", in_db: str) -> Iterator[str]:
    yield finding_in_words(result, result.game)
    if figures := list(lead_in_words(result, result.game)):
        yield from ["", *figures]
    for bot, count in result.faults.items():
        listing = f"arena hands --tournament {result.tournament} --fault any{in_db}"
        yield f"Faults of {bot}: {count:,}. `{listing}` lists them."
    if result.forfeited:
        yield "`arena check BOT` explains a bot's faults."
    elif result.verdict == "undecided":
        yield "Allow more --hands, or set a wider --margin."
    yield f"Stored as tournament {result.tournament}, with --seed {result.seed}"
