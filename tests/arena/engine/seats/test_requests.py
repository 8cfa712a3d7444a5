import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from arena import CALL, Action, Choice, Move, Outcome, View, spot
from arena.engine.seats.requests import (
    outcome_in,
    packed,
    packed_outcome,
    packed_view,
    requests_from,
    view_in,
)

VIEW = spot("AsKd", "raise 30, call, bet 40", board="Qs Jh 2c")


def received(data):
    reader, writer = os.pipe()
    with ThreadPoolExecutor(1) as thread:
        reading = thread.submit(list, requests_from(reader))
        with os.fdopen(writer, "wb") as pipe:
            pipe.write(data)
    os.close(reader)
    (request,) = reading.result()
    return request


@pytest.mark.parametrize("is_bundled", [True, False])
@pytest.mark.parametrize(
    "view",
    [
        VIEW,
        VIEW._replace(history=()),
        VIEW._replace(history=tuple(Move("flop", x % 2, "raise", x) for x in range(9000))),
        VIEW._replace(choices=(Choice(Action("discard", 1), "Discard"), Choice(CALL, "Keep"))),
    ],
    ids=["usual", "first", "longer than a pipe holds", "with choices"],
)
def test_a_view_arrives_as_it_was(view, is_bundled):
    arrived = view_in(received(packed_view(view, is_bundled)))
    assert type(arrived) is View
    assert repr(arrived) == repr(view)


def test_a_plugin_game_may_count_in_numpy():
    view = VIEW._replace(pot=np.int64(100))
    assert view_in(received(packed_view(view, is_bundled=False))).pot == 100


def test_an_outcome_arrives_as_it_was():
    outcome = Outcome(VIEW.setup, 0, VIEW.hole, VIEW.board, VIEW.history, ((), ()), (1,), (-30, 30))
    assert repr(outcome_in(received(packed_outcome(outcome)))) == repr(outcome)


def test_a_request_may_end_anywhere_around_the_first_read():
    for size in range(4040, 4100):
        assert received(packed("start", bytes(size))) == ("start", bytes(size))
