"""How many times fewer hands each method needs than raw results: `python -m benchmarks.luck`.

Every figure is out of sample: coefficients are fitted as the leaderboard fits them.
"""

from itertools import combinations
from statistics import median

import numpy as np

from arena.analysis.leaderboards.runs import TableRun
from arena.engine.luck.fitting import Fit
from arena.engine.luck.terms import ALL_IN
from arena.engine.matches.job import Job, Player
from arena.engine.matches.play import play_match
from arena.engine.seats.isolation import Isolation
from arena.engine.workers.local import all_cores
from arena.engine.workers.pool import pool_of
from arena.games.rules import Rules
from arena.plugins.finding import find_bot
from benchmarks.running import print_header, print_row
from storage.records import MatchKey

RULES = Rules("holdem", 2, 1000, 5, 10, 0)
PAIRINGS = [
    *combinations(("equity", "random", "bluffer", "caller"), 2),
    ("equity", "equity,value=0.25"),
]
DEALS, AIVAT_DEALS, RUN = 30_000, 2000, 1000


def played(pairing, deals, aivat=False, common_numbers=False, workers=0) -> list[TableRun]:
    players = tuple(Player(entry, find_bot(bot), None, aivat) for entry, bot in enumerate(pairing))
    jobs = (
        Job(
            *(MatchKey(0, start, rotation), RULES, players[rotation:] + players[:rotation]),
            *(range(start, start + RUN), "1", Isolation(), None, common_numbers),
        )
        for start in range(0, deals, RUN)
        for rotation in range(2)
    )
    with pool_of(workers or all_cores()) as pool:
        by_key = sorted((match.key, match.seats) for match in pool(play_match, jobs))
    seats = [seats for _, seats in by_key]
    return [TableRun((0, 1), [*a, *b]) for a, b in zip(seats[::2], seats[1::2], strict=True)]


def adjusted(runs: list[TableRun]) -> np.ndarray:
    fit, results = Fit(), []
    for run in runs:
        won = run.won()[:1] / RULES.stack
        results.append((won - fit.luck(won, run.terms()))[0])
    return np.concatenate(results)


def gains(pairing: tuple[str, str]) -> list[float]:
    runs = played(pairing, DEALS)
    raw = np.var([seat.won for run in runs for seat in run.seats if seat.entry == 0])
    duplicate = np.concatenate([run.won()[0] for run in runs]) / RULES.stack
    methods = [
        duplicate,
        duplicate - np.concatenate([run.terms()[0, 0, ALL_IN] for run in runs]),
        adjusted(runs),
        adjusted(played(pairing, DEALS, common_numbers=True)),
        adjusted(played(pairing, AIVAT_DEALS, aivat=True, common_numbers=True)),
    ]
    return [2 * raw / RULES.stack**2 / max(deals.var(), 1e-12) for deals in methods]


def cell(gain: float) -> str:
    return f"{gain:.1f}" if gain < 1000 else "over 1,000"


def main() -> None:
    print_header("Pairing", "Duplicate", "All-in equity", "Every card", "Common numbers", "AIVAT")
    rows = []
    for pairing in PAIRINGS:
        rows.append(gains(pairing))
        print_row(" and ".join(f"`{bot}`" for bot in pairing), *map(cell, rows[-1]))
    print_row("Median", *(cell(median(column)) for column in zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
