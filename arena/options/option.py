"""How an option is declared, and how a group of them is read.

A group is a `TypedDict` whose fields are `Annotated` with an `Option`. The field's name is the
keyword, the config file's key, the HTTP field and, with dashes, the flag.
"""

from collections.abc import Callable, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin

from arena.errors import ArenaError, did_you_mean
from arena.options import values


class Option(NamedTuple):
    """What there is to say of an option, besides its name and type."""

    metavar: str = ""
    help: str | Callable[[], str] = ""  # a function, if it must look the games up
    read: Callable[[str, Any], Any] | None = None  # checks a name's value; reads its own result too
    default: Any = None  # as a user would give it
    usually: str = ""  # the default in words, where no one value says it
    repeats: bool = False
    type: Any = None  # filled in from the field

    @property
    def description(self) -> str:
        return self.help if isinstance(self.help, str) else self.help()

    @property
    def usual(self) -> str:
        """The default as help shows it, if there is one to show."""
        if self.usually or self.default is False or self.default in (None, ()):
            return self.usually
        return str(self.default).removesuffix(".0")

    @property
    def types(self) -> tuple[Any, ...]:
        """The types that it takes, besides None."""
        is_union = get_origin(self.type) in (Union, UnionType)
        members = get_args(self.type) if is_union else (self.type,)
        return tuple(member for member in members if member is not NoneType)

    @property
    def choices(self) -> tuple[str, ...]:
        """The words that it takes, if its type lists them."""
        return get_args(self.types[0]) if get_origin(self.types[0]) is Literal else ()

    def checked(self, name: str, value: object) -> Any:
        """Turn a value, as people type it or a file holds it, into the one that is used."""
        if self.read:
            return self.read(name, value)
        return values.one_of(name, value, self.choices) if self.choices else value


@cache
def declared(group: type) -> dict[str, Option]:
    """List a group's options by name, in the order in which help shows them."""
    return {
        name: field.__metadata__[0]._replace(type=field.__origin__)
        for name, field in group.__annotations__.items()
    }


class Given(dict[str, Any]):
    """The options that were given, checked. Looking up any other returns its default."""

    def __init__(
        self, group: type, options: Mapping[str, Any] = {}, refusal: str = "There is no option"
    ) -> None:
        self._group, known = group, declared(group)  # only the group can be pickled
        for name, value in without_nones(options).items():
            if name not in known:
                raise ArenaError(f"{refusal} {name!r}. {did_you_mean(name, known)}")
            value = known[name].checked(name, value)
            if value or not known[name].repeats:
                self[name] = value

    def __missing__(self, name: str) -> Any:
        option = declared(self._group)[name]
        return None if option.default is None else option.checked(name, option.default)

    def among(self, *groups: type) -> dict[str, Any]:
        """Pick the given options that belong to these groups."""
        return {name: self[name] for group in groups for name in declared(group) if name in self}


def without_nones(options: Mapping[str, Any]) -> dict[str, Any]:
    """Drop the options that are None, which everywhere means "not given"."""
    return {name: value for name, value in options.items() if value is not None}
