"""Makes the seeds that the arena draws the same in every run of a test.

Python loads this in each process that a test starts, since its folder is on their PYTHONPATH.
"""

import secrets
from random import Random

SEED_BYTES = 16  # tokens are longer, and stay random so that a restarted server never repeats one


def restart_seeds():
    seeds = Random(0)

    def token_hex(nbytes):
        return (seeds.randbytes if nbytes == SEED_BYTES else secrets.token_bytes)(nbytes).hex()

    secrets.token_hex = token_hex


restart_seeds()
