import os
from pathlib import Path

from arena._support.files import write_bytes


def test_bytes_go_into_a_pipe_and_do_not_replace_it():
    os.mkfifo(pipe := Path("marks.csv"))
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_bytes(pipe, b"marks")
        assert reader.read() == b"marks"
    assert pipe.is_fifo()
