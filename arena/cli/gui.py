"""`arena gui`."""

from typing import Any

import click

from arena.cli.common import address_options, db_option
from arena.cli.flags import flags
from arena.options.playing import HOLDEM_GAMES, GuiOptions


@click.command(short_help="Play bots in PyPokerGUI.")
@click.argument("bots", metavar="[BOT]...", nargs=-1)
@click.option(
    "--config",
    metavar="FILE",
    help="Read bots and options from PyPokerGUI's YAML. Flags override it.",
)
@flags(
    GuiOptions,
    game={"help": f"{' or '.join(HOLDEM_GAMES)}."},
    seats={"usually": "you and the BOTs"},
)
@click.option(
    "--speed",
    type=click.Choice(["moderate", "fast", "instant"]),
    default="fast",
    show_default=True,
    metavar="SPEED",
    help="How soon one move follows another: moderate, fast or instant.",
)
@address_options(8001)
@db_option
def gui(
    bots: tuple[str, ...],
    config: str | None,
    speed: str,
    host: str,
    port: int,
    db: str | None,
    **options: Any,
) -> None:
    """Serve PyPokerGUI's table, with you in one seat and the BOTs (by default equity) in the rest.

    Open the address that it prints. Every finished hand is stored.
    """
    from arena.human.pypokergui.installation import check_installation

    check_installation()

    from arena.human.pypokergui.hosting import host_games
    from arena.human.pypokergui.settings import agree_terms

    host_games(agree_terms(bots, config, db, options), host, port, db, speed)
