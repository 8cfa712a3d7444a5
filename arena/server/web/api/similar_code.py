"""Code that teams share. All of this is for the organiser."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from arena.analysis.similarity import Origin
from arena.server.season import archives, similar_code
from arena.server.web.access import Id, OfAssignment, Organiser, Site, ready
from arena.server.web.bodies import FILE_AS_BODY, body_of
from storage.starters import save_starter

router = APIRouter(prefix="/assignments/{assignment}", tags=["Similar code"])


class ComparedUpload(BaseModel):
    id: int = Field(description="The submission's.")
    name: str = Field(description="The team's.")


class SimilarPair(BaseModel):
    first: ComparedUpload
    second: ComparedUpload
    first_share: float = Field(description="Of its code, starters aside, that the second has too.")
    second_share: float


class SimilarCode(BaseModel):
    compared: int = Field(description="Uploads: each team's current one.")
    identical: list[list[ComparedUpload]] = Field(description="Only a group's first is in `pairs`.")
    pairs: list[SimilarPair] = Field(description="The most alike first.")
    more_pairs: int = Field(description="How many are left out.")
    only_starter: list[ComparedUpload]
    cut_short: list[ComparedUpload] = Field(description="Those with more code than is compared.")


class MarkedFile(BaseModel):
    path: str
    lines: Sequence[tuple[Origin, str]] = Field(description="Each after own, shared or starter.")


class Side(BaseModel):
    upload: ComparedUpload
    files: list[MarkedFile] = Field(description="Those that share any line.")


@router.get("/similar-code")
async def find_similar_code(site: Site, _: Organiser, assignment: OfAssignment) -> SimilarCode:
    """Identical uploads, and pairs that are alike after renaming. Starters' code is ignored."""
    asking = (site.database, site.reader, assignment.id)
    found = await ready(await run_in_threadpool(similar_code.findings_for, *asking))
    return SimilarCode.model_validate(found, from_attributes=True)


@router.get("/similar-code/{first}/{second}")
async def compare_uploads(
    site: Site, _: Organiser, assignment: OfAssignment, first: Id, second: Id
) -> list[Side]:
    """The code of two submissions, with the lines that they share."""
    asking = (site.database, site.reader, assignment.id, first, second)
    sides = await ready(await run_in_threadpool(similar_code.side_by_side, *asking))
    return [Side.model_validate(side, from_attributes=True) for side in sides]


@router.put("/starter", status_code=204, openapi_extra=FILE_AS_BODY)
async def set_starter(
    request: Request,
    site: Site,
    _: Organiser,
    assignment: OfAssignment,
    filename: Annotated[str, Query(description="It ends in .py or .zip.")],
) -> None:
    """Send the code that you handed out as the body, so that sharing it counts for nothing."""
    content = await body_of(request, archives.check_size)
    given = (site.database, assignment.id, filename, content)
    await run_in_threadpool(similar_code.set_starter, *given)


@router.delete("/starter", status_code=204)
def remove_starter(site: Site, _: Organiser, assignment: OfAssignment) -> None:
    """Ignore only what `arena new` writes."""
    save_starter(site.database, assignment.id, None)
