"""The JSON API. A route's docstring is its description in /openapi.json."""

from codecs import BOM_UTF8
from itertools import chain, islice
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Depends
from fastapi.responses import PlainTextResponse, StreamingResponse
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, StrictInt

from namesakes.corrections import making
from namesakes.query import explain
from namesakes.query.changes import Changes, read_changes
from namesakes.query.corrections import Correction, list_corrections
from namesakes.query.explain import Explanation
from namesakes.query.export import as_csv, as_json_lines, export_rows
from namesakes.query.match import Match, match
from namesakes.query.pages import Page, get_page, pages_of, stored_text
from namesakes.query.people import Bearers, Person, find_people, get_person
from namesakes.query.suggestions import Suggestion, find_suggestions
from namesakes_services.api.parameters import Db, Limit, Offset, User

_LINES = 500  # of an export, sent at once


class Failure(BaseModel):
    detail: str


router = APIRouter(
    dependencies=[Depends(HTTPBearer(auto_error=False))],  # for the schema; the guard checks the token
    responses={"4XX": {"model": Failure, "description": "The request was refused, and nothing changed."}},
)


class Signed(BaseModel):
    model_config = ConfigDict(extra="forbid")
    by: str | None = None


class OfTwoPeople(Signed):
    person_id: StrictInt
    other_id: StrictInt


class OfPages(Signed):
    person_id: StrictInt
    page_ids: list[StrictInt]


class OfPage(Signed):
    page_id: StrictInt


class Pin(OfPage):
    external_id: str


@router.get("/people")
def people(db: Db, name: str, limit: Limit = 20, offset: Offset = 0) -> Bearers:
    """The people who bear a name, those with the most pages first. An unknown name is a 404."""
    return find_people(db, name, limit, offset)


@router.get("/people/{person_id}")
def person(db: Db, person_id: int) -> Person:
    """A retired ID gives whoever now holds most of its pages."""
    return get_person(db, person_id)


@router.get("/people/{person_id}/pages")
def person_pages(db: Db, person_id: int, limit: Limit = 50, offset: Offset = 0) -> list[Page]:
    """The newest first."""
    return pages_of(db, person_id, limit, offset)


@router.get("/people/{person_id}/explanation")
def explain_people(db: Db, person_id: int, other_id: int) -> Explanation:
    """Why two people are two."""
    return explain.explain_people(db, person_id, other_id)


@router.get("/pages")
def page_by_url(db: Db, url: str, name: str | None = None) -> Page:
    """The name is needed if the URL is filed under several."""
    return get_page(db, url, name)


@router.get("/pages/{page_id}")
def page(db: Db, page_id: int) -> Page:
    return get_page(db, page_id)


@router.get("/pages/{page_id}/text", response_class=PlainTextResponse)
def page_text(db: Db, page_id: int) -> str:
    """The stored text, which outlives the page on its site."""
    return stored_text(db, page_id)


@router.get("/pages/{page_id}/explanation")
def explain_page(db: Db, page_id: int, other_id: int | None = None) -> Explanation:
    """Why a page is with its person, or why it and another page are together or apart."""
    if other_id is None:
        return explain.explain_page(db, page_id)
    return explain.explain_pages(db, page_id, other_id)


@router.post("/match")
def match_text(db: Db, name: Annotated[str, Body()], text: Annotated[str, Body()], limit: Limit = 5) -> Match:
    """Rank a name's people by some facts or a text, storing nothing. A null `person_id` is none of them."""
    return match(db, name, text, limit)


@router.get("/suggestions")
def suggestions(db: Db, name: str, limit: Limit = 10, offset: Offset = 0) -> list[Suggestion]:
    """Pairs of people who may be one, the likeliest first."""
    return find_suggestions(db, name, limit, offset)


@router.get("/export", response_class=StreamingResponse)
def export(
    db: Db, person_id: int | None = None, name: str | None = None, format: Literal["jsonl", "csv"] = "jsonl"
) -> StreamingResponse:
    """The view `current_clusters`, for a person, a name or everything."""
    rows = export_rows(db, person_id, name)
    lines = chain([BOM_UTF8], as_csv(rows)) if format == "csv" else as_json_lines(rows)
    blocks = iter(lambda: b"".join(islice(lines, _LINES)), b"")
    return StreamingResponse(
        chain([next(blocks, b"")], blocks),  # a bad request fails here, before the status is sent
        media_type="text/csv" if format == "csv" else "application/x-ndjson",
        headers={"Content-Disposition": f'attachment; filename="namesakes.{format}"'},
    )


@router.get("/changes")
def changes(
    db: Db,
    after: int = 0,
    limit: int = 1000,
    name: str | None = None,
    person_id: int | None = None,
    alerts: bool = False,
) -> Changes:
    """The change feed. Pass the answer's `cursor` as the next `after`, and nothing is missed."""
    return read_changes(db, after, limit, name=name, person_id=person_id, alerts=alerts)


@router.get("/corrections")
def corrections(db: Db, name: str | None = None, limit: Limit = 50, offset: Offset = 0) -> list[Correction]:
    """The latest first."""
    return list_corrections(db, name, limit, offset)


@router.post("/corrections/merge", status_code=201)
def merge(db: Db, user: User, body: OfTwoPeople) -> Correction:
    """Two people are one. A correction that contradicts an earlier one is a 409, which names it."""
    return making.merge(db, body.person_id, body.other_id, body.by or user)


@router.post("/corrections/separate", status_code=201)
def separate(db: Db, user: User, body: OfTwoPeople) -> Correction:
    """Two people are not one."""
    return making.separate(db, body.person_id, body.other_id, body.by or user)


@router.post("/corrections/split", status_code=201)
def split(db: Db, user: User, body: OfPages) -> Correction:
    """Some of a person's pages are about one other person."""
    return making.split(db, body.person_id, body.page_ids, body.by or user)


@router.post("/corrections/exclude", status_code=201)
def exclude(db: Db, user: User, body: OfPage) -> Correction:
    """A page is not about the person whom it is with."""
    return making.exclude(db, body.page_id, body.by or user)


@router.post("/corrections/listed", status_code=201)
def listed(db: Db, user: User, body: OfPage) -> Correction:
    """A page is about several people of the name."""
    return making.mark_listed(db, body.page_id, body.by or user)


@router.post("/corrections/pin", status_code=201)
def pin(db: Db, user: User, body: Pin) -> Correction:
    """A page is about the person who has this ID on the watchlist."""
    return making.pin(db, body.external_id, body.page_id, body.by or user)


@router.post("/corrections/{correction_id}/undo")
def undo(db: Db, user: User, correction_id: int, body: Signed | None = None) -> Correction:
    return making.undo(db, correction_id, (body and body.by) or user)
