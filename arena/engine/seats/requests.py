"""The arena's requests, as they travel to a child: a length, and then a pickle.

Both ends run just after a switch of process, when any code is about twice as slow as in a loop.
So a decision touches as little code as it can. Its view goes as plain tuples, since named ones are
pickled through their class, and usually through `marshal` alone, in one write and one read.
"""

import marshal
import os
import pickle
from collections.abc import Iterator
from itertools import repeat
from select import PIPE_BUF
from typing import Any

from arena.games.actions import Move
from arena.games.game import AnyView
from arena.games.views import Outcome, Setup, View

Request = tuple[Any, ...]  # the name of a seat's method, and its arguments
VIEW, OUTCOME = 0, 1  # in place of that name, for `act` and `end_hand` with plain tuples
ONLY_COUNTS = "counts"  # a reply to `start`: it needs to know how many hands end, but not how
METERED = "metered"  # another: it listens, and is metered

_LENGTH_BYTES = 8
_MARSHALLED = ord("(")  # how a marshalled tuple begins, and no length does
_PLAINEST = 2  # the last version of `marshal` that does not look for repeated objects

_record = tuple.__new__
_MOVES = repeat(Move)


def packed(*request: object) -> bytes:
    data = pickle.dumps(request)
    return len(data).to_bytes(_LENGTH_BYTES) + data


def packed_view(view: AnyView, is_bundled: bool, hands_ended: int = 0) -> bytes:
    """Pack the request for a decision, which `view_in` restores.

    `hands_ended` counts those that a bot which `ONLY_COUNTS` them has not been told of. Only a
    bundled game's view is marshalled: another may hold numpy's numbers, which would become bytes.
    """
    if type(view) is not View:
        return packed("act", view)
    request = (VIEW, view[0][:], view[1:12], [*map(tuple, view[12])], view[13], hands_ended)
    if is_bundled and not view[13] and len(data := marshal.dumps(request, _PLAINEST)) <= PIPE_BUF:
        return data
    return packed(*request)


def packed_outcome(outcome: Outcome) -> bytes:
    """Pack the end of a hand, which `outcome_in` restores."""
    if type(outcome) is not Outcome:
        return packed("end_hand", outcome)
    return packed(OUTCOME, outcome[0][:], outcome[1:4], [*map(tuple, outcome[4])], outcome[5:])


def requests_from(descriptor: int) -> Iterator[Request]:
    """Read requests until the pipe closes. The arena sends none until the last is answered."""
    with os.fdopen(descriptor, "rb", closefd=False) as rest:
        while first := os.read(descriptor, PIPE_BUF):
            if first[0] == _MARSHALLED:
                yield marshal.loads(first)
                continue
            size, data = int.from_bytes(first[:_LENGTH_BYTES]), first[_LENGTH_BYTES:]
            if len(data) < size:
                data += rest.read(size - len(data))
            yield pickle.loads(data)


def view_in(request: Request) -> View:
    _, setup, middle, history, choices, _ = request
    moves = tuple(map(_record, _MOVES, history)) if history else ()
    return _record(View, (_record(Setup, setup), *middle, moves, choices))


def outcome_in(request: Request) -> Outcome:
    _, setup, middle, history, rest = request
    moves = tuple(map(_record, _MOVES, history))
    return _record(Outcome, (_record(Setup, setup), *middle, moves, *rest))
