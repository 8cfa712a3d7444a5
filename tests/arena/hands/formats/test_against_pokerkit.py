"""PokerKit plays and writes hands as cash games have them, and we must read them as it does."""

import math
import tomllib
from dataclasses import replace
from decimal import Decimal
from functools import partial
from random import Random

import pytest
from pokerkit import (
    Automation,
    BetCollection,
    ChipsPushing,
    FixedLimitTexasHoldem,
    HandHistory,
    Mode,
    NoLimitShortDeckHoldem,
    NoLimitTexasHoldem,
    PotLimitOmahaHoldem,
    rake,
)

from arena.games.cards import DECK
from arena.hands.formats.history import BadHandError
from arena.hands.formats.phh_reading import parse_hand
from arena.hands.formats.phh_writing import phh_text
from arena.hands.formats.recording import recording_of
from arena.hands.formats.replay import Replay
from arena.hands.formats.showdowns import UndecidedError
from storage.records import StoredHand
from tests.support.histories import heads_up

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("quick_pokerkit")]

HANDS = 200
BY_HAND = {
    Automation.CARD_BURNING,
    Automation.HOLE_DEALING,
    Automation.BOARD_DEALING,
    Automation.HOLE_CARDS_SHOWING_OR_MUCKING,
}


def cash_game(rng, percentage, variant):
    """A table with any of antes, a straddle, a late post, cents, and short or unknown stacks."""
    seats, unit = rng.choice([2, 2, 3, 4, 6]), rng.choice([1, 1, Decimal("0.01")])
    blinds = [5, 10, *(rng.choice([0, 0, 0, 0, 20, -10, -5]) for _ in range(seats - 2))]
    antes = rng.choice([[0] * seats, [0] * seats, [2] * seats, [0, 10] + [0] * (seats - 2)])
    stacks = [rng.randint(11, rng.choice([40, 300])) * unit for _ in range(seats)]
    for position in rng.choice([(), (), (), [0], range(seats)]):
        stacks[position] = math.inf if unit == 1 else Decimal("inf")
    kind, sizes = rng.choice([(NoLimitTexasHoldem, [10]), (FixedLimitTexasHoldem, [10, 20])])
    kind, sizes = (variant, [10]) if variant else (kind, sizes)
    game = kind(
        tuple(set(Automation) - BY_HAND),
        False,
        *([chips * unit for chips in forced] for forced in (antes, blinds)),
        *(size * unit for size in sizes),
        mode=Mode.CASH_GAME,
        rake=partial(rake, percentage=percentage, cap=3 * unit) if unit == 1 else rake,
    )
    return game, game(stacks, seats), unit


def played(seed, percentage=0, variant=None):
    rng = Random(seed)
    game, state, unit = cash_game(rng, percentage, variant)
    size = game.hole_dealing_count
    fewest = 5 + 6 * size
    ranks = rng.choice([len(game.deck), fewest + 3])  # few ranks make for split pots
    deck = rng.sample(DECK[-ranks:], fewest)
    holes = [[deck.pop() for _ in range(size)] for _ in state.player_indices]
    dealt_openly = [rng.random() < 0.6 for _ in holes]
    while state.status:
        if state.can_burn_card("??"):
            state.burn_card("??")
        elif (player := state.hole_dealee_index) is not None:
            card = holes[player][len(state.hole_cards[player])]
            state.deal_hole(card if dealt_openly[player] else "??")
        elif state.board_dealing_count:
            state.deal_board(deck.pop())
        elif state.actor_index is not None:
            bet(rng, state, unit)
        else:
            show(rng, state, holes[state.showdown_index])
    history = HandHistory.from_game_state(game, state, compression_status=rng.random() < 0.7)
    return history, state


def bet(rng, state, unit):
    roll, least = rng.random(), state.min_completion_betting_or_raising_to_amount
    if roll < 0.2 and state.checking_or_calling_amount:
        state.fold(commentary="it's a #1 fold")
    elif roll < 0.75 or least is None:
        state.check_or_call()
    else:
        most = state.max_completion_betting_or_raising_to_amount
        state.complete_bet_or_raise_to(min(most, least + rng.choice([0, 7, 300]) * unit))


def show(rng, state, hole):
    player = state.showdown_index
    is_covered = all(len(pot.player_indices) > 1 for pot in state.pots)
    if rng.random() < 0.15 and len(state.board_cards) == 5 and is_covered:
        state.show_or_muck_hole_cards(False, player)
    else:
        # PokerKit fails on a pot for which nobody shows the two cards that Omaha needs.
        cards = rng.choice([hole, hole, hole, ["??", *hole[1:]], ["??", "??", *hole[2:]]])
        state.show_or_muck_hole_cards("".join(cards), player)


def collected(state):
    """What each player takes from the pot, without a bet that nobody called."""
    pushes = [each.amounts for each in state.operations if isinstance(each, ChipsPushing)]
    if state.folded_status:  # PokerKit never gathers the part of the last bet that was matched
        bets = [each.bets for each in state.operations if isinstance(each, BetCollection)][-1]
        pushes.append([max(bets) * is_in for is_in in state.statuses])
    return [sum(amounts) for amounts in zip(*pushes, strict=True)]


def imported(text):
    return recording_of(Replay(parse_hand(tomllib.loads(text, parse_float=Decimal))))


def won(recording):
    chip = float((recording.details or {}).get("chip", 1))
    return pytest.approx([chips * chip for chips in recording.hand.won], abs=1e-6)


def exported(recording):
    game, labels, hand, details = recording
    return phh_text(StoredHand(1, 1, game, None, labels, hand, details))


def payoffs_in_pokerkit(text):
    *_, end = HandHistory.loads(text)
    assert not end.status
    return list(map(float, end.payoffs))


@pytest.mark.parametrize(
    ("variant", "hands"), [(None, HANDS), (PotLimitOmahaHoldem, 60), (NoLimitShortDeckHoldem, 60)]
)
def test_hands_without_results_are_paid_as_in_pokerkit_and_go_back_to_it(variant, hands):
    undecided = 0
    for seed in range(hands):
        history, state = played(seed, variant=variant)
        text, payoffs = history.dumps(), list(map(float, state.payoffs))
        try:
            recording = imported(text)
        except UndecidedError:
            assert text.count("sm ????") >= 2, text
            undecided += 1
            continue
        assert won(recording) == payoffs, text
        assert imported(again := exported(recording)) == recording, text
        assert won(recording) == payoffs_in_pokerkit(again), text
    assert undecided < hands / 20


def test_one_card_makes_no_hand_in_omaha():
    def showdown(first, second):
        streets = ", ".join(f"d db {cards}, p1 cc, p2 cc" for cards in ("Ah8d3c", "9s", "Jd"))
        text = heads_up(f"p2 cc, p1 cc, {streets}, p1 sm {first}, p2 sm {second}")
        return imported(text.replace("'NT'", "'PO'"))

    assert won(showdown("As??????", "2c4d????")) == [-10, 10]
    with pytest.raises(UndecidedError):
        showdown("As??????", "2c??????")


def test_recorded_results_are_kept_with_their_rake():
    for seed in range(HANDS):
        history, state = played(seed, percentage=0.05)
        results = [{"winnings": collected(state)}]
        if math.inf not in state.stacks:
            results += [{"finishing_stacks": state.stacks}]
            results += [results[0] | results[1]]
        for fields in results:
            recording = imported(text := replace(history, **fields).dumps())
            assert won(recording) == list(map(float, state.payoffs)), text
            assert imported(exported(recording)) == recording, text


def test_winnings_for_a_player_who_folded_or_showed_the_worse_hand_are_refused():
    refused = 0
    for seed in range(HANDS):
        history, state = played(seed)
        winnings = collected(state)
        for loser in (each for each, chips in enumerate(winnings) if not chips):
            last = [action for action in history.actions if action.startswith(f"p{loser + 1}")][-1]
            if "?" not in last and not any("sm ??" in action for action in history.actions):
                wrong = [sum(winnings) * (each == loser) for each in state.player_indices]
                with pytest.raises(BadHandError, match="the winnings are recorded as"):
                    imported(replace(history, winnings=wrong).dumps())
                refused += 1
    assert refused > HANDS / 2
