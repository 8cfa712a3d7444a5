"""From what each student handed in to a bot in a folder of its own, and where that bot may run."""

import logging
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from arena._support.unpacking import check_extent, path_inside, unpack
from arena.engine.matches.referee import FORFEITS
from arena.engine.seats.isolation import Isolation
from arena.engine.seats.programs import LOG_HEADING
from arena.engine.seats.sandbox import check_sandbox
from arena.engine.seats.seat import HostError, last_line, on_the_host
from arena.errors import ArenaError
from arena.lab.grading.downloads import HandIn, hand_ins
from arena.plugins.files import files_under, is_clutter
from arena.plugins.folders import folder_as_one_bot, main_files, sole_main_file
from arena.plugins.spec import MANIFEST, BotSpec
from arena.plugins.syntax import MAX_LABEL_LENGTH
from arena.plugins.versions import with_version

log = logging.getLogger("arena")

MAX_ZIPS = 5  # that are opened in the search for one entry's bot
NAMES_LISTED = 5

NO_SANDBOX = (
    "THE ENTRIES RUN WITHOUT A SANDBOX. Each can read and change your files, see the other "
    "entries, and cheat."
)


class Entry(NamedTuple):
    name: str
    folder: Path  # which has its files, and nobody else's
    spec: BotSpec | None = None
    defect: str = ""  # why it has no bot

    def in_own_words(self, text: str) -> str:
        """Name files in a message as the student did, without the folder that we gave them."""
        return text.replace(f"{self.folder}/", "")


class EntriesConfined(Isolation):
    """The sandbox for entries alone. The teacher's baselines need none, and are quicker without."""

    def confines(self, spec: BotSpec) -> bool:
        return spec.is_submission


@contextmanager
def entries_in(download: Path, skipped: Collection[Path] = ()) -> Iterator[list[Entry]]:
    """Unpack a class for a while. Each entry is alone in a temporary folder of its own.

    So it cannot import a classmate's file by accident, or change the download.
    """
    with ExitStack() as cleanup:
        entries = []
        with hand_ins(download, skipped) as handed_in:
            for hand_in in handed_in:
                with on_the_host("make a temporary folder"):
                    scratch = TemporaryDirectory(prefix="arena-entry-", ignore_cleanup_errors=True)
                entries.append(_entry_of(hand_in, Path(cleanup.enter_context(scratch), "entry")))
        yield entries


def confining(policy: Isolation) -> Isolation:
    """Put entries in the sandbox, unless a level was asked for. Warn if they are not in one."""
    why = f"That is what --isolation {policy.level} asks for."
    if policy.level == "auto":
        try:
            check_sandbox()
            return EntriesConfined(*policy)
        except HostError as error:
            why = str(error)
    if policy.level != "sandbox":
        log.warning("%s %s", NO_SANDBOX, why)
    return policy


def cause_of(detail: str) -> str:
    """Reduce a fault to one line, for a table: a traceback's last, and nothing of a build's log."""
    return last_line(detail.removesuffix(FORFEITS).partition(LOG_HEADING)[0]) + "."


def _entry_of(hand_in: HandIn, folder: Path) -> Entry:
    entry = Entry(hand_in.name, folder)
    try:
        _write(hand_in, folder)
        spec = _bot_in(folder)._replace(
            label=hand_in.name[:MAX_LABEL_LENGTH], label_is_given=True, is_submission=True
        )
        return entry._replace(spec=with_version(spec))
    except HostError:
        raise
    except ArenaError as error:
        return entry._replace(defect=entry.in_own_words(str(error)))


def _write(hand_in: HandIn, folder: Path) -> None:
    check_extent([file.size for file in hand_in.files.values()])
    folder.mkdir()
    for name, file in hand_in.files.items():
        path = folder / path_inside(str(name))
        try:
            content = file.read()
        except OSError as error:
            raise ArenaError(f"{name} cannot be read: {error.strerror}.") from None
        with _writing():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


@contextmanager
def _writing() -> Iterator[None]:
    """Tell names that clash, which are the entry's fault, from a full disk, which is not."""
    with on_the_host("unpack an entry"):
        try:
            yield
        except (FileExistsError, IsADirectoryError, NotADirectoryError):
            raise ArenaError("It has a file and a folder with the same name.") from None


def _bot_in(folder: Path) -> BotSpec:
    """Find the bot, and open zips only while there is none: a bot's weights may be a zip too."""
    opened = 0
    while not main_files(_inside_wrappers(folder)) and (zips := _zips_in(folder)):
        if (opened := opened + len(zips)) > MAX_ZIPS:
            raise ArenaError(f"Its bot must be found within {MAX_ZIPS} zips.")
        for path in zips:
            with _writing():
                content = path.read_bytes()
                path.unlink()
                unpack(content, path.with_suffix(""))
    own = _inside_wrappers(folder)
    if not any(path.name.endswith((".py", MANIFEST)) for path in files_under(own)):
        files = sorted(str(path.relative_to(own)) for path in files_under(own))
        listed = ", ".join(files[:NAMES_LISTED]) + ", …" * (len(files) > NAMES_LISTED)
        raise ArenaError(f"It has no .py file and no {MANIFEST}{f', only {listed}' * bool(files)}.")
    sole_main_file(own)
    return folder_as_one_bot(own)


def _zips_in(folder: Path) -> list[Path]:
    return sorted(path for path in files_under(folder) if path.suffix.lower() == ".zip")


def _inside_wrappers(folder: Path) -> Path:
    """Go down through folders that hold only another, until a bot is within reach."""
    inside = [path for path in folder.iterdir() if not is_clutter(path)]
    is_a_wrapper = len(inside) == 1 and inside[0].is_dir() and not main_files(folder)
    return _inside_wrappers(inside[0]) if is_a_wrapper else folder
