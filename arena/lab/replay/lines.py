"""A spot written in a line, as in `spot("AsKd", "raise 30, call, bet 40", board="Qs Jh 2c")`."""

import re
from collections.abc import Mapping, Sequence
from itertools import cycle, islice
from typing import Any

from arena._support.words import counted
from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.actions import CALL, FOLD, Action, raise_to
from arena.games.cards import Cards
from arena.games.game import AnyView, Deal, Game, Hand
from arena.games.views import Setup, describe_choices
from arena.lab.dealing import cards_from, setup_from
from arena.options.lab import SpotOptions
from arena.options.option import Given

_RAISE = re.compile(r"(?:bet|raise)(?: to)?(?: ?(\d{1,18}))?")


def spot(cards: str | Sequence[str], moves: str, options: Mapping[str, Any]) -> AnyView:
    """Deal a hand through these moves, and return the view of whoever is to act, with `cards`."""
    given = Given(SpotOptions, options)
    game = GAMES.to_play(given["game"])
    setup = setup_from(game, given)
    own, board = cards_from(game, cards), cards_from(game, given.get("board", ""))
    if not game.shuffler and len(own) != game.hole_cards:
        dealt = counted(game.hole_cards, "card")
        raise ArenaError(f"A player of {game.title} is dealt {dealt}, not {cards!r}.")
    if not game.shuffler and (twice := [x for x in own + board if (own + board).count(x) > 1]):
        raise ArenaError(f"{twice[0]} is dealt twice.")
    line = [" ".join(move.lower().split()) for move in re.split("[,/;]", moves) if move.strip()]
    refusals = []
    for position in range(len(setup.seats)):  # only the moves say whose turn it will be
        try:
            hand = _played(game.start(setup, _deal(game, setup, position, own, board)), line)
        except ArenaError as error:
            refusals.append(error)
            continue
        if hand.actor == position:
            _check_dealt("The board has", board, hand.board, hand.street)
            _check_dealt("The player has", own, hand.holes[position], hand.street)
            return hand.view()
    raise refusals[0] if refusals else ArenaError(f"With {cards!r}, a player is not asked to act.")


def _deal(game: Game, setup: Setup, position: int, own: Cards, board: Cards) -> Deal:
    """Put the cards that are given in their places, and the lowest of the others elsewhere."""
    spare = cycle([card for card in game.deck if card not in own + board])

    def filled(given: Cards, like: Cards) -> Cards:
        return given + tuple(islice(spare, max(len(like) - len(given), 0)))

    holes, runout = game.shuffle(0, len(setup.seats))
    dealt = (filled(own if at == position else (), hole) for at, hole in enumerate(holes))
    return Deal(tuple(dealt), filled(board[: len(runout)], runout))


def _played(hand: Hand, line: Sequence[str]) -> Hand:
    for made in range(len(line) + 1):
        where = f"After {', '.join(line[:made])}" if made else "At the start"
        if hand.actor is None:
            raise ArenaError(f"{where}, the hand is over, so nobody is to act.")
        if made < len(line):
            if not (action := _action(line[made], view := hand.view())):
                legal = describe_choices(view)
                raise ArenaError(f"{where}, {line[made]!r} must be one of: {legal}.")
            hand.apply(action)
    return hand


def _action(move: str, view: AnyView) -> Action | None:
    """Read a move, if it is legal. A bet or raise with no amount is the smallest."""
    if view.choices:
        meant = (x for x, label in view.choices if move in (label.lower(), x.kind))
        return next(meant, None)
    if re.fullmatch("all[- ]?in", move):
        all_in = view.stacks[view.position] + view.bets[view.position]
        move = f"raise {all_in}" if all_in > max(view.bets) else "call"
    if found := _RAISE.fullmatch(move):
        amount = int(found[1] or view.min_raise_to)
        return raise_to(amount) if 0 < view.min_raise_to <= amount <= view.max_raise_to else None
    return {"fold": FOLD, "call" if view.to_call else "check": CALL}.get(move)


def _check_dealt(who: str, given: Cards, dealt: Cards, street: str) -> None:
    if len(given) != len(dealt):
        count = counted(len(dealt), "card")
        raise ArenaError(f"{who} {count} after these moves ({street}), not {len(given)}.")
