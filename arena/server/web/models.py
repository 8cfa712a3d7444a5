"""What the routes share: paging, times, refusals and options."""

from collections.abc import Callable, Collection, Sequence
from datetime import UTC, datetime
from typing import Annotated, Any, Generic, Literal, TypeVar, Union, get_origin

from fastapi import Depends, Query
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, create_model

from arena.options.option import Option, declared

T = TypeVar("T")

Time = Annotated[datetime, AfterValidator(lambda time: time.replace(tzinfo=UTC, microsecond=0))]

PAGE_SIZE, LARGEST_PAGE = 50, 200


class Asked(BaseModel):
    """A body. A mistyped field is refused, and not passed over."""

    model_config = ConfigDict(extra="forbid", str_max_length=200)


Model = TypeVar("Model", bound=Asked)


def with_options(
    *groups: type, without: Collection[str] = ()
) -> Callable[[type[Model]], type[Model]]:
    """Give a model a field for each declared option, unless it has a stricter one of its own."""

    def extend(model: type[Model]) -> type[Model]:
        fields: dict[str, Any] = {
            name: _field(option)
            for group in groups
            for name, option in declared(group).items()
            if name not in without and name not in model.model_fields
        }
        naming: dict[str, Any] = {"__doc__": model.__doc__, "__module__": model.__module__}
        return create_model(model.__name__, __base__=model, **naming, **fields)

    return extend


def _field(option: Option) -> tuple[Any, Any]:
    """Make an optional field. Where Python also takes a path or a list, HTTP takes only text."""
    types = (each for each in option.types if get_origin(each) in (None, Literal, tuple))
    usual = f" Default: {option.usual}." if option.usual else ""
    return Union[*types, None], Field(None, description=f"{option.description}{usual}".strip())


class Refusal(BaseModel):
    detail: str


class Page(BaseModel, Generic[T]):
    items: list[T]
    next_page: int | None


class _Paging(BaseModel):
    page: int
    limit: int

    @property
    def skip(self) -> int:
        return (self.page - 1) * self.limit

    def part_of(self, everything: Sequence[T]) -> tuple[Sequence[T], int | None]:
        return self.first_of(everything[self.skip :])

    def first_of(self, rest: Sequence[T]) -> tuple[Sequence[T], int | None]:
        """The page, and the number of the next if `rest` goes on past it."""
        return rest[: self.limit], self.page + 1 if len(rest) > self.limit else None


async def _paging(
    page: Annotated[int, Query(ge=1, le=10**6)] = 1,
    limit: Annotated[int, Query(ge=1, le=LARGEST_PAGE)] = PAGE_SIZE,
) -> _Paging:
    return _Paging(page=page, limit=limit)


Paging = Annotated[_Paging, Depends(_paging)]
