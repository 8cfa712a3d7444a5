"""What a player may do, and the record of what it did."""

from typing import NamedTuple

BETS = ("call", "raise", "fold")  # the kinds of action in a round of betting
BETTING_MOVES = ("fold", "check", "call", "bet", "raise")  # and the kinds of move that they make
DISCARD = "discard"  # a kind of move whose amount is the place in the deck of a card, laid face up

_record = tuple.__new__  # builds a NamedTuple in half the time of its constructor


class Action(NamedTuple):
    """A bot's answer: `FOLD`, `CALL`, `raise_to(amount)`, or one of the view's `choices`."""

    kind: str
    amount: int = 0

    def __repr__(self) -> str:
        if self.kind == "raise":
            return f"raise_to({self.amount!r})"
        if self.kind in ("fold", "call", "hit", "stand"):
            return self.kind.upper()
        return f"Action({self.kind!r}, {self.amount!r})"


FOLD = Action("fold")
CALL = Action("call")  # a check when there is nothing to call
HIT = Action("hit")
STAND = Action("stand")


def raise_to(amount: float) -> Action:
    """Bet or raise, to `amount` chips in all on this street, rounded to a whole chip."""
    try:
        return _record(Action, ("raise", amount if type(amount) is int else round(amount)))
    except (TypeError, ValueError, OverflowError):
        # NaN or None: kept as it is, so that the seat reports an illegal action, not a crash here.
        return Action("raise", amount)  # type: ignore[arg-type]


class Choice(NamedTuple):
    """A legal action that is no bet, such as a discard, with the words for its button."""

    action: Action
    label: str


class Move(NamedTuple):
    """An action as the whole table saw it."""

    street: str
    position: int
    kind: str  # one of `BETTING_MOVES`, or a kind of the game's own
    # The player's total on this street afterwards, or 0 if it put nothing in. A move that is no
    # bet keeps its action's amount, which may stand for a card.
    amount: int


def action_of(kind: str, amount: int) -> Action:
    """The action that makes a move of this kind again."""
    if kind in ("bet", "raise"):
        return Action("raise", amount)
    if kind in BETTING_MOVES:
        return FOLD if kind == "fold" else CALL
    return Action(kind, amount)


class IllegalActionError(Exception):
    """The rules do not allow this action now."""
