"""The compiled rankings, against the dealer's, which `tests/arena/games` holds to PokerKit's."""

from itertools import pairwise
from random import Random

import pytest

from arena.engine.luck.publisher import mask_of
from arena.games import GAMES
from arena.games.compiled import variant_of
from solvers.variants import OMAHA, SHORT_DECK, strength_by


@pytest.mark.slow
@pytest.mark.parametrize(("name", "variant"), [("omaha", OMAHA), ("short-deck", SHORT_DECK)])
def test_hands_are_in_the_dealers_order(name, variant):
    game, rng, ranked = GAMES[name], Random(1), []
    assert variant_of(game) == variant
    # Fewer ranks or suits make the rare hands common.
    decks = [
        [card for card in game.deck if card[0] in ranks and card[1] in suits]
        for ranks in ("23456789TJQKA", "A6789T", "A23456789")
        for suits in ("cdhs", "cs")
    ]
    for _ in range(10_000):
        cards = tuple(rng.sample(rng.choice(decks), game.hole_cards + 5))
        hole, board = cards[5:], cards[:5]
        compiled = strength_by(variant.ranking, mask_of(hole), mask_of(board))
        ranked.append((game.rank(hole, board), compiled))
    for (low, worse), (high, better) in pairwise(sorted(ranked)):
        assert (low < high, low == high) == (worse < better, worse == better)
