"""A bot outside its seat: plain data that can be stored, or sent to another process."""

from typing import Literal, NamedTuple

from arena.games.registry import EVERY_POKER_GAME, plays, spelled_out

OptionValue = str | int | float | bool

ANY_GAME = "*"  # among the games of a function, which has nowhere to declare them
MANIFEST = "bot.toml"  # the file that makes a folder a program, and holds its commands


class Layout(NamedTuple):
    """How a bot lies in its `root`. Each folder is relative to that."""

    subfolder: str = ""  # its own, if it imports from a repository's root above it
    imports_from: tuple[str, ...] = ("",)
    runs_in: str = ""


class BotSpec(NamedTuple):
    label: str
    kind: Literal["bundled", "module", "file", "folder", "command", "object"]
    target: str  # a module, a file relative to `root`, a command line, or an object's name
    attribute: str = ""  # the class; found by looking when empty. For an object, its hash
    root: str = ""  # the folder with the bot's own modules and data
    options: tuple[tuple[str, OptionValue], ...] = ()
    label_is_given: bool = False
    is_submission: bool = False  # found in a folder of bots, not named by the user
    upload: int | None = None  # its number on the server. It then runs only in the sandbox
    files: tuple[str, ...] = ()  # its code and data, relative to `root`
    version: str = ""
    defect: str = ""  # why a submission's files could not be read
    found_in: str = ""  # the folder that was named for it, in this command
    pickled: bytes = b""  # an object itself, which is never stored
    imports: tuple[str, ...] = ()  # the modules that an object needs
    depth: int = 0  # how many folders deep its own one is in a submission or an upload
    layout: Layout = Layout()

    @property
    def as_found(self) -> "BotSpec":
        """The bot with its own folder as `root`, as before its imports were followed."""
        if not (subfolder := self.layout.subfolder):
            return self
        root, target = f"{self.root}/{subfolder}", self.target.removeprefix(f"{subfolder}/")
        return self._replace(root=root, target=target, files=(), layout=Layout())

    @property
    def has_folder(self) -> bool:
        """Whether it is Python code that runs in `root`, and imports from there."""
        return self.kind in ("file", "folder", "object")

    @property
    def is_entered_by_others(self) -> bool:
        """Whether it is an upload or one of a folder of bots, which must not stop an event."""
        return self.is_submission or bool(self.upload)

    @property
    def is_policy(self) -> bool:
        """Whether its file is a table of chances, and not code."""
        return self.kind == "file" and self.target.lower().endswith(".json")

    @property
    def is_program(self) -> bool:
        """Whether it is a whole folder that speaks ACPC, and not a command that was typed."""
        return self.kind == "command" and self.target == MANIFEST

    @property
    def has_main_file(self) -> bool:
        """Whether `target` is a file in `root`."""
        return self.kind in ("file", "folder") or self.is_program

    @property
    def home(self) -> str:
        """The file or folder that is this bot's alone, if there is one."""
        if self.is_program:
            return self.root
        if self.kind == "module" and self.files:
            return f"{self.root}/{self.files[0].partition('/')[0]}"
        homes = {"file": f"{self.root}/{self.target}", "folder": self.as_found.root}
        return homes.get(self.kind, "")

    @property
    def identity(self) -> tuple[str, tuple[tuple[str, OptionValue], ...]]:
        """What copies of one bot share, whatever their labels and versions."""
        return self.source, self.options

    @property
    def source(self) -> str:
        """Where the bot came from, for people to read."""
        if self.kind == "command" and not self.is_program:
            return f"acpc:{self.target}"
        if self.kind == "object":
            return f"<Python object {self.target} {self.attribute}>"
        where = f"{self.root}/{self.target}" if self.has_main_file else self.target
        return f"{where}:{self.attribute}" if self.attribute else where


class Profile(NamedTuple):
    """What a bot declares about itself."""

    games: tuple[str, ...]  # their names, or the word for every poker game
    costs: dict[str, float]  # for each of those
    summary: str
    adapts: bool = False
    publishes: bool = False
    waits: bool = False
    batches: bool = False  # whether it has `act_many`
    publishes_freely: bool = False  # whether its strategy costs no more than its move
    interleaves: bool | None = None  # None if only its files can tell
    metered: bool = False
    complaint: str = ""  # why a metered bot cannot play with the options that it has

    def plays(self, game: str) -> bool:
        return ANY_GAME in self.games or plays(self.games, game)

    def cost_in(self, game: str) -> float:
        """Rough seconds a decision."""
        return self.costs.get(game, self.costs.get(EVERY_POKER_GAME, 0))

    def refusal(self, label: str, game: str) -> str:
        """Say that it does not play a game, and which it does."""
        played = ", ".join(spelled_out(self.games)) or "nothing"
        return f"{label} does not play {game}. It plays {played}."
