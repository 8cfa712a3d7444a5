"""Makes the seeds that the arena draws the same in every run of a test.

Python loads this in each process that a test starts, since its folder is on their PYTHONPATH.
"""

import secrets
import sys
from functools import cache
from random import Random

SEED_BYTES = 16  # tokens are longer, and stay random so that a restarted server never repeats one


def part_of_the_server():
    """Name the server's modules that led to this call. Outside a server there are none."""
    frame, modules = sys._getframe(), set()
    while frame := frame.f_back:
        modules.add(frame.f_globals.get("__name__", ""))
    return " ".join(sorted(name for name in modules if name.startswith("arena.server.")))


def restart_seeds():
    # A server draws seeds that it never uses whenever it is polled, which is a matter of timing.
    # So each part of it has a series of its own, which the others cannot move on.
    seeds_for = cache(lambda part: Random(part or 0))

    def token_hex(nbytes):
        if nbytes != SEED_BYTES:
            return secrets.token_bytes(nbytes).hex()
        return seeds_for(part_of_the_server()).randbytes(nbytes).hex()

    secrets.token_hex = token_hex


restart_seeds()
