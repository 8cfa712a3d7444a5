"""Stopping in the debugger where a bot's own code begins to decide."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

_DECIDING = ("act", "act_many", "declare_action", "strategy")
_ADAPTERS = ("arena", "pypokerengine")


@contextmanager
def stopping_in_the_bot(heading: str) -> Iterator[bool]:
    """Start pdb in the first of a bot's functions that is asked. Quitting it interrupts."""
    from pdb import Pdb

    terminal, tracing = (sys.stdout, sys.stderr), sys.gettrace()
    debugger = Pdb(skip=[f"{name}.*" for name in _ADAPTERS], nosigint=True)
    debugger.reset()

    def watch(frame: FrameType, *_: object) -> Any:
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        callers = (frame.f_code.co_name, frame.f_back and frame.f_back.f_code.co_name)
        if package in (*_ADAPTERS, *sys.stdlib_module_names) or not {*callers} & {*_DECIDING}:
            return None
        sys.stdout, sys.stderr = terminal  # its seat is capturing them
        print(heading)
        debugger.set_trace(frame)
        return debugger.trace_dispatch

    sys.settrace(watch)
    try:
        yield True
    finally:
        sys.settrace(tracing)
    if debugger.quitting:
        raise KeyboardInterrupt
