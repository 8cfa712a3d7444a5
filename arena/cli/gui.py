"""`arena gui`."""

from typing import Any

import click

from arena._support.listening import LOOPBACK
from arena.cli.common import db_option
from arena.cli.flags import flags
from arena.options.playing import HOLDEM_GAMES, GuiOptions


@click.command(short_help="Play against bots in the browser, through PyPokerGUI.")
@click.argument("bots", metavar="[BOT]...", nargs=-1)
@click.option("--config", metavar="FILE", help="PyPokerGUI's YAML file. Options override it.")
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
    help="How soon one move follows another.",
)
@click.option("--host", default=LOOPBACK, show_default=True, metavar="ADDRESS")
@click.option("--port", default=8001, show_default=True, metavar="N", help="0 takes a free one.")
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
