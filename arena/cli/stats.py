"""`arena stats`."""

from typing import Any

import click

from arena.cli.common import db_option, json_option, print_json
from arena.cli.flags import flags
from arena.options.hands import Filters


@click.command(short_help="Show how each bot plays.")
@flags(Filters)
@db_option
@json_option
def stats(db: str | None, as_json: bool, **options: Any) -> None:
    """Show each bot's tracker statistics, its winnings by position and street, and its costliest
    spots, over the whole database unless filtered."""
    from arena._support.database import db_flag
    from arena.analysis.tracker.reading import read_styles

    styles = read_styles(db, **options)
    if as_json:
        print_json([style.as_row() for style in styles])
    elif styles:
        from arena.cli.stats_tables import print_styles

        print_styles(styles, db_flag(db))
    else:
        click.echo("No hands match.", err=True)
