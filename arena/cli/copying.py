"""`arena copy`."""

from contextlib import ExitStack
from pathlib import Path

import click

from arena.cli.common import json_option, plain, print_json


@click.command(short_help="Back up or move a database.")
@click.argument("source")
@click.argument("target")
@json_option
def copy(source: str, target: str, as_json: bool) -> None:
    """Copy everything in the database SOURCE into TARGET, which must be empty.

    Each is a path or a URL. SOURCE may be in use, but what is stored after the copy begins stays
    behind.

    \b
    arena copy arena.db postgresql://arena@localhost/season
    """
    from arena._support.database import make_private, open_database, place_of
    from storage.copying import copy_database

    with ExitStack() as on_failure:
        if isinstance(file := place_of(target), Path) and not file.exists():
            on_failure.callback(file.unlink, missing_ok=True)  # or it would pass for a backup
        make_private(target)
        with open_database(source) as old, open_database(target, create=True) as new:
            rows = copy_database(old, new, lambda table: click.echo(f"Copying {table}", err=True))
        on_failure.pop_all()
    if as_json:
        print_json(rows)
    else:
        click.echo(plain(f"Copied {rows['hands']:,} hands, and all the rest, to {new.name}"))
