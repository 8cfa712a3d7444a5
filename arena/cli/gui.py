"""`arena gui`."""

from typing import Any

import click

from arena.cli.common import db_option, isolation_option, time_limit_option
from arena.cli.tables import stakes_options


@click.command(short_help="Play against bots in the browser, through PyPokerGUI.")
@click.argument("bots", metavar="[BOT]...", nargs=-1)
@click.option("--config", metavar="FILE", help="PyPokerGUI's YAML file. Options override it.")
@click.option("--game", metavar="NAME", help="holdem (no-limit) or limit.  [default: holdem]")
@click.option("--seats", type=int, metavar="N", help="2 to 9.  [default: you and the BOTs]")
@click.option("--hands", type=int, metavar="N", help="The most in one game.  [default: 100]")
@stakes_options
@click.option("--fresh-stacks", is_flag=True, help="Reset the stacks after every hand.")
@click.option("--seed", help="The same seed gives the same hands.  [default: random]")
@click.option(
    "--speed",
    type=click.Choice(["moderate", "fast", "instant"]),
    default="fast",
    show_default=True,
    help="How soon one move follows another.",
)
@isolation_option
@time_limit_option
@click.option("--host", default="127.0.0.1", show_default=True, metavar="ADDRESS")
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
