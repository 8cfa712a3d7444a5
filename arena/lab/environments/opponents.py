"""The bots that an agent plays against, seated as in a match that never ends."""

import logging
from collections.abc import Sequence
from math import gcd

from arena._support.database import database_files
from arena.bot import MatchInfo
from arena.engine.matches.batches import BATCH_SIZES
from arena.engine.matches.job import secret
from arena.engine.matches.referee import FORFEITS, Referee
from arena.engine.seats.house_rules import AcpcRulesSeat
from arena.engine.seats.seat import Answer
from arena.errors import ArenaError
from arena.games.actions import Action
from arena.games.game import AnyView
from arena.games.views import Outcome
from arena.lab.training.plan import simplest_opponent
from arena.plugins.finding import find_bots
from arena.plugins.given import Bots
from arena.plugins.interleaving import may_interleave
from arena.plugins.versions import with_version
from arena.tournaments.opponents import check_opponents
from arena.tournaments.settings import Settings

log = logging.getLogger("arena")

ENDLESS = 10**9  # the hands that a bot is told to expect


class Opponents:
    """The named bots, which take turns in the seats from 1 on.

    One that interleaves has one copy for all tables, and any other a copy at each.
    """

    def __init__(self, against: Bots, settings: Settings) -> None:
        self._rules, secrets = settings.rules, database_files(None)
        if against and settings.seats == 1:
            raise ArenaError("With one seat there is no opponent, so leave out against.")
        found = find_bots(against or simplest_opponent(settings.game))
        self._specs = specs = [with_version(spec, secrets) for spec in found]
        self._isolation = settings.isolation_policy([*secrets, *(spec.home for spec in specs)])
        profiles = check_opponents(specs, settings, self._isolation)
        self._is_shared = list(map(may_interleave, specs, profiles))
        self._batching = {x.label for x, y in zip(specs, profiles, strict=True) if y.batches}
        self.speak_acpc = any(spec.kind == "command" for spec in specs)
        self._referees: dict[tuple[int, int, int], Referee] = {}  # by bot, seat and table
        self._warned: set[str] = set()

    def at_table(self, table: int, orbit: int, seed: str) -> dict[int, Referee]:
        """Return a table's opponents by seat. They change each time the button has gone round."""
        others, count = self._rules.seats - 1, len(self._specs)
        if not others:
            return {}
        first = orbit % (count // gcd(count, others)) * others
        bots = {seat: (first + seat - 1) % count for seat in range(1, others + 1)}
        return {seat: self._referee(bot, seat, table, seed) for seat, bot in bots.items()}

    def decide(self, referee: Referee, views: Sequence[AnyView]) -> list[Action]:
        """Ask one seat about views from different tables, in batches if it takes them."""
        actions: list[Action] = []
        while left := len(views) - len(actions):
            batch = views[len(actions) :][: next(size for size in BATCH_SIZES if size <= left)]
            answers: Sequence[Answer | None] = [None] * len(batch)
            if referee.seat.spec.label in self._batching:
                answers = referee.ask_many(batch, may_draw=True)
            actions += map(referee.decide, batch, answers)
        self._attend_to(referee)
        return actions

    def tell(self, referee: Referee, outcome: Outcome) -> None:
        referee.end_hand(outcome)
        self._attend_to(referee)

    def close(self) -> None:
        """Dismiss the bots. Fresh ones are seated when they are next needed."""
        while self._referees:
            self._referees.popitem()[1].seat.close()

    def _referee(self, bot: int, seat: int, table: int, seed: str) -> Referee:
        key = (bot, seat, 0 if self._is_shared[bot] else table)
        if key not in self._referees:
            own = self._isolation.seat_for(self._specs[bot])
            match, own_seed = MatchInfo(self._rules, seat, ENDLESS), secret(seed, b"bots", key, 16)
            referee = Referee(AcpcRulesSeat(own) if self.speak_acpc else own, match, own_seed)
            self._referees[key] = referee
            referee.open()
            referee.start()
            self._attend_to(referee)
        return self._referees[key]

    def _attend_to(self, referee: Referee) -> None:
        """Report faults, since an agent would learn nonsense from an opponent that only folds."""
        referee.seat.take_output()
        if not referee.unrecorded:
            return
        label, (kind, detail) = referee.seat.spec.label, referee.unrecorded[-1]
        if referee.forfeit:
            raise ArenaError(f"{label} cannot play on ({kind}):\n{detail.removesuffix(FORFEITS)}\n")
        referee.unrecorded.clear()
        if label not in self._warned:
            self._warned.add(label)
            log.warning("%s had a fault (%s). Later ones are not shown.\n%s", label, kind, detail)
