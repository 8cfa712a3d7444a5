import pytest
from hypothesis import given, strategies

from arena import CALL, FOLD, raise_to
from arena.games import GAMES
from arena.games.actions import Action, Choice, IllegalActionError
from arena.games.rules import Rules
from arena.human.answers import betting_action, betting_choices, chosen_action, listed_choices


def hand_after(*actions, game="holdem"):
    hand = GAMES[game].start(
        Rules(game, 2, 2000, 5, 10, 0).setup((0, 1)), GAMES[game].shuffle(1, 2)
    )
    for action in actions:
        hand.apply(action)
    return hand


@pytest.mark.parametrize(
    ("answers", "action"),
    [
        (["f", "fold"], FOLD),
        (["c", "call", "call 20"], CALL),
        (["r 60", "r60", "raise to 60", "b 60", "bet 60", "60", "6bb", "r 6 bb", "half"], 60),
        (["min", "r min"], 50),
        (["p", "pot", "raise pot"], 90),
        (["r 5.5bb"], 55),
        (["a", "all-in", "all in", "allin", "r 2,000"], 2000),
    ],
)
def test_natural_answers_to_a_raise_to_30(answers, action):
    view = hand_after(raise_to(30)).view()
    expected = raise_to(action) if isinstance(action, int) else action
    assert {betting_action(answer, view) for answer in answers} == {expected}


@pytest.mark.parametrize(
    ("answers", "hint"),
    [
        (["r", "r 49", "r 2001", "0"], "raise to 50–2,000"),
        (["check", "k", "x"], "20 to call"),
        (["h", "r -60", "r nan", "1e3", "r 60 70", "9" * 5000], "Type f, c"),
    ],
)
def test_other_answers_get_a_hint(answers, hint):
    for answer in answers:
        with pytest.raises(IllegalActionError, match=hint):
            betting_action(answer, hand_after(raise_to(30)).view())


def test_limit_has_one_size():
    view = hand_after(game="limit").view()
    assert betting_choices(view) == "[f]old, [c]all 5, [r]aise to 20"
    assert betting_action("r", view) == raise_to(20)
    with pytest.raises(IllegalActionError, match="raise to 20"):
        betting_action("all-in", view)


def test_pot_limit_offers_the_pot_and_no_more():
    hand = hand_after(game="omaha")
    assert betting_choices(hand.view()) == "[f]old, [c]all 5, [r]aise to 20–30, [p]ot 30"
    with pytest.raises(IllegalActionError, match="raise to 20–30"):
        betting_action("all-in", hand.view())
    for size in (30, 90, 270, 810):
        assert betting_action("p", hand.view()) == raise_to(size)
        hand.apply(raise_to(size))
    assert betting_choices(hand.view()).endswith("[r]aise to 1,350–2,000, [a]ll-in")


def test_a_choice_is_made_by_its_key_its_label_or_its_card():
    cards = enumerate(["Qc", "Ts", "8h"])
    choices = [Choice(Action("discard", at), f"Discard {card}") for at, card in cards]
    assert listed_choices(choices) == "[1] discard Qc, [2] discard Ts, [3] discard 8h"
    for answer in ("2", "discard ts", "ts", "10s", "t♠"):
        assert chosen_action(answer, choices) == Action("discard", 1)
    for answer in ("4", "discard", "s", "c", "as"):
        with pytest.raises(IllegalActionError, match="Type 1 to discard Qc, 2 to"):
            chosen_action(answer, choices)


def test_no_choice_takes_the_key_that_quits():
    choices = [Choice(Action("quadruple"), "Quadruple"), Choice(Action("stay"), "Stay")]
    assert listed_choices(choices) == "[1] quadruple, [2] stay"


def test_an_all_in_can_only_be_called():
    view = hand_after(raise_to(2000)).view()
    assert betting_choices(view) == "[f]old, [c]all 1,990"
    assert betting_action("all-in", view) == CALL
    with pytest.raises(IllegalActionError, match="cannot raise"):
        betting_action("pot", view)


@given(strategies.text("rabcfp 0159.,", min_size=1, max_size=6))
def test_whatever_is_accepted_the_dealer_accepts(answer):
    hand = hand_after(raise_to(30))
    try:
        action = betting_action(answer, hand.view())
    except IllegalActionError:
        return
    hand.apply(action)
    assert len(hand.history) == 2
