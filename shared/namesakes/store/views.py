"""The views that users read, in SQL that PostgreSQL and SQLite share."""

from sqlalchemy import BigInteger, Double, Text, column, table

from namesakes.store.tables import Time

VIEWS = {
    "current_clusters": """
        SELECT n.name, p.person_id, p.url, p.title, p.snippet, p.fetched_at, p.mention, g.gone_at,
               p.confidence, o.url AS copy_of, p.matched_by, p.id AS page_id
        FROM pages p
        JOIN names n ON n.id = p.name_id
        LEFT JOIN gone g ON g.url_key = p.url_key AND g.gone_at > p.fetched_at
        LEFT JOIN pages o ON o.name_id = p.name_id AND o.url_key = p.copy_of
    """,
    "person_redirects": """
        SELECT r.id AS retired_id, (
            SELECT p.person_id FROM last_pages l JOIN pages p ON p.id = l.page_id
            WHERE l.person_id = r.id
            GROUP BY p.person_id ORDER BY count(*) DESC, p.person_id LIMIT 1
        ) AS person_id
        FROM persons r
        WHERE r.retired
    """,
}

current_clusters = table(
    "current_clusters",
    column("name", Text),
    column("person_id", BigInteger),
    column("url", Text),
    column("title", Text),
    column("snippet", Text),
    column("fetched_at", Time),
    column("mention", Text),
    column("gone_at", Time),
    column("confidence", Double),
    column("copy_of", Text),
    column("matched_by", Text),
    column("page_id", BigInteger),
)

person_redirects = table(
    "person_redirects", column("retired_id", BigInteger), column("person_id", BigInteger)
)
