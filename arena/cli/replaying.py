"""`arena replay`."""

from typing import Any

import click

from arena.cli.common import json_option, print_json
from arena.cli.flags import flags
from arena.options.replaying import ReplayOptions

_AS_PLAYED = {"usually": "as it was played"}


@click.command(short_help="Rerun it on a stored hand.")
@click.argument("hand_id", metavar="HAND", type=int)
@click.argument("bot", required=False)
@flags(
    ReplayOptions,
    **dict.fromkeys(("isolation", "time_limit", "load_time", "memory_limit"), _AS_PLAYED),
)
@json_option
def replay(hand_id: int, bot: str | None, as_json: bool, **options: Any) -> None:
    """Give BOT the views of a stored hand, and show its answers and output beside the stored ones.

    HAND is the hand's number, as `arena hands` lists it. The bot first goes through the match's
    earlier hands with the match's random numbers, so only your edits can change its answers.
    Without BOT, your bots in the hand run as their files are now. Nothing is stored.

    \b
    arena replay 57
    arena replay 57 mine.py --pdb
    arena replay 57 equity --seat BTN
    """
    from arena.cli.progress import Progress
    from arena.lab.replay.replay import prepared
    from arena.server.season.unpacked import unpacked

    with prepared(hand_id, bot, options, unpacked) as replayer:
        hands, live = replayer.origin.earlier_hands, replayer.seating.isolation.level != "none"
        with Progress("earlier hands", max(hands, 1), live=live, tenths=False) as progress:
            result = replayer.run(progress.advance)
    if as_json:
        print_json(result.as_json())
    else:
        click.echo(str(result))
