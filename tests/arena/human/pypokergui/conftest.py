import re
import signal
from contextlib import contextmanager

import pytest

from tests.support.commands import start


@pytest.fixture
def serving():
    """The real command's address. Afterwards, Ctrl-C must end it without a word."""

    @contextmanager
    def serve(*arguments):
        with start("gui", "--port=0", "--speed=instant", "--seed=1", *arguments) as process:
            try:
                address = re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())
                assert address, process.stderr.read()
                yield address[0]
                process.send_signal(signal.SIGINT)
                assert (process.communicate(timeout=60)[1], process.returncode) == ("", 0)
            finally:
                process.kill()

    return serve
