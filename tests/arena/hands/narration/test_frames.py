import re
import time
from random import Random

import pytest

from arena import CALL, FOLD, HIT, STAND, raise_to
from arena.games import GAMES
from arena.games.game import Deal
from arena.games.registry import BUNDLED
from arena.games.rules import Rules
from arena.hands.narration.frames import live_frames, stored_frames
from arena.tournaments.settings import Settings
from storage.hands import UNKNOWN_STACK
from storage.records import HandRecord, StoredHand
from tests.support.hands import as_stored, awkward_hand, described, random_action

LABELS = ["you", *"abcdefghi"]


def dealt(rng, game):
    if not GAMES[game].fixed_stakes:
        return awkward_hand(rng, game)
    seats = rng.choice(GAMES[game].table_sizes)
    setup = Settings.new({"game": game, "seats": seats}).rules.setup(tuple(range(seats)))
    return GAMES[game].start(setup, GAMES[game].shuffle(rng.getrandbits(512), seats))


def played(game, count=50):
    """Each hand once it has ended, with every view that it gave."""
    rng = Random(game)
    for _ in range(count):
        hand, views = dealt(rng, game), []
        while hand.actor is not None:
            views.append(view := hand.view())
            hand.apply(
                rng.choice([HIT, STAND]) if game == "blackjack" else random_action(rng, view)
            )
        yield hand, views


def rigged(holes, board, stacks, seats=None):
    rules = Rules("holdem", len(holes), 1000, 5, 10, 0)
    setup = rules.setup(seats or tuple(range(len(holes))), stacks)
    deal = Deal(tuple(tuple(hole.split()) for hole in holes), tuple(board.split()))
    return GAMES["holdem"].start(setup, deal)


@pytest.mark.parametrize("game", ["holdem", "limit", "omaha", "short-deck", "leduc", "kuhn"])
def test_the_last_frame_is_what_the_dealer_has(game):
    for hand, views in played(game, 12 if game in ("omaha", "short-deck") else 50):
        for view in views:
            frame = live_frames(view, LABELS)[-1]
            assert (frame.actor, frame.board) == (view.position, view.board)
            assert [seat.stack for seat in frame.seats] == list(view.stacks)
            assert [seat.bet for seat in frame.seats] == list(view.bets)
            assert [seat.folded for seat in frame.seats] == list(view.folded)
            assert [seat.all_in for seat in frame.seats] == [not each for each in view.stacks]
            assert frame.pot + sum(view.bets) == view.pot
        result = hand.result()
        *before, last = live_frames(hand.outcome(0, result), LABELS)
        stacks = hand.setup.stacks
        assert [seat.stack - stacks[at] for at, seat in enumerate(last.seats)] == list(result.won)
        assert sum(seat.collects for seat in last.seats) == sum(pot.amount for pot in result.pots)
        assert last.board == hand.board
        for frame in before:
            assert frame.pot + sum(seat.stack + seat.bet for seat in frame.seats) == sum(stacks)


def test_the_last_frame_of_blackjack_is_what_the_dealer_has():
    for hand, views in played("blackjack"):
        for view in views:
            frame = live_frames(view, LABELS)[-1]
            seat = frame.seats[frame.actor]
            assert (seat.cards, seat.hand) == (view.cards, "soft " * view.soft + str(view.total))
            assert frame.board == (view.dealer_card, "??")
        last = live_frames(hand.outcome(0, hand.result()), LABELS)[-1]
        assert [seat.cards for seat in last.seats] == hand.holes
        assert (last.board, tuple(x.won for x in last.seats)) == (hand.board, hand.result().won)


@pytest.mark.parametrize("game", BUNDLED)
def test_frames_are_only_added_and_show_no_card_early(game):
    for hand, views in played(game, 16):
        for position in {view.position for view in views}:
            whole = live_frames(hand.outcome(position, hand.result()), LABELS)
            for view in (view for view in views if view.position == position):
                so_far = live_frames(view, LABELS)
                assert whole[: len(so_far)] == so_far
            is_shown = False
            for frame in whole:
                is_shown |= frame.event == "showdown"
                for other, seat in enumerate(frame.seats):
                    hidden = set(seat.cards[game == "blackjack" :]) == {"??"}
                    assert hidden == (other != position and (seat.folded or not is_shown))


def test_a_stored_hand_is_the_live_one_with_its_cards_face_up():
    for hand, _ in played("holdem", 20):
        stored = as_stored(hand)
        live = live_frames(hand.outcome(0, hand.result()), stored.labels)
        frames = stored_frames(stored)
        assert [(x.caption, x.pot, x.actor) for x in frames] == [
            (x.caption, x.pot, x.actor) for x in live
        ]
        assert tuple(seat.cards for seat in frames[0].seats) == hand.holes


def test_an_all_in_is_told_as_it_would_be_at_a_table():
    hand = rigged(["As Ah", "Kd Kc", "7h 2c"], "Ad 9c 4s 4h Jd", (1000, 300, 1000), (2, 0, 1))
    for action in (FOLD, raise_to(1000), CALL):
        hand.apply(action)
    frames = live_frames(hand.outcome(1, hand.result()), LABELS)
    assert [frame.caption for frame in frames] == [
        "b posts 5. You post 10",
        "a folds",
        "b raises to 1,000, all-in",
        "You call 290, all-in",
        "b takes 700 back, uncalled",
        "b shows A♠ A♥. You show K♦ K♣",
        "Flop: A♦ 9♣ 4♠",
        "Turn: 4♥",
        "River: J♦",
        "b collects 600 with a full house, aces full of fours",
    ]
    assert [seat.name for seat in frames[0].seats] == ["you", "a", "b"]
    assert (frames[0].button, [frame.actor for frame in frames[:4]]) == (1, [1, 2, 0, None])
    assert frames[-1].winning_cards == ("As", "Ah", "Ad", "4s", "4h")


def test_an_import_with_a_straddle_a_rake_cents_and_things_unknown():
    moves = [("preflop", position, "fold", 0) for position in (*range(3, 10), 0)]
    moves += [("preflop", 1, "call", 100), ("preflop", 2, "check", 0)]
    moves += [(street, at, "check", 0) for street in ("flop", "turn", "river") for at in (1, 2)]
    record = HandRecord(
        *(None, 50, "Ad9c4s4hJd", "river", 225, True, False, described("holdem").pack(moves)),
        seats=list(range(10)),
        stacks=[5000, UNKNOWN_STACK, *[5000] * 8],
        blinds=[25, 50, 100, *[0] * 7],
        antes=[0] * 10,
        cards=["????", "????", "Js??", *["????"] * 7],
        won=[-25, -100, 114.5, *[0] * 7],
    )
    details = {"chip": "0.01", "mucked": [1]}
    first, *_, showdown, last = stored_frames(
        StoredHand(1, 1, described("holdem"), None, list("abcdefghij"), record, details)
    )
    assert first.caption == "a posts 0.25. b posts 0.50. c posts 1.00"
    assert [seat.stack for seat in first.seats[:3]] == [49.75, None, 49]
    assert (showdown.caption, showdown.pot) == ("b mucks. c shows J♠ ??", 2.25)
    assert last.caption == "c collects 2.145. The rake is 0.105"
    assert [seat.stack for seat in last.seats[:3]] == [49.75, None, 51.145]


def test_a_known_hand_that_was_not_shown_is_not_said_to_be():
    hand = rigged(["As Ah", "Kd Kc"], "Ad 9c 4s 4h Jd", (1000, 1000))
    while hand.actor is not None:
        hand.apply(CALL)
    frames = stored_frames(as_stored(hand)._replace(details={"shown": ["????", "KdKc"]}))
    (showdown,) = (frame.caption for frame in frames if frame.event == "showdown")
    assert re.fullmatch(r".+ shows no cards\. .+ shows K♦ K♣", showdown)
    assert "aces" not in str(frames[-1])


def test_ten_thousand_moves_take_a_moment():
    hand = rigged(["As Ah", "Kd Kc"], "Ad 9c 4s 4h Jd", (100_000, 100_000))
    while hand.actor is not None:
        hand.apply(raise_to(hand.min_raise_to) if hand.min_raise_to else CALL)
    began = time.process_time()
    frames = stored_frames(as_stored(hand))
    assert len(frames) == len(hand.history) + 6 > 10_000
    assert time.process_time() - began < 5
