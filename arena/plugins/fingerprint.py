"""A hash of an object's code and state that is the same in every process.

A pickle's bytes are not: they hold file names, line numbers and addresses, and sets in an order
that changes with each start of Python. So this walks what pickle would, and leaves those out.
"""

import dis
import sys
from collections import ChainMap
from collections.abc import Iterator, MutableMapping
from hashlib import sha256
from types import CodeType, FunctionType, ModuleType
from typing import Any

from arena.bot import Bot
from arena.plugins.pickling import CopyingPickler

_SUBMODULES = "_cloudpickle_submodules"  # as `arena.odds`, for a function that names `arena`
# Where code stands, and what Python notes in a class when it is first pickled or inspected.
_INCIDENTAL = frozenset({
    "__annotations__", "__doc__", "__file__", "__firstlineno__", "__module__", "__name__",
    "__package__", "__path__", "__slotnames__", "_abc_impl", _SUBMODULES,
})  # fmt: skip
_PLAIN = (type(None), bool, int, float, complex)
_LONGEST_FILE_NAME = 200

# By id: its number in the order met, and the object, kept so that no other gets its id.
_Seen = MutableMapping[int, tuple[int, object]]


class Fingerprint:
    """An object's `digest`, and what it needs from outside itself."""

    def __init__(self, value: object) -> None:
        self.modules: set[str] = set()  # the installed ones that it refers to
        self.imported: set[str] = set()  # the modules that it imports as it runs
        self.file_names: set[str] = set()  # its strings that could be one
        self._pickler = CopyingPickler()
        self.digest = self._digest(value, {}).hex()[:16]

    def _digest(self, value: object, seen: _Seen) -> bytes:
        hashed, unread = sha256(), [value]
        while unread:
            token, parts = self._split(unread.pop(), seen)
            hashed.update(b"%d %d " % (len(token), len(parts)))
            hashed.update(token)
            unread += parts
        return hashed.digest()

    def _split(self, value: Any, seen: _Seen) -> tuple[bytes, list[Any]]:
        """Split an object into what is hashed as it is, and the objects that it holds."""
        kind = type(value)
        if kind in _PLAIN:
            return (hex(value) if kind is int else repr(value)).encode(), []
        if kind is str:
            if "." in value and len(value) < _LONGEST_FILE_NAME and value.isprintable():
                self.file_names.add(value)
            return b"'" + value.encode(errors="surrogatepass"), []
        if kind in (bytes, bytearray):
            return b"b" + value, []
        if kind is tuple:
            return b"(", list(value)
        if kind in (set, frozenset):
            members = sorted(self._digest(each, ChainMap({}, seen)) for each in value)
            return b"{" + b"".join(members), []
        if kind is CodeType:
            return b"code" + value.co_code, self._parts_of_code(value)
        if id(value) in seen:
            return b"#%d" % seen[id(value)][0], []
        seen[id(value)] = len(seen), value
        if kind is list:
            return b"[", list(value)
        if kind is dict:
            self.modules |= {module.__name__ for module in value.get(_SUBMODULES, ())}
            return b":", [item for item in value.items() if item[0] not in _INCIDENTAL]
        return b"object", _contents_in_library(value) or self._parts_of(value)

    def _parts_of_code(self, code: CodeType) -> list[Any]:
        steps = dis.get_instructions(code)
        self.imported |= {step.argval for step in steps if step.opname == "IMPORT_NAME"}
        names = (code.co_names, code.co_varnames, code.co_freevars)
        arguments = (code.co_argcount, code.co_kwonlyargcount)
        return [code.co_consts, names, arguments, code.co_exceptiontable]

    def _parts_of(self, value: Any) -> list[Any]:
        """List what pickle would keep of an object: its name, or how to make it again."""
        reduced = self._pickler.reducer_override(value)
        if reduced is NotImplemented:
            if isinstance(value, ModuleType):
                self.modules.add(value.__name__)
                return [value.__name__]
            if isinstance(value, type | FunctionType):
                reduced = value.__qualname__
            elif reducer := self._pickler.dispatch_table.get(type(value)):
                reduced = reducer(value)
            else:
                reduced = value.__reduce_ex__(4)
        if isinstance(reduced, str):
            self.modules.add(module := getattr(value, "__module__", None) or "builtins")
            return [module, reduced]
        parts = [list(part) if isinstance(part, Iterator) else part for part in reduced]
        if isinstance(value, Bot) and len(parts) > 2 and isinstance(parts[2], dict):
            parts[2] = {name: x for name, x in parts[2].items() if name != "rng"}  # the seat's
        return parts[:5]


def _contents_in_library(value: Any) -> list[Any]:
    """List what matters in a library's object whose pickle holds a date, an address or padding."""

    def is_a(module: str, name: str) -> bool:
        return isinstance(value, getattr(sys.modules.get(module), name, ()))

    if is_a("keras", "Model"):
        return [type(value), value.get_config(), value.get_weights()]
    if is_a("torch", "Tensor"):
        return [str(value.dtype), value.tolist()]
    if is_a("numba.core.dispatcher", "Dispatcher"):
        return [value.py_func]
    if is_a("numpy", "ndarray") and value.dtype.names:
        return [value[name] for name in value.dtype.names]
    return []
