"""Dealing one hand from a user's options: its table, and any cards that are named."""

import re
from collections.abc import Collection, Mapping, Sequence
from random import Random
from typing import Any

from arena._support.words import counted
from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.cards import Cards, split_cards
from arena.games.game import Deal, Game
from arena.games.redealing import dealt_around
from arena.games.stepping import Hand
from arena.games.views import Setup
from arena.options import values
from arena.options.lab import HandOptions
from arena.options.option import Given
from arena.options.shared import RuleOptions
from arena.tournaments.settings import Settings

SHORT_ENOUGH_TO_LIST = 12  # cards in a deck


def new_hand(options: Mapping[str, Any]) -> Hand:
    """Deal a hand in which nobody has moved."""
    given = Given(HandOptions, options)
    game = GAMES.to_play(given["game"])
    holes = given.get("holes", ())
    if isinstance(holes, str) or not isinstance(holes, Sequence):
        raise ArenaError(f"holes needs a list by position, such as ['AsKd', ''], not {holes!r}.")
    setup = setup_from(game, given, len(holes))
    holes = holes or [""] * len(setup.seats)
    if len(holes) != len(setup.seats):
        seats = counted(len(setup.seats), "seat")
        raise ArenaError(f"holes needs cards, or '' for random ones, for each of {seats}.")
    *named, board = (cards_from(game, cards) for cards in (*holes, given.get("board", "")))
    return Hand(setup, dealt_around(game, Deal(tuple(named), board), Random(given["seed"])))


def setup_from(game: Game, given: Given, seats: int = 0) -> Setup:
    """Set the table for a spot or a hand. It has `seats`, unless an option says otherwise."""
    stacks = given.get("stacks", ())
    table = {"seats": len(stacks) or seats or game.table_sizes[0], **given.among(RuleOptions)}
    rules = Settings.new(table).rules
    chips = tuple(values.chips(stack, rules.big_blind) for stack in stacks)
    if chips and (game.fixed_stakes or len(chips) != rules.seats or min(chips) < 1):
        raise ArenaError("stacks needs chips for each seat, in a game whose stakes are not fixed.")
    return rules.setup(tuple(range(rules.seats)), chips)


def cards_from(game: Game, typed: str | Sequence[str]) -> Cards:
    """Read cards as people type them."""
    if not isinstance(typed, Collection) or not all(isinstance(x, str) for x in typed):
        raise ArenaError(f"Write cards as in 'AsKd', not {typed!r}.")
    names = {card.lower(): card for card in game.deck}
    cards = split_cards(re.sub(r"[\s,]", "", "".join(typed)).replace("10", "T"))
    if unknown := [card for card in cards if card.lower() not in names]:
        deck = f" Its deck is {' '.join(game.deck)}." * (len(game.deck) <= SHORT_ENOUGH_TO_LIST)
        raise ArenaError(f"There is no card {unknown[0]!r} in {game.title}.{deck}")
    return tuple(names[card.lower()] for card in cards)
