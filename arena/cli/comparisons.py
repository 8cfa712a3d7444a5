"""`arena compare`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from arena.cli.common import (
    CHECK_HINT,
    json_option,
    plain,
    print_json,
    resume_options,
    where_faults_are,
)
from arena.cli.flags import flags
from arena.options.events import CompareOptions

if TYPE_CHECKING:
    from arena.tournaments.comparison import Comparison


@click.command(short_help="Find which bot is better.")
@click.argument("bots", metavar="A B [C]...", nargs=-1)
@flags(CompareOptions)
@resume_options("comparison")
@json_option
def compare(bots: tuple[str, ...], resume: bool | int, as_json: bool, **options: Any) -> None:
    """Play A and B on the same cards, and stop as soon as the answer is sure.

    Exits 0 if A is better or within the margin, and 1 if it is worse or the hands ran out.

    More than two are ranked, each playing the same opponents. It then exits 0 if every pair has
    a verdict, and 1 if the hands ran out.
    """
    from arena._support.database import db_flag
    from arena.analysis.leaderboards.verdicts import lead_with_interval
    from arena.cli.progress import Progress
    from arena.tournaments import comparison

    def show(so_far: "Comparison") -> None:
        lead = lead_with_interval(so_far, so_far.game)
        progress.advance(so_far.hands, f"{so_far.a} leads by {lead}" if so_far.pairs else lead)

    with comparison.prepared(bots, resume, options) as (event, workers):
        settings = event.settings
        cap, live = (settings.hands or 0) * len(event.tables), settings.isolation != "none"
        with Progress(
            "hands", cap, live=live, tenths=False, may_stop_early=True, countdown=event.countdown
        ) as progress:
            progress.expect(event.expected_seconds(workers))
            result = comparison.play(event, workers, show)
    if as_json:
        print_json(result.as_json())
    else:
        click.echo(plain("\n".join(_explained(result, db_flag(options["db"])))))
    if result.verdict == "worse" or _is_undecided(result):
        raise SystemExit(1)


def _is_undecided(result: "Comparison") -> bool:
    return any(pair.verdict == "undecided" for pair in result.pairs or [result])


def _explained(result: "Comparison", in_db: str) -> Iterator[str]:
    from arena.analysis.leaderboards.verdicts import comparison_in_words

    verdict, *figures = comparison_in_words(result.pairs or [result], result.game)
    yield verdict
    if figures:
        yield from ["", *figures]
    for bot, count in result.faults.items():
        yield f"Faults of {bot}: {count:,}. {where_faults_are(result.tournament, in_db)}"
    if result.forfeited:
        yield CHECK_HINT
    elif _is_undecided(result):
        yield "Allow more --hands, or set a wider --margin."
    yield f"Stored as tournament {result.tournament}, with --seed {result.seed}"
