"""`arena solve`."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from itertools import accumulate, count
from typing import TYPE_CHECKING, Any

import click

from arena.cli.common import json_option, print_json
from arena.cli.flags import flags
from arena.options.lab import SolveOptions

if TYPE_CHECKING:
    from arena.lab.solve.strategy import Mix, Strategy

MARKS = 5  # in a cell
RARE = 0.005  # a hand is left blank below this part of the commonest one's share
SELDOM_REACHED = 0.001

_KEYS = {"fold": "f", "check": "x", "call": "c", "all-in": "!"}
_COLOURS = {"f": "blue", "x": "green", "c": "green", "!": "magenta", "1": "yellow"}


@click.command(short_help="Solve a turn or river.")
@click.argument("board", nargs=-1)
@flags(SolveOptions)
@json_option
def solve(board: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Solve a spot in heads-up no-limit hold'em, on a BOARD of four or five cards.

    The equilibrium is printed as a 13×13 grid of hole cards.

    \b
    arena solve Ks9d7d2c3h --oop '77+, AK, T8s:0.5' --ip 'KQ, KJ, AdQd' --after check
    arena solve --hand 1234 --street turn
    """
    from arena.lab.solve.problem import read_problem

    problem = read_problem(board, options)
    with _compiling_announced():
        from arena.lab.solve.strategy import heading_of, solved

        strategy = solved(problem)
    if as_json:
        print_json(asdict(strategy))
    else:
        heading = "\n".join(heading_of(strategy)) + ":"
        click.echo("\n".join([heading, "", *_grid(strategy), "", *_legend(strategy)]))
    warn = logging.getLogger("arena").warning
    if strategy.exploitability_percent > strategy.target_percent > 0:
        warn("It did not reach the target. Allow more --iterations.")
    if strategy.reached < SELDOM_REACHED:
        warn("The solution hardly ever plays these moves, so its strategy here means little.")


@contextmanager
def _compiling_announced() -> Iterator[None]:
    from numba.core import event

    class Announcer(event.Listener):
        has_spoken = False

        def on_start(self, _: object) -> None:
            if not self.has_spoken:
                click.echo("Compiling the solver. Later runs will not need to.", err=True)
            self.has_spoken = True

        def on_end(self, _: object) -> None:
            pass

    with event.install_listener("numba:compile", Announcer()):
        yield


def _grid(strategy: "Strategy") -> Iterator[str]:
    keys, least = _keys(strategy), RARE * max((hand.share for hand in strategy.hands), default=0)
    for row in strategy.grid:
        yield " ".join(cell.hand.ljust(MARKS) for cell in row).rstrip()
        yield " ".join(_bar(cell, keys) if cell.share > least else "." * MARKS for cell in row)


def _bar(cell: "Mix", keys: list[str]) -> str:
    bounds = list(accumulate(cell.chances or ()))
    middles = ((mark + 0.5) / MARKS for mark in range(MARKS))
    return "".join(keys[sum(bound < middle for bound in bounds)] for middle in middles)


def _legend(strategy: "Strategy") -> Iterator[str]:
    width = max(map(len, strategy.actions))
    for key, action, chance in zip(
        _keys(strategy), strategy.actions, strategy.chances or (), strict=False
    ):
        yield f"{key}  {action:{width}}  {chance:6.1%}"
    yield f"Each mark is 1/{MARKS} of a hand's play. Dots are hands that are not held here."


def _keys(strategy: "Strategy") -> list[str]:
    digits = map(str, count(1))
    keys = [_KEYS.get(action.split()[0]) or next(digits) for action in strategy.actions]
    return [click.style(key, fg=_COLOURS.get(key, "red")) for key in keys]
