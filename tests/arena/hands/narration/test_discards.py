"""A move that is no bet, in every way of showing a hand: the example plugin's discard."""

import re
from random import Random

import pytest
from click.testing import CliRunner

import arena
from arena import CALL, raise_to
from arena.cli import main
from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.actions import Move
from arena.games.game import Deal
from arena.games.rules import Rules
from arena.hands.narration.frames import live_frames, stored_frames
from arena.hands.narration.telling import tell
from arena.server.season.visibility import from_own_seat
from arena.server.web.live_state import Turn
from storage.hands import HandNotes
from tests.support.games import EXAMPLE
from tests.support.hands import as_stored, awkward_hand, random_action

FILE = str(EXAMPLE / "open_pineapple.py")
LABELS = ["you", *"abcdefgh"]
NO_NOTES = HandNotes("tournament", None, [], [])


@pytest.fixture(autouse=True)
def game(monkeypatch):
    for known in ("_loaded", "_plugins"):  # so that other tests do not find the game
        monkeypatch.setattr(GAMES, known, dict(getattr(GAMES, known)))
    return GAMES.in_file(FILE)


def cards_in(text):
    return set(re.findall(r"\b[2-9TJQKA][cdhs]\b", text.translate(str.maketrans("♣♦♥♠", "cdhs"))))


def played(game, count):
    rng = Random(1)
    for _ in range(count):
        hand, views = awkward_hand(rng, game.name), []
        while hand.actor is not None:
            views.append((view := hand.view(), list(hand.held)))
            hand.apply(
                rng.choice(view.choices).action if view.choices else random_action(rng, view)
            )
        yield hand, views


def discards_in(game, history):
    return {game.deck[move.amount] for move in history if move.kind == "discard"}


def test_a_player_sees_every_discard_and_no_other_card_of_an_opponent(game):
    for hand, views in played(game, 12):
        for view, held in views:
            frames, discards = live_frames(view, LABELS), discards_in(game, view.history)
            seats = frames[-1].seats
            assert {card for seat in seats for card in seat.discards} == discards
            assert [len(seat.cards) for seat in seats] == list(map(len, held))
            assert (frames[-1].actor, seats[view.position].cards) == (view.position, view.hole)
            assert cards_in(str(frames)) == {*view.hole, *view.board, *discards}
        last = stored_frames(as_stored(hand))[-1]
        assert [seat.cards for seat in last.seats] == list(hand.held)
        assert sum(seat.collects for seat in last.seats) == sum(
            x.amount for x in hand.result().pots
        )


def test_discards_outlast_the_blanking_of_hidden_cards(game):
    hidden_discards = 0
    for hand, _ in played(game, 30):
        outcome, discards = hand.outcome(0, hand.result()), discards_in(game, hand.history)
        shown = {*hand.holes[0], *hand.board, *discards}.union(*outcome.shown)
        blanked, notes = from_own_seat(as_stored(hand), NO_NOTES, "bot 0")
        assert cards_in(tell(blanked, notes)) == cards_in(str(stored_frames(blanked))) == shown
        hidden_discards += len(
            discards - cards_in(" ".join(re.findall("..", "".join(blanked.hand.cards))))
        )
    assert hidden_discards


def all_in_before_the_flop(game):
    setup = Rules(game.name, 2, 1000, 5, 10, 0).setup((0, 1), (300, 1000))
    deal = Deal((("As", "2c", "Ah"), ("Kd", "Kc", "9h")), ("2d", "2h", "9s", "4h", "Jd"))
    hand = game.start(setup, deal)
    hand.apply(raise_to(1000))
    hand.apply(CALL)
    return hand


def test_players_who_are_all_in_discard_once_the_uncalled_bet_is_back(game):
    hand = all_in_before_the_flop(game)
    for choice in (1, 2):
        hand.apply(hand.view().choices[choice].action)
    assert tell(as_stored(hand), NO_NOTES).partition("all-in\n  Uncalled")[2].splitlines() == [
        " bet of 700 returned to bot 1 (BTN)",
        "",
        "Flop: 2d 2h 9s (pot 600)",
        "  bot 0 (BB) discards 2c",
        "  bot 1 (BTN) discards 9h",
        "",
        "Turn: 2d 2h 9s 4h (pot 600)",
        "",
        "River: 2d 2h 9s 4h Jd (pot 600)",
        "",
        "Showdown",
        "  bot 0 (BB) shows As Ah: two pair, aces and twos (As Ah 2d 2h Jd)",
        "  bot 1 (BTN) shows Kd Kc: two pair, kings and twos (Kd Kc 2d 2h Jd)",
        "",
        "Result (pot 600)",
        "  bot 0 (BB) collects 600 and wins 300 (30 bb)",
        "  bot 1 (BTN) loses 300 (30 bb)",
    ]


def test_the_table_takes_only_a_listed_discard(game):
    view = all_in_before_the_flop(game).view()
    turn = Turn.of(view)
    assert [(x.key, x.label) for x in turn.choices] == [
        ("1", "Discard As"),
        ("2", "Discard 2c"),
        ("3", "Discard Ah"),
    ]
    assert turn.action("discard", 0) == view.choices[1].action  # the deck's first card
    for kind, amount, hint in [
        ("discard", None, "must be 51 or 0 or 50"),
        ("discard", game.deck.index("Kd"), "must be 51 or 0 or 50"),
        ("check", None, "You can discard"),
    ]:
        with pytest.raises(ArenaError, match=hint):
            turn.action(kind, amount)


def test_a_person_discards_in_the_terminal():
    options = ["--game", FILE, "--seed=1", "--hands=1", "--isolation=none"]
    answers = "c\nc\n2\nc\nc\nc\n"
    screen = CliRunner().invoke(main, ["play", "caller", *options], answers).stdout
    assert "Type 1 to discard Qc, 2 to discard Ts, 3 to discard 8h, or q to quit." in screen
    assert re.search(r"you discard T♠\n  caller discards \w\S\n  You hold Q♣ 8♥ ", screen)
    assert "you (BB) discards Ts" in arena.show_hand(1)


def test_any_other_kind_of_move_is_told_as_a_verb_and_moves_no_chips(game):
    view = all_in_before_the_flop(game).view()
    moves = (Move("flop", 0, "pass", 0), Move("flop", 1, "swap", 2))
    before, *after = live_frames(view._replace(history=view.history + moves), ["a", "b"])[-3:]
    assert [frame.caption for frame in after] == ["a passes", "b swaps 2"]
    assert (after[-1].pot, [seat.bet for seat in after[-1].seats]) == (before.pot, [0, 0])
