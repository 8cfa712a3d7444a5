"""`deepstack,strength=instant`: `python -m benchmarks.instant [PART …]`. The parts are at the end.

`$INSTANT` may name another bot to measure, such as `deepstack,weights=mine.npz`.
"""

import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

import arena
from arena.engine.luck.terms import pack_terms
from arena.engine.matches import meter
from arena.engine.matches.job import Job
from arena.games.actions import Move, action_of
from arena.games.cards import DECK
from arena.games.game import Deal
from arena.games.holdem import STREETS, HoldemHand
from benchmarks.luck import RULES, played
from benchmarks.luck import adjusted as luck_free
from benchmarks.review import agreement, planted
from benchmarks.running import print_header, print_row, standing, train, with_margin
from bots.deepstack.player import DeepStack

BOT = os.environ.get("INSTANT", "deepstack,strength=instant")
OTHERS = ("equity", "sixnet", "qlambda", "bluffer", "random", "caller")
HANDS, AGAINST_FAST, LBR_HANDS, WIDE_LBR_HANDS, TRAINING_HANDS = 12_000, 6000, 600, 100, 200_000
LUCK_DEALS, OTHER_DEALS = 2000, 8


def adjusted(row: dict) -> str:
    return with_margin({"ci95": row["adjusted_ci95"]})


def hands_a_second(bot: str, hands: int) -> float:
    """Time a whole tournament in this process, storing included, after one that warms it up."""
    with TemporaryDirectory() as folder:
        for count in (2, hands):
            began, options = time.process_time(), {"workers": 1, "isolation": "none", "seed": count}
            arena.run_tournament([bot, "equity"], hands=count, db=Path(folder, "a.db"), **options)
        return hands / (time.process_time() - began)


def speed() -> None:
    instant, fast = hands_a_second(BOT, 20_000), hands_a_second("deepstack", 200)
    print_header("Hands a second against `equity`", "`instant`", "`fast`", "Ratio")
    print_row("One core", f"{instant:,.0f}", f"{fast:.1f}", f"{instant / fast:.0f}×")


def field() -> None:
    depths = (20, 100, 200)
    print_header("Against", *(f"{depth} big blinds" for depth in depths))
    for other in OTHERS:
        rows = (standing(BOT, other, "--hands", HANDS, "--stack", 10 * x) for x in depths)
        print_row(f"`{other}`", *map(adjusted, rows))


def six() -> None:
    print_header("Against", "bb/100")
    row = standing(BOT, *OTHERS[:5], "--seats", 6, "--hands", 3000)
    print_row("All but `caller`, at six seats", adjusted(row))


def teacher() -> None:
    row = standing(BOT, "deepstack", "--hands", AGAINST_FAST, "--aivat")
    print_header("Against", "By AIVAT, bb/100", "Real", "Hands")
    print_row("`fast`", adjusted(row), with_margin(row), f"{row['hands']:,}")


def lbr() -> None:
    print_header("Local best response", "Wins, bb/100", "Hands")
    wide = {"hands": WIDE_LBR_HANDS, "bets": "many", "first_street": "preflop"}
    for name, options in (("Default", {"hands": LBR_HANDS}), ("Wide", wide)):
        found = arena.exploit(BOT, game="holdem", seed="unseen", isolation="none", **options)
        print_row(name, with_margin({"ci95": found.ci95}), found.hands)


def learner() -> None:
    with TemporaryDirectory() as folder:
        out = Path(folder, "sixnet.npz")
        train("sixnet", out, "--against", BOT, "--seats=2", "--seed=1", "--hands", TRAINING_HANDS)
        row = standing(BOT, f"sixnet,weights={out}", "--hands", 3 * HANDS)
    print_header("Against", "bb/100")
    print_row(f"`sixnet`, after {TRAINING_HANDS:,} hands against it", adjusted(row))


def judge() -> None:
    agreement(judge=BOT)
    planted(judge=BOT)


class ValuingMeter(meter.FlopMeter):
    """Adds two luck terms: what the holes and the board did to a hand's value, by the nets."""

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._nets, self._terms = DeepStack(strength="instant").strategy_for("holdem"), []

    def add(self, deal: int, hand: HoldemHand) -> None:
        super().add(deal, hand)
        rng, terms, moves = Random(deal), np.zeros((2, 2)), hand.history
        cards = [*hand.deal.holes[0], *hand.deal.holes[1], *hand.deal.runout]
        for street, known in zip(STREETS, (0, 4, 7, 8), strict=True):
            if street in (streets := [move.street for move in moves]):
                rest = [card for card in DECK if card not in cards[:known]]
                others = (cards[:known] + rng.sample(rest, 9 - known) for _ in range(OTHER_DEALS))
                before = moves[: streets.index(street)]
                real, *might = (self._values(hand, x, before) for x in (cards, *others))
                terms[:, min(known, 1)] += (real - np.mean(might, axis=0)) / RULES.stack
        self._terms.append(terms[np.argsort(hand.setup.seats)])

    def packed_terms(self) -> list[bytes]:
        added = map(pack_terms, np.transpose(self._terms, (1, 2, 0)))
        return [usual + more for usual, more in zip(super().packed_terms(), added, strict=True)]

    def _values(self, real: HoldemHand, cards: list[str], moves: Sequence[Move]) -> np.ndarray:
        holes = tuple(cards[:2]), tuple(cards[2:4])
        hand = HoldemHand(real.setup, Deal(holes, tuple(cards[4:])))
        for move in moves:
            hand.apply(action_of(move.kind, move.amount))
        view, values = hand.view(), np.zeros(2)
        worth, mix, _ = self._nets.judge(view, arena.CALL, [view.hole])
        lent = self._nets.values(view, [holes[1 - view.position]])
        for action, (chance,) in mix.items():
            values += chance * np.array([worth[action], -lent[action][0]])
        return values[[view.position, 1 - view.position]]


def luck() -> None:
    print_header("Pairing", "Times fewer hands than with today's terms alone")
    for pairing in (("equity", "sixnet"), ("equity", "qlambda"), ("equity", "bluffer")):
        variances = []
        for kind in (meter.FlopMeter, ValuingMeter):
            with patch("arena.engine.matches.play.meter_for", kind):
                variances.append(luck_free(played(pairing, LUCK_DEALS, workers=1)).var())
        print_row(" and ".join(f"`{bot}`" for bot in pairing), f"{np.divide(*variances):.2f}")


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (speed, field, six, teacher, lbr, learner, judge, luck)
    }
    for name in sys.argv[1:] or parts:
        parts[name]()
