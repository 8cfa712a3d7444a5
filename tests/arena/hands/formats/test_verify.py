import json
from pathlib import Path

import pytest

from tests.support.histories import PLURIBUS, SPLIT_POT, edited


@pytest.fixture
def verify(cli):
    def run(*edits, text=SPLIT_POT, status=0, encoding="utf-8"):
        Path("hand.phh").write_bytes(edited(*edits, text=text).encode(encoding))
        return cli("verify", "hand.phh", status=status).output

    return run


@pytest.mark.slow
@pytest.mark.skipif(not PLURIBUS.exists(), reason="the Pluribus hands are not beside the checkout")
def test_every_pluribus_hand_passes(cli):
    verdict = json.loads(cli("verify", "--json", PLURIBUS).stdout)
    assert verdict == {"hands": 5017, "without_stacks": 0, "unfinished": 0, "failures": []}


@pytest.mark.parametrize(
    "edits",
    [
        [],
        [("103, 102", "102.5, 102.5")],
        [("\n", "\r\n\r\n"), ("\r\n\r\nvariant", "\ufeffvariant")],
        [("'p3 cc', 'p1 f'", "' p3  cc # a limp', '', '# no-op', 'p1 f'")],
        [("p1 7c2d", "p1 ????"), ("dh p2 AsKd", "dh p2 ????"), ("sm AhKc", "sm -")],
        [("p3 sm AhKc", "p3 sm"), ("103, 102", "125, 80")],
        [("[100, 100, 100]", "[inf, 100, 100]"), ("[95,", "[inf,")],
        # A big-blind ante is dead money.
        [("[0, 0, 0]", "[0, 10, 0]"), ("103, 102", "98, 107")],
        # A straddle acts last.
        [
            ("[5, 10, 0]", "[5, 10, 20]"),
            ("'p3 cc', 'p1 f', 'p2 cc'", "'p1 f', 'p2 cc', 'p3 cc'"),
        ],
        [
            ("[5, 10, 0]", "[0.05, 0.10, 0]"),
            ("min_bet = 10", "min_bet = 0.1"),
            ("cbr 10", "cbr 0.10"),
            ("[95, 103, 102]", "[99.95, 100.03, 100.02]"),
        ],
    ],
)
def test_a_right_hand_passes_however_it_is_written(verify, edits):
    assert verify(*edits) == "1 of 1 hands pass.\n"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "cbr 10",
            "cbr 9",
            "action 11 'p2 cbr 9': the legal actions are fold, check, raise to 10–90",
        ),
        ("'p3 cc', 'p1 f'", "'p1 f', 'p3 cc'", "action 4 'p1 f': it is p3's turn"),
        ("'p1 f', 'p2 cc'", "'p1 f'", "action 6 'd db Ad9h8s': p2 has yet to act"),
        ("'d db 4c', ", "", "the turn is due"),
        ("db 4c", "db As", "As is dealt twice"),
        ("db 4c", "db 4c5c", "too many cards"),
        ("db 4c", "db 1x", "'1x' is not a card"),
        ("sm AhKc", "sm QhQc", "p3 was dealt AhKc"),
        ("p3 sm AhKc", "p1 sm 7c2d", "p1 has no cards"),
        ("p3 sm AhKc", "p3 cc", "the betting is over"),
        ("p1 f", "p7 f", "there is no player p7"),
        ("cbr 10", "cbr nan", "nan is not an amount"),
        ("103, 102", "102, 103", "recorded as [95, 102, 103] but the dealer has [95, 103, 102]"),
        ("95, 103, 102", "95.5, 102.5, 102", "the finishing stacks are recorded as"),
        ("'d db 3d', 'p2 cc', 'p3 cc', 'p2 sm AsKd', 'p3 sm AhKc',", "", "the hand is not over"),
        ("'NT'", "'FR'", "the variant 'FR' is not hold'em"),
        ("'NT'", "'NS'", "short-deck hold'em has no 2d"),
        ("min_bet = 10", "", "it has no min_bet"),
        ("[0, 0, 0]", "[0, 0]", "antes has 2 values for 3 players"),
    ],
)
def test_a_wrong_hand_is_named_with_its_action(verify, old, new, message):
    good_then_bad = f"[1]{SPLIT_POT}[7]{SPLIT_POT.replace(old, new)}"
    output = verify(text=good_then_bad, status=1)
    assert output.startswith("hand.phh: hand 7: ")
    assert message in output
    assert "1 of 2 hands pass." in output


def test_a_hand_that_stops_early_is_legal_but_counted(verify):
    beginning = SPLIT_POT[: SPLIT_POT.index("'d db Ad9h8s'")] + "]"
    assert "Stopping before the hand ends: 1." in verify(text=beginning)


def test_a_rake_passes_if_the_winnings_state_it(verify):
    raked = ("103, 102]", "102, 102]")
    assert "That may be a rake, so an import keeps the hand" in verify(raked, status=1)
    assert verify(raked, ("players", "winnings = [0, 22, 22]\nplayers")) == "1 of 1 hands pass.\n"
    wrong = ("finishing_stacks = [95, 103, 102]", "winnings = [44, 0, 0]")
    assert "the winnings are recorded as [44, 0, 0]" in verify(wrong, status=1)


def test_a_showdown_that_nothing_decides_is_legal_but_counted(verify):
    unseen = [("AsKd", "????"), ("AhKc", "????"), ("finishing_stacks = [95, 103, 102]", "")]
    assert "Stopping before the hand ends: 1." in verify(*unseen)


def test_an_acpc_log_is_verified_too(verify):
    output = verify(text="STATE:0:f:|:50|-50:a|b\nSTATE:1:f:|:-50|50:a|b\n", status=1)
    assert output.startswith("hand.phh: hand on line 2: ")
    assert "1 of 2 hands pass." in output


def test_a_file_that_is_not_phh_is_bad_input(verify, cli):
    assert "not valid PHH" in verify(text="variant = ", status=2)
    assert "holds no PHH hands" in verify(text="", status=2)
    assert "not UTF-8" in verify(encoding="utf-16", status=2)
    assert "missing.phh: No such file" in cli("verify", "missing.phh", status=2).stderr
