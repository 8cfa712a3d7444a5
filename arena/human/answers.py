"""From what a person types to a legal action."""

import re

from arena.games import GAMES
from arena.games.actions import CALL, FOLD, HIT, STAND, Action, IllegalActionError, raise_to
from arena.games.views import View

_ALL_IN = ("a", "all", "all in", "all-in", "allin")
_POT_SHARES = {"p": 1, "pot": 1, "half": 0.5}
_RAISE = re.compile(r"(?:(?:raise|r|bet|b) ?(?:to )?)?(.*)")
_AMOUNT = re.compile(r"(\d{1,15}(?:\.\d{1,3})?) ?(bb)?")


def betting_action(answer: str, view: View) -> Action:
    """The error says what is wrong. `answer` is in lower case, with single spaces."""
    if answer in ("f", "fold"):
        return FOLD
    if answer in ("k", "x", "check") and view.to_call:
        raise IllegalActionError(f"You cannot check: it is {view.to_call:,} to call.")
    if answer in ("c", "call", "k", "x", "check", f"call {view.to_call}"):
        return CALL
    if answer in _ALL_IN and view.to_call and not view.can_raise:
        return CALL  # as much as can be put in
    amount = _raise_amount(answer, view)
    if not view.can_raise:
        raise IllegalActionError("You cannot raise now.")
    if amount is None or not view.min_raise_to <= amount <= view.max_raise_to:
        example = f"r {view.min_raise_to}" if view.min_raise_to < view.max_raise_to else "r"
        raise IllegalActionError(f"You can {_verb(view)} {_sizes(view)}. Try: {example}")
    return raise_to(amount)


def _raise_amount(answer: str, view: View) -> int | None:
    size = _RAISE.sub(r"\1", answer, count=1).replace(",", "")
    if not size:
        return view.min_raise_to if view.min_raise_to == view.max_raise_to else None
    if size in _ALL_IN:
        return view.bets[view.position] + view.stacks[view.position]
    if size == "min":
        return view.min_raise_to
    if size in _POT_SHARES:
        return view.pot_raise(_POT_SHARES[size])
    if typed := _AMOUNT.fullmatch(size):
        return round(float(typed[1]) * (view.setup.big_blind if typed[2] else 1))
    if GAMES[view.setup.game].fixed_stakes:
        raise IllegalActionError("Type f, c or r, or q to quit.")
    raise IllegalActionError("Type f, c, r 60, r 3bb, min, half, pot or all-in, or q to quit.")


def betting_choices(view: View) -> str:
    choices = ["[f]old", f"[c]all {view.to_call:,}"] if view.to_call else ["[c]heck"]
    if view.can_raise:
        verb = _verb(view)
        choices.append(f"[{verb[0]}]{verb[1:]} {_sizes(view)}")
    if view.min_raise_to < view.pot_raise() < view.max_raise_to:
        choices.append(f"[p]ot {view.pot_raise():,}")
    if view.min_raise_to < view.max_raise_to:
        choices.append("[a]ll-in")
    return ", ".join(choices)


def _verb(view: View) -> str:
    return "raise to" if any(view.bets) else "bet"


def _sizes(view: View) -> str:
    return "–".join(f"{each:,}" for each in sorted({view.min_raise_to, view.max_raise_to}))


def drawing_action(answer: str) -> Action:
    if answer in ("h", "hit"):
        return HIT
    if answer in ("s", "stand"):
        return STAND
    raise IllegalActionError("Type h to hit, s to stand, or q to quit.")
