"""Write docs/reference/commands.md: `python -m tests.support.command_reference`."""

import inspect
import re
from pathlib import Path

import click

from arena.cli import JOBS, main

PAGE = Path(__file__).parents[2] / "docs/reference/commands.md"

HEADING = """\
# Commands

<!-- Generated. To write it again: python -m tests.support.command_reference -->

This page has what `arena COMMAND --help` prints. In [Python](python.md) and in a
[config file](../guides/tournaments.md), `--time-limit` is written `time_limit`.
The [glossary](glossary.md) explains the words.

Results go to standard output, and progress and warnings to standard error. Every command exits 0
for success, 1 for a failed check, 2 for bad input and 130 for Ctrl-C.
"""


def reference():
    index = [
        f"| {'' if number else job} | [`{x.name}`](#arena-{x.name}) | {x.short_help} |"
        for job, commands in JOBS.items()
        for number, x in enumerate(commands)
    ]
    top = "\n".join([HEADING, "| Job | Command | |", "|---|---|---|", *index])
    return "\n\n".join([top, *map(_section, sorted(main.commands))]) + "\n"


def _section(name):
    context = click.Context(command := main.commands[name])
    usage = " ".join(["arena", name, *command.collect_usage_pieces(context)])
    paragraphs = map(_paragraph, inspect.cleandoc(command.help).split("\n\n"))
    records = (x.get_help_record(context) for x in command.params if isinstance(x, click.Option))
    table = "\n".join(["| Option | | Default |", "|---|---|---|", *map(_row, records)])
    return "\n\n".join([f"## arena {name}", f"```text\n{usage}\n```", *paragraphs, table])


def _paragraph(text):
    """Click marks a block that must not be wrapped, which here is always an example."""
    return f"```sh{text[1:]}\n```" if text.startswith("\b") else text


def _row(record):
    flag, help_text = record
    words, default = re.fullmatch(r"(.*?) *(?:\[default: (.*)\])?", help_text).groups("")
    cells = (f"`{flag}`", words, default.replace("$", r"\$"))
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
