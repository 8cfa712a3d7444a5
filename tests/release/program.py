"""A user's program, written for the first release. It uses every public name, and prints JSON."""

import json
import random
from dataclasses import asdict
from pathlib import Path

import numpy as np
from pypokerengine.api.game import setup_config, start_poker

import arena
from arena import (
    CALL,
    FOLD,
    HIT,
    STAND,
    Action,
    ArenaError,
    BlackjackView,
    Bot,
    Gym,
    MatchInfo,
    Move,
    Outcome,
    Trainer,
    View,
    Weights,
    as_player,
    blackjack_total,
    load_weights,
    raise_to,
)
from arena.odds import equity, estimate_hole_card_win_rate, hand_rank, pot_odds
from bots.bluffer import Bluffer
from bots.caller import Caller
from bots.cfr import Cfr
from bots.deepstack.player import DeepStack
from bots.equity import Equity
from bots.flat17 import Flat17
from bots.optimal import Optimal
from bots.qlambda.player import QLambda
from bots.random import Random
from bots.sarsa.player import Sarsa
from bots.sixnet.player import SixNet

BUNDLED = (Bluffer, Caller, Cfr, DeepStack, Equity, Flat17, Optimal, QLambda, Random, Sarsa, SixNet)
HERE = {"seed": 1, "isolation": "none", "workers": 1, "db": "mine.db"}


def fields(record, names):
    return {name: getattr(record, name) for name in names.split()}


def table(seen):
    moves = [fields(x, "street position kind amount") for x in seen.history if isinstance(x, Move)]
    setup = fields(seen.setup, "game big_blind seats stacks blinds antes dealer")
    return {"history": moves, "setup": setup}


class Reporter(Bot):
    """Prints all that it is told, which the arena stores with the hand."""

    games = ("holdem", "blackjack")
    cost = 1e-4
    adapts = False

    def start_match(self, match: MatchInfo) -> None:
        rules = fields(match.rules, "game seats stack small_blind big_blind ante")
        print(json.dumps(fields(match, "seat hands levels") | rules))

    def act(self, view: View | BlackjackView) -> Action:
        if isinstance(view, BlackjackView):
            names = "position cards total soft dealer_card upcards"
            print(json.dumps(fields(view, names) | table(view)))
            return HIT if blackjack_total(view.cards) < 15 else STAND
        if not view.board:
            names = "position hole board street pot to_call can_raise min_raise_to max_raise_to"
            seen = fields(view, f"{names} stacks bets folded opponents") | table(view)
            print(json.dumps(seen | {"pot_odds": pot_odds(view), "half": view.pot_raise(0.5)}))
        return CALL

    def end_hand(self, outcome: Outcome) -> None:
        print(json.dumps(fields(outcome, "position hole board shown winners won")))


class Teacher(Trainer):
    game, seats, hands, against, test_hands = "limit", 2, 8, ("caller",), 4

    def __init__(self):
        self.notes = np.zeros(4)

    def train(self, gym: Gym, hands: int) -> None:
        gym.play(Bluffer(), hands // 2)
        copies = gym.play_copies(Caller(), hands // 2)
        total = sum(gym.map(abs, [-gym.hands, gym.rules.big_blind]))
        self.notes += [gym.played, len(copies), total, gym.rng.random()]
        gym.log("Notes", {"played": self.notes[0]})
        gym.heat_map("Notes", self.notes.reshape(2, 2), ["a", "b"], ["c", "d"])
        gym.predictions("Guesses", self.notes, self.notes + 1)

    def weights(self):
        return {"notes": self.notes}


class Pupil(Bot):
    trainer = Teacher

    def __init__(self, weights="pupil.npz"):
        self.learned: Weights = load_weights(weights, self)

    def act(self, view):
        return raise_to(view.min_raise_to) if view.can_raise else CALL if view.board else FOLD


def playing():
    me = f"{__file__}:Reporter"
    board = arena.run_tournament([me, "caller"], hands=2, blinds="1/2", stack="50bb", **HERE)
    assert arena.read_leaderboard("mine.db", tournament=1, rank_by="winnings") == board
    arena.run_tournament([me], game="blackjack", seats=1, hands=2, **HERE)
    told = arena.run_sql("SELECT text FROM outputs ORDER BY hand_id", db="mine.db")
    names = "bot hands bb_per_100 ci95 adjusted_bb_per_100 raw_bb_per_100 too_close_to_call faults"
    config = setup_config(max_round=2, initial_stack=100, small_blind_amount=5)
    config.register_player("caller", as_player(Caller()))
    config.register_player("bluffer", as_player(Bluffer()))
    random.seed(1)
    return {
        "told": [json.loads(line) for row in told for line in row["text"].splitlines()],
        "standings": [fields(standing, names) for standing in board.standings],
        "board": dict.fromkeys(board.as_json(), True),
        "comparison": arena.compare("equity", "caller", hands=20, margin=5, **HERE).as_json(),
        "check": fields(arena.check_bot("caller", game="limit", seats=2), "bot games problems"),
        "stock engine": [each["stack"] for each in start_poker(config, verbose=0)["players"]],
    }


def reading():
    (row,) = arena.find_hands(db="mine.db", tournament=1, bot="caller", sort="result", limit=1)
    query = "SELECT count(*) AS seats FROM results WHERE bot = :bot"
    written = arena.export_hands("out.phhs", db="mine.db", format="phh", tournament=1)
    report = arena.write_report("out.html", db="mine.db", tournament=1)
    return {
        "row": row._asdict(),
        "text": arena.show_hand(row.id, db="mine.db").splitlines(),
        "sql": arena.run_sql(query, {"bot": "caller"}, db="mine.db"),
        "stats": arena.read_stats("mine.db", game="blackjack"),
        "written": written,
        "imported": asdict(arena.import_hands(["out.phhs"], db="other.db")),
        "report": [report.name, report.stat().st_size > 0],
    }


def studying():
    trained = arena.train(f"{__file__}:Pupil", every=4, out="pupil.npz", **HERE)
    weights = Pupil().learned
    solved = arena.solve("Ks9d7d2c3h", oop="AA", ip="KQs", bets="none", raises="none")
    return {
        "trained": fields(trained, "tournament bot hands faults"),
        "weights": fields(weights, "bot game options") | {"notes": [*weights.arrays["notes"]]},
        "exploit": asdict(arena.exploit("caller", game="leduc", isolation="none")),
        "solve": fields(solved, "board pot stack player actions"),
    }


def helpers():
    random.seed(1)
    try:
        arena.read_leaderboard(Path("missing.db"))
    except ArenaError as error:
        refusal = str(error)
    return {
        "actions": [fields(each, "kind amount") for each in (FOLD, CALL, HIT, STAND, raise_to(9))],
        "equity": equity(["As", "Kd"], ["2c", "7d", "Jh"], opponents=2, rng=random.Random(1)),
        "against": equity("AsKd", against="TT+, AQs+", samples=500, rng=random.Random(1)),
        "win rate": estimate_hole_card_win_rate(200, 2, ["SA", "DK"]),
        "rank": fields(hand_rank(["As", "Ks", "Qs", "Js", "9d", "9c"]), "value category"),
        "bundled": {bot.__name__: dict.fromkeys(bot.games, True) for bot in BUNDLED},
        "refusal": refusal,
    }


if __name__ == "__main__":
    print(json.dumps({part.__name__: part() for part in (playing, reading, studying, helpers)}))
