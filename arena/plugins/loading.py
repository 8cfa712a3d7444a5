"""Importing a bot and making an instance of it. Only a seat calls this."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any

from arena.bot import Bot
from arena.errors import ArenaError, did_you_mean
from arena.games.registry import EVERY_POKER_GAME
from arena.plugins.copies import Ready, fresh_copy
from arena.plugins.files import COMMON_NAMES
from arena.plugins.imports import Import, imports_in
from arena.plugins.own_modules import PACKAGE
from arena.plugins.programs import read_manifest
from arena.plugins.spec import BotSpec, Profile
from arena.protocols.pypokerengine.players import base_of, is_a_player

Maker = Callable[..., Any]  # a class, or a function such as setup_ai


def load(spec: BotSpec) -> Maker:
    if spec.kind == "command":
        from arena.protocols.acpc.program import Program

        return Program
    if spec.is_policy:
        from arena.protocols.policies import read_policy

        maker: Maker = Ready(read_policy(Path(spec.root, spec.target)))
    else:
        maker = fresh_copy(spec) if spec.kind == "object" else _maker_in(_import(spec), spec)
    if spec.options:
        check_options(maker, spec)
    return maker


def _maker_in(module: ModuleType, spec: BotSpec) -> Maker:
    if spec.attribute:
        if not callable(maker := getattr(module, spec.attribute, None)):
            names = [each.__name__ for each in _bot_classes(module)]
            hint = did_you_mean(spec.attribute, names) if names else ""
            raise ArenaError(f"{spec.target} has no class {spec.attribute!r}. {hint}".strip())
    else:
        maker = getattr(module, "setup_ai", None) or _only_class(module, spec)
    if isinstance(maker, type) and not (issubclass(maker, Bot) or is_a_player(maker)):
        raise ArenaError(f"{maker.__name__} must extend arena.Bot or BasePokerPlayer.")
    loaded: Maker = maker
    return loaded


def profile_of(maker: Maker, made: Bot | None = None) -> Profile:
    """Read what a bot declares. One `made` with its options may have its own games and cost."""
    from arena.protocols.pypokerengine.hosted import HostedPlayer, takes_notes

    if isinstance(maker, Ready):
        profile = profile_of(type(maker.bot), maker.bot)
        own = getattr(maker.bot, "adapts", None) if isinstance(maker.bot, Bot) else None
        return profile if own is None else profile._replace(adapts=bool(own))
    summary = (maker.__doc__ or "").strip().partition("\n")[0]
    waits = getattr(made or maker, "waits", False) is True
    if not (isinstance(maker, type) and issubclass(maker, Bot)):
        # A BasePokerPlayer may use the names of our attributes for anything.
        adapts = not isinstance(maker, type) or takes_notes(maker)
        games, costs = HostedPlayer.games, _costs_of(HostedPlayer)
        return Profile(games, costs, summary, adapts, waits=waits, interleaves=False)
    adapts = maker.end_hand is not Bot.end_hand if maker.adapts is None else bool(maker.adapts)
    games, costs = _games_of(made or maker), _costs_of(made or maker)
    if is_metered(maker):  # only `act` is paid for
        return Profile(games, costs, summary, adapts, waits=True, interleaves=False, metered=True)
    batches = _decides_by(maker, "act_many", "act")
    publishes = _decides_by(maker, "strategy", "act", "act_many")
    interleaves = _interleaves(maker, batches)
    freely = publishes and getattr(made or maker, "free_strategy", False) is True
    return Profile(games, costs, summary, adapts, publishes, waits, batches, freely, interleaves)


def is_metered(maker: Maker) -> bool:
    """Say whether a bot's class declares that it pays for its answers."""
    made = type(maker.bot) if isinstance(maker, Ready) else maker
    return isinstance(made, type) and issubclass(made, Bot) and made.metered is True


def _games_of(bot: type[Bot] | Bot) -> tuple[str, ...]:
    return (bot.games,) if isinstance(bot.games, str) else tuple(bot.games)


def _costs_of(bot: type[Bot] | Bot) -> dict[str, float]:
    cost, games = bot.cost, _games_of(bot)
    if not isinstance(cost, Mapping):
        return dict.fromkeys(games, float(cost))
    if EVERY_POKER_GAME in games:  # a game that it gives no cost for counts as its slowest
        cost, games = {EVERY_POKER_GAME: max(cost.values()), **cost}, (*games, *cost)
    return {game: float(cost[game]) for game in games}


def _decides_by(bot: type[Bot], method: str, *others: str) -> bool:
    """Say whether a bot has a method, and no subclass has outdated it by overriding `others`."""
    nearest = next(each for each in bot.__mro__ if vars(each).keys() & {method, *others})
    return nearest is not Bot and callable(vars(nearest).get(method))


def answers_only_batches(bot: type[Bot]) -> bool:
    """Say whether a bot has `act_many`, and no `act` that is as new."""
    return _decides_by(bot, "act_many", "act") and not _decides_by(bot, "act", "act_many")


def _interleaves(bot: type[Bot], batches: bool) -> bool | None:
    """Read `interleaves`. A parent's True says nothing of what a subclass has added."""
    if vars(bot).get("interleaves") is True:
        return True
    if bot.interleaves is False:
        return False
    if batches:
        return True
    home = bot.__module__.partition(".")[0]
    borrowed = [each for each in bot.__mro__[:-1] if each.__module__.partition(".")[0] != home]
    is_plain = all(each is Bot or vars(each).get("interleaves") is True for each in borrowed)
    return None if is_plain and bot.end_hand is Bot.end_hand else False


def instantiate(maker: Maker, spec: BotSpec, rng: Random) -> Bot:
    options = dict(spec.options)
    if spec.is_program:
        options = {"command": read_manifest(Path(spec.root)).run, "fit_runtimes": True}
    elif spec.kind == "command":
        options = {"command": spec.target}
    if isinstance(maker, type) and issubclass(maker, Bot):
        bot = maker.__new__(maker)
        bot.rng = rng  # first, so that the constructor can use it
        bot.__init__(**options)  # type: ignore[misc]
        return bot
    made = maker(**options)
    if isinstance(made, Bot):
        if is_metered(type(made)) and not is_metered(maker):  # no cap would hold it
            raise TypeError(f"{type(made).__name__} is metered, so it must be named by its class")
        made.rng = rng
        return made
    if is_a_player(type(made)):
        from arena.protocols.pypokerengine.hosted import HostedPlayer

        return HostedPlayer(made, spec.label if spec.label_is_given else "")
    raise TypeError(f"{maker.__name__}() returned {type(made).__name__}, which is not a bot")


def _import(spec: BotSpec) -> ModuleType:
    if spec.kind in ("bundled", "module"):
        return import_module(spec.target)
    invalidate_caches()
    package = module_from_spec(ModuleSpec(PACKAGE, None, is_package=True))
    package.__path__ = [spec.root]
    sys.modules[PACKAGE] = package
    parts = spec.target.removesuffix(".py").removesuffix("/__init__").split("/")
    name = ".".join([PACKAGE, *(part.replace(".", "_") for part in parts)])
    file = Path(spec.root, spec.target)
    if len(parts) > 1 and any(_leads_to(parts[0], each) for each in imports_in(file)):
        import_module(name.rpartition(".")[0])  # first, as Python would: it may import the bot
        if name in sys.modules:
            return sys.modules[name]
    found = spec_from_file_location(name, f"{spec.root}/{spec.target}")
    assert found
    assert found.loader
    sys.modules[name] = module = module_from_spec(found)
    found.loader.exec_module(module)
    _let_pickles_find(module, parts[-1])
    return module


def _leads_to(package: str, wanted: Import) -> bool:
    """Whether an import in a bot's main file is sure to load its package inside ours."""
    return wanted.is_sure and (wanted.level > 0 or wanted.package == package in COMMON_NAMES)


def _let_pickles_find(module: ModuleType, name: str) -> None:
    """Give a bot's main module its plain name too, if that would load a second copy of it."""
    if name.isidentifier() and name not in sys.modules:
        found = find_spec(name)
        if found and found.origin == module.__file__:
            sys.modules[name] = module


def _bot_classes(module: ModuleType) -> list[type]:
    values = dict.fromkeys(value for value in vars(module).values() if isinstance(value, type))
    return [
        value
        for value in values
        if (issubclass(value, Bot) and value is not Bot)
        or (is_a_player(value) and value is not base_of(value))
    ]


def _only_class(module: ModuleType, spec: BotSpec) -> type:
    classes = _bot_classes(module)
    classes = [each for each in classes if each.__module__ == module.__name__] or classes
    leaves = [each for each in classes if not any(each in other.__mro__[1:] for other in classes)]
    if not leaves:
        raise ArenaError(f"{spec.target} has no class that extends arena.Bot or BasePokerPlayer.")
    if len(leaves) > 1:
        names = ", ".join(each.__name__ for each in leaves)
        raise ArenaError(
            f"{spec.target} has several bots ({names}). "
            f"Name one, as in {spec.target}:{leaves[0].__name__}."
        )
    return leaves[0]


def check_options(maker: Maker, spec: BotSpec) -> None:
    from inspect import signature

    parameters = signature(maker).parameters
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    for name, value in spec.options:
        if name not in parameters and not takes_any:
            hint = did_you_mean(name, parameters) if parameters else "It takes none."
            raise ArenaError(f"{spec.label} has no option {name!r}. {hint}")
        default = getattr(parameters.get(name), "default", None)
        if isinstance(default, int | float) and isinstance(value, str):
            wanted = "true or false" if isinstance(default, bool) else "a number"
            raise ArenaError(f"{spec.label}'s option {name} must be {wanted}, not {value!r}.")
