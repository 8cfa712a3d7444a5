"""`arena play`."""

from typing import Any

import click

from arena.cli.flags import flags
from arena.options.playing import PlayOptions


@click.command(short_help="Play bots in the terminal.")
@click.argument("bots", metavar="[BOT]...", nargs=-1)
@flags(PlayOptions, seats={"usually": "you and the BOTs"})
def play(bots: tuple[str, ...], **options: Any) -> None:
    """Take a seat with the BOTs, or by default with the game's usual opponents.

    Answer f, c, r 60, pot or all-in, or whatever else the prompt offers. q quits.
    Every finished hand is stored.
    """
    from arena.human import terminal

    terminal.play(bots, options)
