import numpy as np
import pytest

from arena.games.cards import CARD_NUMBERS, split_cards
from arena.games.spot_words import HOLDINGS
from arena.hands.search.holdings import holdings_by_street


@pytest.mark.parametrize(
    ("hole", "board", "holding"),
    [
        ("KdAs", "", "a premium hand"),
        ("9s9d", "", "a good hand"),
        ("5h6h", "", "a marginal hand"),
        ("5h6d", "", "a weak hand"),
        ("AsQd", "Kh9c4d", "no pair"),
        ("AsQd", "KhKc4d", "no pair"),
        ("2s2d", "KhKc4d4s9c", "no pair"),
        ("As2d", "5h6c7d8s9c", "no pair"),
        ("AsQd", "KhJc4d", "no pair"),  # only a ten makes a straight
        ("Ks2d", "5h6c7d8s", "no pair"),  # the draw is the board's
        ("Ks2d", "5h9hJhAh", "no pair"),
        ("QhJh", "Kh9h4d2c3s", "no pair"),
        ("7h2h", "Kh9h4d", "a draw"),
        ("QsJd", "Th9c4d", "a draw"),
        ("2s3d", "4h5cKd", "a draw"),
        ("Js7d", "Kh9cTd", "a draw"),
        ("QsQd", "Kh9c4d", "a weak pair"),
        ("As9d", "KhKc9c", "a weak pair"),
        ("Ks2d", "Kh9c4d", "top pair or an overpair"),
        ("Ks2d", "Kh9c9d", "top pair or an overpair"),
        ("AsAd", "KhKc4d4s", "top pair or an overpair"),
        ("9s4s", "Kh9c4d", "two pair or better"),
        ("9s2s", "Kh9c9d", "two pair or better"),
        ("Ts2d", "5h6c7d8s9c", "two pair or better"),
        ("As??", "", None),
        ("AsAd", "Kh??4d", None),
    ],
)
def test_a_holding_is_what_the_hole_cards_add(hole, board, holding):
    holes, boards = (
        np.array([[CARD_NUMBERS.get(card, -1) for card in split_cards(cards)]])
        for cards in (hole, board.ljust(10))
    )
    street = max(len(board) // 2 - 2, 0)
    (held,) = holdings_by_street(holes, boards, np.array([0]), np.array([street]))
    assert HOLDINGS[held[street]] == holding
