"""Connections to PostgreSQL: they wait out a restart, and carry values as SQLite's do."""

import logging
import re
import time
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.string import StrDumperUnknown

from storage import StorageError
from storage.backend import Row
from storage.locations import UNREADABLE_URL, PostgresUrl

log = logging.getLogger("arena.storage")

RESTART_WAIT = 60  # seconds
_DEFAULTS = {"connect_timeout": 10, "keepalives_idle": 30, "application_name": "arena"}


class UnreachableError(Exception):
    pass


class Connector:
    def __init__(self, url: PostgresUrl) -> None:
        self._name = url.shown
        try:
            given = conninfo_to_dict(url.whole)
        except (psycopg.Error, UnicodeError):  # its message quotes the URL
            raise StorageError(UNREADABLE_URL) from None
        self._options: dict[str, Any] = {**_DEFAULTS, **given, "client_encoding": "utf8"}
        # One deadline for an outage, however many wait. A wrong address is not waited for at all.
        self._give_up_at: float | None = 0

    def connect(self) -> psycopg.Connection[Row]:
        while True:
            try:
                # Each transaction sends its own BEGIN, along with its settings.
                connection = psycopg.connect(**self._options, autocommit=True)
            except (psycopg.OperationalError, UnicodeError) as error:
                self._wait_or_give_up(cause_of(error))
            else:
                self._give_up_at = None
                connection.adapters.register_dumper(str, _TextDumper)
                connection.adapters.register_loader("numeric", _NumberLoader)
                return connection

    def _wait_or_give_up(self, cause: str) -> None:
        if (deadline := self._give_up_at) is None:
            deadline = self._give_up_at = time.monotonic() + RESTART_WAIT
            log.warning("%s does not answer. Waiting up to %d seconds.", self._name, RESTART_WAIT)
        if time.monotonic() > deadline:
            raise UnreachableError(cause) from None
        time.sleep(0.2)


class _TextDumper(StrDumperUnknown):
    def dump(self, obj: str) -> Buffer | None:
        """Encode text without NULs, which any bot may print and PostgreSQL cannot hold."""
        return obj.replace("\0", "\N{REPLACEMENT CHARACTER}").encode()


class _NumberLoader(Loader):
    def load(self, data: Buffer) -> int | float:
        """Read a number as an int if it is whole, and never as a Decimal."""
        whole, _, fraction = (text := bytes(data)).partition(b".")
        return float(text) if fraction or not whole[-1:].isdigit() else int(whole)


def is_lost(error: BaseException | None) -> bool:
    """Say whether the server never answered, shut down, or its link broke."""
    if not isinstance(error, psycopg.OperationalError):
        return False
    return error.sqlstate is None or error.sqlstate.startswith(("08", "57P"))


def cause_of(error: BaseException | None) -> str:
    """Give an error's cause in one line, with no statement or data in it."""
    primary = error.diag.message_primary if isinstance(error, psycopg.Error) else None
    return re.sub(r"^connection.* failed: (FATAL: +)?", "", primary or str(error).split("\n")[0])
