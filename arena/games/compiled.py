"""Which flop games the solvers' compiled code can deal and rank. This imports numba."""

from functools import cache

from arena.games.actions import BETTING_MOVES
from arena.games.cards import CARD_NUMBERS, Cards
from arena.games.game import FLOP_STREETS, Game
from arena.games.rankings import Rank, high_rank, omaha_rank, short_deck_rank
from solvers import variants
from solvers.evaluator import card_mask
from solvers.variants import Variant

# Each ranking's compiled twin, and the numbers of hole cards that it is right for.
_RANKINGS: dict[Rank, tuple[int, range]] = {
    high_rank: (variants.BEST_FIVE, range(1, 3)),
    omaha_rank: (variants.TWO_AND_THREE, range(2, 24)),
    short_deck_rank: (variants.FLUSH_OVER_FULL_HOUSE, range(1, 3)),
}


def variant_of(game: Game) -> Variant | None:
    """Describe a game's cards to the solvers, or return None if they cannot follow it."""
    ranking, hole_cards = _RANKINGS.get(game.rank, (0, range(0)))
    is_plain = (game.streets, game.move_kinds, game.shuffler) == (FLOP_STREETS, BETTING_MOVES, None)
    if not is_plain or game.hole_cards not in hole_cards:
        return None
    return Variant(ranking, _missing_from(game.deck))


def has_holdems_cards(game: Game) -> bool:
    """Whether a game differs from hold'em only in its betting."""
    return game.hole_cards == 2 and variant_of(game) == variants.HOLDEM


@cache
def _missing_from(deck: Cards) -> int:
    return sum(card_mask.py_func(CARD_NUMBERS[card]) for card in CARD_NUMBERS.keys() - deck)
