"""`arena serve` and `arena submit`."""

from contextlib import closing, suppress
from typing import Literal

import click

from arena._support.countdown import Countdown
from arena._support.listening import Address, listen
from arena.cli.bots import print_check
from arena.cli.common import address_options, db_option, json_option, plain
from arena.cli.flags import flags
from arena.games import GAMES
from arena.options.option import Given
from arena.options.shared import ClusterOptions, GameOption, InFlightOption

PORT = 8000


@click.command(short_help="Run the tournament server.")
@click.argument("bots", metavar="[BOT]...", nargs=-1)
@click.option(
    "--game",
    "games",
    metavar="FILE",
    multiple=True,
    help="A Python file that defines a game, to offer besides the installed ones. May be repeated.",
)
@address_options(PORT)
@click.option(
    "--url",
    metavar="URL",
    help="The address that people use, if the server is behind a reverse proxy.",
)
@click.option(
    "--play",
    type=click.Choice(["anyone", "teams", "off"]),
    default="anyone",
    show_default=True,
    metavar="WHO",
    help="Who may play against the bots: anyone, teams or off.",
)
@click.option(
    "--max-tables",
    type=click.IntRange(1, 1000),
    default=20,
    show_default=True,
    metavar="N",
    help="The most tables that people may have open at once.",
)
@flags(
    ClusterOptions,
    workers={"usually": "one for each core but one; all cores while marking"},
)
@flags(InFlightOption)
@click.option("--new-token", is_flag=True, help="Revoke the organiser's token, and print another.")
@db_option
def serve(
    bots: tuple[str, ...],
    games: tuple[str, ...],
    host: str,
    port: int,
    url: str | None,
    play: Literal["anyone", "teams", "off"],
    max_tables: int,
    workers: int | None,
    scheduler: str | None,
    in_flight: int | None,
    new_token: bool,
    db: str | None,
) -> None:
    """Serve tournaments, hands and a table to play at, and run a ladder for teams' uploads.

    The BOTs can be seated there, besides the installed ones.
    """
    from arena.engine.workers.local import all_cores
    from arena.server.season.reading import Reader
    from arena.server.season.reviews import ReviewQueue
    from arena.server.season.runner import running
    from arena.server.season.season import open_season
    from arena.server.season.teams import organiser_token
    from arena.server.web.access import Server
    from arena.server.web.app import run
    from arena.tournaments.tournament import check_workers

    for game in games:
        GAMES.to_play(Given(GameOption, {"game": game})["game"])
    chosen = check_workers(workers, scheduler)
    pool = chosen or all_cores()
    for_marks = 0 if chosen or pool == 1 else 1  # at other times, that core is the pages'
    flight_size = Given(InFlightOption, {"in_flight": in_flight})["in_flight"]
    countdowns: dict[int, Countdown] = {}
    with listen(host, port) as listener:
        address = Address(listener, host, url)
        with (
            open_season(db, bots) as season,
            closing(Reader(season.database, countdowns)) as reader,
        ):
            if problem := season.bots.without_sandbox:
                click.echo(plain(f"Warning: {problem}"), err=True)
            is_new = season.is_new()
            if token := organiser_token(season.database, new_token):
                click.echo(f"The organiser's token, shown only this once: {token}")
                click.echo(f"Sign in with it at {address.url}/sign-in")
            if is_new:
                click.echo(plain(f"This is a new season, stored in {season.database.name}"))
            behind = f" for {address.url}" if url else ""
            click.echo(f"Serving at {address.local_url}{behind} (Ctrl-C stops it)")
            reviews = ReviewQueue(season)
            with (
                running(season, pool, flight_size, countdowns, reviews, for_marks),
                suppress(KeyboardInterrupt),
            ):
                run(Server(season, reader, address, play, max_tables, reviews), listener)


@click.command(short_help="Upload a bot to a server.")
@click.argument("bot")
@click.option(
    "--url",
    envvar="ARENA_URL",
    metavar="URL",
    help="The server's address.  [default: $ARENA_URL, else from --host and --port]",
)
@address_options(PORT, "The server's host.", "The server's port.")
@click.option("--token", envvar="ARENA_TOKEN", help="Your team's token.  [default: $ARENA_TOKEN]")
@click.option(
    "--assignment", metavar="NAME", help="The assignment's number or title.  [default: the first]"
)
@json_option
def submit(
    bot: str,
    url: str | None,
    host: str,
    port: int,
    token: str | None,
    assignment: str | None,
    as_json: bool,
) -> None:
    """Upload BOT (file.py[:Class], a folder or a zip), and wait for its check.

    A file goes with the modules and data that it uses. Exits 1 if it is refused.
    """
    from arena.server.season.submitting import submit

    if not token:
        raise click.UsageError("Give your team's token with --token, or set ARENA_TOKEN.")
    url = url or f"http://{f'[{host}]' if ':' in host else host}:{port}"
    report = submit(bot, url, token, lambda news: click.echo(plain(news), err=True), assignment)
    print_check(report, as_json)
