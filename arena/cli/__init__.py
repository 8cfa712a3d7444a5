"""The `arena` command. Each command imports what it needs when it runs, so `--help` is instant."""

import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import click

from arena.cli.bots import acpc, bots, check, new
from arena.cli.common import plain
from arena.cli.comparisons import compare
from arena.cli.copying import copy
from arena.cli.exploiting import exploit
from arena.cli.games import games
from arena.cli.grading import grade
from arena.cli.gui import gui
from arena.cli.histories import export, import_, verify
from arena.cli.playing import play
from arena.cli.queries import hands, show, sql
from arena.cli.replaying import replay
from arena.cli.reports import report
from arena.cli.reviewing import review
from arena.cli.serving import serve, submit
from arena.cli.solving import solve
from arena.cli.stats import stats
from arena.cli.tournaments import leaderboard, tournament
from arena.cli.training import train
from arena.cli.tuning import tune
from arena.errors import ArenaError
from storage.locations import without_passwords

BAD_INPUT, INTERRUPTED = 2, 130

JOBS = {  # `arena --help` shows them two abreast
    "Write a bot": (new, check, bots, games),
    "Rank bots": (tournament, compare, leaderboard, report),
    "Improve a bot": (review, replay, tune, train, exploit, solve),
    "Play, or host others": (play, gui, acpc, serve, submit, grade),
    "Look at stored hands": (hands, show, stats, sql),
    "Move hands in and out": (import_, export, verify, copy),
}
COLUMN_WIDTH = 39


class _Commands(click.Group):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the commands by job, in two columns, so that they fit a screen of 80 by 24."""
        blocks = [_listed(job, commands) for job, commands in JOBS.items()]
        for left, right in zip(blocks[::2], blocks[1::2], strict=True):
            formatter.write_paragraph()
            for first, second in zip_longest(left, right, fillvalue=""):
                formatter.write(f"{first:{COLUMN_WIDTH}}{second}".rstrip() + "\n")

    def invoke(self, ctx: click.Context) -> Any:
        """Run a command. What the user can put right ends in one message, with no traceback."""
        on_terminate = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            if (message := without_passwords(error.format_message())) != error.format_message():
                raise click.UsageError(message, error.ctx) from None
            raise
        except KeyboardInterrupt as error:
            _stop("Interrupted.", error, INTERRUPTED)
        except BrokenPipeError:  # as with `| head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)
        except ArenaError as error:
            _stop(f"Error: {error}", error, BAD_INPUT)
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            _stop(f"Error: {where}{error.strerror or error}.", error, BAD_INPUT)
        except Exception as error:
            if not (trouble := _own_trouble(error)):
                raise
            _stop(f"Error: {trouble}", error, BAD_INPUT)
        finally:
            signal.signal(signal.SIGTERM, on_terminate)


def _listed(job: str, commands: Sequence[click.Command]) -> list[str]:
    width = max(len(command.name or "") for command in commands)
    return [f"{job}:", *(f"  {x.name:{width}}  {x.short_help}" for x in commands)]


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time: a progress bar swaps the stream in order to print above itself.
        print(plain(f"Warning: {record.getMessage()}"), file=sys.stderr)


_WARNINGS = _Warnings()


def _own_trouble(error: Exception) -> ArenaError | None:
    """Tell a broken install or an exhausted machine from a bug, which keeps its traceback."""
    from traceback import extract_tb

    from arena.engine.seats.seat import HostError, broken_install

    if isinstance(error, RuntimeError) and str(error) == "can't start new thread":
        return HostError("The arena cannot start a thread: no more processes are allowed.")
    frames = extract_tb(error.__traceback__)
    importing = [frame.filename for frame in frames if frame.name == "<module>"]
    if importing or isinstance(error, ImportError | SyntaxError):
        where = f"{importing[-1]}: " if importing else ""
        return broken_install(f"{where}{type(error).__name__}: {error}")
    return None


def _stop(message: str, error: BaseException, status: int) -> None:
    message = " ".join([message, *getattr(error, "__notes__", [])])
    click.echo(plain(without_passwords(message)), err=True)
    sys.exit(status)


@click.group(
    "arena",
    cls=_Commands,
    commands=[command for commands in JOBS.values() for command in commands],
    options_metavar="[--version]",
    subcommand_metavar="COMMAND [--help] [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="poker-arena", message="%(package)s %(version)s")
def main() -> None:
    """Tournaments between poker bots. Start with `arena tournament`."""
    gc.set_threshold(20_000)  # at the usual 700, collecting takes a tenth of a tournament's time
    logging.getLogger("arena").addHandler(_WARNINGS)
    if isinstance(sys.stdout, io.TextIOWrapper):  # an ASCII terminal has no ± and no Zoë
        sys.stdout.reconfigure(errors="backslashreplace")
