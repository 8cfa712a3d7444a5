"""A bot that exists already, and must outlast its match: a learner in training."""

from arena.bot import Bot
from arena.engine.seats.direct import DirectSeat
from arena.engine.seats.randomness import seed_globals
from arena.plugins.spec import BotSpec


class LiveSeat(DirectSeat):
    def __init__(self, spec: BotSpec, bot: Bot) -> None:
        super().__init__(spec)
        self._bot = bot

    def _fresh_bot(self) -> Bot:
        seed_globals(self._seed)
        self._bot.rng = self._rng
        return self._bot
