"""A tuning run as far as it has got. Playing, resuming and drawing one all read it from here."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from math import hypot

import numpy as np

from arena._support.student import errors_in_a_margin
from arena.analysis.leaderboards.estimates import Estimate
from arena.analysis.leaderboards.lead import Lead, above_the_mean, swing_of
from arena.analysis.leaderboards.runs import Runs, TableRun
from arena.analysis.leaderboards.verdicts import rate_with_interval
from arena.analysis.tuning.plan import Plan, Setting, Stage
from arena.analysis.tuning.surface import Round, Surface
from arena.engine.luck.fitting import FOLDS, Fit
from arena.options.stored import rules_of
from storage.database import Database
from storage.events import read_field
from storage.matches import played_matches
from storage.records import EventRecord

Run = list[TableRun]


class Search:
    def __init__(self, database: Database, event: EventRecord) -> None:
        self._database, self.event, self.plan = database, event, Plan.of(event)
        self._rules, self._fit = rules_of(event), Fit()
        self.stages_played = 0
        self.rounds: dict[int, Round] = {}  # by number, unless every table had a forfeit
        self.labels: dict[Setting, str] = {}  # of all candidates, in the order of their entry
        self.failed: set[Setting] = set()  # those that forfeited a match
        self.faults = Counter[str]()
        self.forfeited: set[str] = set()
        self.surface: Surface | None = None
        self.lead: Estimate | None = None  # of the winner, if it was measured with no forfeit
        self.catch_up()

    @property
    def is_over(self) -> bool:
        return self.stages_played == len(self.plan.stages)

    @property
    def sound(self) -> list[Setting]:
        """The candidates that have a result, and never forfeited."""
        played = (setting for each in self.rounds.values() for setting in each.settings)
        return [setting for setting in dict.fromkeys(played) if setting not in self.failed]

    @property
    def best(self) -> Setting | None:
        """The winner, once it has been seated to be measured. Until then, the likeliest."""
        if self._winner or not (self.surface and (sound := self.sound)):
            return self._winner
        return sound[self.surface.means(sound).argmax()]

    def catch_up(self) -> None:
        """Count the stages that have been played in full since the last call."""
        plan, played = self.plan, played_matches(self._database, self.event.id)
        self._entries, tables = read_field(self._database, self.event.id)
        self._settings = {
            key: plan.setting_of(entry.options)
            for key, entry in self._entries.items()
            if entry.label not in (plan.bot, *plan.against)
        }
        self.labels = {x: self._entries[key].label for key, x in self._settings.items()}
        last = plan.tables_in(plan.measurement, list(tables))
        self._winner = self._settings[tables[last[0]][0]] if last else None

        def is_played(stage: Stage) -> bool:
            hands = sum(count for key, count in played.items() if key.first_deal in stage.deals)
            return hands >= stage.tables * len(stage.deals) * self._rules.seats

        due = list(filter(is_played, plan.stages[self.stages_played :]))
        stage_of = {key: stage for stage in due for key in plan.tables_in(stage, list(tables))}
        runs = (run for run in Runs(self._database, self.event) if min(run) in stage_of)
        for stage, its_runs in groupby(runs, lambda run: stage_of[min(run)]):
            count = self._measure if stage == plan.measurement else self._add_round
            count(stage, (list(run.values()) for run in its_runs))
            self.stages_played += 1
        if due and self.rounds:
            self.surface = Surface(plan.parameters, list(self.rounds.values()))

    def _add_round(self, stage: Stage, runs: Iterable[Run]) -> None:
        rules, size, rates, spoilt = self._rules, self.plan.candidates_in(stage), [], set()
        for run in runs:
            won, luck = above_the_mean(run, size, rules, self._fit, FOLDS)
            rates.append((won - luck).mean(axis=0) * 100 / rules.big_blind / rules.seats)
            spoilt |= {table.table[0] for table in run if self._note_faults(table)}
        kept = {row: x.table[0] for row, x in enumerate(run[:size]) if x.table[0] not in spoilt}
        if kept:
            settings = [self._settings[entry] for entry in kept.values()]
            results = Round.of(settings, np.hstack(rates)[list(kept)], swing_of(rules))
            self.rounds[self.stages_played + 1] = results

    def _measure(self, _: Stage, runs: Iterable[Run]) -> None:
        """Estimate the winner's lead. The number of deals was fixed, so Student's t is honest."""
        match_deals, by_run, forfeits = self.event.settings.get("match_deals"), [], 0
        lead = Lead(self._rules, 0, match_deals)
        for run in runs:
            # In a match of bots that adapt, a later deal is no independent judge of an earlier one.
            by_run.append(lead.measure(run, folds=1 if match_deals else FOLDS)[1])
            forfeits += sum(map(self._note_faults, run))
        if not forfeits:
            samples = np.concatenate(by_run).reshape(-1, match_deals or 1).mean(axis=1)
            count, mean = len(samples), float(samples.mean())
            error = hypot(samples.std(ddof=1) / count**0.5, lead.swing / count)
            margin = error * float(errors_in_a_margin(count))
            self.lead = Estimate(mean, (mean - margin, mean + margin)).rounded()

    def _note_faults(self, table: TableRun) -> bool:
        """Count the faults in a table's run, and say whether anyone forfeited."""
        for seat in table.seats:
            label = self._entries[seat.entry].label
            self.faults += Counter({label: sum(seat.faults.values())})
            if seat.forfeit:
                self.forfeited.add(label)
                if seat.entry in self._settings:
                    self.failed.add(self._settings[seat.entry])
        return any(seat.forfeit for seat in table.seats)

    def in_words(self) -> list[str]:
        """Say what the run comes to, and then give its figures, a line each."""
        plan, rounds = self.plan, len(self.plan.rounds)
        if not self.is_over:
            return [
                "Unfinished: the lead has not been measured yet.",
                f"The search has played {self.stages_played} of its {rounds} rounds.",
            ]
        hands = [x.tables * len(x.deals) * self._rules.seats for x in plan.stages]
        searched = f"The search tried {len(self.labels)} settings in {sum(hands[:-1]):,} hands."
        if not self.lead:
            return ["The lead is unknown: a bot forfeited a match as it was measured.", searched]
        verdict = f"The best setting found and the untuned {plan.bot} are too close to call."
        if self.lead.excludes_zero:
            how = "better" if self.lead.mean > 0 else "worse"
            verdict = f"The best setting found is {how} than the untuned {plan.bot}."
        where = f" against {', '.join(plan.against)}" if plan.against else ""
        lead = rate_with_interval(*self.lead, self.event.game)
        return [verdict, f"Lead{where}: {lead} in {hands[-1]:,} hands on fresh deals", searched]
