"""The stock engine is the oracle for messages, with its known faults masked one by one."""

import pickle
from random import Random

import pytest
from pypokerengine.engine.card import Card
from pypokerengine.engine.deck import Deck
from pypokerengine.engine.message_builder import MessageBuilder
from pypokerengine.engine.player import Player
from pypokerengine.engine.poker_constants import PokerConstants
from pypokerengine.engine.round_manager import RoundManager
from pypokerengine.engine.table import Table
from pypokerengine.players import BasePokerPlayer
from pypokerengine.utils.game_state_utils import restore_game_state

from arena import CALL, FOLD, MatchInfo, raise_to
from arena.games.cards import split_cards
from arena.games.game import Deal
from arena.games.holdem import HoldemHand, shuffle
from arena.games.rules import Rules
from arena.protocols.pypokerengine.encoding import TO_ENGINE
from arena.protocols.pypokerengine.hosted import HostedPlayer
from tests.support.hands import awkward_hand, random_action


def snapshot(message):
    """A deep copy, several times as fast as `copy.deepcopy`."""
    return pickle.loads(pickle.dumps(message))


class Eavesdropper(BasePokerPlayer):
    name = "opponent 0"

    def __init__(self, choose):
        self.heard, self.choose = [], choose

    def receive_notification(self, message):
        self.heard.append(snapshot(message))

    def respond_to_ask(self, message):
        self.heard.append(snapshot(message))
        return self.choose(message)


def play_here(hand, rules, choose):
    """Every seat's messages."""
    bots = []
    for seat in range(rules.seats):
        player = Eavesdropper(choose)
        player.name = f"opponent {seat}"
        bots.append(HostedPlayer(player))
        bots[-1].start_match(MatchInfo(rules, seat, 1))
    while hand.actor is not None:
        hand.apply(bots[hand.setup.seats[hand.actor]].act(hand.view()))
    for position, seat in enumerate(hand.setup.seats):
        bots[seat].end_hand(hand.outcome(position, hand.result()))
    return [bot.player.heard for bot in bots]


def play_in_stock(hand, rules, answers):
    seats = hand.setup.seats
    by_seat = [seats.index(seat) for seat in range(rules.seats)]
    cards = [card for position in by_seat for card in hand.deal.holes[position]]
    ids = [Card.from_str(TO_ENGINE[card]).to_id() for card in (*cards, *hand.deal.runout)]
    table = Table(cheat_deck=Deck(cheat=True, cheat_card_ids=ids))
    for seat in range(rules.seats):
        table.seats.sitdown(Player(f"uuid-{seat}", rules.stack, f"opponent {seat}"))
    config = {"initial_stack": rules.stack, "max_round": 1, "small_blind_amount": 5}
    config |= {"ante": rules.ante, "blind_structure": {}}
    sent = [(-1, MessageBuilder.build_game_start_message(config, table.seats))]
    for player, position in zip(table.seats.players, by_seat, strict=True):
        player.stack = hand.setup.stacks[position]
    table.dealer_btn = seats[-1]
    table.set_blind_pos(*(seats[::-1] if rules.seats == 2 else seats[:2]))
    state, messages = RoundManager.start_new_round(1, 5, rules.ante, table)
    sent += snapshot(messages)
    for answer in answers:
        state, messages = RoundManager.apply_action(state, *answer)
        sent += snapshot(messages)
    assert state["street"] == PokerConstants.Street.FINISHED
    return [
        [snapshot(message["message"]) for to, message in sent if to in (-1, f"uuid-{seat}")]
        for seat in range(rules.seats)
    ]


def mask_stock_faults(ours, theirs, hand):
    """Blank, on both sides, only what the stock engine is known to get wrong in this message."""

    def blank(*path):
        for message in (ours, theirs):
            for key in path[:-1]:
                message = message[key]
            message[path[-1]] = None

    if "valid_actions" in ours:
        state = ours["round_state"]
        street = state["action_histories"][state["street"]]
        unraised = state["street"] == "preflop" and all(x["action"] != "RAISE" for x in street)
        if unraised:  # its smallest first raise is one and a half blinds
            blank("valid_actions", 2, "amount", "min")
        if (
            any(seat["state"] == "allin" for seat in state["seats"])
            or min(hand.setup.stacks) < 1000
        ):
            blank("valid_actions")  # short all-ins; the PokerKit tests cover these
    if ours["message_type"] == "round_result_message":
        if not hand.result().showdown:  # it deals the whole board after a fold
            blank("round_state", "community_card")
        if len(hand.setup.seats) == 2:  # it starts each street from the small blind
            blank("round_state", "next_player")
        stacks = [[seat["stack"] for seat in x["round_state"]["seats"]] for x in (ours, theirs)]
        if hand.result().showdown and (stacks[0] != stacks[1] or len(hand.result().pots) > 1):
            blank("winners")  # wrong winners, lost odd chips and unlisted side pots
            blank("round_state", "seats")
        for index, info in enumerate(ours["hand_info"]):
            if info["hand"]["hand"]["high"] == 1:  # the wheel
                blank("hand_info", index, "hand", "hand")


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 3, 6])
def test_messages_equal_the_stock_engines(seats):
    results_compared = 0
    for seed in range(150):
        rng = Random(seed)
        rules = Rules("holdem", seats, 10**6, 5, 10, ante=seed % 2)
        first = seed % seats
        order = (*range(first, seats), *range(first))
        stacks = tuple(rng.randrange(200, 500, 100) for _ in order) if seed % 3 == 0 else ()
        hand = HoldemHand(rules.setup(order, stacks), shuffle(rng.getrandbits(512), seats))
        answers = []

        def choose(message, hand=hand, rng=rng, answers=answers, ante=rules.ante):
            view, call = hand.view(), message["valid_actions"][1]["amount"]
            roll = rng.random()
            must_raise = ante and call == 10 and not view.board  # it skips the big blind's option
            if (seats == 2 and view.history and not view.to_call) or roll < 0.15:
                answer = "fold", 0
            elif (must_raise or roll < 0.4) and view.max_raise_to >= max(2 * call, 20):
                answer = "raise", min(view.max_raise_to, max(3 * call, 20))
            elif seats == 2 and view.history:  # heads-up, its order is wrong after the flop
                answer = "fold", 0
            else:
                answer = "call", call
            answers.append(answer)
            return answer

        here = play_here(hand, rules, choose)
        for ours, theirs in zip(here, play_in_stock(hand, rules, answers), strict=True):
            for mine, stock in zip(ours, theirs, strict=True):
                mask_stock_faults(mine, stock, hand)
                assert mine == stock, seed
            results_compared += ours[-1]["winners"] is not None
    assert results_compared > 0.6 * 150 * seats  # the masks leave most results in plain sight


@pytest.mark.slow
def test_stock_helpers_can_rebuild_every_state_of_awkward_hands():
    for seed in range(200):
        hand = awkward_hand(rng := Random(seed))
        setup = hand.setup

        def choose(message, hand=hand, rng=rng):
            players = restore_game_state(message["round_state"])["table"].seats.players
            assert [p.pay_info.amount for p in players] == hand.paid
            kind, amount = random_action(rng, hand.view())
            return kind, message["valid_actions"][1]["amount"] if kind == "call" else amount

        heard = play_here(hand, Rules(setup.game, len(setup.seats), 100, 5, 10, 0), choose)
        stacks = [seat["stack"] for seat in heard[0][-1]["round_state"]["seats"]]
        assert stacks == [a + b for a, b in zip(setup.stacks, hand.result().won, strict=True)]


def test_the_result_names_the_wheel_and_every_pots_winner():
    rules = Rules("holdem", 3, 300, 5, 10, 0)
    deal = Deal(tuple(map(split_cards, ["As2d", "KhKd", "QhQd"])), split_cards("3c4h5s9dJc"))
    hand = HoldemHand(rules.setup((0, 1, 2), (50, 120, 300)), deal)
    script = iter([("raise", 300), ("call", 50), ("call", 120)])
    result = play_here(hand, rules, lambda _: next(script))[2][-1]
    assert [winner["uuid"] for winner in result["winners"]] == ["uuid-0", "uuid-1"]
    assert result["hand_info"][0]["hand"]["hand"] == {"strength": "STRAIGHT", "high": 1, "low": 0}


def test_heads_up_the_button_is_the_small_blind_and_acts_last_after_the_flop():
    rules = Rules("holdem", 2, 100, 5, 10, 0)
    hand = HoldemHand(rules.setup((0, 1)), shuffle(1, 2))
    heard = play_here(hand, rules, lambda ask: ("call", ask["valid_actions"][1]["amount"]))
    state = heard[0][-1]["round_state"]
    assert state["dealer_btn"] == state["small_blind_pos"] == 1
    assert [move["uuid"] for move in state["action_histories"]["flop"]] == ["uuid-0", "uuid-1"]


@pytest.mark.parametrize(
    ("answer", "action"),
    [
        (["call", 10.0], CALL),
        (("fold", None), FOLD),
        (("raise", 25.4), raise_to(25)),
        ("raise", raise_to(20)),
        ("call", CALL),
        ("fold", FOLD),
    ],
)
def test_answers_as_real_bots_give_them(answer, action):
    rules = Rules("holdem", 2, 100, 5, 10, 0)
    bot = HostedPlayer(Eavesdropper(lambda _: answer))
    bot.start_match(MatchInfo(rules, 1, 1))
    assert bot.act(HoldemHand(rules.setup((0, 1)), shuffle(1, 2)).view()) == action
