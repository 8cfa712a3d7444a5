"""The public hand: its play against OpenSpiel and PokerKit, its copies, and its new deals."""

import copy
import pickle
from collections import Counter
from itertools import permutations
from random import Random

import numpy as np
import pyspiel
import pytest
from pokerkit import Automation, FixedLimitTexasHoldem, NoLimitTexasHoldem, PotLimitOmahaHoldem
from scipy.stats import chisquare

from arena import CALL, FOLD, HIT, Action, ArenaError, Hand, IllegalActionError, new_hand, raise_to
from arena.games import GAMES
from arena.games.actions import action_of
from arena.games.cards import DECK
from arena.games.registry import BUNDLED
from tests.support.bots import write
from tests.support.games import EXAMPLE

PINEAPPLE = str(EXAMPLE / "open_pineapple.py")
TABLES = [
    *({"game": name} for name in BUNDLED),
    {"game": "holdem", "stacks": [40, 300, 7, 120], "ante": 1},
    {"game": "blackjack", "seats": 2, "dealer": "casino"},
    {"game": PINEAPPLE, "stacks": [30, 300, 90]},
]
every_table = pytest.mark.parametrize("table", TABLES, ids=lambda table: table["game"][-12:])


def turns(rng, **table):
    """Yield one hand at each of its turns, with folds rare enough for it to reach the river."""
    hand = new_hand(seed=rng.getrandbits(32), **table)
    while hand.actor is not None:
        yield hand
        actions = hand.actions([0.5])
        hand.apply(rng.choice(actions + [CALL] * 4 * (CALL in actions)))


def after(hand, *actions):
    for action in actions:
        hand = hand.after(action)
    return hand


def is_uniform(counts, values):
    return counts.keys() == set(values) and chisquare([*counts.values()]).pvalue > 0.001


@pytest.mark.parametrize(
    ("name", "endings", "information_sets"),
    [("kuhn", 30, 12), pytest.param("leduc", 5520, 936, marks=pytest.mark.slow)],
)
def test_the_whole_tree_is_openspiels(name, endings, information_sets):
    deck, seen, ended = GAMES[name].deck, set(), set()

    def walk(hand, state, board):
        if state.is_chance_node():
            state = state.child(board)
        if state.is_terminal():
            assert (hand.actor, list(hand.won), hand.actions()) == (None, state.returns(), [])
            ended.add(state.history_str())
            return
        assert hand.actor == state.current_player()
        seen.add((hand.view(), state.information_state_string()))
        for ours, theirs in zip(hand.actions(), state.legal_actions(), strict=True):
            walk(hand.after(ours), state.child(theirs), board)

    for first, second, board in permutations(range(len(deck)), 3):
        root = pyspiel.load_game(f"{name}_poker").new_initial_state().child(first).child(second)
        cards = {"holes": [deck[first], deck[second]], "board": deck[board] * (name == "leduc")}
        walk(new_hand(game=name, **cards), root, board)
    assert len(ended) == endings
    assert len(seen) == len(dict(seen)) == len({key for _, key in seen}) == information_sets


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "oracle", "bets"),
    [
        ("holdem", NoLimitTexasHoldem, [10]),
        ("limit", FixedLimitTexasHoldem, [10, 20]),
        ("omaha", PotLimitOmahaHoldem, [10]),
    ],
)
def test_a_hand_made_from_a_view_is_played_out_as_in_pokerkit(name, oracle, bets, quick_pokerkit):
    rng = Random(1)
    dealing = {Automation.HOLE_DEALING, Automation.BOARD_DEALING, Automation.CARD_BURNING}
    for _ in range(25):
        stacks = [rng.randint(20, 300) for _ in range(rng.choice([2, 3, 4]))]
        views = [hand.view() for hand in turns(rng, game=name, stacks=stacks)]
        hand = Hand.from_view(rng.choice(views), rng)
        while hand.actor is not None:
            hand.apply(rng.choice([*hand.actions([0.5]), CALL, CALL]))
        game = oracle(tuple(set(Automation) - dealing), True, 0, (5, 10), *bets)
        state, moves, board = game(stacks, len(stacks)), list(hand.history), list(hand.board)
        for position, hole in enumerate(hand.holes):
            state.deal_hole("".join(hole), position)
        while state.status:
            if state.can_burn_card("??"):
                state.burn_card("??")
                state.deal_board("".join(board.pop(0) for _ in range(state.board_dealing_count)))
                continue
            _, position, kind, amount = moves.pop(0)
            assert position == state.actor_index
            if kind in ("bet", "raise"):
                state.complete_bet_or_raise_to(amount)
            else:
                state.fold() if kind == "fold" else state.check_or_call()
        assert (moves, board, list(hand.won)) == ([], [], state.payoffs)


@every_table
def test_a_copy_has_the_same_future_and_leaves_the_hand_alone(table):
    rng = Random(1)
    for _ in range(3):
        for hand in turns(rng, **table):
            before = hand.view(), hand.holes
            copies = [hand.copy(), copy.copy(hand), copy.deepcopy(hand)]
            copies.append(pickle.loads(pickle.dumps(hand)))
            while copies[0].actor is not None:
                action = rng.choice(copies[0].actions())
                for each in copies:
                    each.apply(action)
            assert len({(each.holes, each.outcome(0)) for each in copies}) == 1
            assert (hand.view(), hand.holes) == before


def seen_by(position, hand):
    """Every view that a player has had in this hand, and what it holds now."""
    again, views = Hand(hand._state.setup, hand._deal), []
    for _, actor, kind, amount in hand.history:
        views += [again.view()] * (actor == position)
        again.apply(action_of(kind, amount))
    now = hand.view() if hand.actor == position else hand.actor
    return views, now, hand.holes[position], hand.board, hand.history


@every_table
def test_a_new_deal_keeps_all_that_the_player_saw(table):
    rng, changed = Random(1), 0
    for _ in range(12):
        for hand in turns(rng, **table):
            position = rng.randrange(len(hand.holes))
            twins = hand.redealt(position, rng), Hand.from_view(hand.view(), rng)
            assert seen_by(position, twins[0]) == seen_by(position, hand)
            assert twins[1].view() == hand.view()
            for twin in twins:
                changed += twin._deal != hand._deal
                cards = [card for part in (*twin._deal.holes, twin._deal.runout) for card in part]
                assert len(set(cards)) == len(cards) or table["game"] == "blackjack"
    assert changed > 10


def test_a_new_deal_does_not_depend_on_the_cards_that_were_hidden():
    hands = [new_hand(holes=["AsKd", other], seed=other).after(CALL) for other in ("2c2d", "QhQs")]
    assert len({hand.redealt(0, Random(1))._deal for hand in hands}) == 1


@pytest.fixture(params=["from_view", "redealt"])
def new_deals(request):
    def deals(hand, count):
        rng, view = Random(1), hand.view()
        if request.param == "from_view":
            return [Hand.from_view(view, rng) for _ in range(count)]
        return [hand.redealt(hand.actor, rng) for _ in range(count)]

    return deals


def test_in_leduc_every_pair_of_hidden_cards_is_as_likely(new_deals):
    hand = new_hand(game="leduc", holes=["Qs", "Kh"], board="Js")
    ended = [after(each, CALL, CALL) for each in new_deals(hand, 1000)]
    counts = Counter((*each.holes[1], *each.board) for each in ended)
    assert is_uniform(counts, permutations(["Jh", "Js", "Qh", "Kh", "Ks"], 2))


def test_in_pineapple_discards_stay_out_and_other_cards_are_uniform(new_deals):
    hand = new_hand(game=PINEAPPLE, holes=["AsKd7c", "2c2d9h"], board="QsJh3c")
    discards = [Action("discard", DECK.index(card)) for card in ("7c", "9h")]
    twins = new_deals(after(hand, CALL, CALL, *discards), 1000)
    hidden = set(DECK) - {"As", "Kd", "7c", "9h", "Qs", "Jh", "3c"}
    ended = [after(twin, *[CALL] * 6) for twin in twins]
    for place in range(4):
        assert is_uniform(Counter((x.holes[1] + x.board[3:])[place] for x in ended), hidden)


def test_in_blackjack_a_neighbours_cards_fit_its_moves(new_deals):
    """It showed a king and hit once, and its turn ended, so it now has 21 or more."""
    hand = new_hand(game="blackjack", holes=["Kd2cKh", "5s5d"], board="7c").after(HIT)
    twins = new_deals(hand, 1000)
    points = dict(zip("A23456789TJQK", [*range(1, 11), 10, 10, 10], strict=True))
    fitting = [(x, y) for x in points for y in points if x != "A" and points[x] + points[y] >= 11]
    assert {(twin.holes[0][0], twin.holes[1]) for twin in twins} == {("Kd", ("5s", "5d"))}
    counts = Counter((twin.holes[0][1][0], twin.holes[0][2][0]) for twin in twins)
    assert counts.keys() <= set(fitting)
    assert chisquare([counts[pair] for pair in fitting]).pvalue > 0.001
    assert is_uniform(Counter(twin.after(HIT).holes[1][2] for twin in twins), DECK)


def test_a_card_that_is_dropped_face_down_stays_hidden(new_deals):
    game = write(
        "crazy.py",
        """
        from arena import Action, Choice, FlopHand, flop_game

        class Crazy(FlopHand):
            def choices(self, position):
                places = range(3 * (self.street == "preflop"))
                return [Choice(Action("drop", place), f"Drop {place}") for place in places]

            def choose(self, position, action):
                held = self.held[position]
                self.held[position] = held[: action.amount] + held[action.amount + 1 :]

        GAME = flop_game("crazy", "crazy", hole_cards=3, hand=Crazy, moves=["drop"])
        """,
    )
    hand = after(new_hand(game=game, holes=["2c2d9h", "AsKd7c"]), *[Action("drop", 1)] * 2)
    twins = new_deals(hand, 400)
    assert {twin.holes[1] for twin in twins} == {("As", "7c")}
    assert "2d" in {card for twin in twins for card in twin.holes[0]}


def test_the_actions_are_the_legal_ones_with_the_sizes_asked_for():
    hand = new_hand()
    assert hand.actions([0.01, 1, 99]) == [FOLD, CALL, *map(raise_to, (20, 30, 1000))]
    assert hand.after(CALL).actions() == [CALL, raise_to(20), raise_to(1000)]
    assert hand.after(raise_to(1000)).actions() == [FOLD, CALL]


@pytest.mark.parametrize(
    ("game", "action", "message"),
    [
        (
            "holdem",
            raise_to(15),
            r"raise_to\(15\) is not legal. Position 1 may fold, call 5, raise",
        ),
        ("holdem", Action("raise", 20.5), "is not legal"),
        ("holdem", raise_to(None), "is not legal"),
        ("holdem", HIT, "HIT is not legal"),
        ("holdem", "call", "'call' is not an Action"),
        ("kuhn", 1, "1 is not an Action. Position 0 may fold, check, raise to 1."),
        ("blackjack", CALL, "CALL is not legal. Position 0 may hit, stand."),
    ],
)
def test_an_illegal_action_is_refused_and_changes_nothing(game, action, message):
    hand = new_hand(game=game, seed=1)
    before = hand.view()
    with pytest.raises(IllegalActionError, match=message):
        hand.apply(action)
    assert hand.view() == before


def test_a_hand_says_when_it_is_too_early_or_too_late():
    hand = new_hand(game="kuhn", holes=["Ks", "Js"])
    with pytest.raises(ArenaError, match="not over: position 0 is to act"):
        _ = hand.won
    with pytest.raises(ArenaError, match="no position 2: they are 0 to 1"):
        hand.redealt(2, Random(1))
    hand = after(hand, raise_to(1), CALL)
    assert repr(hand) == "<Hand of kuhn: Ks Js, bet 1, call 1, over>"
    with pytest.raises(IllegalActionError, match="the hand is over"):
        hand.apply(CALL)
    for late in (hand.view, lambda: hand.redealt(0, Random(1))):
        with pytest.raises(ArenaError, match="The hand is over"):
            late()
    with pytest.raises(ArenaError, match="needs the view that a bot gets"):
        Hand.from_view(hand.outcome(0), Random(1))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"holes": ["AsKd"], "seats": 2}, "for each of 2 seats"),
        ({"holes": "AsKd"}, "needs a list"),
        ({"holes": [0, 1]}, "Write cards as in 'AsKd', not 0"),
        ({"holes": ["AsKd", "As2c"]}, "As is dealt twice"),
        ({"holes": ["AsKdQh", ""]}, "too many cards: no-limit hold'em deals 2 there"),
        (
            {"game": "kuhn", "holes": ["Kh", "Js"]},
            "no card 'Kh' in Kuhn poker. Its deck is Js Qs Ks",
        ),
        ({"game": "kuhn", "seats": 3}, "kuhn has 2 seats"),
        ({"sead": 1}, "Did you mean 'seed'"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(ArenaError, match=message):
        new_hand(**options)


@pytest.mark.parametrize("rng", [1, np.random.default_rng(1)])
def test_a_seed_or_numpys_generator_is_refused_by_name(rng):
    hand = new_hand(seed=1)
    with pytest.raises(ArenaError, match=r"must be a random\.Random"):
        hand.redealt(0, rng)
    with pytest.raises(ArenaError, match=r"must be a random\.Random"):
        Hand.from_view(hand.view(), rng)


def test_a_view_that_no_deal_gives_is_refused(monkeypatch):
    monkeypatch.setattr("arena.games.stepping.MAX_TRIES", 20)
    with pytest.raises(ArenaError, match="No deal of holdem was found"):
        Hand.from_view(new_hand().view()._replace(pot=1), Random(1))


def test_a_seed_repeats_the_cards():
    assert new_hand(seed=0).holes == new_hand(seed=0).holes != new_hand(seed=1).holes
