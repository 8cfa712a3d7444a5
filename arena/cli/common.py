"""Options and output that commands share."""

import json
import re

import click

from arena.cli.flags import flags
from arena.options.shared import DatabaseOption

db_option = flags(DatabaseOption)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff]")


def plain(text: str) -> str:
    """Escape whatever a terminal would obey in other people's text."""
    return _CONTROL_CHARACTERS.sub(lambda found: ascii(found[0])[1:-1], text)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))
