"""Read dossiers from the database."""

from collections.abc import Mapping

from sqlalchemy import Connection, bindparam, select

from namesakes.extract.document import Document
from namesakes.messages import Vector, Version, decode, encode
from namesakes.methods.recipe import Recipe
from namesakes.store.database import chunks
from namesakes.store.dossier import Dossier, Entry, Placement
from namesakes.store.rules import load_rules
from namesakes.store.tables import contents, pages, suggestions
from namesakes.weigh.vectors import vectors_of

_CHUNK = 500


def load(connection: Connection, dossiers: Mapping[int, Dossier]) -> None:
    """Fill empty dossiers, given by the name's ID."""
    query = (
        select(*pages.c["name_id", "url_key", "id", *Version._fields, *Placement._fields], contents.c.vector)
        .join(contents)
        .where(pages.c.name_id.in_(dossiers))
    )
    for name_id, key, page_id, spelled, fetched_at, digest, *placement, vector in connection.execute(query):
        entry = Entry(Version(spelled, fetched_at, digest), page_id, Placement(*placement))
        dossiers[name_id].restore(key, entry, decode(vector, Vector))
    for row in connection.execute(select(suggestions).where(suggestions.c.name_id.in_(dossiers))):
        dossiers[row.name_id].suggestions.add((row.person_id, row.other_id, row.score))
    for name_id, rules in load_rules(connection, dossiers).items():
        dossiers[name_id].rules = rules


def recompute_vectors(connection: Connection, name_id: int, recipe: Recipe) -> None:
    """Make a name's stored vectors again from its stored text."""
    ids = connection.scalars(select(pages.c.id).where(pages.c.name_id == name_id)).all()
    texts = select(contents.c.page_id, contents.c.document)
    for some in chunks(ids, _CHUNK):
        rows = connection.execute(texts.where(contents.c.page_id.in_(some))).all()
        vectors = vectors_of((Document.unpack(row.document) for row in rows), recipe)
        connection.execute(
            contents.update().where(contents.c.page_id == bindparam("page")),
            [{"page": row.page_id, "vector": encode(v)} for row, v in zip(rows, vectors, strict=True)],
        )
