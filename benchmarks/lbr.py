"""Local best response in hold'em: `python -m benchmarks.lbr [BOT HANDS]`."""

import sys
from math import sqrt
from random import Random
from statistics import mean, stdev

import arena
from arena._support.student import errors_in_a_margin
from arena.engine.luck.aivat import HOLES
from arena.engine.matches.job import shuffled
from arena.games.game import Deal
from arena.lab.exploit.batches import DuelBatch
from arena.lab.exploit.local_response import DuelNode
from arena.lab.exploit.showdowns import RangeShowdowns
from arena.plugins.finding import find_bot
from arena.tournaments.settings import Settings
from benchmarks.running import print_header, print_row

BOTS = {"equity": 300, "deepstack,strength=strong": 400}
SEED = "1"


def real_winnings(spot: DuelNode, deal: Deal, rng: Random) -> int:
    """Of one hand played out with real cards, and settled by the dealer."""
    us = spot.duel.position
    ours, theirs = HOLES.number_of(deal.holes[us]), HOLES.number_of(deal.holes[1 - us])
    while not spot.has_ended:
        children = [spot.dealt()] if spot.awaits_cards else spot.children()
        (spot,) = rng.choices(children, [x.ours[ours] * x.theirs[theirs] for x in children])
    spot.hand.deal = deal
    return spot.hand.result().won[us]


def print_estimated(bot: str, hands: int) -> None:
    result = arena.exploit(bot, hands=hands, seed=SEED)
    margin = result.ci95[1] - result.bb_per_100
    deviation = margin / 100 / errors_in_a_margin(hands // 2) * sqrt(hands)
    figure, hours = f"{result.bb_per_100:+,.0f} ±{margin:,.0f}", result.core_seconds / 3600
    print_row(f"`{bot}`", figure, f"{deviation:.1f}", f"{hands:,}", f"{hours:.2f}")


def print_real(bot: str, hands: int) -> None:
    settings, rng, won = Settings.new({"seed": SEED}), Random(SEED), []
    for start in range(0, hands, 100):
        batch = DuelBatch(find_bot(bot), settings, "flop", range(hands)[start:][:100])
        with batch.duels() as duels:
            for hand, duel in zip(batch.hands, duels, strict=True):
                deal = shuffled(SEED, "holdem", 2, hand)
                won.append(
                    real_winnings(duel.start(RangeShowdowns(())), deal, rng) / settings.blinds[1]
                )
    margin = 100 * errors_in_a_margin(hands) * stdev(won) / sqrt(hands)
    figure = f"{100 * mean(won):+,.0f} ±{margin:,.0f}"
    print_row(f"`{bot}`, with real cards", figure, f"{stdev(won):.1f}", f"{hands:,}", "")


def main() -> None:
    bots = {sys.argv[1]: int(sys.argv[2])} if sys.argv[1:] else BOTS
    print_header("Against", "It wins, bb/100", "Deviation a hand, bb", "Hands", "Core-hours")
    for bot, hands in bots.items():
        print_estimated(bot, hands)
        if bot == "equity":  # the others are too slow to play twice
            print_real(bot, hands)


if __name__ == "__main__":
    main()
