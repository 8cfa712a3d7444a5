"""Finding games by name: bundled ones, installed plugins, files, and those a database remembers."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from arena._support import stored_games
from arena.errors import ArenaError
from arena.games.game import Game

if TYPE_CHECKING:  # a bot's process in a bundled game does not wait for it
    from arena.games.sources import GameSource

ENTRY_POINT_GROUP = "arena.games"
DISTRIBUTION = "poker-arena"
EVERY_POKER_GAME = "poker"  # as a bot says it in `games`, so no game may have this name

# Our own entry points again, since a scan of those would slow the start of every bot's process.
BUNDLED = {
    "holdem": "arena.games.holdem:NO_LIMIT",
    "limit": "arena.games.holdem:FIXED_LIMIT",
    "omaha": "arena.games.variants:OMAHA",
    "short-deck": "arena.games.variants:SHORT_DECK",
    "leduc": "arena.games.leduc:LEDUC",
    "kuhn": "arena.games.leduc:KUHN",
    "blackjack": "arena.games.blackjack:BLACKJACK",
}
DEFAULT_GAME = next(iter(BUNDLED))


class UnknownGameError(ArenaError, KeyError):
    """No game of that name can be found or loaded."""

    __str__ = ArenaError.__str__


class Plugin(NamedTuple):
    """A game that is not bundled. A process that unpickles this can deal the game."""

    name: str
    source: "GameSource"

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, tuple(self)


class Games(Mapping[str, Game]):
    """The games by name, each loaded when it is first asked for.

    One that cannot be loaded is left out, unless a database has described it. A stand-in then
    takes its place, with which its hands can be read. To deal a game, ask for it with `to_play`.
    """

    def __init__(self) -> None:
        self._loaded: dict[str, Game] = {}
        self._plugins: dict[str, Plugin] = {}
        self._failures: dict[str, str] = {}  # of installed plugins, which are tried only once

    def __getitem__(self, name: str) -> Game:
        try:
            return self._loaded[name]
        except KeyError:
            pass
        try:
            return self._load(name)
        except UnknownGameError as error:
            if name not in stored_games.descriptions:
                raise
            from arena.games.stored import stand_in

            return stand_in(name, stored_games.descriptions[name], str(error), self.bundled())

    def __iter__(self) -> Iterator[str]:
        playable = [game.name for game in self.playable()]
        return iter(dict.fromkeys([*playable, *stored_games.descriptions]))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def to_play(self, name: str) -> Game:
        """The game itself, never a stand-in, or else an error that says why not."""
        return self._loaded.get(name) or self._load(name)

    def bundled(self) -> list[Game]:
        return [self[name] for name in BUNDLED]

    def playable(self) -> list[Game]:
        """Every game that loads. A plugin that does not is reported, once."""
        import logging

        games, known = [], set(self._failures)
        for name in self.names():
            with suppress(UnknownGameError):
                games.append(self.to_play(name))
        for name in self._failures.keys() - known:
            logging.getLogger("arena").warning("%s", self._failures[name])
        return games

    def names(self) -> list[str]:
        """The names of all games, whether or not they load. The bundled ones come first."""
        others = {*self._installed, *self._plugins, *stored_games.descriptions}
        return [*BUNDLED, *sorted(others - BUNDLED.keys())]

    def in_file(self, text: str) -> Game:
        """Run `file.py` or `file.py:NAME`, and let its game have its name from here on."""
        from arena.games.sources import file_source

        return self._load_file(file_source(text))

    def as_it_was(self, name: str, origin: str, version: str) -> Game:
        """The game that a stored event was played with. It must not have changed since."""
        plugin = self._plugins.get(name)
        if plugin and plugin.source.version == version:
            return self.to_play(name)
        if names_a_file(origin):
            return self._load_stored_file(name, origin, version)
        game, plugin = self.to_play(name), self.plugin(name)
        if not plugin or plugin.source.version != version:
            raise ArenaError(
                f"The game {name} has changed since this began. "
                "Install it as it was, or start afresh."
            )
        return game

    def plugin(self, name: str) -> Plugin | None:
        """What another process needs in order to deal a game. A bundled game needs nothing."""
        if name not in BUNDLED:
            self.to_play(name)
        return self._plugins.get(name)

    def details_of(self, game: Game) -> dict[str, Any]:
        """What a database must keep of a plugin, to read its hands without it."""
        if not (plugin := self._plugins.get(game.name)):
            return {}
        from arena.games.stored import describe

        return describe(game) | {"origin": str(plugin.source), "version": plugin.source.version}

    def add(self, plugin: Plugin) -> None:
        """Let a plugin have its name from here on. It is not loaded yet."""
        if self._plugins.get(plugin.name) != plugin:
            self._plugins[plugin.name] = plugin
            self._loaded.pop(plugin.name, None)

    @cached_property
    def _installed(self) -> dict[str, str]:
        """The targets of other packages' entry points. Nobody can take a bundled game's name."""
        import logging
        from importlib.metadata import entry_points

        targets: dict[str, str] = {}
        for point in entry_points(group=ENTRY_POINT_GROUP):
            if point.name not in BUNDLED:
                targets.setdefault(point.name, point.value)
            elif point.dist and point.dist.name != DISTRIBUTION:
                message = "%s calls a game %s, as a bundled one is called. It is left out."
                logging.getLogger("arena").warning(message, point.dist.name, point.name)
        return targets

    def _load(self, name: str) -> Game:
        if name in BUNDLED:
            module, _, attribute = BUNDLED[name].partition(":")
            self._loaded[name] = getattr(import_module(module), attribute)
            return self._loaded[name]
        if name in self._plugins or name in self._installed:
            return self._load_plugin(name)
        if name not in stored_games.descriptions:
            stored_games.read_again()
        if not (stored := stored_games.descriptions.get(name)):
            raise UnknownGameError(f"There is no game {name!r}. {self._choices()}")
        if not names_a_file(stored["origin"]):
            raise UnknownGameError(f"This needs the game {name}, whose plugin is not installed.")
        return self._load_stored_file(name, stored["origin"], stored["version"])

    def _load_plugin(self, name: str) -> Game:
        from arena.games.sources import module_source

        if name in self._failures and name not in self._plugins:
            raise UnknownGameError(self._failures[name])
        try:
            plugin = self._plugins.get(name) or Plugin(name, module_source(self._installed[name]))
            if (game := self._game_in(plugin.source)).name != name:
                raise ArenaError(f"its entry point must have the game's own name, {game.name}.")
        except ArenaError as error:
            self._failures[name] = f"The game {name} does not load: {error}"
            raise UnknownGameError(self._failures[name]) from error
        self._plugins[name], self._loaded[name] = plugin, game
        return game

    def _load_file(self, source: "GameSource") -> Game:
        try:
            game = self._game_in(source)
        except ArenaError as error:
            raise UnknownGameError(f"The game in {source.place} does not load: {error}") from error
        self._plugins[game.name], self._loaded[game.name] = Plugin(game.name, source), game
        return game

    def _load_stored_file(self, name: str, origin: str, version: str) -> Game:
        """Only the very code that dealt the hands is run, and only from where it was."""
        from arena.games.sources import file_source

        try:
            source = file_source(origin)
        except (ArenaError, OSError):
            source = None
        if source and (str(source), source.version) == (origin, version):
            return self._load_file(source)
        what = "has changed" if source else "is gone"
        raise UnknownGameError(
            f"This needs the game {name}, whose file {what}: put {origin} back as it was."
        )

    def _game_in(self, source: "GameSource") -> Game:
        from arena.games.limits import check_limits
        from arena.games.sources import run

        # A file may import a bundled game in order to build on it.
        games = {
            attribute: game
            for attribute, game in run(source).items()
            if game.name not in BUNDLED or game is not self[game.name]
        }
        if not games:
            raise ArenaError("it defines no arena.Game.")
        if len({id(game) for game in games.values()}) > 1:
            raise ArenaError(
                f"it has several games ({', '.join(games)}). Name one, as in {source}:{min(games)}."
            )
        game = next(iter(games.values()))
        if game.name in (*BUNDLED, EVERY_POKER_GAME):
            raise ArenaError(f"the name {game.name} is the arena's own. Choose another.")
        check_limits(game)
        return game

    def _choices(self) -> str:
        games = []
        for name in [*BUNDLED, *self._installed]:
            with suppress(UnknownGameError):
                games.append(f"{name} ({self.to_play(name).title})")
        return f"Choose from: {', '.join(games)}."


GAMES = Games()


def names_a_file(text: str) -> bool:
    return text.endswith(".py") or ".py:" in text or "/" in text


def plays(declared: Collection[str], game: str) -> bool:
    """Whether a bot whose `games` are these plays this one."""
    return game in declared or (EVERY_POKER_GAME in declared and not GAMES[game].is_banked)


def spelled_out(declared: Collection[str]) -> tuple[str, ...]:
    """A bot's `games`, with the name of each poker game in place of the word for them all."""
    if EVERY_POKER_GAME not in declared:
        return tuple(declared)
    poker = (game.name for game in GAMES.playable() if not game.is_banked)
    return tuple(dict.fromkeys([*poker, *(x for x in declared if x != EVERY_POKER_GAME)]))


def _received(name: str, source: "GameSource") -> Plugin:
    GAMES.add(plugin := Plugin(name, source))
    return plugin
