"""The web page's screens."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import RedirectResponse

from namesakes.errors import Invalid
from namesakes.query.corrections import Correction, get_correction, list_corrections
from namesakes.query.explain import explain_page, explain_people
from namesakes.query.overview import recent_names
from namesakes.query.pages import get_page, pages_of, stored_text
from namesakes.query.people import find_people, get_person
from namesakes.query.suggestions import find_suggestions
from namesakes.store.database import Database
from namesakes_services.api.parameters import Db, Offset
from namesakes_services.api.rendering import render

router = APIRouter()

_CARDS, _ROWS, _PAIRS = 18, 50, 8  # on one screen


@router.get("/")
def home(db: Db) -> Response:
    return render("home", names=recent_names(db))


@router.get("/people")
def people(db: Db, name: str = "", offset: Offset = 0) -> Response:
    if not name.strip():
        return RedirectResponse("/", 303)
    bearers = find_people(db, name, _CARDS, offset)
    more = bearers.total > offset + _CARDS
    return render("people", name=bearers.name, bearers=bearers, offset=offset, step=_CARDS, more=more)


@router.get("/people/{person_id}")
def person(db: Db, person_id: int, offset: Offset = 0, made: int | None = None) -> Response:
    found = get_person(db, person_id)
    return render(
        "person",
        name=found.name,
        person=found,
        asked_for=person_id,
        pages=pages_of(db, found.person_id, _ROWS, offset),
        suggestions=find_suggestions(db, found.person_id, 3),
        made=_made(db, made),
        offset=offset,
        step=_ROWS,
        more=found.pages > offset + _ROWS,
    )


@router.get("/pages/{page_id}")
def page(db: Db, page_id: int, made: int | None = None) -> Response:
    found = get_page(db, page_id)
    return render(
        "page",
        name=found.name,
        page=found,
        person=get_person(db, found.person_id),
        why=explain_page(db, page_id),
        text=stored_text(db, page_id),
        external_ids=find_people(db, found.name, 0).external_ids,
        made=_made(db, made),
    )


@router.get("/compare")
def compare(db: Db, person: Annotated[list[int] | None, Query()] = None) -> Response:
    if len(person := person or []) != 2:
        raise Invalid("Choose two people to compare.")
    why = explain_people(db, *person)
    pair = [get_person(db, id_) for id_ in person]
    return render("compare", name=pair[0].name, pair=pair, why=why)


@router.get("/suggestions")
def suggestions(db: Db, name: str, offset: Offset = 0, made: int | None = None) -> Response:
    found = find_suggestions(db, name, _PAIRS + 1, offset)
    return render(
        "suggestions",
        name=find_people(db, name, 0).name,
        suggestions=found[:_PAIRS],
        made=_made(db, made),
        offset=offset,
        step=_PAIRS,
        more=len(found) > _PAIRS,
    )


@router.get("/corrections")
def corrections(db: Db, name: str = "", offset: Offset = 0, made: int | None = None) -> Response:
    found = list_corrections(db, name, _ROWS + 1, offset)
    return render(
        "corrections",
        name=name and find_people(db, name, 0).name,
        corrections=found[:_ROWS],
        made=_made(db, made),
        offset=offset,
        step=_ROWS,
        more=len(found) > _ROWS,
    )


def _made(db: Database, correction_id: int | None) -> Correction | None:
    return get_correction(db, correction_id) if correction_id else None
