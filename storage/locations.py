"""What `--db` names, and how to show it with no password."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from storage import StorageError

# Stricter than libpq, which would take the end of `p@ss` for the host, and name it in its errors.
_POSTGRES_URL = re.compile(
    r"(?:(?P<user>[^:@/?]*)(?::[^@/?]*)?@)?"
    r"(?P<place>(?:(?:\[[^]@/]*]|[^][:@/?,]*)(?::\d*)?(?:,|(?=[/?]|$)))+(?:/[^@?]*)?)"
    r"(?:\?(?P<options>[^@]*))?"
)
_SECRET_OPTION = re.compile(r"(password|secret|_key)\s*=", re.IGNORECASE)
_MISTYPED_URL = re.compile(r":.*@|password\s*=|(^|/)postgres(ql)?:", re.IGNORECASE)
_PASSWORDS = re.compile(r"(postgres[\w+]*:/*[^\s:/@]*:)\S*(?=@)|(password=)\S+", re.IGNORECASE)

UNREADABLE_URL = (
    "The database URL cannot be read. Write it as postgresql://USER@HOST:PORT/NAME, with only"
    " libpq's options after a ?. A password follows USER and a colon, with any @ / ? % & or space"
    " percent-encoded (@ is %40)."
)


@dataclass(frozen=True)
class PostgresUrl:
    shown: str
    whole: str = field(repr=False)

    def __str__(self) -> str:
        return self.shown


def locate(location: str) -> Path | PostgresUrl:
    scheme, is_url, rest = location.strip().partition("://")
    kind = scheme.lower().partition("+")[0]
    if not is_url:
        if _MISTYPED_URL.search(location) and not os.path.exists(location):
            raise StorageError(UNREADABLE_URL)
        return _file(location)
    if kind in ("postgresql", "postgres"):
        return _postgres_url(rest)
    if kind == "sqlite":
        return _file(_path_in(location))
    if not kind.isalnum():
        raise StorageError(UNREADABLE_URL)
    raise StorageError(f"Only SQLite and PostgreSQL are supported, not {kind}.")


def without_passwords(message: str) -> str:
    """Mask passwords in a message, which may quote a URL that was typed in the wrong place."""
    return _PASSWORDS.sub(r"\1\2***", message)


def _postgres_url(rest: str) -> PostgresUrl:
    if not (parts := _POSTGRES_URL.fullmatch(rest)):
        raise StorageError(UNREADABLE_URL)
    options = (parts["options"] or "").split("&")
    query = "&".join(x for x in options if not _SECRET_OPTION.search(unquote(x)))
    user = f"{parts['user']}@" if parts["user"] else ""
    shown = f"postgresql://{user}{parts['place']}{'?' if query else ''}{query}"
    if _SECRET_OPTION.search(unquote(shown)):  # as after a & that should have been a ?
        raise StorageError(UNREADABLE_URL)
    return PostgresUrl(shown, f"postgresql://{rest}")


def _path_in(url: str) -> str:
    from sqlalchemy import make_url
    from sqlalchemy.exc import ArgumentError

    try:
        return make_url(url).database or ""
    except (ArgumentError, ValueError):
        raise StorageError("The database URL cannot be read.") from None


def _file(path: str) -> Path:
    if path in ("", ":memory:"):
        raise StorageError("The database must be a file, such as arena.db.")
    return Path(os.path.expanduser(path)).resolve()
