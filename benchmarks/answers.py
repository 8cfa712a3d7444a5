"""Whether a leaderboard is as often right as it says it is sure: `python -m benchmarks.answers`.

Each simulated field has known strengths, drawn afresh. Results have heavy tails, and the tables of
one bot share half of their luck, as they do when they play the same deals.
"""

from itertools import combinations, pairwise, product

import numpy as np

from arena.analysis.leaderboards.answers import answer, head_to_head
from arena.analysis.leaderboards.standings import Margin
from arena.analysis.leaderboards.tally import Tally
from benchmarks.running import print_header, print_row

FIELDS, DEALS = 300, 200
SIZES = (2, 6, 12)
SPREADS = {"equal": 0, "close": 1, "far apart": 4}  # of strengths, in standard errors of one pair
BANDS = (0, 0.5, 0.8, 0.95, 1.001)


def judged(bots: int, spread: float, rng: np.random.Generator) -> list[float]:
    """Play one field. Return how sure each answer is, whether it is right, and any sure circle."""
    strengths = rng.normal(0, spread + 1e-9, bots) / DEALS**0.5
    tables = dict(enumerate(combinations(range(bots), 2)))
    shared, own = (rng.standard_t(4, (rows, DEALS)) for rows in (bots, len(tables)))
    won = {
        key: strengths[a] - strengths[b] + (shared[a] - shared[b]) / 8**0.5 + own[key] / 2
        for key, (a, b) in tables.items()
    }
    tally = Tally(tables, bots)
    tally.add_run({key: np.array([each, -each]) for key, each in won.items()})
    rates, crosstable = tally.rates(False), {str(bot): {} for bot in range(bots)}
    for a, b in tables.values():
        lead = tally.margin(a, b)
        crosstable[str(a)][str(b)] = Margin(*lead, not lead.excludes_zero)
        crosstable[str(b)][str(a)] = Margin(*lead.negated(), not lead.excludes_zero)
    first, truth = rates.means.argmax(), str(strengths.argmax())
    most = answer(str(first), {str(x): rates.lead(first, x) for x in range(bots) if x != first})
    best = head_to_head(crosstable)
    has_circle = bool(best.circle and not best.circle.too_close_to_call)
    return [most.sure, most.bot == truth, best.sure, best.bot == truth, has_circle]


def right_in(sure: np.ndarray, right: np.ndarray, low: float, high: float) -> str:
    band = (low <= sure) & (sure < high)
    return f"{sure[band].mean():.0%} / {right[band].mean():.0%} ({band.sum()})" if any(band) else ""


def main() -> None:
    rng, results = np.random.default_rng(1), {}
    print_header("Sure of 95% or more, and wrong", "Wins most", "Head to head", "False circles")
    for bots, (name, spread) in product(SIZES, SPREADS.items()):
        runs = results[bots, name] = np.array([judged(bots, spread, rng) for _ in range(FIELDS)]).T
        wrong = ((runs[::2][:2] >= 0.95) & (runs[1::2] == 0)).mean(axis=1)
        print_row(f"{bots} bots, {name}", *(f"{share:.1%}" for share in (*wrong, runs[4].mean())))
    bands = list(pairwise(BANDS))
    print_header("Said / right (fields)", *(f"{low:.0%} to {high:.0%}" for low, high in bands))
    for name in list(SPREADS)[1:]:
        runs = np.hstack([results[bots, name] for bots in SIZES])
        for question, rows in (("Wins most", runs[:2]), ("Head to head", runs[2:4])):
            print_row(f"{question}, {name}", *(right_in(*rows, *band) for band in bands))


if __name__ == "__main__":
    main()
