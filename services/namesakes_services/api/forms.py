"""What the web page's forms do. A correction ends in a redirect, so that reloading does not repeat it."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Response
from fastapi.responses import RedirectResponse

from namesakes.corrections import making
from namesakes.query.corrections import Correction
from namesakes.query.match import match
from namesakes_services.api.parameters import Db, User
from namesakes_services.api.rendering import render

router = APIRouter()

Id = Annotated[int, Form()]
Text = Annotated[str, Form()]
Reviewing = Annotated[bool, Form()]


@router.post("/match")
def match_text(db: Db, name: Text, text: Text = "") -> Response:
    found = match(db, name, text, 6)
    return render("match", name=found.name, found=found, text=text)


@router.post("/merge")
def merge(db: Db, user: User, person: Id, other: Id, reviewing: Reviewing = False) -> Response:
    return _after_review(making.merge(db, person, other, user), reviewing)


@router.post("/separate")
def separate(db: Db, user: User, person: Id, other: Id, reviewing: Reviewing = False) -> Response:
    return _after_review(making.separate(db, person, other, user), reviewing)


@router.post("/people/{person_id}/split")
def split(db: Db, user: User, person_id: int, page: Annotated[list[int] | None, Form()] = None) -> Response:
    return _to(f"/people/{person_id}", making.split(db, person_id, page or [], user))


@router.post("/pages/{page_id}/exclude")
def exclude(db: Db, user: User, page_id: int) -> Response:
    return _to(f"/pages/{page_id}", making.exclude(db, page_id, user))


@router.post("/pages/{page_id}/listed")
def listed(db: Db, user: User, page_id: int) -> Response:
    return _to(f"/pages/{page_id}", making.mark_listed(db, page_id, user))


@router.post("/pages/{page_id}/pin")
def pin(db: Db, user: User, page_id: int, external_id: Text) -> Response:
    return _to(f"/pages/{page_id}", making.pin(db, external_id, page_id, user))


@router.post("/corrections/{correction_id}/undo")
def undo(db: Db, user: User, correction_id: int) -> Response:
    undone = making.undo(db, correction_id, user)
    return _to("/corrections", undone, name=undone.name)


def _after_review(made: Correction, reviewing: bool) -> Response:
    return _to("/suggestions", made, name=made.name) if reviewing else _to(f"/people/{made.person_id}", made)


def _to(path: str, made: Correction, **query: str) -> Response:
    return RedirectResponse(f"{path}?{urlencode({**query, 'made': made.correction_id})}", 303)
