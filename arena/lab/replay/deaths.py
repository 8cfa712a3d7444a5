"""Where a stored match restarted a bot, which then had no memory and new random numbers.

A fault is stored with its hand, and not with its decision. That was one at which the fallback was
played, or else the hand's end.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations

from arena.games.views import fallback
from arena.hands.narration.decisions import Decision

_BATCH = re.compile(r"In a batch of (\d+):\n")
_ENDED = ("its process ", "closed its connection", "exited with status", "sent ")


def is_fatal(kind: str, detail: str) -> bool:
    return kind in ("timeout", "memory") or _BATCH.sub("", detail).startswith(_ENDED)


def batch_size(detail: str) -> int:
    """The size of the batch in which a fault came, or 0."""
    return int(found[1]) if (found := _BATCH.match(detail)) else 0


def deaths_in(faults: Iterable[tuple[str, str]]) -> int:
    """Count the faults that ended a bot's process, apart from one in a batch."""
    return sum(is_fatal(kind, detail) and not batch_size(detail) for kind, detail in faults)


def placings(decisions: Sequence[Decision], position: int, deaths: int) -> list[tuple[int, ...]]:
    """List the turns at which so many deaths may have come. The one after the last is the end."""
    turns = [
        turn
        for turn, (_, view, action) in enumerate(decisions)
        if view.position == position and action == fallback(view)
    ]
    return list(combinations([*turns, len(decisions)], min(deaths, len(turns) + 1)))
