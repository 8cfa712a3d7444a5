"""`arena verify`, `arena import` and `arena export`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from arena._support.words import counted
from arena.cli.common import db_option, json_option, plain, print_json
from arena.cli.flags import flags
from arena.options.hands import ExportOptions

FAILURES_SHOWN = 50

_files_argument = click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
_game_file_option = click.option(
    "--game-file",
    metavar="FILE",
    help="The ACPC dealer's game definition, for its logs.  [default: the competition's]",
)


@click.command(short_help="Check a file's hands.")
@_files_argument
@_game_file_option
@json_option
def verify(files: tuple[Path, ...], game_file: str | None, as_json: bool) -> None:
    """Deal the hands in each FILE again, and check them. Nothing is stored.

    Exits 1 if an action is illegal or the results differ.
    """
    from dataclasses import asdict

    from arena.hands.formats.verify import verify

    verdict = verify(files, game_file)
    failures = verdict.failures
    if as_json:
        print_json(asdict(verdict))
    else:
        _list([f"{each.file}: hand {each.hand}: {each.problem}" for each in failures])
        click.echo(f"{verdict.hands - len(failures):,} of {verdict.hands:,} hands pass.")
        if verdict.without_stacks:
            click.echo(f"With no finishing stacks to compare: {verdict.without_stacks:,}.")
        if verdict.unfinished:
            click.echo(f"Stopping before the hand ends: {verdict.unfinished:,}.")
    if failures:
        raise SystemExit(1)


@click.command("import", short_help="Store a file's hands.")
@_files_argument
@_game_file_option
@db_option
@json_option
def import_(files: tuple[Path, ...], game_file: str | None, db: str | None, as_json: bool) -> None:
    """Check the hands in each FILE with the dealer, and store those that are new.

    A FILE holds PHH, an ACPC log or a poker site's text. Exits 1 if any hand is refused.
    """
    from dataclasses import asdict

    from arena.cli.terminal import console
    from arena.hands.formats.importing import import_hands

    with console(stderr=True).status("Importing") as status:
        summary = import_hands(
            files,
            db,
            game_file=game_file,
            on_batch=lambda so_far: status.update(f"{so_far.kept + so_far.known:,} hands"),
        )
    if as_json:
        print_json(asdict(summary))
    else:
        unread = [each.reason for each in summary.refusals if each.place is None]
        bad = [
            f"{each.file}: {each.place}: {each.reason}" for each in summary.refusals if each.place
        ]
        _list(unread + bad)
        where = f" as tournament {summary.tournament}" if summary.kept else ""
        click.echo(
            f"Kept {counted(summary.kept, 'hand')}{where}, "
            f"skipped {summary.known:,} already stored, and refused {summary.refused:,}."
        )
        if summary.raked:
            click.echo(f"Kept with results that are net of a rake: {summary.raked:,}.")
        if unread:
            click.echo(f"Files that could not be read: {len(unread):,}.")
    if summary.refusals:
        raise SystemExit(1)


@click.command(short_help="Write stored hands to a file.")
@click.option("--out", metavar="FILE", help="Where to write the hands.  [default: standard output]")
@flags(ExportOptions)
@db_option
def export(format: str | None, out: str | None, db: str | None, **filters: Any) -> None:
    """Write stored hands, with everyone's cards: the whole database, unless it is filtered."""
    from arena.hands.formats.exporting import SUFFIXES, export_hands

    count = export_hands(out, db, format=format, **filters)
    click.echo(f"Wrote {counted(count, 'hand')}.", err=True)
    suffix = Path(out or "").suffix.lower()
    if count > 1 and suffix == ".phh" and (format or "phh").lower() == "phh":
        click.echo("Other tools expect one hand in a .phh file. Name this one .phhs.", err=True)
    elif not format and suffix not in ("", ".phh", ".phhs", *SUFFIXES):
        click.echo(
            plain(f"They are in PHH, since {suffix} names no format. See --format."), err=True
        )


def _list(problems: Sequence[str]) -> None:
    for problem in problems[:FAILURES_SHOWN]:
        click.echo(plain(problem))
    if len(problems) > FAILURES_SHOWN:
        click.echo(f"... and more; --json lists {len(problems):,}.")
