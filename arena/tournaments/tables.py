"""Which bots share a table."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations, permutations
from math import ceil, comb
from random import Random

Table = tuple[int, ...]

MAX_COMBINATIONS = 100  # above two seats; past this, a balanced selection of tables plays
MEETINGS = 3  # how often each pair should meet in that selection
SEARCH_STEPS = 4000


def round_robin(bots: int, seats: int) -> list[Table]:
    """Make up tables at which every bot has the same number of seats."""
    if bots < seats:
        copies, spare = divmod(seats, bots)
        everyone = tuple(range(bots)) * copies
        return [everyone + extra for extra in combinations(range(bots), spare)]
    if _plays_every_combination(bots, seats):
        return list(combinations(range(bots), seats))
    return [
        tuple(sorted((bot + shift) % bots for bot in pattern))
        for pattern in _even_patterns(bots, seats)
        for shift in range(bots)
    ]


def gauntlet(bots: int, seats: int, challenger: int) -> list[Table]:
    """Seat the challenger against each other bot, whose copies fill the table."""
    return [(challenger, *[other] * (seats - 1)) for other in range(bots) if other != challenger]


def tables_for_newcomer(bots: int, seats: int, newcomer: int) -> list[Table]:
    """Tables at which a late entry, one of `bots`, meets each incumbent about equally often."""
    if _plays_every_combination(bots, seats):
        return [table for table in round_robin(bots, seats) if newcomer in table]
    rng = Random(0)
    meetings = {bot: 0 for bot in range(bots) if bot != newcomer}
    tables = []
    for _ in range(ceil(MEETINGS * len(meetings) / (seats - 1))):
        least_met = sorted(meetings, key=lambda bot: (meetings[bot], rng.random()))[: seats - 1]
        for bot in least_met:
            meetings[bot] += 1
        tables.append((newcomer, *least_met))
    return tables


def late_lineups(
    labels: Sequence[str], incumbents: Collection[str], seats: int, challenger: str | None = None
) -> list[list[str]]:
    """The labels at the tables that the others among `labels` need."""
    lineups = []
    present = [label for label in labels if label in incumbents]
    for newcomer in (label for label in labels if label not in incumbents):
        present.append(newcomer)
        if challenger:
            lineups.append([challenger, *[newcomer] * (seats - 1)])
        else:
            tables = tables_for_newcomer(len(present), seats, len(present) - 1)
            lineups += [[present[bot] for bot in table] for table in tables]
    return lineups


def lineups_after_leaving(
    labels: Sequence[str], old: Sequence[Sequence[str]], seats: int
) -> list[list[str]]:
    """The tables that a round robin lacks, when some at its `old` ones are not among `labels`."""
    places = Counter(label for lineup in old for label in lineup)
    incumbents = [label for label in labels if label in places]
    if _plays_every_combination(len(labels), seats) or len(incumbents) < seats:
        wanted = [[labels[bot] for bot in table] for table in round_robin(len(labels), seats)]
    else:
        wanted = [[label for label in lineup if label in incumbents] for lineup in old]
        for lineup in wanted:
            while len(lineup) < seats:  # an empty seat goes to whoever has the fewest
                lineup.append(
                    min((x for x in incumbents if x not in lineup), key=places.__getitem__)
                )
                places[lineup[-1]] += 1
        wanted += late_lineups(labels, incumbents, seats)
    # The same table twice would play the same hands, and count them as new evidence.
    played = {tuple(sorted(lineup)) for lineup in old}
    distinct = dict.fromkeys(tuple(sorted(lineup)) for lineup in wanted)
    return [list(lineup) for lineup in distinct if lineup not in played]


def _plays_every_combination(bots: int, seats: int) -> bool:
    return seats <= 2 or comb(bots, seats) <= MAX_COMBINATIONS


def _even_patterns(bots: int, seats: int) -> list[list[int]]:
    """A few tables that, each shifted round the whole field, make a nearly balanced design.

    Two bots then meet as often as their distance occurs in the patterns, so a local search only
    has to even out the distances.
    """

    def unevenness(patterns: list[list[int]]) -> int:
        pairs = (pair for pattern in patterns for pair in permutations(pattern, 2))
        return sum(count**2 for count in Counter((a - b) % bots for a, b in pairs).values())

    rng = Random(0)
    count = ceil(MEETINGS * (bots - 1) / (seats * (seats - 1)))
    patterns = [rng.sample(range(bots), seats) for _ in range(count)]
    best = unevenness(patterns)
    for _ in range(SEARCH_STEPS):
        pattern, place, newcomer = rng.choice(patterns), rng.randrange(seats), rng.randrange(bots)
        if newcomer not in pattern:
            pattern[place], replaced = newcomer, pattern[place]
            if (score := unevenness(patterns)) <= best:
                best = score
            else:
                pattern[place] = replaced
    return patterns
