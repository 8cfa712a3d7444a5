"""`MATCHSTATE:position:hand:betting:cards`. Unlike ours, its raises are totals for the hand."""

import re
from collections.abc import Iterator
from typing import NamedTuple, cast

from arena.games import GAMES
from arena.games.actions import CALL, FOLD, Action, IllegalActionError, raise_to
from arena.games.cards import UNKNOWN, split_cards
from arena.games.game import Deal
from arena.games.holdem import BOARD_SIZES, STREETS, HoldemHand
from arena.games.rules import Rules
from arena.games.views import Outcome, View

VERSION_LINE = "VERSION:2.0.0"

_CARDS = r"(?:[2-9TJQKA][cdhs]|[|/])*"
_STATE = re.compile(rf"MATCHSTATE:(\d):(\d+):((?:[fc/]|r\d*)*):({_CARDS})")
_BOARD_SIZES = list(BOARD_SIZES.values())


def states_of(seen: View | Outcome, number: int, start: int) -> Iterator[str]:
    """Yield the state after each number of moves from `start` on, as this player is sent it."""
    setup, history = seen.setup, seen.history
    streets = [STREETS.index(move.street) for move in history]
    streets.append(_BOARD_SIZES.index(len(seen.board)))
    betting, earlier_streets, top_bet = "", 0, setup.big_blind
    for count, street in enumerate(streets):
        if count:
            _, _, kind, amount = history[count - 1]
            top_bet = max(top_bet, amount)
            betting += _token(kind, earlier_streets + amount, setup.game)
            if passed := street - streets[count - 1]:
                betting += "/" * passed
                earlier_streets, top_bet = earlier_streets + top_bet, 0
        if count >= start:
            holes = [""] * len(setup.seats)
            if isinstance(seen, Outcome) and count == len(history):
                holes = ["".join(hole) for hole in seen.shown]
            holes[seen.position] = "".join(seen.hole)
            dealt = ["".join(seen.board[:3]), *seen.board[3:]][:street]
            cards = "/".join(["|".join(holes), *dealt])
            yield f"MATCHSTATE:{seen.position}:{number}:{betting}:{cards}"


def token_of(action: Action, view: View) -> str:
    return _token(action.kind, _paid_earlier(view) + action.amount, view.setup.game)


def standard_letters(betting: str) -> str:
    """Spell actions as the reference dealer does. It also reads capitals, `k` and `b`."""
    return betting.lower().replace("k", "c").replace("b", "r")


def action_from(token: str, view: View) -> Action:
    """Read an action like the reference dealer: by its first letter, and a raise's size."""
    if not (found := re.match(r"[fc]|r\s*([-+]?\d{1,15})?", standard_letters(token))):
        raise IllegalActionError(f"answered {token[:40]!r}, not f, c or r")
    if found[0] in ("c", "f"):
        return CALL if found[0] == "c" else FOLD
    if view.setup.game == "limit":
        return raise_to(view.min_raise_to)
    return raise_to(int(found[1] or 0) - _paid_earlier(view))


class MatchState(NamedTuple):
    position: int
    hand: HoldemHand


def parse_state(line: str, rules: Rules) -> MatchState:
    """Replay a state on our dealer. Raises `ValueError` if it does not fit the rules."""
    if not (found := _STATE.fullmatch(line)):
        raise ValueError("it is not a hold'em MATCHSTATE")
    position, (holes, *streets) = int(found[1]), found[4].split("/")
    known = [split_cards(hole) for hole in holes.split("|")]
    if len(known) != rules.seats or position >= rules.seats:
        raise ValueError(f"it has {len(known)} players, not {rules.seats}")
    board = split_cards("".join(streets))
    deal = Deal(tuple(hole or (UNKNOWN,) * 2 for hole in known), (board + (UNKNOWN,) * 5)[:5])
    seats = tuple((each - position) % rules.seats for each in range(rules.seats))  # we are seat 0
    hand = cast(HoldemHand, GAMES[rules.game].start(rules.setup(seats), deal))
    for token in re.findall(r"[fc]|r\d*", found[3]):
        try:
            if hand.actor is None:
                raise IllegalActionError("the betting is over")
            if token.startswith("r") and (token == "r") != (rules.game == "limit"):
                raise IllegalActionError(f"the game is not {rules.game}")
            hand.apply(action_from(token, hand.view()))
        except IllegalActionError as error:
            raise ValueError(f"at {token}, {error}") from None
    if hand.board != board or len(known[position]) != 2:
        raise ValueError("its cards do not fit its betting")
    return MatchState(position, hand)


def _token(kind: str, total: int, game: str) -> str:
    if kind in ("bet", "raise"):
        return "r" if game == "limit" else f"r{total}"
    return "f" if kind == "fold" else "c"


def _paid_earlier(view: View) -> int:
    position = view.position
    return view.setup.stacks[position] - view.stacks[position] - view.bets[position]
