"""Linux's own calls, made through the C library.

`os` has some of them only if Python was built on a recent system, and conda's Pythons are not.
"""

import ctypes
import os

_SYS_PIDFD_OPEN = 434  # the C library has a function for it only since glibc 2.36
_MFD_CLOEXEC = 1

_libc = ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: object) -> int:
    """Call a function of the C library, and raise `OSError` if it fails."""
    result: int = getattr(_libc, function)(*arguments)
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")
    return result


def pidfd_open(pid: int) -> int:
    """Open a descriptor that stands for a process, and can be read once it has ended."""
    return call("syscall", *map(ctypes.c_long, (_SYS_PIDFD_OPEN, pid, 0)))


def memfd_create(name: str) -> int:
    """Open a new file that exists only in memory."""
    return call("memfd_create", name.encode(), _MFD_CLOEXEC)
