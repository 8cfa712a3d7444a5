"""Options and output that commands share."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from arena._support.listening import LOOPBACK
from arena._support.printing import plain as plain
from arena.cli.flags import Command, flags
from arena.options.shared import DatabaseOption

CHECK_HINT = "`arena check BOT` explains a bot's faults."

db_option = flags(DatabaseOption)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def address_options(
    port: int,
    host_help: str = "The address to listen on.",
    port_help: str = "The port to listen on, or 0 for any free one.",
) -> Callable[[Command], Command]:
    """Give a command --host and --port."""
    with_host = click.option(
        "--host", default=LOOPBACK, show_default=True, metavar="ADDRESS", help=host_help
    )
    with_port = click.option(
        "--port",
        type=click.IntRange(0, 65535),
        default=port,
        show_default=True,
        metavar="N",
        help=port_help,
    )
    return lambda command: with_host(with_port(command))


def resume_options(noun: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command --resume and --tournament. It receives `resume`: False, True or a number."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @click.option("--resume", is_flag=True, help=f"Go on with the latest unfinished {noun}.")
        @click.option(
            "--tournament",
            "number",
            type=int,
            metavar="N",
            help="With --resume: go on with this one.",
        )
        @wraps(command)
        def resuming(resume: bool, number: int | None, **others: Any) -> None:
            if number is not None and not resume:
                raise click.UsageError("--tournament goes with --resume.")
            command(resume=resume if number is None else number, **others)

        return resuming

    return decorate


def where_faults_are(tournament: int | None, in_db: str) -> str:
    return f"`arena hands --tournament {tournament} --fault any{in_db}` lists them."


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))
