"""Turning a group of declared options into a command's flags."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

import click

from arena.options.option import Option, declared

Command = TypeVar("Command", bound=Callable[..., Any])


def flags(
    *groups: type, without: Collection[str] = (), **reworded: dict[str, str]
) -> Callable[[Command], Command]:
    """Give a command a flag for each option. It receives None for those that are not given.

    `reworded` replaces an option's `help` or `usually`, where this command differs from the rest.
    """

    def decorate(command: Command) -> Command:
        for group in reversed(groups):
            for name, option in reversed(declared(group).items()):
                if name not in without:
                    changes: dict[str, Any] = reworded.get(name, {})
                    command = _flag(name, option._replace(**changes))(command)
        return command

    return decorate


class _Flag(click.Option):
    """Writes its help only when asked, since that may mean loading every game."""

    def __init__(self, *names: Any, option: Option, **how: Any) -> None:
        super().__init__(*names, **how)
        self._option = option

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        self.help = help_of(self._option)
        return super().get_help_record(ctx)


def help_of(option: Option) -> str:
    words = option.description + " May be repeated." * option.repeats
    return f"{words}  [default: {option.usual}]".strip() if option.usual else words


def _flag(name: str, option: Option) -> Callable[[Command], Command]:
    word = name.replace("_", "-")
    if option.types == (bool,):
        flag = f"--{word}" if option.default is False else f"--{word}/--no-{word}"
        return click.option(flag, cls=_Flag, option=option, is_flag=True, default=None)
    return click.option(
        f"--{word}",
        cls=_Flag,
        option=option,
        type=option.types[0] if option.types in ((int,), (float,)) else str,
        metavar=option.metavar,
        multiple=option.repeats,
    )
