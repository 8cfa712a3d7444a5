import numpy as np
import pytest

from arena import CALL, raise_to
from arena.engine.luck.all_in import all_in_terms
from arena.engine.luck.terms import ALL_IN
from arena.games.rules import Rules
from tests.support.games import PINEAPPLE
from tests.support.matches import standard_scores


@pytest.mark.slow
def test_the_term_has_mean_zero_even_where_a_discard_follows_the_all_in():
    """The first player keeps the cards that suit the flop, so the flop is no part of its luck."""
    setup, rows = Rules("holdem", 2, 100, 5, 10, 0).setup((0, 1)), []
    for seed in range(1500):
        entropy = int.from_bytes(np.random.default_rng(seed).bytes(64))
        hand = PINEAPPLE.start(setup, PINEAPPLE.shuffle(entropy, 2))
        hand.apply(raise_to(100))
        hand.apply(CALL)
        view = hand.view()
        kept = [PINEAPPLE.rank(view.hole[:n] + view.hole[n + 1 :], view.board) for n in range(3)]
        hand.apply(view.choices[np.argmax(kept)].action)
        hand.apply(hand.view().choices[0].action)
        terms = all_in_terms(PINEAPPLE, hand, seed)
        assert terms.sum() == pytest.approx(0)
        rows.append((hand.result().won[0], terms[ALL_IN, 0]))
    won, luck = np.transpose(rows)
    skill, bias = standard_scores(np.array([won, luck]))
    assert skill > 5
    assert abs(bias) < 3
    assert (won - luck).var() < won.var() / 2
