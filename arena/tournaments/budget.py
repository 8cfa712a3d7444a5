"""What matches cost, and so how many are played when nobody says.

It depends on no clock, so runs repeat. Hence the costs are constants, not measured on the spot.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from arena.engine.seats.isolation import Isolation
from arena.engine.seats.preloads import preloads_for
from arena.engine.seats.rehearsal import borrowed_by
from arena.plugins.spec import BotSpec
from arena.tournaments.seating import runs_of

CORE_SECONDS = 200
DECISIONS_A_HAND = 4  # for one seat
DEALER_COST = 5e-6  # seconds a decision
DEAL_COUNTS = (10_000, 5000, 2000, 1000, 500, 200, 100, 50, 20)
FIRST_LOOK_DEALS = 30  # with AIVAT for the slowest bot, which leaves time to compile it

CAP_CORE_SECONDS = 1000  # a comparison seldom needs them all
CAP_COUNTS = (200_000, 100_000, 50_000, 20_000, *DEAL_COUNTS)

HANDS_A_GAME = 50  # a guess at a freezeout's length
GAME_COST = 0.05  # seconds that the default allows a seat for each freezeout, beyond its start
GAME_COUNTS = (100, 50, 20, 10, 5)

# Seconds to seat a user's bot on Linux, which `benchmarks/seats.py` measures.
START_COSTS = {"none": 0.001, "process": 0.012, "sandbox": 0.03}
ROUND_TRIP_COST = 3e-5  # seconds a decision, to reach another process
PROGRAM_START_COST = 0.1  # more for an ACPC program
MODEL_COSTS = {"keras": 1.0, "jax": 0.5, "torch": 0.02, "sklearn": 0.02}  # more to build one
IMPORT_COSTS = {"keras": 4.0, "jax": 1.5, "sklearn": 1.3, "scipy.stats": 1.0, "arena.odds": 0.4}


class Cost(NamedTuple):
    """The seconds that one seat takes."""

    decision: float
    start: float = 0.0  # for each match

    @property
    def a_hand(self) -> float:
        return DECISIONS_A_HAND * (self.decision + DEALER_COST)

    def of_match(self, hands: int) -> float:
        return self.start + hands * self.a_hand


Costs = Sequence[Sequence[Cost]]  # by table and seat


def seat_cost(spec: BotSpec, decision: float, isolation: Isolation) -> Cost:
    """Add to a bot's own seconds a decision what it costs to start and to reach in its seat."""
    level = isolation.seat_for(spec).isolation
    if level == "none":
        return Cost(decision, 0 if spec.kind == "bundled" else START_COSTS[level])
    start = START_COSTS[level] + _libraries_cost(spec)
    return Cost(decision + ROUND_TRIP_COST, start + PROGRAM_START_COST * (spec.kind == "command"))


def _libraries_cost(spec: BotSpec) -> float:
    """What a bot's slowest library adds to each start: far more if the bot imports it itself."""
    preloaded = preloads_for(spec)
    # What else a bundled bot names is for training it.
    late = () if spec.kind == "bundled" else borrowed_by(spec) - preloaded
    costs = [MODEL_COSTS.get(x, 0) for x in preloaded] + [IMPORT_COSTS.get(x, 0) for x in late]
    return max(costs, default=0)


def affordable_hands(costs: Costs) -> int:
    seats = len(costs[0])
    return _affordable(DEAL_COUNTS, costs, lambda deals: (deals, len(runs_of(deals, seats))))


def affordable_cap(costs: Costs, runs_for: Callable[[int], Sequence[range]]) -> int:
    """A comparison's most hands at a table. `runs_for` cuts a number of deals into matches."""
    return _affordable(CAP_COUNTS, costs, lambda n: (n, len(runs_for(n))), CAP_CORE_SECONDS)


def affordable_games(costs: Costs) -> int:
    costs = [[cost._replace(start=cost.start + GAME_COST) for cost in table] for table in costs]
    return _affordable(GAME_COUNTS, costs, lambda games: (games * HANDS_A_GAME, games))


def _affordable(
    counts: Sequence[int],
    costs: Costs,
    work_in: Callable[[int], tuple[int, int]],
    seconds: float = CORE_SECONDS,
) -> int:
    """The largest of `counts` that fits when played in every rotation, times the rotations.

    `work_in` gives the hands and the matches that a count comes to in one rotation.
    """
    rotations, seats = len(costs[0]), [cost for table in costs for cost in table]
    a_hand = sum(cost.a_hand for cost in seats)
    a_match = sum(cost.start for cost in seats)
    for count in counts:
        hands, matches = work_in(count)
        if rotations * (hands * a_hand + matches * a_match) <= seconds:
            break
    return rotations * count
