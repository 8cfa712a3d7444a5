"""Reading what the person entered in PyPokerGUI's forms. Each error says what to put right."""

import re
from collections.abc import Collection

from arena.errors import ArenaError
from arena.games.actions import CALL, FOLD, Action, raise_to
from arena.games.views import View
from arena.human.person import YOU
from arena.plugins.syntax import MAX_LABEL_LENGTH, fits_a_label

_CHIPS = re.compile(r"\$? *(\d{1,15}|\d{1,3}(?:,\d{3}){1,4})")


def chosen_name(typed: str, taken: Collection[str]) -> str:
    name = " ".join(typed.split()) or YOU.label
    if not all(map(fits_a_label, name)) or len(name) > MAX_LABEL_LENGTH:
        raise ArenaError(f"A name has at most {MAX_LABEL_LENGTH} characters, all printable.")
    if name in taken:
        raise ArenaError(f"A bot here is called {name}. Choose another name.")
    return name


def declared_action(kind: str, amount: str, view: View) -> Action:
    if kind in ("fold", "call"):
        return FOLD if kind == "fold" else CALL
    if kind != "raise":
        raise ArenaError("Choose fold, call or raise.")
    if not view.can_raise:
        raise ArenaError("You cannot raise now: call or fold.")
    allowed = f"You can raise to {raise_sizes(view)}."
    if not amount.strip():
        raise ArenaError(f"A raise needs an amount. {allowed}")
    if not (typed := _CHIPS.fullmatch(amount.strip())):
        raise ArenaError(f"The amount must be a whole number of chips. {allowed}")
    chips = int(typed[1].replace(",", ""))
    if not view.min_raise_to <= chips <= view.max_raise_to:
        fault = "small" if chips < view.min_raise_to else "large"
        raise ArenaError(f"{chips:,} is too {fault}. {allowed}")
    return raise_to(chips)


def raise_sizes(view: View) -> str:
    return "–".join(f"{size:,}" for size in sorted({view.min_raise_to, view.max_raise_to}))
