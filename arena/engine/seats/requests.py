"""The arena's requests, as they travel to a child: a length, and then a pickle.

Both ends run just after a switch of process, with cold caches, where any code is several times as
slow as in a loop. So a decision touches as little as it can: one read, and no named tuple, which
would be pickled through its class.
"""

import os
import pickle
from collections.abc import Iterator
from itertools import repeat
from typing import Any

from arena.games.actions import Move
from arena.games.game import AnyView
from arena.games.views import Outcome, Setup, View

Request = tuple[Any, ...]  # the name of a seat's method, and its arguments
VIEW, OUTCOME = 0, 1  # in place of that name, for `act` and `end_hand` with plain tuples

_LENGTH_BYTES = 4
_FIRST_READ = 1000  # bytes; they hold most views

_record = tuple.__new__
_MOVES = repeat(Move)


def packed(*request: object) -> bytes:
    data = pickle.dumps(request)
    return len(data).to_bytes(_LENGTH_BYTES) + data


def packed_view(view: AnyView) -> bytes:
    """Pack the request for a decision. A `View` goes as plain tuples, which `view_in` restores."""
    if type(view) is not View:
        return packed("act", view)
    data = pickle.dumps((VIEW, view[0][:], view[1:12], [*map(tuple, view[12])], view[13]))
    return len(data).to_bytes(_LENGTH_BYTES) + data


def packed_outcome(outcome: Outcome) -> bytes:
    """Pack the end of a hand in the same way, for `outcome_in`."""
    if type(outcome) is not Outcome:
        return packed("end_hand", outcome)
    return packed(OUTCOME, outcome[0][:], outcome[1:4], [*map(tuple, outcome[4])], outcome[5:])


def requests_from(descriptor: int) -> Iterator[Request]:
    """Read requests until the pipe closes. The arena sends none until the last is answered."""
    with os.fdopen(descriptor, "rb", closefd=False) as rest:
        while first := os.read(descriptor, _FIRST_READ):
            size, data = int.from_bytes(first[:_LENGTH_BYTES]), first[_LENGTH_BYTES:]
            if len(data) < size:
                data += rest.read(size - len(data))
            yield pickle.loads(data)


def view_in(request: Request) -> View:
    _, setup, middle, history, choices = request
    moves = tuple(map(_record, _MOVES, history))
    return _record(View, (_record(Setup, setup), *middle, moves, choices))


def outcome_in(request: Request) -> Outcome:
    _, setup, middle, history, rest = request
    moves = tuple(map(_record, _MOVES, history))
    return _record(Outcome, (_record(Setup, setup), *middle, moves, *rest))
