"""From what a person types to a legal action."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from arena.games import GAMES
from arena.games.actions import CALL, FOLD, Action, Choice, IllegalActionError, raise_to
from arena.games.views import View
from arena.hands.narration.frames import SUIT_SIGNS

_ALL_IN = ("a", "all", "all in", "all-in", "allin")
_POT_SHARES = {"p": 1, "pot": 1, "half": 0.5}
_FREE_KEYS = set(ascii_lowercase) - {"q"}
_SUIT_LETTERS = {ord(sign): suit for suit, sign in SUIT_SIGNS.items()}
_RAISE = re.compile(r"(?:(?:raise|r|bet|b) ?(?:to )?)?(.*)")
_AMOUNT = re.compile(r"(\d{1,15}(?:\.\d{1,3})?) ?(bb)?")


def betting_action(answer: str, view: View) -> Action:
    """Read an answer in lower case and with single spaces, or raise an error with a hint."""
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
        return _everything(view)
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
    """Write the legal bets as a prompt."""
    choices = ["[f]old", f"[c]all {view.to_call:,}"] if view.to_call else ["[c]heck"]
    if view.can_raise:
        verb = _verb(view)
        choices.append(f"[{verb[0]}]{verb[1:]} {_sizes(view)}")
    if view.min_raise_to < view.pot_raise() < _everything(view):
        choices.append(f"[p]ot {view.pot_raise():,}")
    if view.min_raise_to < view.max_raise_to == _everything(view):
        choices.append("[a]ll-in")
    return ", ".join(choices)


def _everything(view: View) -> int:
    return view.bets[view.position] + view.stacks[view.position]


def _verb(view: View) -> str:
    return "raise to" if any(view.bets) else "bet"


def _sizes(view: View) -> str:
    return "–".join(f"{each:,}" for each in sorted({view.min_raise_to, view.max_raise_to}))


def keyed(choices: Sequence[Choice]) -> dict[str, Choice]:
    """Give each choice a key: its label's initial if all of those differ, or else its number."""
    by_initial = {choice.label[:1].lower(): choice for choice in choices}
    if len(by_initial) == len(choices) and set(by_initial) <= _FREE_KEYS:
        return by_initial
    return {str(number): choice for number, choice in enumerate(choices, 1)}


def chosen_action(answer: str, choices: Sequence[Choice]) -> Action:
    """Find the choice that has this key or label, or whose label alone ends with this word."""
    keys = keyed(choices)
    if answer in keys:
        return keys[answer].action
    answer = re.sub(r"\b10(?=[cdhs]$)", "t", answer.translate(_SUIT_LETTERS))
    found = [action for action, label in choices if f" {label.lower()}".endswith(f" {answer}")]
    if len(found) == 1:
        return found[0]
    ways = "".join(f"{key} to {_uncapitalised(label)}, " for key, (_, label) in keys.items())
    raise IllegalActionError(f"Type {ways}or q to quit.")


def listed_choices(choices: Sequence[Choice]) -> str:
    """Write the choices as a prompt, such as `[h]it, [s]tand`."""
    return ", ".join(
        f"[{key}] {_uncapitalised(label)}" if key.isdigit() else f"[{key}]{label[1:]}"
        for key, (_, label) in keyed(choices).items()
    )


def _uncapitalised(label: str) -> str:
    return label[:1].lower() + label[1:]
