"""Making sure that a crash is the bot's own, before it is charged.

A bot can fake any error, so what it raised proves nothing. The arena tries the machine and its
install for itself, and stops only if it fails too.
"""

import re
import tempfile

from arena.engine.seats.family import PYTHON, run_trial
from arena.engine.seats.rehearsal import borrowed_by, cannot_start, check_weights
from arena.engine.seats.sandbox import run_in_sandbox
from arena.engine.seats.seat import (
    FaultError,
    HostError,
    Seat,
    broken_install,
    last_line,
    on_the_host,
)
from arena.errors import ArenaError

SPARE_BYTES = 2**16  # a temporary folder with less room is full

_ADAPTERS = (
    "arena.protocols.acpc.program",
    "arena.protocols.pypokerengine.hosted",
)  # a seat imports them when it needs them
_FAILED_IMPORT = re.compile(r"ImportError|ModuleNotFoundError|SyntaxError|in <module>")
_REFUSED_BY_THE_SYSTEM = re.compile(r"Errno|OSError|new thread|disk")


def check_failure_to_load(seat: Seat, failure: FaultError | ArenaError) -> None:
    """Raise `HostError` if the arena's own trouble may have kept the bot from loading."""
    if isinstance(failure, FaultError):
        if failure.kind != "crash":
            return
        _check_machine(seat, failure)
    elif seat.spec.kind == "bundled" and seat.spec.options:
        return  # it has refused one of them
    if seat.spec.kind == "bundled" and seat.isolation == "none":  # so no limit was the cause
        raise cannot_start(seat.spec, failure)
    _check_install(seat)


def check_crash(seat: Seat, fault: FaultError, is_first: bool) -> None:
    """Raise `HostError` if the arena's own trouble may have caused a crash in play.

    A bot may crash on every hand, so the traceback decides which slow trials are worth making.
    """
    if is_first or fault.fatal or _REFUSED_BY_THE_SYSTEM.search(fault.detail):
        _check_machine(seat, fault)
    if is_first and _FAILED_IMPORT.search(fault.detail):
        _check_install(seat)


def _check_machine(seat: Seat, fault: FaultError) -> None:
    run_trial(["/bin/sh", "-c", ""])
    try:
        _check_disk()
    except HostError:
        seat.close()  # if that frees the space, it was the bot that took it
        fault.fatal = True
        _check_disk()


def _check_disk() -> None:
    with on_the_host("find a temporary folder"):
        folder = tempfile.gettempdir()
    with on_the_host(f"write in {folder}"), tempfile.TemporaryFile() as file:
        file.write(bytes(SPARE_BYTES))


def _check_install(seat: Seat) -> None:
    """Import what the bot borrows in a new process like its own, which has none of its code."""
    check_weights(seat.spec)
    modules = ", ".join([*_ADAPTERS, *sorted(borrowed_by(seat.spec))])
    code = f"import os; os.environ['KERAS_BACKEND'] = 'jax'; import {modules}"
    command = [PYTHON, "-P", "-c", code]
    trial = run_in_sandbox(command) if seat.isolation == "sandbox" else run_trial(command)
    if trial.returncode:
        raise broken_install(last_line(trial.stderr) or f"it cannot import all of {modules}")
