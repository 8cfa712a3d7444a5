"""What the commands do, for programs and notebooks.

Each function imports what it needs when it is called. Every bot imports `arena` in every match,
and should not wait for a database driver.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from arena.errors import hiding_passwords

if TYPE_CHECKING:
    from pathlib import Path

    from arena.analysis.leaderboards.standings import Leaderboard
    from arena.hands.formats.importing import ImportSummary
    from arena.hands.search.finding import HandRow
    from arena.lab.authoring.check import Report
    from arena.lab.exploit.holdem import LowerBound
    from arena.lab.exploit.leduc import Exploitability
    from arena.lab.solve.strategy import Strategy
    from arena.lab.training.training import Trained
    from arena.tournaments.comparison import Comparison


@hiding_passwords()
def run_tournament(
    bots: Sequence[str] = (),
    *,
    config: str | Path | None = None,
    resume: bool | int = False,
    **options: Any,
) -> Leaderboard:
    """Do what `arena tournament` does, with its bots and options, and return the leaderboard.

    `resume` is True for the latest tournament, or the number of another. With it, `withdraw`
    is the label of an entry that leaves, or a list of them.
    """
    from arena.tournaments.starting import prepared

    with prepared(bots, config, resume, options) as (tournament, workers):
        tournament.play(workers)
        return tournament.leaderboard()


@hiding_passwords()
def read_leaderboard(
    db: str | Path | None = None, *, tournament: int | None = None, rank_by: str | None = None
) -> Leaderboard:
    """The standings of a stored tournament, by default the latest, whether or not it has ended."""
    from arena._support.database import find_event, open_database
    from arena.analysis.leaderboards.leaderboard import leaderboard_of
    from arena.analysis.leaderboards.standings import RANKINGS
    from arena.tournaments.values import one_of

    ranking = one_of("rank_by", rank_by, RANKINGS) if rank_by is not None else ""
    with open_database(db) as database:
        return leaderboard_of(database, find_event(database, tournament), ranking)


@hiding_passwords()
def compare(a: str, b: str, **options: Any) -> Comparison:
    """Do what `arena compare` does, with its options."""
    from arena.tournaments import comparison

    return comparison.compare(a, b, options)


@hiding_passwords()
def train(bot: str | None = None, *, resume: bool | int = False, **options: Any) -> Trained:
    """Do what `arena train` does, with its options. `resume` is True or a run's number."""
    from arena.lab.training.training import prepared

    with prepared(bot, resume, options) as training:
        return training.train()


@hiding_passwords()
def exploit(bot: str, **options: Any) -> Exploitability | LowerBound:
    """Do what `arena exploit` does, with its options."""
    from arena.lab.exploit import exploit as exploiting

    return exploiting.exploit(str(bot), options)


@hiding_passwords()
def solve(board: str, **options: Any) -> Strategy:
    """Do what `arena solve` does, with its options."""
    from arena.lab.solve.problem import read_problem
    from arena.lab.solve.strategy import solved

    return solved(read_problem(board, options))


@hiding_passwords()
def check_bot(bot: str, **options: Any) -> Report:
    """Do what `arena check` does, with its options. The bot passes if there are no `problems`."""
    from arena.lab.authoring.check import check

    return check(str(bot), {name: value for name, value in options.items() if value is not None})


@hiding_passwords()
def find_hands(db: str | Path | None = None, **options: Any) -> list[HandRow]:
    """The rows of `arena hands`, with its filters, `sort`, `reverse`, `limit` and `page`."""
    from arena.hands.search import finding

    return finding.find_hands(db=db, **options)


@hiding_passwords()
def show_hand(hand_id: int, *, db: str | Path | None = None) -> str:
    """The text of `arena show`."""
    from arena.hands.search import showing

    return showing.show_hand(hand_id, db=db)


@hiding_passwords()
def run_sql(
    query: str, parameters: Sequence[Any] | Mapping[str, Any] = (), *, db: str | Path | None = None
) -> list[dict[str, Any]]:
    """The rows of `arena sql`. `parameters` fill the query's `?` or `:name` places."""
    from arena.hands.search import sql

    return sql.run_sql(query, parameters, db=db)


@hiding_passwords()
def read_stats(db: str | Path | None = None, **filters: Any) -> list[dict[str, Any]]:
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
def export_hands(out: str | Path, *, db: str | Path | None = None, **options: Any) -> int:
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
