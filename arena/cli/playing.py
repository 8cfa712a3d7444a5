"""`arena play`."""

from typing import Any

import click

from arena.cli.common import db_option, isolation_option, time_limit_option
from arena.cli.tables import table_options


@click.command(short_help="Play against bots in the terminal.")
@click.argument("bots", metavar="[BOT]...", nargs=-1)
@click.option("--hands", type=int, metavar="N", help="[default: until you quit]")
@table_options
@isolation_option
@time_limit_option
@db_option
def play(bots: tuple[str, ...], **options: Any) -> None:
    """Take a seat with the BOTs: by default equity, deepstack in Leduc, optimal in blackjack.

    Answer f, c, r 60, pot or all-in, or in blackjack h or s. q quits.
    Every finished hand is stored.
    """
    from arena.human import terminal

    terminal.play(bots, options)
