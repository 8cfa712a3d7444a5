"""Standings among imported players. There are no duplicate deals, so each hand is one sample."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csc_array

from arena._support.kinds import IMPORT
from arena._support.student import errors_in_a_margin
from arena.analysis.leaderboards.answers import answer, in_head_to_head_order, with_head_to_head
from arena.analysis.leaderboards.estimates import Estimate, Floats
from arena.analysis.leaderboards.standings import Crosstable, Curve, Leaderboard, Margin, Standing
from arena.errors import ArenaError
from storage.database import Database
from storage.events import read_field
from storage.imports import read_results
from storage.records import EventRecord

MAX_PAIRED_PLAYERS = 40  # in a larger field, players are not compared pair by pair

_SEAT = np.dtype([("hand", np.int64), ("entry", np.int64), ("won", np.float64)])


class _Results:
    """Winnings in big blinds, as [hands, players]. A player's seats in one hand are summed."""

    def __init__(self, database: Database, event: EventRecord) -> None:
        seats = np.fromiter(read_results(database, event.id), _SEAT)
        field, _ = read_field(database, event.id)
        _, hands = np.unique(seats["hand"], return_inverse=True)
        entries, players = np.unique(seats["entry"], return_inverse=True)
        self.labels = [field[entry].label for entry in entries.tolist()]
        self.won = csc_array((seats["won"], (hands, players)))
        self.seats = csc_array((np.ones(len(seats)), (hands, players)))  # the same cells as `won`
        self.table_sizes = np.bincount(hands)

    def of(self, player: int) -> tuple[Floats, Floats]:
        """Return a player's winnings and number of seats, in each hand that it played."""
        cells = slice(*self.won.indptr[player : player + 2])
        return self.won.data[cells], self.seats.data[cells]

    def with_cells(self, values: Floats) -> csc_array:
        return csc_array((values, self.won.indices, self.won.indptr), self.won.shape)


def imported_leaderboard(database: Database, event: EventRecord, rank_by: str = "") -> Leaderboard:
    if rank_by == "adjusted":
        raise ArenaError("Imported hands have no adjusted winnings to rank by.")
    results = _Results(database, event)
    labels, hands, samples = results.labels, results.seats.sum(axis=0), np.diff(results.won.indptr)
    means = 100 * results.won.sum(axis=0) / hands
    surprises = 100 * results.won.data - results.seats.data * means.repeat(samples)
    pulls = results.with_cells(surprises / hands.repeat(samples))  # of each hand on each mean
    rates = list(map(Estimate.of, means, (pulls * pulls).sum(axis=0), samples))
    ranking = sorted(range(len(labels)), key=lambda each: (-means[each].round(6), labels[each]))
    errors = (pulls.T @ pulls).tocsr()  # the covariance of the means
    variances = errors.diagonal()

    def leads_of(player: int) -> dict[int, Estimate]:
        spreads = variances[player] + variances - 2 * errors[[player]].toarray()[0]
        counts = np.minimum(samples[player], samples)
        return {
            other: Estimate.of(means[player] - means[other], spreads[other], counts[other])
            for other in ranking
            if other != player
        }

    if len(labels) <= MAX_PAIRED_PLAYERS:
        rivals = {
            player: [other for other, lead in leads_of(player).items() if not lead.excludes_zero]
            for player in ranking
        }
        crosstable = _crosstable(results, ranking)
    elif rank_by == "head-to-head":
        raise ArenaError(
            f"An import is ranked head to head for at most {MAX_PAIRED_PLAYERS} players, "
            f"and this one has {len(labels):,}."
        )
    else:
        rivals, crosstable = _furthest_rivals(ranking, rates), {}
    standings = [
        Standing(
            labels[player],
            version="",
            hands=int(hands[player]),
            bb_per_100=rates[player].mean,
            ci95=rates[player].ci95,
            adjusted_bb_per_100=None,
            adjusted_ci95=None,
            raw_bb_per_100=rates[player].mean,
            run_off_rank=rank,
            too_close_to_call=[labels[other] for other in rivals[player]],
            faults=0,
            fault_counts={},
            matches=1,
            forfeits=0,
            finishes=None,
        )
        for rank, player in enumerate(ranking, 1)
    ]
    leads = {labels[other]: lead for other, lead in leads_of(ranking[0]).items()}
    board = Leaderboard(
        tournament=event.id,
        format=IMPORT.name,
        game=event.game,
        seats=int(results.table_sizes.max()),
        finished=event.finished,
        hands=len(results.table_sizes),
        deals=int(samples.min()),
        standings=standings,
        run_off=[standing.bot for standing in standings],
        crosstable=crosstable,
        wins_most=answer(labels[ranking[0]], leads) if leads else None,
    )
    board = with_head_to_head(board, crosstable)
    return in_head_to_head_order(board) if rank_by == "head-to-head" else board


def imported_curves(database: Database, event: EventRecord, points: int) -> dict[str, Curve]:
    """Return each player's winnings, in the order of the files."""
    results = _Results(database, event)
    curves = {}
    for player, label in enumerate(results.labels):
        won, seats = results.of(player)
        kept = np.linspace(len(won) - 1, 0, min(points, len(won))).round().astype(int)[::-1]
        squares = np.cumsum((won - seats * won.sum() / seats.sum()) ** 2)
        curves[label] = Curve(
            seats.cumsum()[kept].astype(int).tolist(),
            won.cumsum()[kept].tolist(),
            (errors_in_a_margin(max(len(won), 2)) * np.sqrt(squares[kept])).tolist(),
        )
    return curves


def _furthest_rivals(ranking: Sequence[int], rates: Sequence[Estimate]) -> dict[int, list[int]]:
    """List the best and the worst ranked of those whose intervals overlap each player's."""
    lows, highs = np.array([rates[player].ci95 or (-np.inf, np.inf) for player in ranking]).T
    best = np.searchsorted(-np.minimum.accumulate(lows), -highs)
    worst = len(ranking) - 1 - np.searchsorted(np.maximum.accumulate(highs[::-1]), lows)
    return {
        player: [ranking[end] for end in ends if ranking[end] != player]
        for player, ends in zip(ranking, np.column_stack([best, worst]).tolist(), strict=True)
    }


def _crosstable(results: _Results, ranking: Sequence[int]) -> Crosstable:
    """Work out how much more each player won than each other, in the hands that they shared."""
    rates = 100 * results.won.data / results.seats.data
    # Heads-up, what one wins the other loses, so the difference would count each chip twice.
    rates[results.table_sizes.take(results.won.indices) == 2] /= 2
    present, won = results.with_cells(np.ones(len(rates))), results.with_cells(rates)
    shared, totals, squares, products = (
        (left.T @ right).toarray()
        for left, right in ((present, present), (won, present), (won * won, present), (won, won))
    )

    def margin(player: int, other: int) -> Margin:
        count = shared[player, other]
        mean = (totals[player, other] - totals[other, player]) / count
        square = squares[player, other] + squares[other, player] - 2 * products[player, other]
        lead = Estimate.of(mean, (square - count * mean**2) / count**2, int(count))
        return Margin(*lead, not lead.excludes_zero)

    return {
        results.labels[player]: {
            results.labels[other]: margin(player, other)
            for other in ranking
            if other != player and shared[player, other]
        }
        for player in ranking
    }
