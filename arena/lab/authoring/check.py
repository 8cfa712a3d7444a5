"""Trying a bot out before it plays for real."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import product
from time import perf_counter
from typing import Any

from arena._support.results import Tabular, flat
from arena._support.tables import Table
from arena._support.words import counted
from arena.bot import MatchInfo
from arena.engine.matches.job import shuffled
from arena.engine.matches.referee import Referee
from arena.engine.seats.isolation import Isolation
from arena.engine.seats.sandbox import check_sandbox
from arena.engine.seats.seat import MAX_OUTPUT, FaultError, Seat, last_line
from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.actions import Action
from arena.games.game import AnyView
from arena.games.registry import DEFAULT_GAME
from arena.games.rules import Rules
from arena.games.views import View
from arena.lab.authoring.spots import (
    EVEN_SPOTS,
    UNEVEN_SPOTS,
    Scenario,
    spots_for_fixed_stakes,
    view_in_words,
)
from arena.options.lab import CheckOptions
from arena.options.option import Given
from arena.plugins.finding import find_bot
from arena.plugins.given import BotLike
from arena.plugins.spec import ANY_GAME, BotSpec, Profile
from arena.protocols.acpc.games import within_acpc_rules
from arena.protocols.acpc.program import Program
from arena.tournaments.settings import Settings

BUTTONS_A_SPOT = 2


@dataclass
class Problem:
    """Faults that are alike, with the first of them."""

    kind: str
    spot: str
    detail: str
    output: str = ""
    count: int = 1


@dataclass
class Report(Tabular):
    bot: str
    games: list[str] = field(default_factory=list)
    hands: int = 0
    decisions: int = 0
    mean_seconds: float = 0
    slowest_seconds: float = 0
    problems: list[Problem] = field(default_factory=list)

    def _data(self) -> Table:
        summary = flat(asdict(self) | {"problems": len(self.problems)})
        return Table([summary | asdict(problem) for problem in self.problems] or [summary])

    def _table(self) -> Table:
        if not self.problems:
            return self._data()._replace(title=f"{self.bot} passes")
        rows = [
            {"fault": x.kind, "times": x.count, "first": x.spot, "detail": last_line(x.detail)}
            for x in self.problems
        ]
        title = f"{self.bot} has {counted(len(rows), 'problem')} in {counted(self.hands, 'hand')}"
        return Table(rows, title, ["The report's problems have each whole detail and output."])


@dataclass
class ProgramReport(Report):
    build_log: str = ""


def check(bot: BotLike, given: Mapping[str, Any]) -> Report:
    options = Given(CheckOptions, given, "A check has no option")
    policy = Settings.new(options).isolation_policy()
    return check_spec(find_bot(bot), policy, options.get("game"), options.get("seats"))


def check_spec(spec: BotSpec, policy: Isolation, game: str | None, seats: int | None) -> Report:
    """Check a bot in every game that it plays and at every size of table, unless one is given."""
    if not spec.is_program or spec.defect:
        return _check_play(spec, policy, game, seats)
    if game and game not in Program.games:
        raise ArenaError(
            f"{spec.label} speaks ACPC, which has only {' and '.join(Program.games)}, not {game}."
        )
    if policy.level == "sandbox":
        check_sandbox()
    _, log, failure = policy.build(spec)
    if failure:
        problem = Problem(failure.kind, "while building", failure.detail)
        return ProgramReport(spec.label, problems=[problem], build_log=log)
    return ProgramReport(**vars(_check_play(spec, policy, game, seats)), build_log=log)


def _check_play(spec: BotSpec, policy: Isolation, game: str | None, seats: int | None) -> Report:
    (profile,) = policy.profiles([spec])
    if isinstance(profile, ArenaError):
        raise profile
    if isinstance(profile, FaultError):
        return Report(spec.label, problems=[Problem(profile.kind, "while loading", profile.detail)])
    known = [game] if game else [each.name for each in GAMES.playable()]
    if profile.metered:  # one table, since each decision is paid for
        known, seats = [name for name in known if profile.plays(name)][:1] or known, seats or 2
    if ANY_GAME in profile.games and not game:  # it has not said which it is for
        known = [DEFAULT_GAME]
    if not (games := [name for name in known if profile.plays(name)]):
        hint = "" if game else " For a game in a file, name the file with --game."
        raise ArenaError(f"{spec.label} does not play {' or '.join(known)}.{hint}")
    examiner = _Examiner(spec, policy, Report(spec.label, games), profile)
    for rules, spots in _tables(games, plain=spec.kind == "command"):
        if seats in (None, rules.seats) and not examiner.play_table(rules, spots):
            break
    if not (examiner.report.hands or examiner.report.problems):
        raise ArenaError(f"{spec.label} plays no game that has {counted(seats or 0, 'seat')}.")
    return examiner.report


def _tables(games: Sequence[str], plain: bool) -> Iterator[tuple[Rules, Sequence[Scenario]]]:
    """Yield the tables to try. A `plain` one is for ACPC, with no antes or unequal stacks."""
    for game in map(GAMES.__getitem__, games):
        for seats in game.table_sizes:
            if stakes := game.fixed_stakes:
                for dealer in game.dealers or ("",):
                    rules = Rules(game.name, seats, stakes.stack, 1, 1, stakes.ante, dealer)
                    yield rules, spots_for_fixed_stakes(game, stakes.stack)
            else:
                rules = Rules(game.name, seats, 1000, 5, 10, ante=0 if plain else seats % 2)
                yield rules, EVEN_SPOTS + (() if plain else UNEVEN_SPOTS)


class _Examiner:
    def __init__(
        self, spec: BotSpec, isolation: Isolation, report: Report, profile: Profile
    ) -> None:
        self._publishes = profile.publishes
        self._batches = profile.batches and not profile.adapts
        self.report = report
        self._spec = spec
        self._speaks_acpc = spec.kind == "command"
        self._isolation = isolation
        self._problems: dict[tuple[str, str], Problem] = {}

    def play_table(self, rules: Rules, spots: Sequence[Scenario]) -> bool:
        """Play one table's spots.

        Return False if the bot forfeited, as more would teach nothing.
        """
        hands = list(product(spots, range(BUTTONS_A_SPOT)))
        isolation = self._isolation._replace(game=GAMES.plugin(rules.game))
        with isolation.table_for([self._spec]) as (seat,):
            publishes = self._publishes and GAMES[rules.game].has_luck_terms
            ask = partial(_act_as_published, seat) if publishes else None
            referee = Referee(seat, MatchInfo(rules, 0, len(hands)), self.report.hands, ask)
            referee.open()
            referee.start()
            self._collect(referee, f"while starting {rules.game} at {_seats(rules)}")
            last_views = []
            for number, (spot, _) in enumerate(hands):
                if not referee.forfeit:
                    last_views += self._play_hand(referee, rules, spot, number % rules.seats)[-1:]
            if self._batches and last_views:
                self._try_a_batch(referee, last_views, f"{rules.game}, {_seats(rules)}")
        return not referee.forfeit

    def _try_a_batch(self, referee: Referee, views: Sequence[AnyView], table: str) -> None:
        answers = referee.ask_many(views, may_draw=True)
        self._collect(referee, f"in {table}: in act_many")
        for view, answer in zip(views, answers, strict=True):
            if answer is not None:
                referee.decide(view, answer)
                self._collect(referee, f"in {table}, in act_many: {view_in_words(view)}")

    def _play_hand(
        self, referee: Referee, rules: Rules, spot: Scenario, first: int
    ) -> list[AnyView]:
        """Play one hand, and return the views that the bot had in it."""
        views = []
        order = (*range(first, rules.seats), *range(first))
        cards = shuffled("check", rules.game, rules.seats, self.report.hands)
        hand = GAMES[rules.game].start(rules.setup(order, tuple(map(spot.stack, order))), cards)
        table = f"{rules.game}, {_seats(rules)}, {spot.name}"
        while hand.actor is not None:
            view = hand.view()
            if order[view.position]:
                hand.apply(spot.action(within_acpc_rules(view) if self._speaks_acpc else view))
            else:
                views.append(view)
                hand.apply(self._timed_decision(referee, view))
                self._collect(referee, f"in {table}: {view_in_words(view)}")
        if referee.listens:
            referee.end_hand(hand.outcome(order.index(0), hand.result()))
            self._collect(referee, f"in {table}: at the end of the hand")
        self.report.hands += 1
        return views

    def _timed_decision(self, referee: Referee, view: AnyView) -> Action:
        report, began = self.report, perf_counter()
        action = referee.decide(view)
        seconds = perf_counter() - began
        report.decisions += 1
        report.mean_seconds += (seconds - report.mean_seconds) / report.decisions
        report.slowest_seconds = max(report.slowest_seconds, seconds)
        return action

    def _collect(self, referee: Referee, spot: str) -> None:
        output = referee.seat.take_output()[:MAX_OUTPUT]
        while referee.unrecorded:
            kind, detail = referee.unrecorded.pop(0)
            if known := self._problems.get(likeness := (kind, _gist(kind, detail))):
                known.count += 1
            else:
                self._problems[likeness] = problem = Problem(kind, spot, detail, output)
                self.report.problems.append(problem)


def _act_as_published(seat: Seat, view: View) -> Action:
    """Ask the bot to act, and check that its strategy allows that kind of move, at any size."""
    published = [action for action, _ in seat.strategy(view._replace(hole=()), [view.hole])]
    if (action := seat.act(view)).kind not in {each.kind for each in published}:
        raise FaultError("illegal", f"returned {action}, to which its strategy gives no chance")
    return action


def _gist(kind: str, detail: str) -> str:
    """Reduce a fault to what stays the same when it is made with other cards and amounts."""
    lines = [line for line in detail.splitlines() if not line.startswith("(forfeits")]
    if kind == "resized":
        return str("no raise" in detail)
    return re.sub(r"\d+|'[^']*'", "", lines[-1].partition("; legal")[0] if lines else "")


def _seats(rules: Rules) -> str:
    return counted(rules.seats, "seat")
