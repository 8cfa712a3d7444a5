"""Commands about single bots."""

from dataclasses import asdict
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Any

import click

from arena._support.words import counted
from arena.api import check_bot
from arena.cli.common import json_option, plain, print_json
from arena.cli.flags import flags
from arena.cli.grading import check_class
from arena.games import GAMES
from arena.options.lab import CheckOptions
from arena.options.option import Given, without_nones
from arena.options.playing import HOLDEM_GAMES, AcpcOptions
from arena.options.shared import GameOption

if TYPE_CHECKING:
    from arena.lab.authoring.check import Report

ACPC_STACK, ACPC_BLINDS, ACPC_LIMIT_BLINDS = "200bb", "50/100", "5/10"  # the competition's own


@click.command(short_help="List the installed bots.")
@json_option
def bots(as_json: bool) -> None:
    """List the bundled bots and installed plugins, with the games that they play."""
    from arena.cli.terminal import console, table
    from arena.engine.seats.isolation import Isolation
    from arena.games.registry import spelled_out
    from arena.plugins.finding import installed_bots
    from arena.plugins.spec import Profile

    specs = list(installed_bots().values())
    grid, rows = table("bot", "games", "about"), []
    for spec, profile in zip(specs, Isolation().profiles(specs, listing=True), strict=True):
        error = None
        if not isinstance(profile, Profile):
            error = str(profile)
            profile = Profile((), {}, f"Does not load: {error.splitlines()[-1]}")
        games, about = spelled_out(profile.games), profile.summary
        rows.append({"bot": spec.label, "games": games, "about": about, "error": error})
        grid.add_row(*map(plain, (spec.label, ", ".join(games), about)))
    if as_json:
        print_json(rows)
    else:
        console().print(grid)


@click.command(short_help="Write a bot to start from.")
@click.argument("name")
@click.option(
    "--package", is_flag=True, help="Write an installable plugin with a test, not one file."
)
@click.option(
    "--language",
    type=click.Choice(["python", "cpp", "c++", "java", "javascript"], case_sensitive=False),
    default="python",
    show_default=True,
    metavar="LANGUAGE",
    help="python, cpp, java or javascript.",
)
@flags(GameOption)
def new(name: str, package: bool, language: str, game: str | None) -> None:
    """Write a working, commented bot as NAME.py, or in another language as the folder NAME."""
    from shlex import quote

    from arena.lab.authoring.scaffold import write_bot, write_package, write_program

    rules = GAMES.to_play(Given(GameOption, {"game": game})["game"])
    flag = f" --game {quote(game)}" if game else ""
    against = f"{rules.usual_opponents[0]}{flag}"
    if package and language != "python":
        raise click.UsageError("--package is for Python. Another language always gets a folder.")
    if package:
        folder = write_package(name, rules, game)
        steps = [
            f"pip install -e ./{quote(str(folder))}",
            f"arena tournament {folder.name} {against}",
        ]
        click.echo(f"Wrote {folder}/. Next:")
    else:
        if language == "python":
            file = quote(str(write_bot(name, rules, game)))
        else:  # with a slash, so that an installed bot's name cannot be meant
            file = quote(f"{write_program(name, language.replace('+', 'p'), rules)}/")
        steps = [f"arena check {file}{flag}", f"arena tournament {file} {against}"]
        click.echo(f"Wrote {file}. Next:")
    click.echo(indent("\n".join(steps), "  "))


@click.command(short_help="Try a bot in awkward spots.")
@click.argument("bot")
@flags(
    CheckOptions, game={"usually": "all that it plays"}, seats={"usually": "every size of table"}
)
@json_option
def check(bot: str, as_json: bool, **options: Any) -> None:
    """Play BOT through short stacks, side pots and every table size, and explain any fault.

    Exits 1 if there was a fault. BOT may be a folder or zip of a class's entries, as `arena grade`
    takes it.
    """
    from arena.lab.grading.checking import holds_a_class

    if holds_a_class(bot):
        check_class(Path(bot), as_json, options)
    else:
        print_check(check_bot(bot, **options), as_json)


def print_check(report: "Report", as_json: bool) -> None:
    if as_json:
        print_json(asdict(report))
    else:
        click.echo(plain("\n".join(_explained(report))))
    if report.problems:
        raise SystemExit(1)


def _explained(report: "Report") -> list[str]:
    lines = []
    if log := getattr(report, "build_log", "").rstrip():
        lines += ["Its build printed:", indent(log, "    "), ""]
    for problem in report.problems:
        times = "once" if problem.count == 1 else f"{problem.count} times, first"
        lines += [f"{problem.kind} ({times} {problem.spot})", indent(problem.detail, "    ")]
        if problem.output:
            lines += ["  It printed:", indent(problem.output.rstrip(), "    ")]
        lines.append("")
    if report.decisions:
        mean, slowest = 1000 * report.mean_seconds, 1000 * report.slowest_seconds
        lines.append(
            f"{report.decisions:,} decisions in {report.hands:,} hands "
            f"({', '.join(report.games)}): {mean:.2f} ms on average, {slowest:.2f} ms at most."
        )
    faults = sum(problem.count for problem in report.problems)
    verdict = f"fails, with {counted(faults, 'fault')}" if faults else "passes"
    return [*lines, f"{report.bot} {verdict}."]


@click.command(short_help="Seat a bot at an ACPC dealer.")
@click.argument("bot")
@click.argument("host")
@click.argument("port", type=click.IntRange(1, 65535))
@click.option(
    "--game-file",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The ACPC dealer's game definition.",
)
@flags(
    AcpcOptions,
    without=("ante",),
    game={"help": f"{' or '.join(HOLDEM_GAMES)}."},
    stack={"usually": ACPC_STACK},
    blinds={"usually": f"{ACPC_BLINDS}, or {ACPC_LIMIT_BLINDS} with fixed limits"},
    seed={"help": "The seed of the bot's own random numbers."},
)
@json_option
def acpc(
    bot: str, host: str, port: int, game_file: Path | None, as_json: bool, **given: Any
) -> None:
    """Play BOT at the ACPC dealer on HOST and PORT, until the dealer ends the match.

    The protocol does not say which game is played. The defaults are the competition's own.
    """
    from arena.engine.matches.remote import play_remotely
    from arena.plugins.finding import find_bot
    from arena.protocols.acpc.games import check_playable, read_definition
    from arena.tournaments.settings import Settings

    options = without_nones(given)
    if game_file and options.keys() & {"game", "seats", "stack", "blinds"}:
        raise click.UsageError("--game-file already gives the game, seats, stack and blinds.")
    if given["game"] not in (None, *HOLDEM_GAMES):
        raise click.UsageError(f"An ACPC dealer plays holdem or limit, not {given['game']}.")
    has_fixed_limits = given["game"] and GAMES[given["game"]].betting == "fixed-limit"
    blinds = ACPC_LIMIT_BLINDS if has_fixed_limits else ACPC_BLINDS
    settings = Settings.new({"stack": ACPC_STACK, "blinds": blinds} | options)
    rules = read_definition(game_file) if game_file else settings.rules
    check_playable(rules, "The dealer")
    isolation = settings.isolation_policy()
    score = play_remotely(find_bot(bot), (host, port), rules, isolation, settings.seed)
    if as_json:
        print_json(asdict(score))
    else:
        click.echo(
            f"{score.bot}: {score.won:+,} chips in {score.hands:,} hands, {score.faults:,} faults."
        )
