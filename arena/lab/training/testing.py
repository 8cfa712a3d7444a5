"""Playing a frozen copy of the learner, in duplicate, on deals that it has never seen."""

from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from arena.analysis.leaderboards.estimates import Estimate
from arena.analysis.leaderboards.runs import TableRun
from arena.engine.luck.fitting import Fit
from arena.engine.matches.job import Player
from arena.engine.matches.play import play_match
from arena.lab.training.run import TrainingRun
from arena.tournaments.seating import MAX_RUN, rotated


def frozen_results(run: TrainingRun, weights: bytes) -> dict[str, Estimate]:
    """Measure a frozen copy's bb/100 against each examiner, whose copies fill the table."""
    entry, spec, *_ = run.players[run.plan.frozen]
    with TemporaryDirectory(prefix="arena-") as folder:
        (file := Path(folder, "frozen.npz")).write_bytes(weights)
        frozen = Player(entry, spec._replace(options=(("weights", str(file)),)))
        if not (rivals := run.settings.seats - 1):
            return {"alone": _result(run, [frozen])}
        return {
            label: _result(run, [frozen, *[run.players[label]] * rivals])
            for label in run.plan.examiners
        }


def _result(run: TrainingRun, table: list[Player]) -> Estimate:
    rules, deals = run.settings.rules, -(-run.plan.test_hands // len(table))
    runs = [run.new_test_deals(min(MAX_RUN, deals - start)) for start in range(0, deals, MAX_RUN)]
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
