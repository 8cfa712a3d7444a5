"""Pickling a user's object so that a process with none of their modules can load it."""

import io
import site
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, cached_property, lru_cache
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

import cloudpickle

from arena.plugins.files import OUR_FOLDER, OUR_PACKAGES

# `from random import choice` must draw on the seat's seeded generator, not on a copy of ours.
_GLOBAL_GENERATORS = {"random": "_inst", "numpy.random.mtrand": "_rand"}
_CACHED_FUNCTION = type(cache(print))


class CopyingPickler(cloudpickle.Pickler):  # type: ignore[misc]
    """A pickler whose copies share nothing with the originals, even in the same process."""

    def __init__(self) -> None:
        super().__init__(stream := io.BytesIO())
        self.stream = stream
        self._generators = {
            id(getattr(sys.modules[module], name)): f"{module}:{name}"
            for module, name in _GLOBAL_GENERATORS.items()
            if module in sys.modules
        }

    def reducer_override(self, value: Any) -> Any:
        if name := self._generators.get(id(value)):
            return resolve_name, (name,)
        if isinstance(value, ModuleType) and _is_the_users(value):
            # As state, which comes after the module itself, so that two may import each other.
            names = {name: x for name, x in vars(value).items() if not name.startswith("__")}
            return ModuleType, (value.__name__,), names
        if type(value) is cached_property:  # it holds a lock
            return cached_property, (value.func,), {"attrname": value.attrname}
        if type(value) is _CACHED_FUNCTION and not _is_installed(value.__module__):
            return _cached, (value.__wrapped__, value.cache_parameters())
        reduced = super().reducer_override(value)
        if isinstance(value, type) and reduced is not NotImplemented and len(reduced) > 2:
            # Without the class's random id. With it, loading here would overwrite the original.
            make, (*arguments, _id, extra), *state = reduced
            return make, (*arguments, None, extra), *state
        return reduced


@contextmanager
def own_code_by_value() -> Iterator[None]:
    """Have the code of every module that is not installed pickled whole, as `__main__`'s is."""
    already = cloudpickle.list_registry_pickle_by_value()
    with ExitStack() as cleanup:
        for name, module in list(sys.modules.items()):
            if _is_the_users(module) and module.__name__ == name and name not in already:
                cloudpickle.register_pickle_by_value(module)
                cleanup.callback(cloudpickle.unregister_pickle_by_value, module)
        yield


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def _is_installed(name: str) -> bool:
    return name != "__main__" and name in sys.modules and not _is_the_users(sys.modules[name])


def _is_the_users(module: object) -> bool:
    known = getattr(module, "__dict__", {})  # asking a lazy module would import it
    file = known.get("__file__")
    if not (issubclass(type(module), ModuleType) and isinstance(file, str)):
        return False
    return file.endswith(".py") and not _holds_libraries(file.rpartition("/")[0])


@cache
def _holds_libraries(folder: str) -> bool:
    """Whether a folder is in Python, the arena, or a place where packages are installed."""
    path = Path(folder)
    known = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    if path in (*map(Path, known), *(OUR_FOLDER / name for name in OUR_PACKAGES)):
        return True
    if folder in sys.path and any(path.glob("*.dist-info")):  # as after `pip install --target`
        return True
    return path != path.parent and _holds_libraries(str(path.parent))
