"""The views that users read, in SQL that PostgreSQL and SQLite share. docs/sql.md describes them."""

from typing import Any

from sqlalchemy import BigInteger, Boolean, Double, TableClause, Text, column, table

from namesakes.store.tables import Time

VIEWS: dict[str, str] = {}


def _view(name: str, query: str, /, **columns: Any) -> TableClause:
    VIEWS[name] = query
    return table(name, *(column(label, kind) for label, kind in columns.items()))


def _pinned(name_id: str, person_id: str) -> str:
    """Nested, so that a planner starts from the name's few pins and never from the person's many pages."""
    return f"""(
            SELECT min(pin.external_id) FROM corrections pin
            WHERE pin.name_id = {name_id} AND pin.kind = 'pin' AND pin.undone_at IS NULL
            AND {person_id} = (
                SELECT q.person_id FROM corrected_pages k JOIN pages q ON q.url_key = k.url_key
                WHERE k.correction_id = pin.id AND q.name_id = pin.name_id
            )
        )"""


def _counted(person_id: str) -> str:
    return f"""EXISTS (
            SELECT 1 FROM pages q WHERE q.person_id = {person_id} AND q.mention <> 'absent'
        )"""


current_clusters = _view(
    "current_clusters",
    f"""
        SELECT n.name, p.person_id, p.url, p.title, p.snippet, p.fetched_at, p.mention, g.gone_at,
               p.confidence, o.url AS copy_of, p.matched_by, p.id AS page_id,
               {_pinned("p.name_id", "p.person_id")} AS external_id
        FROM pages p
        JOIN names n ON n.id = p.name_id
        LEFT JOIN gone g ON g.url_key = p.url_key AND g.gone_at > p.fetched_at
        LEFT JOIN pages o ON o.name_id = p.name_id AND o.url_key = p.copy_of
    """,
    name=Text,
    person_id=BigInteger,
    url=Text,
    title=Text,
    snippet=Text,
    fetched_at=Time,
    mention=Text,
    gone_at=Time,
    confidence=Double,
    copy_of=Text,
    matched_by=Text,
    page_id=BigInteger,
    external_id=Text,
)

# Subqueries, not GROUP BY, so that any filter or join reaches the indexes.
people = _view(
    "people",
    f"""
        SELECT n.name, n.key AS name_key, r.id AS person_id,
               (SELECT count(*) FROM pages p WHERE p.person_id = r.id) AS pages,
               (SELECT min(p.fetched_at) FROM pages p WHERE p.person_id = r.id) AS first_seen,
               (SELECT max(p.fetched_at) FROM pages p WHERE p.person_id = r.id) AS last_seen,
               {_pinned("r.name_id", "r.id")} AS external_id
        FROM persons r
        JOIN names n ON n.id = r.name_id
        WHERE NOT r.retired AND {_counted("r.id")}
    """,
    name=Text,
    name_key=Text,
    person_id=BigInteger,
    pages=BigInteger,
    first_seen=Time,
    last_seen=Time,
    external_id=Text,
)

person_redirects = _view(
    "person_redirects",
    """
        SELECT r.id AS retired_id, (
            SELECT p.person_id FROM last_pages l JOIN pages p ON p.id = l.page_id
            WHERE l.person_id = r.id
            GROUP BY p.person_id ORDER BY count(*) DESC, p.person_id LIMIT 1
        ) AS person_id
        FROM persons r
        WHERE r.retired
    """,
    retired_id=BigInteger,
    person_id=BigInteger,
)

suggested_matches = _view(
    "suggested_matches",
    """
        SELECT n.name, s.person_id, s.other_id, s.score
        FROM suggestions s
        JOIN names n ON n.id = s.name_id
    """,
    name=Text,
    person_id=BigInteger,
    other_id=BigInteger,
    score=Double,
)

pins = _view(
    "pins",
    """
        SELECT c.external_id, n.name, p.person_id, p.id AS page_id, p.url, c.id AS correction_id
        FROM corrections c
        JOIN names n ON n.id = c.name_id
        JOIN corrected_pages k ON k.correction_id = c.id
        JOIN pages p ON p.name_id = c.name_id AND p.url_key = k.url_key
        WHERE c.kind = 'pin' AND c.undone_at IS NULL
    """,
    external_id=Text,
    name=Text,
    person_id=BigInteger,
    page_id=BigInteger,
    url=Text,
    correction_id=BigInteger,
)

correction_log = _view(
    "correction_log",
    """
        SELECT c.id AS correction_id, n.name, c.kind, c.person_id, c.other_id, c.external_id,
               (SELECT count(*) FROM corrected_pages k WHERE k.correction_id = c.id AND k.side = 0) AS pages,
               c.made_by, c.made_at, c.undone_by, c.undone_at
        FROM corrections c
        JOIN names n ON n.id = c.name_id
    """,
    correction_id=BigInteger,
    name=Text,
    kind=Text,
    person_id=BigInteger,
    other_id=BigInteger,
    external_id=Text,
    pages=BigInteger,
    made_by=Text,
    made_at=Time,
    undone_by=Text,
    undone_at=Time,
)

changes = _view(
    "changes",
    f"""
        SELECT f.id AS change_id, f.changed_at, f.kind, f.cause, f.correction_id, f.name_id, n.name,
               f.person_id, f.from_id, f.page_id,
               coalesce(c.external_id, {_pinned("f.name_id", "coalesce(p.person_id, f.person_id)")})
                   AS external_id,
               p.person_id AS current_person_id, p.url, p.title, p.snippet, p.fetched_at, p.mention,
               p.confidence, o.url AS copy_of,
               (f.kind IN ('page_added', 'page_updated', 'page_moved') AND p.copy_of IS NULL AND
                {_counted("p.person_id")}) AS alert
        FROM feed f
        LEFT JOIN names n ON n.id = f.name_id
        LEFT JOIN corrections c ON c.id = f.correction_id AND f.kind IN ('pinned', 'unpinned')
        LEFT JOIN pages p ON p.id = f.page_id
        LEFT JOIN pages o ON o.name_id = p.name_id AND o.url_key = p.copy_of
    """,
    change_id=BigInteger,
    changed_at=Time,
    kind=Text,
    cause=Text,
    correction_id=BigInteger,
    name_id=BigInteger,
    name=Text,
    person_id=BigInteger,
    from_id=BigInteger,
    page_id=BigInteger,
    external_id=Text,
    current_person_id=BigInteger,
    url=Text,
    title=Text,
    snippet=Text,
    fetched_at=Time,
    mention=Text,
    confidence=Double,
    copy_of=Text,
    alert=Boolean,
)
