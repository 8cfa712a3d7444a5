"""A search takes cards as people type them, and as the pages print them."""

import pytest
from pokerkit import parse_range

from arena import ArenaError
from arena.games.leduc import LEDUC
from arena.hands.search.typed_cards import holdem_cards, holdings_in

SPELLINGS = {
    "Ts9s": [
        *("10s9s", "10S9S", "ts 9s", "9s10s", " 10s, 9s ", "[Ts 9s]", "10s-9s", "10♠9♠", "T♤ 9♤"),
        *("10♠\ufe0e 9♠\ufe0e", "10♠\ufe0f9♠\ufe0f", "10 ♠ 9 ♠", "T♠\ufe0e\n9♠\ufe0e", "Ts\xa09s"),
    ],
    "AhKd, Tc2c": ["A♥ K♦, 10♣ 2♣", "AH KD 10C 2C", "a♡k♢; 10♧2♧"],
    "T9s": ["109s", "10 9s", "10-9S"],
    "TT+": ["1010+", "10 10+", "10-10+", "tt +"],
    "AK": ["A K", "a-k"],
    "A2s A3s A4s A5s A6s A7s A8s A9s ATs": ["A2s - A10s", "a2S–a10S"],
    "22-55, AK, AQ": ["22-55 AK AQ"],
}


@pytest.mark.parametrize(
    ("typed", "meant"), [(typed, meant) for meant in SPELLINGS for typed in SPELLINGS[meant]]
)
def test_a_spelling_means_what_pokerkit_reads_in_the_plain_one(typed, meant):
    pairs = [list(map(repr, combo)) for combo in parse_range(meant)]
    assert holdem_cards(typed) == {x for a, b in pairs for x in (a + b, b + a)}


@pytest.mark.parametrize("typed", ["As", "A♠ K♦ Q♥", "As As", "1s9s", "A K Q", "♠", ""])
def test_what_is_no_holding_is_refused(typed):
    with pytest.raises(ArenaError, match="range"):
        holdem_cards(typed)


def test_in_leduc_a_rank_is_both_of_its_suits():
    assert holdings_in(LEDUC, "j, K♠\ufe0e").groups == {("J",), ("Ks",)}
    assert holdings_in(LEDUC, "JH JS KS").groups == {("Jh",), ("Js",), ("Ks",)}
    with pytest.raises(ArenaError, match="In Leduc"):
        holdings_in(LEDUC, "K♦")
