"""Going on with bots that were given as Python objects, whose code no database holds."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from shlex import quote

from arena.errors import ArenaError
from arena.plugins.spec import BotSpec


def with_its_object(stored: BotSpec, given: Iterable[BotSpec]) -> BotSpec:
    """Give a stored bot the object that it was, if that has been `given` again."""
    for spec in given:
        if spec.kind == "object" and spec.identity == stored.identity:
            return spec._replace(label=stored.label, label_is_given=stored.label_is_given)
    return stored


def check_objects_given(specs: Iterable[BotSpec], event: str, call: str) -> None:
    """Refuse to go on without an object. `call` shows how to give it."""
    if missing := [spec.label for spec in specs if spec.kind == "object" and not spec.pickled]:
        raise ArenaError(
            f"The database holds no code of {', '.join(missing)}, which {event} got from Python. "
            f"Give the same again, with its code and state as they were: arena.{call}"
        )


def how_to_resume(command: str, flags: str, event: int, specs: Iterable[BotSpec]) -> str:
    """Say how to go on after a break: by a command, unless a bot has to be given again."""
    if any(spec.kind == "object" for spec in specs):
        return f"call it again with the same bots, the same db and resume={event}"
    return f"arena {command} {flags}"


@contextmanager
def resumable(command: str, db: str, event: int, specs: Iterable[BotSpec]) -> Iterator[None]:
    """Add to whatever stops an event's matches how to go on with them."""
    try:
        yield
    except BaseException as error:
        flags = f"--resume --tournament {event} --db {quote(db)}"
        how = how_to_resume(command, flags, event, specs)
        error.add_note(f"Finished matches are stored. To play the rest: {how}")
        raise
