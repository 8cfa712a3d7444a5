"""The form of an answer: saying what is legal, and reading what the model chose."""

import json
import re
from contextlib import suppress
from typing import Any

from arena import CALL, FOLD, Action, IllegalActionError, View, raise_to

_DECODER = json.JSONDecoder(strict=False)  # models break lines inside strings
_SYNONYMS = {"bet": "raise", "raise": "bet", "call": "check"}


class BadSizeError(IllegalActionError):
    """A raise that is allowed, but not to this amount."""

    def __init__(self, action: Action, view: View) -> None:
        super().__init__(f"the amount must be from {view.min_raise_to} to {view.max_raise_to}")
        self.action = action


def legal_actions(view: View) -> str:
    """List the legal actions, and ask for the answer as JSON."""
    lines = ["Your legal actions:"]
    for name, action in _by_name(view).items():
        if action.kind == "raise" and view.min_raise_to < view.max_raise_to:
            sizes = f"from {view.min_raise_to} to {view.max_raise_to}"
            lines.append(f'- "{name}", with an amount {sizes}: your total bet on this street')
        elif action.kind == "raise":
            lines.append(f'- "{name}", to {view.min_raise_to} in all on this street')
        else:
            lines.append(f'- "{name}"' + f", for {view.to_call} more" * (name == "call"))
    return "\n".join(lines) + (
        '\n\nAnswer with one JSON object, which has "reasoning" (a few sentences), "action" (one '
        'of those) and "amount" (a whole number, 0 unless you bet or raise).'
    )


def schema_for(view: View) -> dict[str, Any]:
    """Write the answer's JSON schema. The reasoning is first, so that it can lead to the action."""
    fields = {
        "reasoning": {"type": "string"},
        "action": {"type": "string", "enum": list(_by_name(view))},
        "amount": {"type": "integer"},
    }
    closed = {"required": list(fields), "additionalProperties": False}  # as strict servers demand
    return {"type": "object", "properties": fields, **closed}


def read_fields(text: str) -> dict[str, Any]:
    """Find the last JSON object with an action. Without a schema, models write around it."""
    for start in reversed(list(re.finditer(r'\{\s*"', text))):
        with suppress(ValueError, RecursionError):
            if "action" in (fields := _DECODER.raw_decode(text, start.start())[0]):
                return dict(fields)
    return {}


def read_action(fields: dict[str, Any], view: View) -> Action:
    """Read the action. An error quotes nothing of the answer, which is in the note."""
    if not fields:
        raise IllegalActionError('the answer has no JSON object with an "action"')
    legal = {name.lower(): action for name, action in _by_name(view).items()}
    name = str(fields["action"]).strip().lower()
    if name == "fold" and "check" in legal:
        return FOLD  # never offered, but the rules allow it
    if not (action := legal.get(name) or legal.get(_SYNONYMS.get(name, ""))):
        raise IllegalActionError("the action is not one of the legal ones")
    if action.kind != "raise" or view.min_raise_to == view.max_raise_to:
        return action
    try:
        action = raise_to(round(float(fields["amount"])))
    except (KeyError, TypeError, ValueError, OverflowError):
        raise IllegalActionError(f"a {name} needs a number as its amount") from None
    if not view.min_raise_to <= action.amount <= view.max_raise_to:
        raise BadSizeError(action, view)
    return action


def _by_name(view: View) -> dict[str, Action]:
    if view.choices:
        return {label: action for action, label in view.choices}
    actions = {"fold": FOLD, "call": CALL} if view.to_call else {"check": CALL}
    if view.can_raise:
        actions["raise" if any(view.bets) else "bet"] = raise_to(view.min_raise_to)
    return actions
