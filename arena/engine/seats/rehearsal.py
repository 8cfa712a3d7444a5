"""Running the arena's code that a bot borrows, before the bot does and on no clock.

That compiles the kernels, which the bot's process is then given. None of a stranger's code runs
here, so whatever fails is the install's fault.
"""

import re
from collections.abc import Iterable
from contextlib import closing, suppress
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path

from arena.bot import MatchInfo
from arena.engine.seats.direct import DirectSeat
from arena.engine.seats.seat import FaultError, HostError, broken_install, last_line
from arena.errors import ArenaError
from arena.games.rules import Rules
from arena.plugins.files import MAX_SOURCE_BYTES, OUR_FOLDER
from arena.plugins.finding import installed_bots
from arena.plugins.spec import BotSpec
from solvers import kernel_cache

# Those that come with the arena, and that a bot may count on. They are listed because some other
# submodules fail on a sound install, and a bot could then stop a tournament by naming one.
LIBRARIES = (
    "jax", "keras", "numba", "numpy", "numpy.random",
    "pypokerengine.api.emulator", "pypokerengine.utils.card_utils",
    "scipy", "scipy.linalg", "scipy.optimize", "scipy.special", "scipy.stats",
    "sklearn", "sklearn.cluster", "sklearn.ensemble", "sklearn.linear_model",
    "sklearn.neural_network", "sklearn.tree",
)  # fmt: skip

# A dotted name, and what `from NAME import` takes from it. Parsing a stranger's code takes longer.
_PACKAGES = {"arena", "bots", "solvers", *(name.partition(".")[0] for name in LIBRARIES)}
_NAME = re.compile(
    rf"\b((?:{'|'.join(_PACKAGES)})\b(?:\.\w+){{0,4}})(?= +import +(\([\w\s,]*|[\w ,]*)|)"
)


@lru_cache(maxsize=1024)
def borrowed_by(spec: BotSpec) -> frozenset[str]:
    """Find the arena's modules and libraries that a bot's code names, without running it."""
    if spec.kind == "bundled":
        return frozenset({spec.target} | _names_in(_files_of(spec, "*.py")).intersection(LIBRARIES))
    names = _names_in(Path(spec.root, name) for name in spec.files if name.endswith(".py"))
    names |= _names_in_text(" ".join(spec.imports))
    return frozenset({*names, spec.target} & {*_our_modules(), *LIBRARIES})


def rehearse(spec: BotSpec, rules: Rules | None) -> dict[str, bytes]:
    """Import what a bot borrows, start the bundled bots that it builds on, and return kernels."""
    if not (ours := borrowed_by(spec).difference(LIBRARIES)):
        return {}
    for module in sorted(ours):
        try:
            import_module(module)
        except Exception as error:
            raise broken_install(f"{module}: {type(error).__name__}: {error}") from error
    if rules:
        for bundled in _builds_on(spec):
            _start_once(bundled, rules)
    return {} if _stands_alone(spec) else dict(kernel_cache.in_memory)


def check_weights(spec: BotSpec) -> None:
    """Raise `HostError` if the shipped weights of a bundled bot that this one builds on are bad."""
    for bundled in _builds_on(spec):
        classic = bundled._replace(options=(("preset", "classic"),))  # a subclass may ask for it
        for variant in (bundled, classic) if _files_of(bundled, "*.npz") else (bundled,):
            try:
                with closing(DirectSeat(variant)) as seat:
                    seat.open(seed=0)
                    seat.profile()
            except (FaultError, ArenaError) as failure:
                raise cannot_start(bundled, failure) from None


def cannot_start(bundled: BotSpec, failure: Exception) -> HostError:
    """The error for a bundled bot that fails before it has seen a card."""
    cause = last_line(str(failure))
    if bundled.options:  # which may be the cause
        return HostError(f"The bundled bot {bundled.label} cannot start: {cause}.")
    return broken_install(f"the bundled bot {bundled.label} cannot start: {cause}")


@lru_cache
def _stands_alone(spec: BotSpec) -> bool:
    """Whether it is a bundled bot that names no module of ours that could have a kernel."""
    return spec.kind == "bundled" and not _names_in(_files_of(spec, "*.py")) & _our_modules()


@lru_cache
def _start_once(bundled: BotSpec, rules: Rules) -> None:
    with closing(DirectSeat(bundled)) as seat:
        try:
            seat.open(seed=0)
            if (profile := seat.profile()).plays(rules.game) and not profile.metered:
                seat.start(MatchInfo(rules, seat=0, hands=1))
        except (FaultError, ArenaError) as failure:
            raise cannot_start(bundled, failure) from None


def _builds_on(spec: BotSpec) -> list[BotSpec]:
    """List the bundled bots that a bot is or extends, or that run a solver which it names."""
    if spec.kind == "bundled":
        return [spec]
    return [bundled for bundled, parts in _bundled_parts().items() if parts & borrowed_by(spec)]


@cache
def _bundled_parts() -> dict[BotSpec, set[str]]:
    """Each bundled bot's own modules, and the solvers that those name."""
    parts = {}
    for spec in installed_bots().values():
        if spec.kind == "bundled":
            files = _files_of(spec, "*.py")
            solvers = {name for name in _names_in(files) if name.startswith("solvers.")}
            parts[spec] = {spec.target, *map(_module_at, files), *solvers}
    return parts


@cache
def _our_modules() -> set[str]:
    """List our modules that a bot may import, beyond what `import arena` brings."""
    files = (path for name in ("bots", "solvers") for path in (OUR_FOLDER / name).rglob("*.py"))
    bundled = (spec.target for spec in _bundled_parts())  # even if the file is missing
    return {"arena.odds", *bundled, *map(_module_at, files)} - {"bots", "solvers"}


def _files_of(bundled: BotSpec, pattern: str) -> list[Path]:
    """List the files of a bundled bot, which is one module in `bots` or a whole package there."""
    home = OUR_FOLDER.joinpath(*bundled.target.split(".")[:2])
    return [path for path in (home.with_suffix(".py"), *home.rglob(pattern)) if path.match(pattern)]


def _module_at(path: Path) -> str:
    return ".".join(path.relative_to(OUR_FOLDER).with_suffix("").parts).removesuffix(".__init__")


def _names_in(files: Iterable[Path]) -> set[str]:
    names = set()
    for path in files:
        with suppress(OSError), path.open(encoding="latin-1") as file:  # its seat will report why
            names |= _names_in_text(file.read(MAX_SOURCE_BYTES))
    return names


def _names_in_text(code: str) -> set[str]:
    names = set()
    for dotted, taken in set(_NAME.findall(code)):
        parts = dotted.split(".")
        names |= {".".join(parts[: depth + 1]) for depth in range(len(parts))}
        names |= {f"{dotted}.{word}" for word in re.findall(r"\w+", taken)}
    return names
