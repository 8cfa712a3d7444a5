"""The options of `arena tune`, and those of a bot that it searches, with their values."""

from collections.abc import Mapping, Sequence
from math import floor, inf, isclose, isfinite, log10
from numbers import Integral, Real
from typing import Annotated, Any, NamedTuple, TypedDict

from arena.errors import ArenaError
from arena.options.events import MAX_HANDS, VersionOptions
from arena.options.option import Option
from arena.options.shared import FROM_COSTS
from arena.options.values import bots, within
from arena.plugins.given import Bots
from arena.plugins.spec import OptionValue
from arena.plugins.syntax import option_value, split_choices

Values = str | range | tuple[float, float] | list[Any]
Parameters = str | Sequence[str] | Mapping[str, Values]

MAX_PARAMETERS, MAX_CHOICES = 12, 20
LARGEST = 10**12

_FORMS = "NAME=LOW:HIGH, or NAME=a/b/c for a choice"


class Parameter(NamedTuple):
    """An option with its `choices`, or else a range. That is of whole numbers if its ends are."""

    name: str
    low: float = 0
    high: float = 0
    choices: Sequence[OptionValue] = ()

    @property
    def is_whole(self) -> bool:
        return not self.choices and isinstance(self.low, int)

    @property
    def size(self) -> float:
        """How many values it has."""
        return len(self.choices) or (self.high - self.low + 1 if self.is_whole else inf)

    @property
    def in_words(self) -> str:
        if self.choices:
            return " or ".join(map(str, self.choices))
        return f"{self.low:g} to {self.high:g}" + ", whole numbers" * self.is_whole

    def value_at(self, place: float) -> OptionValue:
        """Return the value at a place in its range, or in its list of choices.

        A real number is rounded to between 100 and 1,000 steps, which is finer than hands can tell.
        """
        if self.choices:
            return self.choices[round(place)]
        if self.is_whole:
            return round(place)
        decimals = 2 - floor(log10(self.high - self.low))
        return min(max(round(float(place), decimals) + 0.0, self.low), self.high)

    def place_of(self, value: Any) -> float:
        return list(self.choices).index(value) if self.choices else float(value)


def parameters(_name: str, given: object) -> list[Parameter]:
    """Read texts such as `size=0.5:2`, or a mapping from names to ranges and lists of choices."""
    if isinstance(given, Mapping):
        found = [_parameter(str(name), values) for name, values in given.items()]
    else:
        texts = given if isinstance(given, list | tuple) else [given]
        found = [x if isinstance(x, Parameter) else _from_text(str(x)) for x in texts]
    names = [each.name for each in found]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ArenaError(f"The option {twice[0]} is to be tuned twice. Give it one --param.")
    if len(found) > MAX_PARAMETERS:
        raise ArenaError(f"At most {MAX_PARAMETERS} options can be tuned at once.")
    return sorted(found)  # so that the order in which they were typed changes nothing


class _SearchOptions(TypedDict, total=False):
    param: Annotated[
        Parameters | None,
        Option(
            "NAME=VALUES",
            "An option to tune, with a range as in size=0.5:2, or choices as in size=1/2/4.",
            parameters,
            (),
            repeats=True,
        ),
    ]
    against: Annotated[
        Bots | None,
        Option("BOT", "An opponent to tune against.", bots, (), "the untuned bot", repeats=True),
    ]
    hands: Annotated[
        int | None,
        Option(
            "N",
            "The hands in all, for the search and for measuring its winner.",
            within(1, MAX_HANDS),
            usually=FROM_COSTS,
        ),
    ]


class TuneOptions(_SearchOptions, VersionOptions):
    """The options of `arena tune`."""


def _from_text(text: str) -> Parameter:
    name, equals, values = text.partition("=")
    if not equals:
        raise ArenaError(f"--param {text} has no values. Write {_FORMS}.")
    return _parameter(name.strip(), values)


def _parameter(name: str, values: object) -> Parameter:
    if not name.isidentifier():
        raise ArenaError(f"{name!r} cannot be the name of an option. Write {_FORMS}.")
    match values:
        case str() if len(choices := split_choices(values)) > 1 or ":" not in values:
            return _choice(name, list(map(option_value, choices)))
        case str():
            return _range(name, [option_value(end.strip()) for end in values.split(":")])
        case tuple():
            return _range(name, values)
        case range(start=start, stop=stop, step=1) if stop != start + 2:
            return _range(name, [start, stop - 1])
        case list() | range():
            return _choice(name, values)
    raise ArenaError(f"Give {name} a range as (low, high), or a list of choices.")


def _range(name: str, ends: Sequence[Any]) -> Parameter:
    numbers = [end for end in ends if isinstance(end, Real) and not isinstance(end, bool)]
    if not len(ends) == len(numbers) == 2 or not all(abs(end) <= LARGEST for end in ends):
        raise ArenaError(
            f"The range of {name} must be two numbers, as in {name}=0.5:2, within ±{LARGEST:.0e}."
        )
    low, high = ends
    if low >= high:
        raise ArenaError(f"The range of {name} is empty: {low} is not below {high}.")
    # 0:1 nearly always means a chance, and 0/1 is there for the rest.
    if all(isinstance(end, Integral) for end in ends) and (low, high) != (0, 1):
        return Parameter(name, int(low), int(high))
    if isclose(low, high, abs_tol=1 / LARGEST):  # it might not hold a round's distinct values
        raise ArenaError(f"The range of {name} is too narrow to search.")
    return Parameter(name, float(low), float(high))


def _choice(name: str, given: Sequence[Any]) -> Parameter:
    if not 2 <= len(given) <= MAX_CHOICES:
        raise ArenaError(f"Give {name} from 2 to {MAX_CHOICES} choices, or a range: {_FORMS}.")
    choices = [each.item() if hasattr(each, "dtype") else each for each in given]  # from numpy
    for each in choices:
        if not (isfinite(each) if type(each) is float else type(each) in (str, int, bool)):
            raise ArenaError(f"A choice is a number, a text, True or False. {name} has {each!r}.")
        if each == "" or choices.count(each) > 1:
            raise ArenaError(f"The choices of {name} must all differ, and none can be empty.")
    return Parameter(name, choices=tuple(choices))
