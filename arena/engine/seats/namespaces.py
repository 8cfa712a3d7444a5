"""Moving a forked process into a new bubblewrap sandbox.

bubblewrap can only start a program, so it starts `cat`. The fork joins that program's namespaces,
and then gives up everything that `cat` has not got.
"""

import ctypes
import os
import signal
import socket
import struct
import subprocess
from collections.abc import Sequence
from pathlib import Path

from arena.engine.seats import linux

# From Linux's sched.h: mounts, host name, IPC, users, process ids and the network.
_NAMESPACES = 0x00020000 | 0x04000000 | 0x08000000 | 0x10000000 | 0x20000000 | 0x40000000
_PR_SET_DUMPABLE, _PR_CAPBSET_DROP, _PR_SET_NO_NEW_PRIVS = 4, 24, 38  # from prctl.h
_CAPABILITIES_VERSION_3 = 0x20080522
_CREDENTIALS = struct.Struct("iII")  # process, user and group


class Sandbox:
    def __init__(self, command: Sequence[str], descriptors: Sequence[int]) -> None:
        self._socket, theirs = socket.socketpair()
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        with theirs:
            self._bubblewrap = subprocess.Popen(
                [*command, "cat"],
                stdin=theirs.fileno(),
                stdout=theirs.fileno(),
                pass_fds=descriptors,
                start_new_session=True,
            )

    def enter(self) -> None:
        """Join the sandbox once it is built. Only this process's children will be seen in it."""
        self._socket.sendall(b"!")  # the kernel says who sends it back
        _, [(_, _, sender)], _, _ = self._socket.recvmsg(1, socket.CMSG_SPACE(_CREDENTIALS.size))
        pid, self._user, self._group = _CREDENTIALS.unpack(sender)
        folder = Path(f"/proc/{pid}/cwd").readlink()
        if self._user != os.getuid():
            os.setgroups([])
        linux.call("setns", resident := linux.pidfd_open(pid), _NAMESPACES)
        os.close(resident)
        os.chdir(folder)
        os.environ["PWD"] = str(folder)

    def confine(self) -> None:
        """Become the sandbox's user, with no capabilities and no way to get any."""
        self._socket.close()
        for capability in range(int(Path("/proc/sys/kernel/cap_last_cap").read_text()) + 1):
            _set(_PR_CAPBSET_DROP, capability)
        os.setresgid(self._group, self._group, self._group)
        os.setresuid(self._user, self._user, self._user)
        header, none = (ctypes.c_uint32 * 2)(_CAPABILITIES_VERSION_3, 0), (ctypes.c_uint32 * 6)()
        linux.call("capset", header, none)
        _set(_PR_SET_NO_NEW_PRIVS, 1)
        _set(_PR_SET_DUMPABLE, 1)  # a change of user hides a process's /proc from itself

    def end(self) -> None:
        os.killpg(self._bubblewrap.pid, signal.SIGKILL)
        self._bubblewrap.wait()


def _set(option: int, value: int) -> None:
    linux.call("prctl", option, *map(ctypes.c_ulong, (value, 0, 0, 0)))
