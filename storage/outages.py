"""Riding through a restart of the database's server."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from storage import StorageError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

RETRIES = 5  # each waits for the server to be back, so one restart takes one


class ConnectionLostError(StorageError):
    """A connection lost in a transaction, which may or may not have been committed."""


def retried(transaction: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Retry a transaction after a lost connection. It must do no harm if it runs twice."""

    @wraps(transaction)
    def run(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        for _ in range(RETRIES):
            try:
                return transaction(*arguments, **options)
            except ConnectionLostError:
                continue
        return transaction(*arguments, **options)

    return run
