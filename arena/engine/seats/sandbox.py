"""A bot in a bubblewrap sandbox: `--isolation sandbox`. See docs/reference/isolation.md."""

import os
import resource
import secrets
import shutil
import site
import sys
import tarfile
from collections.abc import Collection, Iterable
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from subprocess import CompletedProcess
from typing import BinaryIO

from arena.engine.seats import linux
from arena.engine.seats.family import PYTHON, Launch, run_trial
from arena.engine.seats.process import CHILD_ENVIRONMENT, ProcessSeat
from arena.engine.seats.seat import HostError, Limits, last_line, on_the_host
from arena.games.registry import Plugin
from arena.plugins.files import OUR_PACKAGES, named_files
from arena.plugins.repositories import resolved, withheld_from
from arena.plugins.spec import BotSpec

SCRATCH_BYTES = 64 * 2**20  # for each of /tmp, /dev/shm and what a bot adds to its own files
MAX_TASKS = 64  # processes and threads together
MAX_OPEN_FILES = 256

HOME = "/bot"
_SYSTEM = ("/usr", "/bin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")
_JAVAS_SETTINGS = tuple(map(str, Path("/etc").glob("java*")))  # its files in /usr link to these

# What to do, by words in bubblewrap's complaint.
_ADVICE = {
    ("mount proc", "/proc/sys"): (
        "A container usually causes this, by masking parts of /proc. Start it with --security-opt "
        "systempaths=unconfined (Docker) or --security-opt unmask=ALL (Podman)."
    ),
    ("uid map", "RTM_NEWADDR"): (
        "AppArmor usually causes this, as on Ubuntu 24.04. Give bwrap a profile that allows user "
        "namespaces, or run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0."
    ),
    ("Resource temporarily unavailable",): "No more processes are allowed.",
    ("namespace", "Failed to make / slave", "pivot_root"): (
        "It needs the right to make user namespaces. In Docker, add --security-opt "
        "seccomp=unconfined --security-opt apparmor=unconfined."
    ),
    ("Unknown option",): "It needs bubblewrap 0.8 or later.",
}
_ANY_ADVICE = "(It needs bubblewrap 0.8 or later, and the right to make user namespaces.)"


class SandboxSeat(ProcessSeat):
    isolation = "sandbox"

    def __init__(
        self, spec: BotSpec, limits: Limits, hidden: Collection[str], game: Plugin | None = None
    ) -> None:
        super().__init__(spec, limits, game)
        self._hidden = resolved(tuple(hidden), Path.cwd())

    def open(self, seed: int) -> None:
        spec, game_package = self.spec, self.game.source.package if self.game else None
        with ExitStack() as cleanup:
            with on_the_host("copy a bot's files"):
                archive = cleanup.enter_context(os.fdopen(linux.memfd_create("bot"), "w+b"))
                room = _pack(archive, Path(spec.root), self._own_files()) + SCRATCH_BYTES
                named = {
                    x: cleanup.enter_context(_opened(x)).fileno() for x in own_named_files(spec)
                }
                mounts = _shared_mounts(self._hidden_from_it(), game_package)
            mounts += [*self._editable_install(), *_scratch(HOME, room)]
            for path, descriptor in named.items():  # copies too, so that it needs no rights
                mounts += [*_folder_of(path), "--perms", "0555"]
                mounts += ["--ro-bind-data", str(descriptor), str(path)]
            launch = Launch(
                "/",
                _environment(),
                tuple(_bubblewrap(mounts)),
                _servers_bubblewrap(_shared_mounts([], game_package) + self._editable_install()),
                (archive.fileno(), *named.values()),
            )
            inside = spec if spec.kind in ("bundled", "module") else spec._replace(root=HOME)
            self._connect(launch, inside, seed, archive.fileno())

    def _resource_limits(self) -> dict[int, int]:
        return super()._resource_limits() | {
            resource.RLIMIT_NPROC: MAX_TASKS,
            resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
            resource.RLIMIT_FSIZE: SCRATCH_BYTES,
        }

    def _cannot_start(self, cause: str) -> HostError:
        return _does_not_work(cause)

    def _hidden_from_it(self) -> Collection[Path]:
        if self.spec.kind != "module":
            return self._hidden
        return [path for path in self._hidden if path != Path(self.spec.home).resolve()]

    def _own_files(self) -> list[str]:
        return [] if self.spec.kind in ("bundled", "module") else shown_to(self.spec, self._hidden)

    def _editable_install(self) -> list[str]:
        home = self.spec.home
        is_elsewhere = self.spec.kind == "module" and home and not _is_shared(Path(home))
        return _bind(Path(home)) if is_elsewhere else []


def shown_to(spec: BotSpec, hidden: Iterable[Path | str]) -> list[str]:
    """List the files that a bot gets in a sandbox. No link leads out, unless it was named."""
    root, names = Path(spec.root).resolve(), set(spec.files) - set(withheld_from(spec, hidden))
    own, named = {root / name for name in names}, "" if spec.is_submission else spec.target
    return [name for name in sorted(names) if (root / name).resolve() in own or name == named]


def own_named_files(spec: BotSpec) -> list[Path]:
    """List the files that a bot names which are no part of the system, Python or the arena."""
    return [path for path in named_files(spec) if not _is_shared(path)]


def check_sandbox() -> None:
    """Refuse, before anything is played, if bots cannot be confined here."""
    if not shutil.which("bwrap"):
        raise HostError(
            "The sandbox needs bubblewrap, which is not installed. On Debian or Ubuntu: "
            "apt-get install bubblewrap. It exists only for Linux."
        )
    trial = run_in_sandbox([PYTHON, "-P", "-c", "import arena"])
    if trial.returncode:
        raise _does_not_work(last_line(trial.stderr) or f"it ended with status {trial.returncode}")


def run_in_sandbox(command: list[str]) -> CompletedProcess[str]:
    """Run a command in a sandbox that has no bot."""
    return run_trial([*_bubblewrap(_shared_mounts([])), *command], _environment())


def _does_not_work(complaint: str) -> HostError:
    fitting = (advice for signs, advice in _ADVICE.items() if any(x in complaint for x in signs))
    advice = next(fitting, _ANY_ADVICE if complaint.startswith("bwrap") else "")
    return HostError(f"The sandbox does not work here: {complaint}. {advice}".strip())


def _environment() -> dict[str, str]:
    return {
        "PATH": os.environ.get("PATH", os.defpath),
        "PYTHONPATH": os.environ.get("PYTHONPATH", ""),
        **{name: os.environ[name] for name in os.environ.keys() & {"KERAS_BACKEND"}},
        "PYTHONUSERBASE": site.getuserbase(),
        "HOME": "/tmp",
        "TMPDIR": "/tmp",
        "LANG": "C.UTF-8",
        **CHILD_ENVIRONMENT,
    }


def _bubblewrap(mounts: list[str]) -> list[str]:
    walls = [
        "--unshare-ipc",
        "--unshare-net",
        "--unshare-pid",
        "--unshare-uts",
        "--die-with-parent",
    ]
    own_user = ["--unshare-user", "--disable-userns", "--cap-drop", "ALL", "--chdir", HOME]
    files = ["--proc", "/proc", "--dir", HOME, *mounts, "--remount-ro", "/dev", "--remount-ro", "/"]
    if not _is_real_root():
        return ["bwrap", *walls, *files, *own_user, "--"]
    # The kernel puts no limit on root's processes, even in a user namespace. So root only builds
    # the walls, and a second bubblewrap inside them runs as a user that nobody else is.
    user = str(2**30 + secrets.randbelow(2**30))
    return [
        "bwrap", *walls, *files, "--",
        "setpriv", "--reuid", user, "--regid", user, "--clear-groups",
        "bwrap", "--dev-bind", "/", "/", *own_user, "--",
    ]  # fmt: skip


def _servers_bubblewrap(mounts: list[str]) -> tuple[str, ...]:
    """Confine a fork server, since its forks keep what it has read and the files it has mapped.

    It keeps the machine's process ids, by which the arena knows those forks.
    """
    return ("bwrap", *mounts, "--bind", "/proc", "/proc", "--")


def _shared_mounts(hidden: Collection[Path], game_package: Path | None = None) -> list[str]:
    """The system, Python, the arena and an installed game, read-only; and empty scratch space."""
    shown = _shared_paths()
    if game_package:
        hidden = [path for path in hidden if path != game_package.resolve()]  # it may have a bot
        shown += [] if _is_shared(game_package) else [game_package]
    mounts = ["--dev", "/dev", *_scratch("/dev/shm"), *_scratch("/tmp")]
    for path in shown:
        mounts += _bind(path)
    for shared in shown:  # in case the hidden are kept somewhere like /usr/src
        real = f"{shared.resolve()}/"
        for path in hidden:
            if str(path).startswith(real) and path.exists():
                inside = str(shared / path.relative_to(real))
                empty_folder = ["--tmpfs", inside, "--remount-ro"]
                mounts += [*(empty_folder if path.is_dir() else ["--ro-bind", "/dev/null"]), inside]
    return mounts


def _shared_paths() -> list[Path]:
    python = (sys.base_prefix, sys.prefix, site.getusersitepackages())
    paths = [
        *(Path(os.path.normpath(each)) for each in (*_SYSTEM, *_JAVAS_SETTINGS, *python)),
        *map(_package_folder, OUR_PACKAGES),
    ]
    paths = [path for path in dict.fromkeys(paths) if path.exists()]
    return [path for path in paths if set(paths).isdisjoint(path.parents)]


def _is_shared(path: Path) -> bool:
    return any(path.is_relative_to(shared) for shared in _shared_paths())


def _package_folder(name: str) -> Path:
    found = find_spec(name)
    assert found
    return Path(str(found.origin)).parent


def _scratch(folder: str, size: int = SCRATCH_BYTES) -> list[str]:
    return ["--perms", "1777", "--size", str(size), "--tmpfs", folder]


def _bind(path: Path) -> list[str]:
    return [*_folder_of(path), "--ro-bind", str(path), str(path)]


def _folder_of(path: Path) -> list[str]:
    # Left to itself, bubblewrap would make the folders above a mount for their owner alone.
    return ["--perms", "0755", "--dir", str(path.parent)]


def _pack(file: BinaryIO, root: Path, names: list[str]) -> int:
    """Write an archive for the bot's process to unpack, and return the room that it will need."""
    with tarfile.open(fileobj=file, mode="w") as archive:
        for name in names:
            with _opened(root / name) as source:
                member, status = tarfile.TarInfo(name), os.fstat(source.fileno())
                member.size, member.mtime, member.mode = status.st_size, int(status.st_mtime), 0o755
                archive.addfile(member, source)
    file.flush()
    return file.tell() + len(names) * resource.getpagesize()


def _opened(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except FileNotFoundError:
        raise HostError(f"{path} was removed during the tournament.") from None


def _is_real_root() -> bool:
    return os.geteuid() == 0 and Path("/proc/self/uid_map").read_text().split()[1] == "0"
