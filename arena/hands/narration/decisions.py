"""A stored hand dealt again, for the view that each player had and the action that it took."""

from typing import NamedTuple

from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.actions import Action, IllegalActionError, action_of
from arena.games.cards import UNKNOWN, split_cards
from arena.games.game import AnyView, Deal, Hand
from arena.games.views import Setup
from storage.records import StoredHand

_HOUSE_RULES = ("big_bet", "dead_antes", "late_posts")  # which an imported hand may have


class Decision(NamedTuple):
    """One turn in a stored hand. Cards that an imported hand never showed are `??`."""

    bot: str
    view: AnyView
    action: Action  # as it was played, which after a fault is not what the bot answered


def decisions_of(stored: StoredHand, dealer: str | None = None) -> list[Decision]:
    """List a hand's decisions, one for each of its moves. `dealer` is its event's setting."""
    return dealt_again(stored, dealer)[1]


def dealt_again(stored: StoredHand, dealer: str | None = None) -> tuple[Hand, list[Decision]]:
    """Step a stored hand through its game's dealer. Return it as it ended, with its decisions."""
    hand, decisions = started(stored, dealer or ""), []
    try:
        for street, position, kind, amount in stored.moves:
            if (hand.street, hand.actor) != (street, position):
                raise IllegalActionError(f"the {stored.positions[position]} acts out of turn")
            action = action_of(kind, amount)
            decisions.append(Decision(stored.labels[position], hand.view(), action))
            hand.apply(action)
    except IllegalActionError as error:
        raise ArenaError(f"Hand {stored.id} cannot be dealt again: {error}.") from None
    return hand, decisions


def started(stored: StoredHand, dealer: str) -> Hand:
    """Deal a stored hand's cards, with no move made."""
    game, record, details = GAMES.to_play(stored.game), stored.hand, stored.details or {}
    chips = map(tuple, (record.seats, record.stacks, record.blinds, record.antes))
    setup = Setup(game.name, details.get("min_bet", record.big_blind), *chips)  # type: ignore[arg-type]
    board = split_cards(record.board)
    runout = board + (UNKNOWN,) * (max(game.streets.values()) - len(board))
    rules = {name: details[name] for name in _HOUSE_RULES if name in details}
    if "late_posts" in rules:
        rules["late_posts"] = tuple(rules["late_posts"])
    deal = Deal(tuple(map(split_cards, record.cards)), runout)
    return game.start(setup._replace(dealer=dealer), deal, **rules)
