"""`arena hands`, `arena show` and `arena sql`."""

import json
import math
import sys
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import click

from arena.cli.columns import print_columns
from arena.cli.common import db_option, json_option, plain, print_json
from arena.cli.flags import flags
from arena.options.hands import SearchOptions
from arena.options.option import Given, without_nones

if TYPE_CHECKING:
    from arena.hands.search.finding import HandRow

PAGE_SIZE = 20


@click.command(short_help="Find stored hands.")
@flags(SearchOptions, limit={"usually": str(PAGE_SIZE)})
@db_option
@json_option
def hands(db: str | None, as_json: bool, **options: Any) -> None:
    """List the hands that pass every filter.

    The filters on seats all describe the same seat. If you give any, a row is such a seat, and
    --street and --showdown say how far that seat got. Otherwise a row is a hand, seen from its
    biggest winner.

    The filters on decisions all describe the same decision of that seat. If you give any, --street
    is the street of that decision.

    \b
    arena hands --bot equity --sort result --reverse
    arena hands --position BTN --cards 'TT+, AKs' --street river
    arena hands --bot equity --street turn --action fold --facing bet --holding draw
    """
    from arena._support.database import db_flag
    from arena.hands.search.finding import find_hands

    given = Given(SearchOptions, {"limit": PAGE_SIZE} | without_nones(options))
    rows = find_hands(db, **given)
    if as_json:
        _print_json_rows(row._asdict() for row in rows)
        return
    if not rows:
        click.echo("No hands match." if given["page"] == 1 else "No more hands match.", err=True)
        return
    _print_hands(rows)
    more = f" Next: --page {given['page'] + 1}." if len(rows) == given["limit"] else ""
    show = f"arena show {rows[0].id}{db_flag(db)}"
    click.echo(f"Read one with `{show}`.{more}", err=True)


def _print_hands(rows: Iterable["HandRow"]) -> None:
    """Print a table of the rows, or one for each unit if their games differ in that."""
    from arena.hands.search.finding import cells_of

    tables = defaultdict(list)
    for cells in map(cells_of, rows):
        tables[tuple(cells)].append(list(cells.values()))
    for number, (header, table) in enumerate(tables.items()):
        if number:
            click.echo()
        print_columns(header, table, floats="")


@click.command(short_help="Print one hand.")
@click.argument("hand_id", metavar="HAND", type=int)
@db_option
@json_option
def show(hand_id: int, db: str | None, as_json: bool) -> None:
    """Print a stored hand with everyone's cards, and the bots' faults and output.

    HAND is its number, as `arena hands` lists it.
    """
    from arena._support.database import open_database
    from arena.hands.search.showing import hand_data, hand_text

    with open_database(db) as database:
        if as_json:
            print_json(hand_data(database, hand_id))
        else:
            click.echo(plain(hand_text(database, hand_id)))


@click.command(short_help="Run a read-only SQL query.")
@click.argument("query")
@click.option("--csv", "as_csv", is_flag=True, help="Print the result as CSV.")
@db_option
@json_option
def sql(query: str, as_csv: bool, db: str | None, as_json: bool) -> None:
    """Run one SQL query, which cannot change anything.

    Start from the views `results`, `actions` and `tournaments`.

    \b
    arena sql "SELECT * FROM results LIMIT 5"
    arena sql "SELECT bot, position_name, 100 * avg(won_bb) FROM results GROUP BY 1, 2"
    """
    from arena._support.files import output_file
    from arena._support.spreadsheet import write_csv
    from arena.hands.search.sql import streamed_sql

    if as_csv and as_json:
        raise click.UsageError("Choose either --csv or --json.")
    with streamed_sql(query, (), db) as (columns, found):
        rows = (list(map(_printable, row)) for row in found)
        if as_json:
            _print_json_rows(dict(zip(columns, row, strict=True)) for row in rows)
        elif as_csv:
            with output_file(None) as file:
                write_csv(file, columns, map(_harmless, rows) if file.isatty() else rows)
        else:
            print_columns(columns, rows, floats=".12g")


def _printable(value: object) -> object:
    """Turn bytes, infinity and NaN into text, since JSON has none of them."""
    if isinstance(value, bytes):
        return value.hex()
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _harmless(row: list[object]) -> list[object]:
    return [plain(value) if isinstance(value, str) else value for value in row]


def _print_json_rows(rows: Iterable[dict[str, Any]]) -> None:
    """Print an array with a row on each line, as the rows come."""
    sys.stdout.write("[")
    for number, row in enumerate(rows):
        sys.stdout.write(f"{',' if number else ''}\n  {json.dumps(row)}")
    sys.stdout.write("\n]\n")
