"""What the commands do, for programs and notebooks.

Each function imports what it needs when it is called. Every bot imports `arena` in every match,
and should not wait for a database driver.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, Unpack

from arena.errors import hiding_passwords

if TYPE_CHECKING:
    from pathlib import Path

    from arena._support.results import Rows
    from arena.analysis.leaderboards.standings import Leaderboard
    from arena.analysis.reviews.leaks import Review
    from arena.games.game import AnyView
    from arena.games.listing import ListedGame
    from arena.games.stepping import Hand
    from arena.hands.formats.importing import ImportSummary
    from arena.hands.narration.decisions import Decision
    from arena.hands.search.finding import HandRow
    from arena.lab.authoring.check import Report
    from arena.lab.exploit.holdem import LowerBound
    from arena.lab.exploit.one_card import Exploitability
    from arena.lab.grading.results import Grades
    from arena.lab.replay.results import Replay
    from arena.lab.solve.strategy import Strategy
    from arena.lab.training.training import Trained
    from arena.lab.tuning.tuning import Tuned
    from arena.options.events import CompareOptions, TournamentOptions
    from arena.options.grading import GradeOptions
    from arena.options.hands import ExportOptions, Filters, SearchOptions
    from arena.options.lab import (
        CheckOptions,
        ExploitOptions,
        HandOptions,
        ReviewOptions,
        SolveOptions,
        SpotOptions,
        TrainOptions,
    )
    from arena.options.replaying import ReplayOptions
    from arena.options.shared import Ranking
    from arena.options.tuning import TuneOptions
    from arena.plugins.given import BotLike, Bots
    from arena.protocols.policies import TabularBot
    from arena.tournaments.comparison import Comparison


@hiding_passwords()
def run_tournament(
    bots: Bots = (),
    *,
    config: str | Path | None = None,
    resume: bool | int = False,
    **options: Unpack[TournamentOptions],
) -> Leaderboard:
    """Do what `arena tournament` does, with its bots and options, and return the leaderboard.

    A bot is a name or file as on the command line, a class, an instance or a function of a view.
    A mapping gives each its label.

    `resume` is True for the latest tournament, or the number of another. With it, `withdraw`
    is the label of an entry that leaves, or a list of them.
    """
    from arena.tournaments.starting import prepared

    with prepared(bots, config, resume, options) as (tournament, workers):
        tournament.play(workers)
        return tournament.leaderboard()


@hiding_passwords()
def read_leaderboard(
    db: str | Path | None = None, *, tournament: int | None = None, rank_by: Ranking | None = None
) -> Leaderboard:
    """The standings of a stored tournament, by default the latest, whether or not it has ended."""
    from arena._support.database import find_event, open_database
    from arena.analysis.leaderboards.leaderboard import leaderboard_of
    from arena.options.option import Given
    from arena.options.shared import RankOption

    ranking = Given(RankOption, {"rank_by": rank_by}).get("rank_by", "")
    with open_database(db) as database:
        return leaderboard_of(database, find_event(database, tournament), ranking)


@hiding_passwords()
def compare(
    a: BotLike | None = None,
    b: BotLike | None = None,
    *more: BotLike,
    resume: bool | int = False,
    **options: Unpack[CompareOptions],
) -> Comparison:
    """Do what `arena compare` does, with its options. `resume` is True or a comparison's number."""
    from arena.tournaments.comparison import play, prepared

    bots = [bot for bot in (a, b, *more) if bot is not None]
    with prepared(bots, resume, options) as (event, workers):
        return play(event, workers)


@hiding_passwords()
def tune(
    bot: BotLike | None = None, *, resume: bool | int = False, **options: Unpack[TuneOptions]
) -> Tuned:
    """Do what `arena tune` does, with its options. `resume` is True or a run's number.

    `param` maps each of the bot's options to a range as `(low, high)`, or a list of choices.
    """
    from arena.lab.tuning.tuning import prepared

    with prepared(bot, resume, options) as tuning:
        return tuning.tune()


@hiding_passwords()
def train(
    bot: BotLike | None = None, *, resume: bool | int = False, **options: Unpack[TrainOptions]
) -> Trained:
    """Do what `arena train` does, with its options. `resume` is True or a run's number."""
    from arena.lab.training.training import prepared

    with prepared(bot, resume, options) as training:
        return training.train()


@hiding_passwords()
def exploit(bot: BotLike, **options: Unpack[ExploitOptions]) -> Exploitability | LowerBound:
    """Do what `arena exploit` does, with its options."""
    from arena.lab.exploit import exploit as exploiting

    return exploiting.exploit(bot, options)


@hiding_passwords()
def review(
    player: BotLike | None = None, *, resume: bool | int = False, **options: Unpack[ReviewOptions]
) -> Review:
    """Do what `arena review` does, with its options. `resume` is True or a tournament's number.

    `player` is the BOT that plays the judge. The filter `bot` is a label in stored hands.
    """
    from arena.lab.review.reviewing import prepared

    with prepared(player, resume, options) as reviewing:
        return reviewing.run()


@hiding_passwords()
def solve(board: str | Sequence[str] = (), **options: Unpack[SolveOptions]) -> Strategy:
    """Do what `arena solve` does, with its options."""
    from arena.lab.solve.problem import read_problem
    from arena.lab.solve.strategy import solved

    return solved(read_problem(board, options))


@hiding_passwords()
def check_bot(bot: BotLike, **options: Unpack[CheckOptions]) -> Report:
    """Do what `arena check` does, with its options. The bot passes if there are no `problems`."""
    from arena.lab.authoring.check import check

    return check(bot, options)


@hiding_passwords()
def check_class(folder: str | Path, **options: Unpack[CheckOptions]) -> Rows[Report]:
    """Do what `arena check` does with a class's folder or zip: give a report for each entry."""
    from arena.lab.grading.checking import prepared_checks

    with prepared_checks(folder, options) as checks:
        return checks.run()


@hiding_passwords()
def grade(folder: str | Path, **options: Unpack[GradeOptions]) -> Grades:
    """Do what `arena grade` does, with its options. `--pass` is called `pass_mark` here."""
    from arena.lab.grading.grading import prepared

    with prepared(folder, options) as grading:
        grades = grading.mark()
        grading.write_feedback()
    return grades


@hiding_passwords()
def list_games(*, files: Iterable[str | Path] = ()) -> Rows[ListedGame]:
    """List the games as `arena games` does, with those that the Python `files` define."""
    from arena.games import listing

    return listing.list_games([files] if isinstance(files, str | PathLike) else files)


@hiding_passwords()
def find_hands(db: str | Path | None = None, **options: Unpack[SearchOptions]) -> Rows[HandRow]:
    """The rows of `arena hands`, with its filters, `sort`, `reverse`, `limit` and `page`."""
    from arena.hands.search import finding

    return finding.find_hands(db=db, **options)


@hiding_passwords()
def show_hand(hand_id: int, *, db: str | Path | None = None) -> str:
    """The text of `arena show`."""
    from arena.hands.search import showing

    return showing.show_hand(hand_id, db=db)


@hiding_passwords()
def replay(hand_id: int, bot: BotLike | None = None, **options: Unpack[ReplayOptions]) -> Replay:
    """Do what `arena replay` does, with its options."""
    from arena.lab.replay.replay import prepared
    from arena.server.season.unpacked import unpacked

    with prepared(hand_id, bot, options, unpacked) as replayer:
        return replayer.run()


@hiding_passwords()
def read_decisions(hand_id: int, *, db: str | Path | None = None) -> list[Decision]:
    """Each turn of a stored hand: the `bot`, the `view` that it had and the `action` played."""
    from arena.hands.search import showing

    return showing.read_decisions(hand_id, db=db)


def narrate(view: AnyView) -> str:
    """Write a hand of poker in words, as far as a view knows it. Its player is called Hero."""
    from arena.hands.narration import telling

    return telling.narrate(view)


def spot(cards: str | Sequence[str], moves: str = "", **options: Unpack[SpotOptions]) -> AnyView:
    """Write a view for a test: that of whoever is to act after `moves`, holding `cards`.

    As in `spot("AsKd", "raise 30, call, bet 40", board="Qs Jh 2c")`.
    """
    from arena.lab.replay import lines

    return lines.spot(cards, moves, options)


def new_hand(**options: Unpack[HandOptions]) -> Hand:
    """Deal a hand to step through, as in `new_hand(holes=["AsKd", ""], seed=1)`.

    Cards that `holes` and `board` do not give are random.
    """
    from arena.lab import dealing

    return dealing.new_hand(options)


def from_openspiel(policy: Any, game: Any = None) -> TabularBot:
    """Make a bot of an OpenSpiel policy for Kuhn or Leduc. `save(path)` writes it as a file.

    `game` is OpenSpiel's. It is needed if the policy has no `game`, as one from C++ has not.
    """
    from arena.protocols import openspiel

    return openspiel.from_openspiel(policy, game)


@hiding_passwords()
def run_sql(
    query: str, parameters: Sequence[Any] | Mapping[str, Any] = (), *, db: str | Path | None = None
) -> Rows[dict[str, Any]]:
    """The rows of `arena sql`. `parameters` fill the query's `?` or `:name` places."""
    from arena.hands.search import sql

    return sql.run_sql(query, parameters, db=db)


@hiding_passwords()
def read_stats(db: str | Path | None = None, **filters: Unpack[Filters]) -> Rows[dict[str, Any]]:
    """A row for each bot from `arena stats`, with its filters."""
    from arena.analysis.tracker import reading

    return reading.read_stats(db, **filters)


@hiding_passwords()
def import_hands(
    files: str | Path | Iterable[str | Path],
    *,
    db: str | Path | None = None,
    game_file: str | Path | None = None,
) -> ImportSummary:
    """Do what `arena import` does. The summary has the fields of its `--json`."""
    from arena.hands.formats import importing

    return importing.import_hands(files, db, game_file=game_file)


@hiding_passwords()
def export_hands(
    out: str | Path, *, db: str | Path | None = None, **options: Unpack[ExportOptions]
) -> int:
    """Do what `arena export` does, with its `format` and filters, and count the hands written."""
    from arena.hands.formats import exporting

    return exporting.export_hands(out, db, **options)


@hiding_passwords()
def write_report(
    out: str | Path = "report.html", *, db: str | Path | None = None, tournament: int | None = None
) -> Path:
    """Do what `arena report` does, and return the file's path."""
    from arena.analysis.reports import report

    return report.write_report(out, db=db, tournament=tournament)
