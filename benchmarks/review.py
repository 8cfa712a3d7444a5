"""Reviews in hold'em: `python -m benchmarks.review [agreement] [floor] [planted]`.

With `$ARENA_DB` set, the hands are kept there.
"""

import os
import re
import sys
import time
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import arena
from arena import CALL, FOLD, Action, BotLike, View
from arena.analysis.reviews.leaks import Review
from benchmarks.running import print_header, print_row
from bots.equity import Equity

HANDS, OWN_HANDS = 400, 200
SEEDS = ("unseen", "fresh")
MANUAL = Path(__file__).parents[1] / "docs/methods/deepstack.md"  # which has the AIVAT figures


class FoldsTheTurn(Equity):
    leak = "folds to a bet on the turn"

    def act(self, view: View) -> Action:
        return FOLD if view.street == "turn" and view.to_call else super().act(view)


class CallsTheRiver(Equity):
    leak = "calls a bet on the river"

    def act(self, view: View) -> Action:
        return CALL if view.street == "river" and view.to_call else super().act(view)


class FoldsTheBigBlind(Equity):
    leak = "folds to a raise preflop from the BB"

    def act(self, view: View) -> Action:
        is_big_blind = view.street == "preflop" and view.position == 0
        return FOLD if is_big_blind and view.to_call else super().act(view)


def reviewed(bot: BotLike, hands: int = HANDS, seed: str = SEEDS[0], **options: str) -> Review:
    with TemporaryDirectory() as folder:
        db = os.environ.get("ARENA_DB") or Path(folder, "arena.db")
        options |= {"seed": seed, "isolation": "none"}
        return arena.review(bot, hands=hands, workers=1, db=db, **options)


def with_margin(mean: float | None, ci95: tuple[float, float] | None) -> str:
    return f"{mean:,.0f} ±{(ci95[1] - ci95[0]) / 2:,.0f}"


def agreement(bots: Iterable[str] = ("equity", "qlambda", "sixnet"), **options: str) -> None:
    print_header("Bot", "Review", "Floor", "AIVAT", "Gap", "Allowed", "Core-seconds a hand")
    for bot in bots:
        found = re.search(rf"^\| `{bot}` \| \+(\d+) ±(\d+)", MANUAL.read_text("utf-8"), re.M)
        aivat, margin, began = *map(int, found.groups()), time.process_time()
        review = reviewed(bot, **options)
        loss, floor = review.loss_bb_per_100, review.floor_bb_per_100
        print_row(
            f"`{bot}`",
            with_margin(loss, review.ci95),
            with_margin(floor, review.floor_ci95),
            f"{aivat} ±{margin}",
            f"{loss - aivat:+.0f}",
            f"{review.ci95[1] - loss + margin + floor:.0f}",
            f"{(time.process_time() - began) / review.hands:.2f}",
        )


def floor() -> None:
    print_header("Bot", "Review", "Floor")
    review = reviewed("deepstack", OWN_HANDS)
    scores = (review.loss_bb_per_100, review.ci95), (review.floor_bb_per_100, review.floor_ci95)
    print_row("`deepstack`", *(with_margin(*each) for each in scores))


def planted(
    bots: Iterable[type] = (FoldsTheTurn, CallsTheRiver, FoldsTheBigBlind), **options: str
) -> None:
    print_header("Planted leak", "Rank", "Cost", "The costliest other", "Cost")
    for seed, bot in product(SEEDS, bots):
        leaks = reviewed(bot, seed=seed, **options).leaks
        rank = [leak.description for leak in leaks].index(bot.leak)
        own, other = leaks.pop(rank), leaks[0]
        costs = [with_margin(leak.loss_bb_per_100, leak.ci95) for leak in (own, other)]
        print_row(bot.leak, rank + 1, costs[0], other.description, costs[1])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (agreement, floor, planted)}
    for name in sys.argv[1:] or parts:
        parts[name]()
