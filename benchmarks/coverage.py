"""How often intervals and verdicts are right, on real hands: `python -m benchmarks.coverage`.

`rates` lets the rate over one long run stand for the truth, and cuts that run into short
tournaments. `copies` enters each of five bots many times, and counts the pairs that are called
different. Name one to run it alone. After `copies`, a folder keeps its tournaments for next time.
"""

import sys
from collections import Counter
from itertools import combinations, product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sqlalchemy import create_engine, text

from arena import run_tournament
from arena._support.database import find_event, open_database
from arena.analysis.leaderboards.runs import Runs
from arena.analysis.leaderboards.seat_orders import seat_orders
from arena.analysis.leaderboards.tally import Tally
from benchmarks.running import print_header, print_row

FIELDS = [
    (["random", "bluffer"], 2, 400_000),
    (["equity", "caller"], 2, 400_000),
    (["equity", "equity,value=0.25"], 2, 400_000),
    (["equity", "random", "bluffer", "caller", "caller", "equity"], 6, 100_000),
]
SHORT_RUNS = (20, 100, 500)  # deals

SIMPLE = Path(__file__).parent / "players" / "simple.py"
KINDS = [f"{SIMPLE}:Tight", "caller", f"{SIMPLE}:Folder", f"{SIMPLE}:Stealer", "random"]
SELECTIONS = [  # game, seats, bots, how many of them enter late, and deals
    ("limit", 3, 10, 0, 1000),
    ("limit", 3, 30, 0, 100),
    ("holdem", 4, 15, 3, 360),
    ("limit", 5, 20, 5, 240),
    ("limit", 6, 12, 0, 1000),
    ("holdem", 6, 30, 0, 200),
    ("limit", 7, 16, 2, 240),
    ("holdem", 8, 24, 0, 280),
    ("limit", 9, 15, 3, 320),
    ("limit", 9, 60, 0, 160),
]
ENDLESS = 500  # deals a run, all with the run's mean result, so that the cards' luck is gone
LENGTHS = {  # what is kept of each run of deals, [members, deals]
    "a quarter": lambda won: won[:, : won.shape[1] // 4],
    "all": lambda won: won,
    "endless": lambda won: won.mean(axis=1, keepdims=True).repeat(ENDLESS, axis=1),
}


def winnings_by_deal(bots: list[str], seats: int, deals: int) -> np.ndarray:
    """[bots, deals], in a random order of deals, since runs of deals differ in their seating."""
    with TemporaryDirectory() as folder:
        db = Path(folder, "arena.db")
        run_tournament(bots, seats=seats, hands=seats * deals, seed=1, db=db)
        query = text("SELECT sum(won_bb) FROM results GROUP BY bot, deal ORDER BY bot, deal")
        with create_engine(f"sqlite:///{db}").connect() as connection:
            won = np.array(connection.scalars(query).all()).reshape(seats, deals)
    return np.random.default_rng(0).permutation(won, axis=1)


def coverage(won: np.ndarray, length: int) -> float:
    seats = len(won)
    truths, covered = won.mean(axis=1) / seats, []
    for short_run in np.split(won, won.shape[1] // length, axis=1):
        tally = Tally({0: tuple(range(seats))}, seats)
        tally.add_run({0: short_run})
        intervals = map(tally.rates(corrected=False).of, range(seats))
        covered += [x.ci95[0] <= t <= x.ci95[1] for x, t in zip(intervals, truths, strict=True)]
    return float(np.mean(covered))


def play_selection(folder: str, game: str, seats: int, bots: int, late: int, deals: int) -> Path:
    db = Path(folder, f"{game}-{seats}-{bots}-{late}-{deals}.db")
    field = [f"{bot:02}={KINDS[bot % len(KINDS)]}" for bot in range(bots)]
    if not db.exists():
        table = {"game": game, "seats": seats, "hands": seats * deals}
        run_tournament(field[: bots - late], **table, seed=db.stem, isolation="none", db=db)
        if late:
            run_tournament(field[-late:], resume=True, db=db)
    return db


def calls(db: Path) -> Counter[tuple[str, str, bool, bool]]:
    """Pairs by length, by figure, by whether they are copies and whether they are told apart."""
    with open_database(db) as database:
        runs = Runs(database, event := find_event(database, None))
        bot_of = {key: int(entry.label) for key, entry in runs.entries.items()}
        tables = {key: tuple(map(bot_of.get, table)) for key, table in runs.tables.items()}
        columns = product(LENGTHS, ("real", "adjusted"))
        tallies = {column: Tally(tables, len(bot_of), any_seating=True) for column in columns}
        for number, run in runs.numbered():
            real = {key: table.won() for key, table in run.items()}
            adjusted = {key: real[key] - runs.luck(key, table) for key, table in run.items()}
            for (length, figure), tally in tallies.items():
                won = real if figure == "real" else adjusted
                order = number % len(seat_orders(event.settings["seats"]))
                tally.add_run({key: LENGTHS[length](won[key]) for key in won}, order)
    counts = Counter()
    for column, tally in tallies.items():
        lead = tally.rates(corrected=not tally.exposure(tables).is_even).lead
        for bot, other in combinations(range(len(bot_of)), 2):
            are_copies = (bot - other) % len(KINDS) == 0
            counts[*column, are_copies, lead(bot, other).excludes_zero] += 1
    return counts


def print_calls(name: str, counts: Counter[tuple[str, str, bool, bool]]) -> None:
    def share(length: str, figure: str, are_copies: bool) -> str:
        called, not_called = (counts[length, figure, are_copies, x] for x in (True, False))
        return f"{called / (called + not_called):.{int(are_copies)}%}"

    cells = (
        f"{share(length, 'real', are_copies)} / {share(length, 'adjusted', are_copies)}"
        for are_copies, length in product((True, False), LENGTHS)
    )
    print_row(name, counts["all", "real", True, True] + counts["all", "real", True, False], *cells)


def copies(kept_in: str = "") -> None:
    titles = (f"{who}, {length}" for who, length in product(("Copies", "Others"), LENGTHS))
    print_header("Called different, real / adjusted", "Pairs of copies", *titles)
    in_all = Counter()
    with TemporaryDirectory() as folder:
        for selection in SELECTIONS:
            game, seats, bots, late, deals = selection
            in_all += (counts := calls(play_selection(kept_in or folder, *selection)))
            field = f"{bots} bots" + f" ({late} late)" * bool(late)
            print_calls(f"`{game}`, {seats} seats, {field}, {deals:,} deals", counts)
    print_calls("All", in_all)


def rates() -> None:
    print_header("Coverage", *(f"{length} deals" for length in SHORT_RUNS))
    for bots, seats, deals in FIELDS:
        won = winnings_by_deal(bots, seats, deals)
        name = " and ".join(f"`{bot}`" for bot in bots) if seats == 2 else "A mixed six-seat table"
        print_row(name, *(f"{coverage(won, length):.1%}" for length in SHORT_RUNS))


if __name__ == "__main__":
    parts = {"rates": rates, "copies": copies}
    for name in sys.argv[1:2] or parts:
        parts[name](*sys.argv[2:])
