"""What the routes share: paging, times and refusals."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated, Generic, TypeVar

from fastapi import Depends, Query
from pydantic import AfterValidator, BaseModel, ConfigDict

T = TypeVar("T")

Time = Annotated[datetime, AfterValidator(lambda time: time.replace(tzinfo=UTC, microsecond=0))]

PAGE_SIZE, LARGEST_PAGE = 50, 200


class Asked(BaseModel):
    """A body. A mistyped field is refused, and not passed over."""

    model_config = ConfigDict(extra="forbid", str_max_length=200)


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
