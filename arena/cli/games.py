"""`arena games`."""

import click

from arena.api import list_games
from arena.cli.common import json_option, plain, print_json


@click.command(short_help="List the games.")
@click.argument("files", metavar="[FILE]...", nargs=-1)
@json_option
def games(files: tuple[str, ...], as_json: bool) -> None:
    """List the bundled games, the installed plugins, and the game in each Python FILE."""
    from dataclasses import asdict

    from arena.cli.terminal import console, table

    listed = list_games(files=files)
    if as_json:
        print_json(list(map(asdict, listed)))
        return
    grid = table("game", "title", "seats", "about")
    for game in listed:
        seats = "–".join(map(str, sorted({*game.seats[:1], *game.seats[-1:]})))
        grid.add_row(*map(plain, (game.game, game.title, seats, game.error or game.about)))
    console().print(grid)
