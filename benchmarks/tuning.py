"""Whether `arena tune` finds settings that are known exactly: `python -m benchmarks.tuning`.

`threshold` and `chance` tune one option, in blackjack and in Kuhn poker. `four` tunes four, beside
grids that get five times the hands. Name one to run it alone.
"""

import sys
from collections.abc import Callable, Iterator
from itertools import permutations, product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import arena
from arena._support.student import errors_in_a_margin
from arena.engine.matches.job import shuffled_run
from arena.games import GAMES
from arena.tournaments.settings import Settings
from benchmarks.players import tunable
from benchmarks.running import print_header, print_row
from solvers.blackjack import exact_return

SEEDS = range(1, 11)
ALONE = {"game": "blackjack", "seats": 1, "dealer": "chasing"}
TOTALS = range(12, 21)
FOUR = ("hard_low", "hard_high", "soft_low", "soft_high")
FOUR_HANDS = 400_000
GRIDS = ((13, 16, 19), (13, 15, 17, 19))  # the middles of equal parts of the range

Value = Callable[..., float]  # of a bot with the given options, exactly, in 100 hands


def threshold_value(stand: int = 17) -> float:
    return 100 * exact_return(lambda state: state.total < stand, chasing=True)


def thresholds_value(*totals: int, **named: int) -> float:
    bot = tunable.Thresholds(*totals, **named)
    return 100 * exact_return(lambda state: bot.hits(*state), chasing=True)


def queen_value(**options: float) -> float:
    """Walk every deal and line of Kuhn poker, in both positions."""
    queen, stealer, total = tunable.Queen(**options), tunable.Stealer(), 0.0
    for (first, second, sign), (a, b) in product(
        [(queen, stealer, 1), (stealer, queen, -1)], permutations("JQK", 2)
    ):
        showdown = 1 if "JQK".index(a) > "JQK".index(b) else -1
        bet, call = first.chance(a, True, False), first.chance(a, True, True)
        bet_back, call_back = second.chance(b, False, False), second.chance(b, False, True)
        betting = call_back * 2 * showdown + 1 - call_back
        checking = bet_back * (call * 2 * showdown - 1 + call) + (1 - bet_back) * showdown
        total += sign * (bet * betting + (1 - bet) * checking)
    return 100 * total / 12


def tuned(bot: str, value: Value, **options: Any) -> Iterator[dict[str, Any]]:
    """Tune with each seed, print the lead beside the true one, and yield the best options."""
    print_header(f"{bot}, {options['hands']:,} hands", "Best", "Lead", "True lead", "Covered")
    for seed in SEEDS:
        with TemporaryDirectory() as folder:
            how = {"seed": seed, "isolation": "none", "db": Path(folder, "arena.db")}
            result = arena.tune(f"{tunable.__file__}:{bot}", **options, **how)
        (low, high), truth = result.ci95, value(**result.best) - value()
        lead = f"{result.lead_bb_per_100:+.2f} ±{(high - low) / 2:.2f}"
        print_row(f"Seed {seed}", result.best, lead, f"{truth:+.2f}", low <= truth <= high)
        yield result.best


def threshold() -> None:
    best = max(TOTALS, key=threshold_value)
    found = tuned("Threshold", threshold_value, param={"stand": TOTALS}, hands=500_000, **ALONE)
    print(f"\nFound {best} with {sum(each['stand'] == best for each in found)} seeds.")


def chance() -> None:
    best = max(np.linspace(0, 1, 101), key=lambda chance: queen_value(chance=chance))
    table = {"game": "kuhn", "against": f"{tunable.__file__}:Stealer"}
    found = tuned("Queen", queen_value, param={"chance": (0, 1)}, hands=100_000, **table)
    close = sum(round(abs(each["chance"] - best), 6) <= 0.1 for each in found)
    print(f"\nWithin 0.1 of {best:g} with {close} seeds.")


def best_on_a_grid(totals: tuple[int, ...], hands: int, seed: int) -> tuple[int, ...]:
    """Play every point of a grid on the same deals, and take the one that wins most."""
    points, game = list(product(totals, repeat=len(FOUR))), GAMES["blackjack"]
    setup = Settings.new(ALONE).rules.setup((0,))
    deals = shuffled_run(f"grid {seed}", game.name, 1, range(hands // len(points)))

    def winnings(point: tuple[int, ...]) -> float:
        bot, won = tunable.Thresholds(*point), 0.0
        for deal in deals:
            hand = game.start(setup, deal)
            while hand.actor is not None:
                hand.apply(bot.act(hand.view()))
            won += hand.result().won[0]
        return won

    return max(points, key=winnings)


def four() -> None:
    # A dealer's card is low or high, so each of those pairs of totals has a best of its own.
    pairs = list(product(TOTALS, repeat=2))
    low = max(pairs, key=lambda x: thresholds_value(hard_low=x[0], soft_low=x[1]))
    high = max(pairs, key=lambda x: thresholds_value(hard_high=x[0], soft_high=x[1]))
    best = thresholds_value(low[0], high[0], low[1], high[1])
    search = {"param": dict.fromkeys(FOUR, TOTALS), "hands": FOUR_HANDS}
    found = tuned("Thresholds", thresholds_value, **search, **ALONE)
    values = {"Tuning": np.array([thresholds_value(**each) for each in found])}
    for totals in GRIDS:
        points = (best_on_a_grid(totals, 5 * FOUR_HANDS, seed) for seed in SEEDS)
        values[f"A grid of {len(totals)}⁴"] = np.array([thresholds_value(*x) for x in points])
    print_header("Search", "Short of the best, stakes/100", "Behind tuning")
    for name, each in values.items():
        print_row(name, _with_margin(best - each), _with_margin(values["Tuning"] - each))


def _with_margin(samples: np.ndarray) -> str:
    margin = errors_in_a_margin(len(samples)) * samples.std(ddof=1) / len(samples) ** 0.5
    return f"{samples.mean():.2f} ±{margin:.2f}"


if __name__ == "__main__":
    for part in (threshold, chance, four):
        if sys.argv[1:] in ([], [part.__name__]):
            part()
