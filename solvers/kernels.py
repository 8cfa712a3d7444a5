"""Compiling a function with numba, once."""

import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, ParamSpec, Protocol, TypeVar, cast

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime.nrt import rtsys
from numba.core.serialize import dumps

from solvers import kernel_cache

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result", covariant=True)


class Kernel(Protocol[Arguments, Result]):
    """A compiled function. `py_func` is the same in plain Python."""

    def __call__(self, *arguments: Arguments.args, **named: Arguments.kwargs) -> Result: ...

    def py_func(self, *arguments: Arguments.args, **named: Arguments.kwargs) -> Result: ...


def kernel(
    signature: str | None = None, **options: Any
) -> Callable[[Callable[Arguments, Result]], Kernel[Arguments, Result]]:
    """Compile like `njit(cache=True)`, with `kernel_cache`. A signature compiles it at import."""

    def compiled(function: Callable[..., Any]) -> Any:
        if cast(Any, numba.config).DISABLE_JIT:
            return function
        dispatcher = numba.njit(**options)(function)
        dispatcher._cache = _Cache(function)
        if signature:
            dispatcher.compile(signature)
            dispatcher.disable_compile()
        return dispatcher

    return compiled


class _Cache(NullCache):
    """What numba asks before it compiles a function, and tells afterwards."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__qualname__}"
        self._source = Path(function.__code__.co_filename)

    def load_overload(self, sig: object, target_context: Any) -> Any:
        # Compiled code needs only numba's runtime. Its own cache readies the whole compiler here,
        # which takes a third of a second.
        rtsys.initialize(target_context)
        code = kernel_cache.load(*self._key(sig, target_context.codegen()))
        return code and cast(Any, CompileResult)._rebuild(target_context, *pickle.loads(code))

    def save_overload(self, sig: object, cres: Any) -> None:
        if not cres.library.has_dynamic_globals:  # addresses mean nothing to another process
            kernel_cache.save(*self._key(sig, cres.codegen), cast(Any, dumps)(cres._reduce()))

    def _key(self, signature: object, codegen: Any) -> tuple[str, Path, str]:
        target = (sys.version, numba.__version__, codegen.magic_tuple())
        return f"{self._name} {signature}", self._source, repr(target)
