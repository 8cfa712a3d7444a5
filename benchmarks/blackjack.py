"""Blackjack's exact values, and how near `sarsa` comes: `python -m benchmarks.blackjack`."""

from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.running import print_header, print_row, standing, train
from bots.sarsa.player import DEALERS, Sarsa
from solvers.blackjack import best_policy, exact_return

SEEDS = range(1, 6)
HANDS = 200_000


def exact(bot: Sarsa, dealer: str) -> float:
    return exact_return(bot.hits[dealer].__contains__, dealer == "chasing")


def trained(preset: str, dealer: str, seed: int) -> tuple[float, float]:
    """The exact return, and the seconds that training took."""
    with TemporaryDirectory() as folder:
        out = Path(folder, "sarsa.npz")
        seconds = train(f"sarsa,preset={preset}", out, f"--dealer={dealer}", f"--seed={seed}")
        return exact(Sarsa(str(out)), dealer), seconds


def print_shipped() -> None:
    print_header("Alone, stakes/100", *(f"{x}, {y}" for x in DEALERS for y in ("exact", "played")))
    exact_of = {
        "flat17": lambda dealer: exact_return(lambda state: state.total < 17, dealer == "chasing"),
        "optimal": lambda dealer: exact_return(best_policy(x := dealer == "chasing"), x),
        "sarsa": lambda dealer: exact(Sarsa(), dealer),
        "sarsa,preset=classic": lambda dealer: exact(Sarsa(preset="classic"), dealer),
    }
    for bot, exact_under in exact_of.items():
        cells = []
        for dealer in DEALERS:
            table = ("--game=blackjack", "--seats=1", f"--dealer={dealer}")
            row = standing(bot, *table, "--hands", HANDS)
            margin = row["ci95"][1] - row["bb_per_100"]
            cells += [f"{100 * exact_under(dealer):.3f}", f"{row['bb_per_100']:.1f} ±{margin:.1f}"]
        print_row(f"`{bot}`", *cells)


def print_training() -> None:
    print_header("Short of optimal, in stakes", *(f"Seed {seed}" for seed in SEEDS), "A run")
    for preset in ("default", "classic"):
        for dealer in DEALERS:
            best = exact_return(best_policy(chasing := dealer == "chasing"), chasing)
            returns, seconds = zip(*(trained(preset, dealer, seed) for seed in SEEDS), strict=True)
            gaps = (f"{best - each:.4f}" for each in returns)
            print_row(f"`{preset}`, {dealer}", *gaps, f"{mean(seconds):.0f} s")


if __name__ == "__main__":
    print_shipped()
    print_training()
