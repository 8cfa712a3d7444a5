"""Keeping the numerical libraries to one thread.

On arrays this small, more only get in each other's way. They also round sums differently, and a
solve magnifies that until the same seed plays other hands.
"""

from collections.abc import Callable
from typing import TypeVar

import sklearn.cluster  # noqa: F401 - the controller finds only libraries that are loaded
from threadpoolctl import ThreadpoolController

Function = TypeVar("Function", bound=Callable[..., object])

_CONTROLLER = ThreadpoolController()


def one_thread(function: Function) -> Function:
    limited: Function = _CONTROLLER.wrap(limits=1)(function)
    return limited
