"""A stored comparison, judged again from its hands just as `arena compare` judged it.

Its leaderboard and curves count the same deals as its verdict, and take out the same luck.
"""

from dataclasses import replace
from math import ceil

import numpy as np

from arena._support.kinds import COMPARISON
from arena.analysis.leaderboards.counting import Record
from arena.analysis.leaderboards.estimates import Floats
from arena.analysis.leaderboards.lead import Trial
from arena.analysis.leaderboards.runs import Runs, TableRun
from arena.analysis.leaderboards.standings import Curve, Leaderboard, Margin
from arena.games import GAMES
from arena.options.stored import rules_of
from storage.database import Database
from storage.events import read_field
from storage.records import EventRecord


class _Replay:
    """The deals behind the verdict, with what each bot won in them."""

    def __init__(self, database: Database, event: EventRecord, margin: float) -> None:
        rules, runs = rules_of(event), Runs(database, event)
        entries, self.tables = read_field(database, event.id)
        self.seats, self.have_luck = rules.seats, runs.have_luck
        labels = {key: entry.label for key, entry in entries.items()}
        match_deals = event.settings.get("match_deals")
        self.trial = Trial(rules, labels, self.tables.values(), margin, match_deals)
        self.records = {key: Record(entry) for key, entry in entries.items()}
        counted = [np.zeros((2, len(self.tables), self.seats, 0))]
        for place, (number, run) in enumerate(runs.numbered()):
            if self.trial.is_over or number != place or len(run) < len(self.tables):
                break
            luck_of_the_lead = self.trial.add(list(run.values()))
            if deals := luck_of_the_lead.shape[-1]:
                won = np.array([table.won() for table in run.values()])[..., :deals]
                luck = _luck(runs, run, luck_of_the_lead) if runs.have_luck else 0
                counted.append(np.array([won, won - luck]))
            for key, record in self.records.items():
                seats = (seat for table in run.values() for seat in table.seats)
                record.add([x._replace(won=x.won[:deals]) for x in seats if x.entry == key])
        # [real and adjusted, tables, members, deals]
        self._rates = np.concatenate(counted, axis=-1) * 100 / rules.big_blind / self.seats
        self._members = np.array(list(self.tables.values()))

    def rates(self, entry: int, beside: int | None = None) -> Floats:
        """Return a bot's bb/100 as [real and adjusted, deals], at all its tables or shared ones."""
        counted = self._members == entry
        if beside and self.seats > 1:
            counted &= (self._members == beside).any(axis=1, keepdims=True)
        rates: Floats = self._rates[:, counted].mean(axis=1)
        return rates


def _luck(runs: Runs, run: dict[int, TableRun], of_the_lead: Floats) -> Floats:
    """Share out luck as [tables, members, deals] in chips, keeping the lead's as it was judged."""
    tables = np.array([table.table for table in run.values()])
    first = of_the_lead  # of each table's first member
    if len(run) > 1:
        own = np.array([runs.luck(key, run[key])[0, : first.shape[-1]] for key in run])
        first = first + own.reshape(first.shape).mean(axis=1, keepdims=True)
    is_first = tables == tables[:, :1]
    shares = np.where(is_first, 1, -is_first[0].sum() / (~is_first[0]).sum())
    luck: Floats = shares[:, :, None] * first.reshape(len(run), 1, -1)
    return luck


def _replay(database: Database, event: EventRecord) -> _Replay:
    """Judge it with its margin. The first release stored none, so there it is worked out."""
    replay = _Replay(database, event, event.settings.get("margin", 0.0))
    lead = replay.trial.lead
    stopped_early = event.finished and lead.deals * replay.seats < event.settings["hands"]
    if stopped_early and not replay.trial.is_over and lead.sequence.estimate.ci95:
        # A margin stopped it, or a narrower interval than ours. This much is true in either case.
        return _Replay(database, event, ceil(10 * lead.sequence.narrowest_margin + 1e-9) / 10)
    return replay


def compared_leaderboard(database: Database, event: EventRecord, ranked_by: str) -> Leaderboard:
    """Build a comparison's leaderboard, with intervals that allow for stopping early."""
    replay = _replay(database, event)
    findings, records, lead = replay.trial.findings(), replay.records, replay.trial.lead
    board = Leaderboard(
        tournament=event.id,
        format=COMPARISON.name,
        game=event.game,
        seats=replay.seats,
        finished=event.finished,
        ranked_by=ranked_by,
        hands=findings[0].hands,
        deals=lead.deals,
        comparison=findings[0],
        pairs=findings if len(findings) > 1 else [],
    )
    if not any(record.matches for record in records.values()):
        return board
    labels = {key: record.entry.label for key, record in records.items()}
    rates = {key: replay.rates(key) for key in records}
    real = {key: lead.estimate_of(rates[key][0]) for key in records}
    adjusted = {key: lead.estimate_of(rates[key][1]) for key in records}
    ranking = sorted(records, key=lambda key: (-round(adjusted[key].mean, 6), labels[key]))
    judged = {frozenset((each.a, each.b)): each for each in findings}

    def is_close(entry: int, other: int) -> bool:
        if finding := judged.get(frozenset((labels[entry], labels[other]))):
            return finding.verdict not in ("better", "worse")
        return not lead.estimate_of(rates[entry][1] - rates[other][1]).excludes_zero

    def margin(entry: int, other: int) -> Margin:
        is_judged = frozenset((labels[entry], labels[other])) in judged
        rates = _winnings_from(replay, event.game, entry, other)
        won = lead.estimate_of(rates, among=len(judged) if is_judged else 1).rounded()
        return Margin(*won, is_close(entry, other) if is_judged else not won.excludes_zero)

    def meet(entry: int, other: int) -> bool:
        return replay.seats == 1 or any({entry, other} <= set(x) for x in replay.tables.values())

    others = {key: [other for other in ranking if other != key] for key in ranking}
    standings = [
        records[key].standing(
            real[key],
            adjusted[key] if replay.have_luck else None,
            run_off_rank=rank,
            too_close_to_call=[labels[other] for other in others[key] if is_close(key, other)],
        )
        for rank, key in enumerate(ranking, 1)
    ]
    crosstable = {
        labels[key]: {
            labels[other]: margin(key, other) for other in others[key] if meet(key, other)
        }
        for key in ranking
    }
    run_off = [labels[key] for key in ranking]
    return replace(board, standings=standings, run_off=run_off, crosstable=crosstable)


def _winnings_from(replay: _Replay, game: str, entry: int, other: int) -> Floats:
    """Return by deal what one bot won from another, or against the house how much more it won."""
    own: Floats = replay.rates(entry, beside=other)[1]
    theirs: Floats = replay.rates(other, beside=entry)[1]
    if GAMES[game].is_banked:
        return own - theirs
    # Copies of an opponent may fill the table, so count from the seat of the compared bot.
    return own if entry in replay.trial.compared else -theirs


def compared_curves(database: Database, event: EventRecord, points: int) -> dict[str, Curve]:
    """Return each bot's winnings up to the verdict, with no margins."""
    replay = _replay(database, event)
    deals = replay.trial.lead.deals
    kept = np.linspace(deals, 1, min(points, deals)).round().astype(int)[::-1]
    curves = {}
    for key, record in replay.records.items():
        hands_a_deal = record.hands // max(deals, 1)
        real, adjusted = replay.rates(key).cumsum(axis=1)[:, kept - 1] * hands_a_deal / 100
        curves[record.entry.label] = Curve(
            (kept * hands_a_deal).tolist(),
            real.tolist(),
            margins=[],
            adjusted=adjusted.tolist() if replay.have_luck else None,
        )
    return curves
