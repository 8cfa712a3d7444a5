"""The bundled variants of hold'em, with PokerKit's rules."""

from arena.games import rankings
from arena.games.flop import flop_game

OMAHA = flop_game(
    "omaha",
    "pot-limit Omaha",
    summary="Four cards, of which exactly two play",
    hole_cards=4,
    ranking="omaha",
    betting="pot-limit",
    usual_opponents=("equity", "bluffer", "caller", "random"),
)
SHORT_DECK = flop_game(
    "short-deck",
    "short-deck hold'em",
    summary="Sixes and up, and a flush beats a full house",
    deck=rankings.SHORT_DECK,
    ranking="short-deck",
    usual_opponents=("equity", "bluffer", "caller", "random"),
)
