"""`arena review`."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from arena._support.words import counted
from arena.cli.common import json_option, plain, print_json
from arena.cli.flags import flags
from arena.options.lab import ReviewOptions
from arena.options.option import declared
from arena.options.shared import GameOption

if TYPE_CHECKING:
    from arena.analysis.reviews.leaks import Review

LEAKS_SHOWN = 5

_GAME = declared(GameOption)["game"]  # in place of the filter, which takes no file


@click.command(short_help="Find what its moves cost.")
@click.argument("player", metavar="[BOT]", required=False)
@flags(
    ReviewOptions,
    game={"help": _GAME.description, "usually": f"{_GAME.usual}, or that of the stored hands"},
    bot={"help": "Review this player's stored hands."},
)
@click.option("--resume", is_flag=True, help="Go on with the latest unfinished review of a BOT.")
@json_option
def review(player: str | None, resume: bool, as_json: bool, **options: Any) -> None:
    """Play BOT against a judge, which says what each move cost, and list BOT's costliest habits.

    With filters in place of BOT, review stored hands. Those already judged are not judged again.

    \b
    arena review mine.py
    arena review --tournament 3 --bot mine --hands 200
    """
    from arena._support.database import db_flag
    from arena.cli.progress import Progress
    from arena.lab.review.reviewing import prepared

    with (
        prepared(player, resume, options) as reviewing,
        Progress(
            "hands", reviewing.hands, reviewing.done, live=options["isolation"] != "none"
        ) as bar,
    ):
        result = reviewing.run(bar.advance)
    if as_json:
        print_json(asdict(result))
    else:
        click.echo(plain("\n".join(_explained(result, db_flag(options["db"])))))


def _explained(result: "Review", in_db: str) -> Iterator[str]:
    from arena.analysis.reviews.leaks import (
        caveats_of,
        example_in_words,
        loss_in_words,
        rate_in_words,
    )
    from arena.hands.search.links import command_for

    yield from [loss_in_words(result), *caveats_of(result)]
    for rank, leak in enumerate(result.leaks[:LEAKS_SHOWN], 1):
        loss = rate_in_words(leak.loss_bb_per_100, leak.ci95, result.game)
        holding = f", most of all with {leak.holding}" if leak.holding else ""
        deed = leak.description[0].upper() + leak.description[1:]
        yield f"\n{rank}. {deed}: {loss} in {counted(leak.times, 'move')}{holding}."
        yield f"   In {example_in_words(leak, result.game)}."
        yield f"   {command_for(leak.filters)}{in_db}"
    if smaller := result.leaks[LEAKS_SHOWN:]:
        loss = rate_in_words(sum(leak.loss_bb_per_100 for leak in smaller), None, result.game)
        yield f"\n--json lists {counted(len(smaller), 'smaller leak')}, of {loss} in all."
    if rare := result.rare_moves:
        loss = rate_in_words(sum(each.loss_bb_per_100 for each in rare), None, result.game)
        worst = max(rare, key=lambda each: each.example_cost_bb)
        yield f"\nMoves too rare to call leaks cost {loss}."
        yield f"   In {example_in_words(worst, result.game)}."
    if result.seed:
        yield f"\nStored as tournament {result.tournament}, with --seed {result.seed}"
