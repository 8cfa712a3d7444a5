"""Local best response in hold'em: `python -m benchmarks.lbr [BOT HANDS [STACK]]`.

Without a bot it measures the quick ones. With a stack, such as `200bb`, the response is the wide
one. Against `deepstack,strength=strong`, a hand then takes about half a minute, and otherwise 7 s.
"""

import sys
from contextlib import chdir
from math import sqrt
from pathlib import Path
from random import Random
from statistics import mean, stdev
from tempfile import TemporaryDirectory
from typing import Any

import arena
from arena._support.student import errors_in_a_margin
from arena.engine.luck.aivat import HOLES
from arena.engine.matches.job import shuffled
from arena.games import GAMES
from arena.games.game import Deal
from arena.lab.authoring.scaffold import write_bot
from arena.lab.exploit.batches import DuelBatch
from arena.lab.exploit.local_response import DuelNode
from arena.lab.exploit.showdowns import RangeShowdowns
from arena.plugins.finding import find_bot
from arena.tournaments.settings import Settings
from benchmarks.running import print_header, print_row

WIDE = {"bets": "many", "first_street": "preflop"}
SEED = "1"
# The hardest kind to sample: its moves say nothing of its cards, though any one sample's seem to.
MIXER = """
from arena import CALL, FOLD, Bot

class Mixer(Bot):
    def act(self, view):
        return FOLD if view.to_call and self.rng.random() < 0.5 else CALL

class Published(Mixer):
    def strategy(self, view, holes):
        return {FOLD: 0.5, CALL: 0.5} if view.to_call else {CALL: 1}
"""


def real_winnings(spot: DuelNode, deal: Deal, rng: Random) -> int:
    """Of one hand played out with real cards, and settled by the dealer."""
    us = spot.duel.position
    ours, theirs = HOLES.number_of(deal.holes[us]), HOLES.number_of(deal.holes[1 - us])
    while not spot.has_ended:
        children = [spot.dealt()] if spot.awaits_cards else spot.children()
        (spot,) = rng.choices(children, [x.ours[ours] * x.theirs[theirs] for x in children])
    spot.hand.deal = deal
    return spot.hand.result().won[us]


def print_estimated(name: str, bot: Any, hands: int, **options: Any) -> None:
    result = arena.exploit(bot, hands=hands, seed=SEED, isolation="none", **options)
    margin = result.ci95[1] - result.bb_per_100
    deviation = margin / 100 / errors_in_a_margin(hands // 2) * sqrt(hands)
    flags = " ".join(f"--{key.replace('_', '-')} {value}" for key, value in options.items())
    figure = f"{result.bb_per_100:+,.0f} ±{margin:,.0f}"
    effort = f"{result.questions / hands:.0f}", f"{result.core_seconds / hands:.2f}"
    print_row(name + f", `{flags}`" * bool(flags), figure, f"{deviation:.1f}", hands, *effort)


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
    print_row(f"`{bot}`, with real cards", figure, f"{stdev(won):.1f}", hands, "", "")


def main() -> None:
    print_header(
        "Against",
        "LBR wins, bb/100",
        "Deviation a hand, bb",
        "Hands",
        "Questions a hand",
        "Seconds",
    )
    if sys.argv[1:]:
        bot, hands, *stack = sys.argv[1:]
        options = {**WIDE, "stack": stack[0]} if stack else {}
        print_estimated(f"`{bot}`", bot, int(hands), **options)
        return
    print_estimated("`equity`", "equity", 300)
    print_real("equity", 300)
    print_estimated("`equity`", "equity", 40, bets="many")
    print_estimated("`equity`", "equity", 40, **WIDE)
    with TemporaryDirectory() as folder, chdir(folder):
        starter = str(write_bot("starter", GAMES["holdem"], None))
        print_estimated("The bot from `arena new`", starter, 30)
        print_estimated("The bot from `arena new`", starter, 30, samples=200)
        print_estimated("The bot from `arena new`", starter, 20, samples=200, **WIDE)
        Path("mixer.py").write_text(MIXER)
        print_estimated("A coin-tosser that publishes", "mixer.py:Published", 40)
        print_estimated("The same, asked by `act`", "mixer.py:Mixer", 40)


if __name__ == "__main__":
    main()
