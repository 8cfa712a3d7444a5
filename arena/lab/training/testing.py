"""Playing a frozen copy of the learner, in duplicate, on deals that it has never seen."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from arena.analysis.leaderboards.estimates import Estimate
from arena.analysis.leaderboards.runs import TableRun
from arena.analysis.leaderboards.standings import Interval
from arena.engine.luck.fitting import Fit
from arena.engine.matches.job import Player, can_batch
from arena.engine.matches.play import play_match
from arena.lab.training.run import TrainingRun
from arena.tournaments.batching import LONGEST_BATCHED_RUN
from arena.tournaments.seating import MAX_RUN, rotated
from storage.training import FROZEN, Point, read_points


@dataclass(frozen=True)
class Test:
    """How the frozen copy did, with the luck taken out."""

    bb_per_100: float
    ci95: Interval


def record_tests(run: TrainingRun, frozen: Player) -> None:
    """Add a point to the curve against each examiner, whose copies fill the table."""
    rivals = run.settings.seats - 1
    tables = {label: [frozen, *[run.players[label]] * rivals] for label in run.plan.examiners}
    for line, table in (tables if rivals else {"alone": [frozen]}).items():
        mean, ci95 = _result(run, table)
        margin = ci95[1] - mean if ci95 else None
        run.points.append(Point(run.progress.hands, FROZEN, line, mean, margin))


def latest_tests(run: TrainingRun) -> dict[str, Test]:
    """Read the last stored result against each examiner."""
    return {
        opponent: Test(mean, None if margin is None else (mean - margin, mean + margin))
        for _, chart, opponent, mean, margin in read_points(run.database, run.id)
        if chart == FROZEN and mean is not None
    }


def _result(run: TrainingRun, table: list[Player]) -> Estimate:
    rules, deals = run.settings.rules, -(-run.plan.test_hands // len(table))
    longest = LONGEST_BATCHED_RUN if can_batch(table) else MAX_RUN
    runs = [run.new_test_deals(min(longest, deals - start)) for start in range(0, deals, longest)]
    jobs = (
        run.job(rules, rotated(table, rotation), each, rotation)
        for each in runs
        for rotation in range(len(table))
    )
    matches = sorted(run.pool(play_match, jobs), key=lambda match: match.key)
    fit, by_run = Fit(), []
    for match in matches:
        run.count_faults(match)
        run.store(match)
    for _, rotations in groupby(matches, lambda match: match.key.first_deal):
        seats = [seat for match in rotations for seat in match.seats]
        played = TableRun(tuple(player.entry for player in table), seats)
        won = played.won()[:1] / rules.stack
        by_run.append(won - fit.luck(won, played.terms()[:1]) if seats[0].luck_terms else won)
    rates = np.hstack(by_run) * 100 * rules.stack / rules.big_blind / len(table)
    return Estimate.of(rates.mean(), rates.var() / deals, deals)
