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
    from arena.games.listing import cells_of

    listed = list_games(files=files)
    if as_json:
        print_json(list(map(asdict, listed)))
        return
    grid = table(*cells_of(listed[0]))
    for game in listed:
        grid.add_row(*map(plain, cells_of(game).values()))
    console().print(grid)
