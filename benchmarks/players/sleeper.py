"""A bot that waits before each action, as it would for a service, and then plays at random."""

import time

from arena import CALL, FOLD, Bot

SECONDS = 0.1


class Sleeper(Bot):
    waits = True
    cost = SECONDS

    def act(self, view):
        time.sleep(SECONDS)
        return self.rng.choice([FOLD, CALL, CALL])
