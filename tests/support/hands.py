"""Random hands that favour the corners of the rules: short stacks, antes and all-ins."""

from random import Random

from arena import CALL, FOLD, raise_to
from arena.engine.matches.description import description_of
from arena.games import GAMES
from arena.games.rules import Rules
from storage.records import HandRecord, StoredHand


def awkward_hand(rng: Random, game=None):
    game = GAMES[game or rng.choice(["holdem", "limit"])]
    seats = rng.choice([2, 2, 3, 3, 4, 5, 6, 9])
    blinds = rng.choice([(5, 10), (5, 10), (1, 2), (2, 5), (10, 10)])
    rules = Rules(game.name, seats, 100, *blinds, ante=rng.choice([0, 0, 1, 3]))
    stacks = tuple(rng.randint(1, rng.choice([15, 60, 60, 300])) for _ in range(seats))
    setup = rules.setup(tuple(range(seats)), stacks)
    return game.start(setup, game.shuffle(rng.getrandbits(512), seats))


def random_action(rng: Random, view):
    roll = rng.random()
    if roll < (0.2 if view.to_call else 0.03):
        return FOLD
    if roll < 0.6 or not view.can_raise:
        return CALL
    low, high = view.min_raise_to, view.max_raise_to
    return raise_to(rng.choice([low, low, high, rng.randint(low, high)]))


def play_out(rng: Random, hand):
    """Plays to the end, and returns each view with the action that answered it."""
    decisions = []
    while hand.actor is not None:
        view = hand.view()
        decisions.append((view, action := random_action(rng, view)))
        hand.apply(action)
    return decisions


def described(game: str):
    return description_of(GAMES[game])


def as_stored(hand) -> StoredHand:
    result, setup = hand.result(), hand.setup
    game = described(setup.game)
    record = HandRecord(
        0,
        setup.big_blind,
        "".join(hand.board),
        hand.street,
        sum(pot.amount for pot in result.pots),
        result.showdown,
        hand.has_all_in,
        game.pack(hand.history),
        *(setup.seats, setup.stacks, setup.blinds, setup.antes),
        ["".join(hole) for hole in hand.deal.holes],
        result.won,
    )
    return StoredHand(1, 1, game, 0, [f"bot {seat}" for seat in setup.seats], record)
