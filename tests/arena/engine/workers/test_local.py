import builtins
import os
import time

import pytest

from arena.engine.workers.local import processes


def keep(megabytes):
    builtins.kept = b"x" * megabytes * 2**20
    time.sleep(1.1)  # loky looks at a worker's memory once a second
    return os.getpid()


@pytest.mark.slow
def test_a_worker_that_grows_as_much_as_a_solver_does_is_not_restarted():
    with processes(1) as executor:
        workers = {executor.submit(keep, size).result() for size in (0, 400, 0)}
    assert len(workers) == 1
