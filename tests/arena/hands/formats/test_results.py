"""Who is paid, in the shapes that real sites' hands have."""

from pathlib import Path

import pytest
from pokerkit import HandHistory

from arena.hands.formats.exporting import export_hands
from arena.hands.formats.importing import import_hands
from arena.hands.formats.verify import verify
from tests.support.commands import sql
from tests.support.histories import edited, heads_up, stored_hands, write_hands

ACES = "d dh p1 AsAh, d dh p2 4h5h"
UNSEEN = "d dh p1 ????, d dh p2 ????"
FOLD = f"{UNSEEN}, p2 cbr 30, p1 cc, d db 2c7dJh, p1 cc, p2 cbr 40, p1 f"
TO_RIVER = "p2 cbr 100, p1 cc, d db 2c7d9h, p1 cc, p2 cc, d db Js, p1 cc, p2 cc, d db 3s"
SHOWDOWN = f"{TO_RIVER}, p1 cc, p2 cc"
ALL_IN = "p2 cbr 200, p1 cc"
RUNOUT = "d db 2c7d9h, d db Js, d db 3s"
UNKNOWN = "inf, inf"

LATE_POST = """
variant = 'NT'
antes = [0, 0, 0, 0]
blinds_or_straddles = [1, 2, 0, -2]
min_bet = 2
starting_stacks = [200, 200, 200, 200]
actions = ['p3 f', 'p4 cbr 8', 'p1 f', 'p2 f']
"""
LATE_FOLD = edited(("'p3 f', 'p4 cbr 8'", "'p3 cbr 8', 'p4 f'"), text=LATE_POST)
THREE_WAY_SPLIT = """
variant = 'NT'
antes = [0, 0, 0, 0]
blinds_or_straddles = [50, 100, 0, 0]
min_bet = 100
starting_stacks = [100, 100, 100, 100]
actions = [
  'd dh p1 7c2d', 'd dh p2 AsKd', 'd dh p3 AhKc', 'd dh p4 AcKs', 'p3 cc', 'p4 cc', 'p1 f',
  'd db Ad9h8s', 'd db 4c', 'd db 3d',
]
"""
SIDE_POT = """
variant = 'NT'
antes = [0, 0, 0]
blinds_or_straddles = [5, 10, 0]
min_bet = 10
starting_stacks = [110, 100, 500]
actions = [
  'p3 cbr 500', 'p1 cc', 'p2 cc', 'p3 sm KsKd', 'p1 sm 4h5h', 'p2 sm AsAh',
  'd db 2c7d9h', 'd db Js', 'd db 3s',
]
"""


@pytest.mark.parametrize(
    ("hand", "won"),
    [
        # A rake, with or without a showdown.
        (heads_up(FOLD, finishing_stacks=[970, 1027]), [-30, 27]),
        (heads_up(FOLD, winnings=[0, 57]), [-30, 27]),
        (heads_up(FOLD, winnings=[0, 51]), [-30, 21]),  # with a jackpot's drop
        (heads_up(FOLD, winnings=[0, 59.75]), [-30, 29.75]),
        (heads_up(FOLD, UNKNOWN, winnings=[0, 57]), [-30, 27]),
        (heads_up(FOLD, "inf, 1000", winnings=[0, 57]), [-30, 27]),
        (heads_up(f"{ACES}, {SHOWDOWN}, p1 sm -, p2 sm -", winnings=[190, 0]), [90, -100]),
        # Some sites count the uncalled bet, and some converters find no winnings at all.
        (heads_up(FOLD, winnings=[0, 97]), [-30, 27]),
        (heads_up(FOLD, winnings=[0, 0]), [-30, 30]),
        (f"{SIDE_POT}winnings = [0, 297, 20]", [-110, 197, -90]),
        (f"{SIDE_POT}winnings = [0, 297, 410]", [-110, 197, -90]),
        # Recorded results decide what the cards do not.
        (heads_up(f"{UNSEEN}, {SHOWDOWN}, p1 sm ????, p2 sm ????", winnings=[197, 0]), [97, -100]),
        (heads_up(f"{UNSEEN}, {SHOWDOWN}, p1 sm ????, p2 sm 4h5h", winnings=[197, 0]), [97, -100]),
        (heads_up(f"{ACES}, {SHOWDOWN}, p1 sm ????, p2 sm -", winnings=[200, 0]), [100, -100]),
        # Only shown cards play.
        (heads_up(f"{ACES}, {SHOWDOWN}, p1 sm ????, p2 sm 4h5h"), [-100, 100]),
        (heads_up(f"{ACES}, {SHOWDOWN}, p2 sm 4h5h"), [-100, 100]),
        (heads_up(f"{ACES}, {SHOWDOWN}, p1 sm ????, p2 sm ????"), [0, 0]),
        (heads_up(f"{UNSEEN}, {SHOWDOWN}, p1 sm ??Jd, p2 sm 4h5h"), [100, -100]),
        (heads_up(f"{UNSEEN}, {SHOWDOWN}, p1 sm J?10d, p2 sm 4h5h"), [100, -100]),
        (heads_up(f"{ACES}, {ALL_IN}, p1 sm, p2 sm ??5h, d db 2c7d9h", "200, 200"), [-200, 200]),
        # The dealt cards stand in for a showdown that was left out or lost.
        (heads_up(f"{ACES}, {SHOWDOWN}"), [100, -100]),
        (heads_up(f"{ACES}, {SHOWDOWN}, p1 sm ????, p2 sm ????", winnings=[0, 0]), [100, -100]),
        # With unknown stacks, an all-in shows only in that the betting stops.
        (heads_up(f"{ACES}, {TO_RIVER}", UNKNOWN), [100, -100]),
        (heads_up(f"{ACES}, {ALL_IN}, {RUNOUT}", UNKNOWN), [200, -200]),
        (heads_up(f"{ACES}, {ALL_IN}, p1 sm -, p2 sm -, {RUNOUT}", "500, inf"), [200, -200]),
        (heads_up(f"{UNSEEN}, {ALL_IN}, {RUNOUT}", UNKNOWN, winnings=[0, 397]), [-200, 197]),
        (heads_up("d dh p1 Ah, d dh p2 9h, d dh p1 6h, d dh p2 Kd, p2 f"), [5, -5]),
        (heads_up("p2 cbr 1,000, p1 f"), [-10, 10]),
        (LATE_POST, [-1, -2, 0, 3]),
        (
            edited(
                ("1, 2, 0", "0, 0, 0"), ("'p3 f', ", ""), ("2 f'", "2 f', 'p3 f'"), text=LATE_POST
            ),
            [0] * 4,
        ),
        # A dead small blind shows only in the results.
        (f"{LATE_FOLD}finishing_stacks = [199, 198, 206, 197]", [-1, -2, 6, -3]),
        (f"{LATE_FOLD}winnings = [0, 0, 8, 0]", [-1, -2, 6, -3]),
        # Odd chips go one each from the left of the button, in the smallest chips in play.
        (f"{THREE_WAY_SPLIT}finishing_stacks = [50, 117, 117, 116]", [-50, 17, 17, 16]),
        (f"{THREE_WAY_SPLIT}finishing_stacks = [50, 125, 125, 100]", [-50, 25, 25, 0]),
    ],
)
def test_a_hand_is_paid_rightly_and_survives_a_round_trip(hand, won):
    assert import_hands(write_hands("in.phhs", hand)).refusals == []
    assert [each for (each,) in sql("SELECT won FROM seats ORDER BY position")] == won
    assert verify([Path("in.phhs")]).unfinished == 0

    export_hands("out.phh")
    assert import_hands("out.phh").known == 1
    import_hands("out.phh", "other.db")
    assert stored_hands("other.db") == stored_hands()
    assert verify([Path("out.phh")]).failures == []
    with Path("out.phh").open("rb") as file:
        *_, end = HandHistory.load(file)
    assert not end.status
    has_results = "winnings" in hand or "finishing_stacks" in hand  # which PokerKit ignores
    assert has_results or end.payoffs == won


@pytest.mark.parametrize(
    ("hand", "reason"),
    [
        (heads_up(FOLD, winnings=[57, 0]), "recorded as [57, 0] but the dealer has [0, 60]"),
        (heads_up(FOLD, winnings=[0, 30]), "the winnings are recorded as"),
        (heads_up(FOLD, winnings=[0, 101]), "the winnings are recorded as"),
        (f"{LATE_FOLD}winnings = [0, 0, 0, 8]", "the winnings are recorded as"),
        (f"{SIDE_POT}winnings = [0, 300, 0]", "the dealer has [0, 300, 20]"),
        (heads_up(FOLD, winnings=[-30, 30]), "winnings: -30 is not an amount"),
        (heads_up(FOLD, finishing_stacks=[969, 1030]), "the dealer has [970, 1030]"),
        (heads_up(f"{ACES}, {SHOWDOWN}, p1 sm -, p2 sm -", winnings=[0, 197]), "the dealer has"),
        (heads_up(f"{ACES}, {SHOWDOWN}, p1 sm, p2 sm -", winnings=[197, 0]), "the dealer has"),
        (
            heads_up(f"{UNSEEN}, {SHOWDOWN}", winnings=[197, 0], finishing_stacks=[900, 1097]),
            "name different winners",
        ),
        (
            heads_up(
                f"{UNSEEN}, {SHOWDOWN}",
                "inf, 200",
                winnings=[197, 0],
                finishing_stacks="[inf, 297]",
            ),
            "recorded as [Infinity, 297]",
        ),
        (heads_up(f"{ACES}, {TO_RIVER}"), "it stops before the hand is over"),
        (heads_up(f"{ACES}, {TO_RIVER}, p1 cbr 50", UNKNOWN), "it stops before the hand is over"),
        (heads_up(f"{ACES}, {ALL_IN}, d db 2c7d9h", UNKNOWN), "it stops before the hand is over"),
        (heads_up(f"{UNSEEN}, {TO_RIVER}", UNKNOWN), "cards that it does not give"),
        (heads_up("d dh p1 AsAh, p2 cc, d dh p2 4h5h"), "before the betting"),
        (f"{THREE_WAY_SPLIT}finishing_stacks = [50, 150, 125, 75]", "the dealer has"),
        # p3's cards are unknown, but p2's beat p1's.
        (
            edited(
                ("'p1 f'", "'p1 cc'"),
                ("AhKc", "????"),
                text=f"{THREE_WAY_SPLIT}winnings = [400, 0, 0, 0]",
            ),
            "cards that it does not give",
        ),
    ],
)
def test_results_that_contradict_the_hand_are_refused(hand, reason):
    (refusal,) = import_hands(write_hands("in.phhs", hand)).refusals
    assert reason in refusal.reason
    verdict = verify([Path("in.phhs")])
    assert verdict.unfinished or [each.problem for each in verdict.failures] == [refusal.reason]
