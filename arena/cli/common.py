"""Options and output that commands share."""

import json

import click

from arena._support.printing import plain as plain
from arena.cli.flags import flags
from arena.options.shared import DatabaseOption

db_option = flags(DatabaseOption)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))
