"""PokerKit is the oracle: it must see the same choices at every turn, and the same stacks."""

import tomllib
from random import Random

import pytest
from pokerkit import HandHistory

from arena import run_tournament
from arena.hands.formats.phh_reading import parse_hand
from arena.hands.formats.phh_writing import phh_text
from arena.hands.formats.replay import Replay
from arena.hands.formats.showdowns import dealers_result
from tests.support.commands import sql
from tests.support.hands import as_stored, awkward_hand, play_out

pytestmark = [
    pytest.mark.filterwarnings("ignore:There is no reason for this player to fold"),
    pytest.mark.usefixtures("quick_pokerkit"),
]


def replay_in_pokerkit(history):
    """The choices at each turn, where any repair of a bad history would show, and the stacks."""
    choices = []
    for state, _ in history.state_actions:
        if state.actor_index is not None:
            choices.append(
                (
                    state.actor_index,
                    state.checking_or_calling_amount,
                    state.min_completion_betting_or_raising_to_amount or 0,
                    state.max_completion_betting_or_raising_to_amount or 0,
                )
            )
    assert not state.status
    return choices, state.stacks


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "hands"),
    [("holdem", 800), ("limit", 800), ("omaha", 150), ("short-deck", 200)],
)
def test_awkward_hands_replay_in_pokerkit_and_in_our_reader(game, hands):
    for seed in range(hands):
        hand = awkward_hand(rng := Random(seed), game)
        views = [view for view, _ in play_out(rng, hand)]
        text = phh_text(as_stored(hand))
        history = HandHistory.loads(text)
        choices, stacks = replay_in_pokerkit(history)
        assert choices == [
            (v.position, v.to_call, v.min_raise_to, v.max_raise_to) for v in views
        ], text
        assert stacks == history.finishing_stacks, text
        assert dealers_result(Replay(parse_hand(tomllib.loads(text)))) == hand.result(), text


@pytest.mark.parametrize(("game", "seats"), [("holdem", 2), ("holdem", 5), ("limit", 3)])
def test_exported_tournaments_replay_in_pokerkit(cli, game, seats):
    bots = ['Zoë "the \\ fish" 🂡=random', "bluffer"]
    run_tournament(bots, game=game, seats=seats, hands=30, stack=47, ante=2, seed=1, workers=1)
    histories = list(HandHistory.loads_all(cli("export", "--format", "phh").stdout))
    assert len(histories) == sql("SELECT count(*) FROM hands")[0][0]
    for history in histories:
        assert replay_in_pokerkit(history)[1] == history.finishing_stacks
        assert set(history.players) == {'Zoë "the \\ fish" 🂡', "bluffer"}
