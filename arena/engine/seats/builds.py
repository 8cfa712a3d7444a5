"""Building a program, once for each version, in a seat like the one that it will play in."""

import re
import shlex
from base64 import b64decode
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path, PurePosixPath
from shutil import copyfile, which
from time import monotonic
from typing import NamedTuple

from arena.engine.seats.blame import check_failure_to_load
from arena.engine.seats.build_cache import Entry, entry_for
from arena.engine.seats.family import START_SECONDS, run_trial
from arena.engine.seats.process import ProcessSeat
from arena.engine.seats.sandbox import run_in_sandbox
from arena.engine.seats.seat import FaultError, HostError, Limits, last_line, on_the_host
from arena.errors import ArenaError
from arena.plugins.files import MAX_FILES
from arena.plugins.programs import read_manifest
from arena.plugins.spec import BotSpec

# They do not follow an event's limits, so that one build serves every event.
BUILD_SECONDS, BUILD_MEGABYTES = 60, 1024
BUILD_LIMITS = Limits(load_time=BUILD_SECONDS, memory_limit=BUILD_MEGABYTES)
# A program that was admitted has been built in time once, so a busy machine must not now fail it.
REBUILD_SECONDS = 600
REBUILD_LIMITS = BUILD_LIMITS._replace(load_time=REBUILD_SECONDS)
MAX_BUILT_BYTES = 100 * 2**20  # the whole folder, afterwards
MAX_LOG = 20_000  # bytes; a compiler's first complaints are the ones that matter

_MAX_PATH = 255  # bytes
_PLAIN_NAME = re.compile(r"\w[\w+.-]*(?=\s|$)")
_JAVAS_NOTICE = re.compile(r"Picked up JAVA_TOOL_OPTIONS: .*\n")
_found_tools: set[tuple[str, str]] = set()  # each with the isolation that it was found under


class MissingToolError(ArenaError):
    """A program needs a compiler or a runtime that this machine lacks."""


class Build(NamedTuple):
    spec: BotSpec  # which has the built files, unless it failed
    log: str = ""
    failure: FaultError | None = None  # which says nothing of the log


def build(
    spec: BotSpec,
    isolation: str,
    seat_for: Callable[[BotSpec, Limits], ProcessSeat],
    is_admitted: bool,
) -> Build:
    """Build a copy of a program's files, or find the one that was built before."""
    manifest = read_manifest(root := Path(spec.root))
    _check_tool(shlex.split(manifest.run)[0], spec, isolation)
    with on_the_host(f"build {spec.label}"), entry_for(root, spec.files, isolation) as entry:
        if not (record := entry.read()):
            _check_tool(manifest.build, spec, isolation)
            entry.clear()
            _copy(root, spec.files, entry.scratch if manifest.build else entry.folder)
            made = Build(spec)
            if manifest.build:
                limits = REBUILD_LIMITS if is_admitted else BUILD_LIMITS
                seat = seat_for(spec._replace(root=str(entry.scratch)), limits)
                made = _build_in(seat, manifest.build, entry)
            if made.failure:
                entry.clear()  # and not remembered: the machine may only have been busy
                return made._replace(spec=spec)
            record = entry.finish(sorted(made.spec.files), made.log)
    return Build(spec._replace(root=str(entry.folder), files=tuple(record.files)), record.log)


def without_notices(output: str) -> str:
    """Drop the line in which Java repeats the options that the arena gave it."""
    return _JAVAS_NOTICE.sub("", output)


def _check_tool(command: str, spec: BotSpec, isolation: str) -> None:
    """Look for a command's first word where the bot will, if that word names an installed tool."""
    if not (named := _PLAIN_NAME.match(command)) or (tool := named[0], isolation) in _found_tools:
        return
    search = ["/bin/sh", "-c", 'command -v "$1" || exit 127', "sh", tool]
    trial = run_in_sandbox(search) if isolation == "sandbox" else run_trial(search)
    if trial.returncode != 127:  # any other failure is the sandbox's, which the seat will report
        _found_tools.add((tool, isolation))
    elif which(tool):
        raise MissingToolError(
            f"{spec.label} needs {tool}, which is installed where the sandbox cannot see it. "
            "Install it under /usr, as the system's own packages do."
        )
    else:
        hint = f" For a file of its own, write ./{tool}." * (
            tool in spec.files or any(Path(name).stem == tool for name in spec.files)
        )
        raise MissingToolError(f"{spec.label} needs {tool}, which is not installed here.{hint}")


def _copy(root: Path, names: Sequence[str], folder: Path) -> None:
    for name in names:
        copyfile(root / name, _new_file(folder / name))


def _new_file(path: Path) -> Path:
    """Make a file that can be run, since a zip does not say which ones should be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o755)
    return path


def _build_in(seat: ProcessSeat, command: str, entry: Entry) -> Build:
    made = Build(seat.spec)
    with closing(seat):
        _start_shell(seat)
        try:
            if status := seat.load("build", command):
                raise FaultError("crash", f"ended with status {status!s:.10}")
            made = Build(seat.spec._replace(files=_fetch_files(seat, entry.folder)))
        except FaultError as fault:
            check_failure_to_load(seat, fault)
            late = f"took over {seat.limits.load_time:g} s"
            cause = late if fault.kind == "timeout" else fault.detail
            made = made._replace(failure=FaultError(fault.kind, f"its build failed: {cause}", True))
    output = seat.take_output().replace("\0", "")
    cut = "\n(The rest of the log is left out.)" * (len(output.encode()) > MAX_LOG)
    return made._replace(log=without_notices(output[:MAX_LOG]) + cut)


def _start_shell(seat: ProcessSeat) -> None:
    """Start the shell before it is told the command, so that any failure is surely the arena's."""
    seat.open(seed=0)
    assert seat.channel
    seat.channel.max_output = MAX_LOG
    try:
        seat.load("start_shell", seconds=START_SECONDS)
    except FaultError as fault:
        seat.close()
        cause = last_line(seat.take_output()) or fault.detail
        raise HostError(f"The arena cannot start a shell for a build: {cause}.") from None


def _fetch_files(seat: ProcessSeat, folder: Path) -> tuple[str, ...]:
    """Copy out what a build has left. Its process has run a stranger's code, so is not trusted."""
    files: set[PurePosixPath] = set()
    folders: set[PurePosixPath] = set()
    size, deadline = 0, monotonic() + seat.limits.load_time
    while (piece := seat.load("next_piece", seconds=deadline - monotonic())) is not None:
        if monotonic() > deadline:
            raise FaultError("timeout", "")
        path, data = _read_piece(piece)
        files.add(path)
        folders.update(path.parents)
        if path in folders or files.intersection(path.parents):
            raise FaultError("illegal", "left a file and a folder with the same name")
        if (size := size + len(data)) > MAX_BUILT_BYTES or len(files) + len(folders) > MAX_FILES:
            most = f"{MAX_BUILT_BYTES // 2**20} MB or {MAX_FILES:,} files"
            raise FaultError("illegal", f"left more than {most}")
        with _new_file(folder / path).open("ab") as file:
            file.write(data)
    return tuple(map(str, files))


def _read_piece(piece: object) -> tuple[PurePosixPath, bytes]:
    match piece:
        case [str(name), str(text)] if name.isprintable() and len(name.encode()) <= _MAX_PATH:
            path = PurePosixPath(name)
            if not (path.is_absolute() or ".." in path.parts):
                try:
                    return path, b64decode(text)
                except ValueError:
                    pass
    raise FaultError("illegal", "left a file whose name is too long or cannot be printed")
