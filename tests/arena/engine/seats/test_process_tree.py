import os
import signal
import subprocess

import psutil
import pytest

from arena.engine.seats import process_tree
from arena.engine.seats.process_tree import with_descendants


@pytest.fixture
def shell():
    """A shell that starts a child and a grandchild for each line that it reads."""
    script = "while read _; do sh -c 'sleep 99 & echo; wait' & done"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(["sh", "-c", script], start_new_session=True, **pipes) as process:
        yield process
        os.killpg(process.pid, signal.SIGKILL)


def test_descendants_are_found_as_they_start(shell):
    root = psutil.Process(shell.pid)
    for count in (3, 5, 7):
        shell.stdin.write(b"\n")
        shell.stdout.readline()
        found = with_descendants(shell.pid)
        assert len(found) == count
        assert set(found) == {root, *root.children(recursive=True)}


def test_a_stranger_with_the_id_of_a_former_descendant_is_left_out(shell, monkeypatch):
    stale = {0: 0, os.getpid(): shell.pid}
    monkeypatch.setattr(process_tree, "_remembered_parents", lambda _: stale)
    assert [each.pid for each in with_descendants(shell.pid)] == [shell.pid]


def test_a_process_that_has_gone_has_no_family():
    with subprocess.Popen(["true"]) as process:
        process.wait()
    assert with_descendants(process.pid) == []
