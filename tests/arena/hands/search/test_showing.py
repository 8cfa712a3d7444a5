import json
import re
from collections import Counter
from pathlib import Path
from random import Random
from textwrap import dedent

import pytest
from pokerkit import ChipsPushing, HandHistory

from arena import run_tournament
from arena.games.hand_names import name_hand
from arena.hands.formats.importing import import_hands
from arena.hands.formats.phh_writing import phh_text
from arena.hands.narration.telling import tell
from arena.hands.search.showing import show_hand
from storage.hands import HandNotes
from tests.support.bots import native
from tests.support.hands import as_stored, awkward_hand, play_out
from tests.support.histories import edited

CASH_GAME = """
variant = 'NT'
antes = [0, 0.10, 0]
blinds_or_straddles = [0.05, 0.10, 0.20]
min_bet = 0.10
starting_stacks = [inf, 2.50, 10]
actions = [
  'd dh p1 ????', 'd dh p2 AsKd', 'd dh p3 6h6c', 'p1 f', 'p2 cbr 0.60', 'p3 cc',
  'd db Ad6s8s', 'p2 cc', 'p3 cbr 5', 'p2 cc', 'p2 sm AsKd', 'p3 sm 6h6c', 'd db 4c', 'd db 8d',
]
players = ['Ann', 'Bob', 'Cy']
"""


def imported(text):
    Path("hand.phh").write_text(text, encoding="utf-8")
    import_hands("hand.phh")
    return show_hand(1)


def test_a_whole_hand():
    title, story = imported(CASH_GAME).split("\n", 1)
    assert title.startswith("Hand 1: no-limit hold'em, big blind 0.10 (import 1, hand.phh")
    assert story == dedent("""\
          SB       ?  ?? ??  Ann
          BB    2.50  As Kd  Bob
          BTN  10.00  6h 6c  Cy

        Preflop
          Bob (BB) posts an ante of 0.10
          Ann (SB) posts a small blind of 0.05
          Bob (BB) posts a big blind of 0.10
          Cy (BTN) posts a straddle of 0.20
          Ann (SB) folds
          Bob (BB) raises to 0.60
          Cy (BTN) calls 0.40

        Flop: Ad 6s 8s (pot 1.35)
          Bob (BB) checks
          Cy (BTN) bets 5.00
          Bob (BB) calls 1.80 and is all-in
          Uncalled bet of 3.20 returned to Cy (BTN)

        Turn: Ad 6s 8s 4c (pot 4.95)

        River: Ad 6s 8s 4c 8d (pot 4.95)

        Showdown
          Bob (BB) shows As Kd: two pair, aces and eights (As Ad 8s 8d Kd)
          Cy (BTN) shows 6h 6c: a full house, sixes full of eights (6h 6c 6s 8s 8d)

        Result (pot 4.95)
          Cy (BTN) collects 4.95 and wins 2.55 (25.5 bb)
          Ann (SB) loses 0.05 (0.5 bb)
          Bob (BB) loses 2.50 (25 bb)""")


@pytest.mark.parametrize(
    ("edits", "line"),
    [
        ([("103, 102", "102.5, 102.5")], "José (BB) collects 22.5 and wins 2.5 (0.25 bb)"),
        ([("103, 102", "102, 101")], "The rake is 2"),
        ([("p3 sm AhKc", "p3 sm"), ("103, 102", "125, 80")], "Łukasz (BTN) mucks"),
        ([("sm AhKc", "sm ????"), ("AhKc", "????")], "Łukasz (BTN) has unknown cards"),
        ([("db 3d", "db ??")], "José (BB) shows As Kd"),
    ],
)
def test_what_only_imports_have(edits, line):
    assert f"  {line}" in imported(edited(*edits)).splitlines()


@pytest.mark.filterwarnings("ignore:There is no reason")
def test_pots_and_payouts_are_those_of_pokerkit():
    rng = Random(1)
    for _ in range(60):
        play_out(rng, hand := awkward_hand(rng))
        stored = as_stored(hand)
        text = tell(stored, HandNotes("tournament", None, [], []))
        pots, pushed = [], Counter()
        for state in HandHistory.loads(phh_text(stored)):
            if state.can_burn_card():
                pots.append(state.total_pot_amount)
        for operation in state.operations:
            if isinstance(operation, ChipsPushing):
                pushed += Counter(dict(enumerate(operation.amounts)))
        collected = re.findall(r"bot (\d) \S+ collects (\d+)", text)
        if hand.result().showdown:  # otherwise PokerKit leaves the winner's last bet out of the pot
            assert {int(seat): int(chips) for seat, chips in collected} == pushed, text
        told = re.findall(r"^(?:Flop|Turn|River).*\(pot (\d+)\)", text, re.MULTILINE)
        assert list(map(int, told)) == pots, text


@pytest.mark.parametrize(
    ("cards", "name", "five"),
    [
        ("As Kd 9h 7c 4s 3d 2h", "ace high", "As Kd 9h 7c 4s"),
        ("As 2d 9h 7c 4s Jd 2h", "a pair of twos", "2d 2h As Jd 9h"),
        ("9s 2d 9h 7c 7s Jd 2h", "two pair, nines and sevens", "9s 9h 7c 7s Jd"),
        ("As 2d 3h 4c 5s Jd Jh", "a straight, five high", "5s 4c 3h 2d As"),
        ("As 2d 3h 4c 5s 6d Jh", "a straight, six high", "6d 5s 4c 3h 2d"),
        ("As 2s 3s 4c 5s Js Jh", "a flush, ace high", "As Js 5s 3s 2s"),
        ("As Ad 3h 3c 3s 3d Jh", "four of a kind, threes", "3h 3c 3s 3d As"),
        ("Ts Js Qs Ks As", "a straight flush, ace high", "As Ks Qs Js Ts"),
    ],
)
def test_hand_names(cards, name, five):
    assert name_hand(tuple(cards.split()), ()) == (name, tuple(five.split()))


def test_cards_that_a_file_knows_are_not_said_to_be_shown():
    checked_down = [f"d db {cards}|p1 cc|p2 cc" for cards in ("2c7d9h", "Js", "3s")]
    steps = ["d dh p1 AsAh|d dh p2 4h5h|p2 cc|p1 cc", *checked_down, "p1 sm ????|p2 sm 4h5h"]
    stakes = "antes=[0, 0]\nblinds_or_straddles=[5, 10]\nstarting_stacks=[99, 99]\nmin_bet=10"
    Path("hand.phh").write_text(f"variant='NT'\n{stakes}\nactions={'|'.join(steps).split('|')}")
    import_hands(["hand.phh"])
    assert re.search(r"\(BB\) does not show\n.*\(BTN\) shows 4h 5h", show_hand(1))


@pytest.mark.slow
def test_faults_and_output_are_shown_as_text(cli):
    bot = native("loud.py", r"print('\x1b[2Jhello'); raise ValueError('oops')")
    run_tournament([bot, "bluffer"], hands=2, seed=1, workers=1, isolation="process")
    text = cli("show", 1).stdout
    assert re.search(r"Fault by loud \(\w+\): crash\n.*\n  ValueError: oops\n", text, re.DOTALL)
    assert re.search(r"Output of loud \(\w+\)\n  \\x1b\[2Jhello\n", text)
    data = json.loads(cli("show", 1, "--json").stdout)
    (seat,) = [seat for seat in data["seats"] if seat["bot"] == "loud"]
    assert (seat["faults"][0]["kind"], seat["output"]) == ("crash", "\x1b[2Jhello\n")
    assert data["actions"][-1]["kind"] == "fold"
    for missing in (0, 3, 10**30):
        assert f"There is no hand {missing} in" in cli("show", missing, status=2).stderr
