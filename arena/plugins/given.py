"""The forms in which a program may give bots. `find_bots` and `find_bot` read them all."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from os import PathLike
from typing import Any, Protocol

from arena.bot import Bot
from arena.games.actions import Action


class _Player(Protocol):
    """A `BasePokerPlayer`, whose own class has no types."""

    @property
    def declare_action(self) -> Callable[..., Any]: ...


_Unlabelled = str | PathLike[str] | Bot | _Player | Callable[[Any], Action]
_Maker = Callable[..., Bot | _Player]  # a class, a `partial` of one, or a `setup_ai`

BotLike = _Unlabelled | _Maker | Mapping[str, _Unlabelled | _Maker]
Bots = BotLike | Iterable[BotLike]


def name_of(bot: Any) -> str:
    """Name a class, an instance or a function."""
    while isinstance(bot, partial):
        bot = bot.func
    return str(getattr(bot, "__name__", type(bot).__name__)).strip("<>")


def why_not_callable(function: Callable[..., Any], *arguments: object) -> str:
    """Say why a function cannot be called with these arguments, if it cannot."""
    from inspect import signature

    try:
        signature(function).bind(*arguments)
    except TypeError as error:
        return str(error)
    except ValueError:  # a compiled function need not say what it takes
        pass
    return ""


def one_by_one(bots: object) -> list[Any]:
    """List the bots in one bot or a collection. Each labelled one is a mapping of its own."""
    if isinstance(bots, Mapping):
        return [{label: bot} for label, bot in bots.items()]
    if not isinstance(bots, Iterable) or isinstance(bots, str | bytes | Bot) or callable(bots):
        return [bots]
    return [x for bot in bots for x in (one_by_one(bot) if isinstance(bot, Mapping) else [bot])]
