"""`arena report`."""

import click

from arena.cli.common import db_option, plain


@click.command(short_help="Write an HTML report.")
@click.option(
    "--out",
    metavar="FILE",
    default="report.html",
    show_default=True,
    help="Where to write the page.",
)
@click.option(
    "--tournament",
    "numbers",
    type=int,
    metavar="N",
    multiple=True,
    help="The event to show. May be repeated, to overlay training runs.  [default: the latest]",
)
@click.option(
    "--training", is_flag=True, help="Show the latest training runs, even if a tournament is newer."
)
@db_option
def report(out: str, numbers: tuple[int, ...], training: bool, db: str | None) -> None:
    """Write standings, charts, styles and the biggest hands as a page that works offline.

    It shows the latest tournament. If you have trained since, it shows the learning curves of the
    latest training runs instead.
    """
    from arena.analysis.reports.report import write_report

    write_report(out, db=db, tournament=numbers, training=training)
    if out != "-":
        click.echo(plain(f"Wrote {out}."), err=True)
