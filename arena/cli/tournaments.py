"""`arena tournament` and `arena leaderboard`."""

import gc
from typing import TYPE_CHECKING, Any

import click

from arena._support.words import counted
from arena.api import read_leaderboard
from arena.cli.common import CHECK_HINT, db_option, json_option, plain, print_json, resume_options
from arena.cli.flags import flags
from arena.games import GAMES
from arena.options.events import SettingOptions, TournamentOptions
from arena.options.option import declared, without_nones
from arena.options.shared import Ranking, RankOption

if TYPE_CHECKING:
    from arena.analysis.leaderboards.standings import Leaderboard
    from arena.tournaments.tournament import Tournament

SANDBOX_HINT = (
    "Hint: these submissions can read and write your files, and so pass cards between rotations. "
    "Unless you trust them, add --isolation sandbox."
)


@click.command(short_help="Play and rank bots.")
@click.argument("bots", metavar="[BOT]...", nargs=-1)
@click.option(
    "--config",
    metavar="FILE",
    help="Read bots and options from TOML, or from PyPokerGUI's YAML. Flags override it.",
)
@flags(TournamentOptions, without=("challenger", "levels"))
@resume_options("tournament")
@json_option
def tournament(
    bots: tuple[str, ...],
    config: str | None,
    resume: bool | int,
    as_json: bool,
    **options: Any,
) -> None:
    """Play a tournament, store every hand, and rank the bots.

    Each table plays the same deals in every rotation of seats, which takes much of the luck out.

    A BOT is [LABEL=]WHAT[,option=value...], where WHAT is a name from `arena bots`,
    file.py[:Class], module:Class, a folder of bots, policy.json, or acpc:COMMAND. With none, every
    installed bot that plays the game takes part.

    A bot named with --resume joins that tournament, and plays only its missing matches.
    """
    from arena.cli.progress import Progress
    from arena.tournaments.starting import prepared

    gc.freeze()  # searching the libraries for garbage, mostly at exit, takes a fifth of a second
    with prepared(bots, config, resume, options) as (event, workers):
        _announce(event, options)
        stops = event.settings.until_sure
        if resume:
            its = "at most" if stops else "its"
            played = f"{event.matches_played:,} of {its} {event.matches:,} matches"
            click.echo(f"Tournament {event.id} has played {played}.", err=True)
        elif event.settings.isolation == "auto" and _has_submissions(event):
            click.echo(SANDBOX_HINT, err=True)
        live = event.settings.isolation != "none"  # a debugger needs the terminal to itself
        counts = (event.matches, event.matches_played)
        with Progress(
            "matches", *counts, live=live, may_stop_early=stops, countdown=event.countdown
        ) as progress:
            progress.expect(event.expected_seconds(workers))
            event.play(workers, progress.advance)
        chosen = without_nones(options).keys() & declared(SettingOptions).keys() - {"seed"}
        board = event.leaderboard()
        _show(board, as_json, briefly=not (bots or config or resume or chosen))
    if not as_json and any(standing.faults for standing in board.standings):
        click.echo(CHECK_HINT, err=True)


@click.command(short_help="Show stored standings.")
@click.option(
    "--tournament",
    "number",
    type=int,
    metavar="N",
    help="The event to show.  [default: the latest]",
)
@flags(RankOption)
@db_option
@json_option
def leaderboard(number: int | None, rank_by: Ranking | None, db: str | None, as_json: bool) -> None:
    """Show a tournament's standings and crosstable, even while it runs."""
    _show(read_leaderboard(db, tournament=number, rank_by=rank_by), as_json)


def _has_submissions(event: "Tournament") -> bool:
    return any(player.spec.is_submission for player in event.players.values())


def _announce(event: "Tournament", asked: dict[str, Any]) -> None:
    settings, tables = event.settings, len(event.tables)
    unit, length = ("games", settings.games) if settings.games else ("hands", settings.hands)
    rounded = " (rounded up to whole rotations)" if asked[unit] not in (None, length) else ""
    rules, bots = f"--game {asked['game'] or settings.game}", len(event.players)
    if not GAMES[settings.game].fixed_stakes:
        rules = f"--stack {settings.stack} --blinds {settings.blinds[0]}/{settings.blinds[1]}"
    elif settings.dealer:
        rules = f"--dealer {settings.dealer}"
    if settings.until_sure:
        rules = f"--until-sure {rules}"
    click.echo(
        plain(
            f"{counted(bots, 'bot')} at {counted(tables, 'table')}: "
            f"--{unit} {length}{rounded} {rules} --seed {settings.seed}"
        ),
        err=True,
    )


def _show(board: "Leaderboard", as_json: bool, briefly: bool = False) -> None:
    from arena.cli.standings import print_leaderboard

    if as_json:
        print_json(board.as_json())
    else:
        print_leaderboard(board, briefly)
