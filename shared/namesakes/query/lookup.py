"""From what a user typed to a stored name, person or page."""

from typing import Any

from sqlalchemy import Connection, Row, select

from namesakes.errors import Invalid, NotFound, Rejected
from namesakes.names.name import Name, parse_name
from namesakes.store.tables import names, pages, persons
from namesakes.store.views import person_redirects

LAST_ID = 2**63 - 1
_PAGE = select(pages, names.c.name, names.c.key.label("name_key")).join(names)


def read_name(text: str) -> Name:
    try:
        return parse_name(text)
    except Rejected as fault:
        raise Invalid(f"That is no name ({fault.detail}).") from None


def read_url(url: str) -> bytes:
    from namesakes.intake.urls import url_key

    try:
        return url_key(url)
    except Rejected as fault:
        raise Invalid(f"That is no page's URL: {fault.detail}.") from None


def find_name(connection: Connection, text: str) -> Row[Any]:
    """The name as it was typed, or else with the family name first and no comma."""
    name = read_name(text)
    words = name.spelling.split()
    keys = [name.key]
    for cut in range(1, len(words)):
        try:
            keys.append(parse_name(" ".join(words[cut:] + words[:cut])).key)
        except Rejected:
            continue
    known = connection.execute(select(names).where(names.c.key.in_(keys), names.c.name.is_not(None))).all()
    if not known:
        raise NotFound(f"{name.spelling} is unknown: it is neither watched nor on any stored page.")
    return min(known, key=lambda row: keys.index(row.key))


def find_person(connection: Connection, person_id: int) -> Row[Any]:
    """A retired ID leads to whoever now holds most of its last pages."""
    query = select(persons, names.c.name, names.c.key.label("name_key")).join(names)
    row = connection.execute(query.where(persons.c.id == bounded(person_id))).first()
    if row is None:
        raise NotFound(f"There is no person {person_id}.")
    if not row.retired:
        return row
    heir = connection.scalar(
        select(person_redirects.c.person_id).where(person_redirects.c.retired_id == person_id)
    )
    if heir is None:
        raise NotFound(f"The pages of person {person_id} were erased, or have expired.")
    return connection.execute(query.where(persons.c.id == heir)).one()


def find_page(connection: Connection, page: int | str, name: str | None = None) -> Row[Any]:
    """By its ID, or by its URL and, if it is filed under several, a name."""
    if isinstance(page, str) and page.isascii() and page.isdigit() and len(page) < 30:
        page = int(page)
    query = _PAGE.where(
        pages.c.id == bounded(page) if isinstance(page, int) else pages.c.url_key == read_url(page)
    )
    if name:
        query = query.where(pages.c.name_id == find_name(connection, name).id)
    rows = connection.execute(query.order_by(pages.c.id).limit(2)).all()
    if not rows:
        raise NotFound(f"There is no page {str(page)[:200]}{f' under {name}' if name else ''}.")
    if len(rows) > 1:
        raise Invalid(f"That page is filed under several names, such as {rows[0].name}. Give the name too.")
    return rows[0]


def bounded(number: int) -> int:
    """An ID or offset that a database takes. Nothing is stored at either bound."""
    return max(0, min(number, LAST_ID))
