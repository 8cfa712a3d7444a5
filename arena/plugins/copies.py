"""Loading a bot that was given as an object. Only a seat calls this."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pypokerengine.players import BasePokerPlayer

from arena.bot import Bot
from arena.errors import ArenaError
from arena.games.actions import Action
from arena.games.game import AnyView
from arena.games.registry import EVERY_POKER_GAME
from arena.plugins.given import why_not_callable
from arena.plugins.spec import ANY_GAME, BotSpec
from arena.protocols.pypokerengine.players import is_a_player


@dataclass(frozen=True)
class Ready:
    """What stands for the class of a bot that is made already."""

    bot: Bot | BasePokerPlayer

    def __call__(self) -> Bot | BasePokerPlayer:
        return self.bot


class _FunctionBot(Bot):
    games = (EVERY_POKER_GAME, ANY_GAME)

    def __init__(self, function: Callable[[Any], Action]) -> None:
        self._function = function

    def act(self, view: AnyView) -> Action:
        return self._function(view)


def fresh_copy(spec: BotSpec) -> Callable[..., Any]:
    """Unpickle a bot as it was given, and return what makes it."""
    bot = pickle.loads(spec.pickled)
    if isinstance(bot, type):
        return bot
    if isinstance(bot, Bot) or is_a_player(type(bot)):
        return Ready(bot)
    if not why_not_callable(bot, "view"):
        return Ready(_FunctionBot(bot))
    if not (isinstance(made := bot(), Bot) or is_a_player(type(made))):
        raise ArenaError(f"{spec.label} must take a view, or else return a bot as setup_ai does.")
    return Ready(made)
