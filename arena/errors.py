"""The errors that users are meant to read."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class ArenaError(Exception):
    """Something that the user can put right. The message names the cause."""


class TooLargeError(ArenaError):
    """It is past a limit on size."""


class ProgramEndedError(Exception):
    """A bot that is a separate program has stopped."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """The end of a message about a mistyped word: the nearest choice, or else all of them."""
    from difflib import get_close_matches

    choices = sorted(choices)
    if nearest := get_close_matches(word.lower(), choices, n=1, cutoff=0.5):
        return f"Did you mean {nearest[0]!r}?"
    return f"Choose from: {', '.join(choices)}."


@contextmanager
def hiding_passwords() -> Iterator[None]:
    """Mask the password in any error that quotes a database's URL, given in the wrong place."""
    try:
        yield
    except Exception as error:
        from storage.locations import without_passwords

        chain: list[BaseException] = [error]  # a traceback prints each cause too
        for each in chain:
            each.args = tuple(without_passwords(x) if isinstance(x, str) else x for x in each.args)
            if isinstance(each, OSError) and isinstance(each.filename, str):
                each.filename = without_passwords(each.filename)
            chain += [x for x in (each.__cause__, each.__context__) if x and x not in chain]
        raise
