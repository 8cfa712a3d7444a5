from itertools import combinations

import numpy as np
import pytest
from phevaluator import evaluate_cards
from pokerkit import OmahaHoldemHand, ShortDeckHoldemHand

from arena.engine.luck.chance import Showdowns
from arena.engine.luck.terms import ALL_IN, EQUITY
from arena.games import GAMES
from arena.games.cards import DECK, split_cards
from arena.games.compiled import variant_of
from arena.games.game import Deal
from tests.support.bots import native
from tests.support.matches import standard_scores, table_run


def exact_share(holes, board, folded):
    """The first player's, by phevaluator."""
    live = [hole for hole, out in zip(holes, folded, strict=True) if not out]
    deck = [card for card in DECK if card not in sum(holes, board)]
    shares = []
    for rest in combinations(deck, 5 - len(board)):
        ranks = [evaluate_cards(*hole, *board, *rest) for hole in live]
        shares.append((ranks[0] == min(ranks)) / ranks.count(min(ranks)))
    return np.mean(shares)


@pytest.mark.parametrize("folded", [(False, False, False), (False, True, False)])
@pytest.mark.parametrize(("street", "copies", "tolerance"), [(2, 1, 1e-9), (1, 2000, 0.004)])
def test_an_all_in_is_worth_its_equity(folded, street, copies, tolerance):
    """Exactly on the turn, and on average over the samples on the flop."""
    holes = tuple(map(split_cards, ("AhKh", "9h9d", "AsQc")))
    runout = split_cards("Qh7h2cTs4h")
    stakes = [(0, 1000, folded)] * street + [(2000, 0, folded)] * (3 - street)
    terms = Showdowns([Deal(holes, runout)] * copies, seed=1).terms([stakes] * copies, stack=2000)
    luck = exact_share(holes, runout, folded) - exact_share(holes, runout[: 2 + street], folded)
    assert terms[ALL_IN, :, 0].mean() == pytest.approx(luck, abs=tolerance)
    assert terms[ALL_IN].sum(axis=1) == pytest.approx(0)
    assert not terms[EQUITY].any()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bots", "game"),
    [
        (["equity", "bluffer"], "holdem"),
        (["equity", "caller"], "limit"),
        (["equity", "bluffer"], "omaha"),
        (["equity", "random", "caller"], "short-deck"),
        (["equity", "random", "equity,value=0", "caller"], "holdem"),
    ],
)
def test_every_term_has_mean_zero_for_a_bot_that_looks_at_its_cards(bots, game):
    scores = standard_scores(
        table_run(bots, 2000 if game == "omaha" else 5000, game, rotations=1).terms()[0, 0]
    )
    assert len(scores) >= 13
    assert abs(scores).max() < 3.3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "oracle", "holes"),
    [
        ("omaha", OmahaHoldemHand, "AhKh8c8d 9s9dTcJc"),
        ("short-deck", ShortDeckHoldemHand, "AhKh 9s9d"),
    ],
)
def test_a_variants_all_in_on_the_turn_is_worth_its_equity_in_pokerkit(game, oracle, holes):
    turn, dealt = "Qh7h9c6s", tuple(map(split_cards, holes.split()))
    shares = {}
    for river in (card for card in GAMES[game].deck if card not in holes + turn):
        ours, theirs = (oracle.from_game(hole, turn + river) for hole in holes.split())
        shares[river] = (ours > theirs) + (ours == theirs) / 2
    stakes = [(0, 1000, (False, False))] * 2 + [(2000, 0, (False, False))]
    showdowns = Showdowns([Deal(dealt, split_cards(turn + "Th"))], 1, variant_of(GAMES[game]))
    luck = shares["Th"] - np.mean(list(shares.values()))
    assert showdowns.terms([stakes], stack=2000)[ALL_IN, 0] == pytest.approx([luck, -luck])
    assert luck > 0.5


def test_a_bot_that_knew_the_coming_cards_would_show_in_that_test():
    seer = native(
        "seer.py",
        top="from arena.games.cards import rank_of\nfrom arena.engine.matches.job import shuffled",
        init="self.hands = -1",
        act="""
        self.hands += not any(move.position == view.position for move in view.history)
        (first, second), runout = shuffled("7", "holdem", 2, self.hands)
        ahead = (rank_of(first + runout) > rank_of(second + runout)) != view.position
        return CALL if ahead or view.board else FOLD
        """,
    )
    assert standard_scores(table_run([seer, "caller"], 500, rotations=1).terms()[0, 0]).max() > 8


def test_hands_played_alike_in_both_rotations_cancel():
    terms = table_run(["equity", "equity"], 200).terms()
    assert terms.any()
    assert np.array_equal(terms[0, 0], terms[0, 1])
