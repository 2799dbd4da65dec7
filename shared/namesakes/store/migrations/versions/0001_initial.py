"""The first schema. It is frozen: a later change is a new migration."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
TIME = sa.DateTime(timezone=True)

VIEWS = {
    "current_clusters": """
        SELECT n.name, p.person_id, p.url, p.title, p.snippet, p.fetched_at, p.mention, g.gone_at,
               p.confidence, o.url AS copy_of, p.matched_by, p.id AS page_id,
               (
            SELECT min(pin.external_id) FROM corrections pin
            WHERE pin.name_id = p.name_id AND pin.kind = 'pin' AND pin.undone_at IS NULL
            AND p.person_id = (
                SELECT q.person_id FROM corrected_pages k JOIN pages q ON q.url_key = k.url_key
                WHERE k.correction_id = pin.id AND q.name_id = pin.name_id
            )
        ) AS external_id
        FROM pages p
        JOIN names n ON n.id = p.name_id
        LEFT JOIN gone g ON g.url_key = p.url_key AND g.gone_at > p.fetched_at
        LEFT JOIN pages o ON o.name_id = p.name_id AND o.url_key = p.copy_of
    """,
    "people": """
        SELECT n.name, n.key AS name_key, r.id AS person_id,
               (SELECT count(*) FROM pages p WHERE p.person_id = r.id) AS pages,
               (SELECT min(p.fetched_at) FROM pages p WHERE p.person_id = r.id) AS first_seen,
               (SELECT max(p.fetched_at) FROM pages p WHERE p.person_id = r.id) AS last_seen,
               (
            SELECT min(pin.external_id) FROM corrections pin
            WHERE pin.name_id = r.name_id AND pin.kind = 'pin' AND pin.undone_at IS NULL
            AND r.id = (
                SELECT q.person_id FROM corrected_pages k JOIN pages q ON q.url_key = k.url_key
                WHERE k.correction_id = pin.id AND q.name_id = pin.name_id
            )
        ) AS external_id
        FROM persons r
        JOIN names n ON n.id = r.name_id
        WHERE NOT r.retired AND EXISTS (
            SELECT 1 FROM pages q WHERE q.person_id = r.id AND q.mention <> 'absent'
        )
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
    "suggested_matches": """
        SELECT n.name, s.person_id, s.other_id, s.score
        FROM suggestions s
        JOIN names n ON n.id = s.name_id
    """,
    "pins": """
        SELECT c.external_id, n.name, p.person_id, p.id AS page_id, p.url, c.id AS correction_id
        FROM corrections c
        JOIN names n ON n.id = c.name_id
        JOIN corrected_pages k ON k.correction_id = c.id
        JOIN pages p ON p.name_id = c.name_id AND p.url_key = k.url_key
        WHERE c.kind = 'pin' AND c.undone_at IS NULL
    """,
    "correction_log": """
        SELECT c.id AS correction_id, n.name, c.kind, c.person_id, c.other_id, c.external_id,
               (SELECT count(*) FROM corrected_pages k WHERE k.correction_id = c.id AND k.side = 0) AS pages,
               c.made_by, c.made_at, c.undone_by, c.undone_at
        FROM corrections c
        JOIN names n ON n.id = c.name_id
    """,
    "changes": """
        SELECT f.id AS change_id, f.changed_at, f.kind, f.cause, f.correction_id, f.name_id, n.name,
               f.person_id, f.from_id, f.page_id,
               coalesce(c.external_id, (
            SELECT min(pin.external_id) FROM corrections pin
            WHERE pin.name_id = f.name_id AND pin.kind = 'pin' AND pin.undone_at IS NULL
            AND coalesce(p.person_id, f.person_id) = (
                SELECT q.person_id FROM corrected_pages k JOIN pages q ON q.url_key = k.url_key
                WHERE k.correction_id = pin.id AND q.name_id = pin.name_id
            )
        ))
                   AS external_id,
               p.person_id AS current_person_id, p.url, p.title, p.snippet, p.fetched_at, p.mention,
               p.confidence, o.url AS copy_of,
               (f.kind IN ('page_added', 'page_updated', 'page_moved') AND p.copy_of IS NULL AND
                EXISTS (
            SELECT 1 FROM pages q WHERE q.person_id = p.person_id AND q.mention <> 'absent'
        )) AS alert
        FROM feed f
        LEFT JOIN names n ON n.id = f.name_id
        LEFT JOIN corrections c ON c.id = f.correction_id AND f.kind IN ('pinned', 'unpinned')
        LEFT JOIN pages p ON p.id = f.page_id
        LEFT JOIN pages o ON o.name_id = p.name_id AND o.url_key = p.copy_of
    """,
}


def upgrade() -> None:
    op.create_table(
        "counters",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("value", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("key", name="counters_pk"),
    )
    op.create_table(
        "feed",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("changed_at", TIME, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("cause", sa.Text(), nullable=False),
        sa.Column("name_id", ID, nullable=False),
        sa.Column("person_id", ID, nullable=False),
        sa.Column("page_id", ID, nullable=True),
        sa.Column("from_id", ID, nullable=True),
        sa.Column("correction_id", ID, nullable=True),
        sa.PrimaryKeyConstraint("id", name="feed_pk"),
    )
    op.create_index("feed_name_id_id_ix", "feed", ["name_id", "id"])
    op.create_table(
        "gone",
        sa.Column("url_key", sa.LargeBinary(), nullable=False),
        sa.Column("gone_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("url_key", name="gone_pk"),
    )
    op.create_index("gone_gone_at_ix", "gone", ["gone_at"])
    op.create_table(
        "names",
        sa.Column("id", ID, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("sent_as", sa.Text(), nullable=True),
        sa.Column("watched_as", sa.Text(), nullable=True),
        sa.Column("watched_since", TIME, nullable=True),
        sa.Column("aliases", sa.JSON(none_as_null=True), nullable=True),
        sa.Column(
            "name", sa.Text(), sa.Computed("coalesce(watched_as, sent_as)", persisted=True), nullable=True
        ),
        sa.Column("version", sa.BigInteger(), nullable=True),
        sa.Column("fingerprint", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="names_pk"),
        sa.UniqueConstraint("key", name="names_key_uq"),
        sqlite_autoincrement=True,
    )
    op.create_index("names_name_ix", "names", ["name"])
    op.create_table(
        "properties",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key", name="properties_pk"),
    )
    op.create_table(
        "rejects",
        sa.Column("id", sa.LargeBinary(), nullable=False),
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("edition", sa.Text(), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.Column("stamp", TIME, nullable=False),
        sa.Column("whole", sa.Boolean(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="rejects_pk"),
    )
    op.create_index("rejects_source_position_ix", "rejects", ["source", "position"])
    op.create_table(
        "sources",
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("edition", sa.Text(), nullable=False),
        sa.Column("counted_to", sa.BigInteger(), nullable=False),
        sa.Column("latest", TIME, nullable=False),
        sa.Column("counts", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("source", "edition", name="sources_pk"),
    )
    op.create_table(
        "tombstones",
        sa.Column("url_key", sa.LargeBinary(), nullable=False),
        sa.Column("name_hash", sa.LargeBinary(), nullable=False),
        sa.Column("erased_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("url_key", "name_hash", name="tombstones_pk"),
    )
    op.create_table(
        "corrections",
        sa.Column("id", ID, nullable=False),
        sa.Column("name_id", ID, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("person_id", ID, nullable=False),
        sa.Column("other_id", ID, nullable=True),
        sa.Column("external_id", sa.Text(), nullable=True),
        sa.Column("made_by", sa.Text(), nullable=False),
        sa.Column("made_at", TIME, nullable=False),
        sa.Column("undone_by", sa.Text(), nullable=True),
        sa.Column("undone_at", TIME, nullable=True),
        sa.ForeignKeyConstraint(["name_id"], ["names.id"], name="corrections_name_id_fk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="corrections_pk"),
        sqlite_autoincrement=True,
    )
    op.create_index("corrections_external_id_ix", "corrections", ["external_id"])
    op.create_index("corrections_name_id_kind_ix", "corrections", ["name_id", "kind"])
    op.create_table(
        "external_ids",
        sa.Column("name_id", ID, nullable=False),
        sa.Column("external_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["name_id"], ["names.id"], name="external_ids_name_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("name_id", "external_id", name="external_ids_pk"),
    )
    op.create_table(
        "persons",
        sa.Column("id", ID, nullable=False),
        sa.Column("name_id", ID, nullable=False),
        sa.Column("retired", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["name_id"], ["names.id"], name="persons_name_id_fk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="persons_pk"),
        sqlite_autoincrement=True,
    )
    op.create_index("persons_name_id_ix", "persons", ["name_id"])
    op.create_table(
        "suggestions",
        sa.Column("name_id", ID, nullable=False),
        sa.Column("person_id", ID, nullable=False),
        sa.Column("other_id", ID, nullable=False),
        sa.Column("score", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["name_id"], ["names.id"], name="suggestions_name_id_fk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("name_id", "person_id", "other_id", name="suggestions_pk"),
    )
    op.create_table(
        "corrected_pages",
        sa.Column("correction_id", ID, nullable=False),
        sa.Column("url_key", sa.LargeBinary(), nullable=False),
        sa.Column("side", sa.SmallInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["correction_id"], ["corrections.id"], name="corrected_pages_correction_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("correction_id", "url_key", name="corrected_pages_pk"),
    )
    op.create_table(
        "pages",
        sa.Column("id", ID, nullable=False),
        sa.Column("name_id", ID, nullable=False),
        sa.Column("url_key", sa.LargeBinary(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("snippet", sa.Text(), nullable=False),
        sa.Column("matched_by", sa.Text(), nullable=True),
        sa.Column("spelled", sa.SmallInteger(), nullable=False),
        sa.Column("fetched_at", TIME, nullable=False),
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("person_id", ID, nullable=False),
        sa.Column("mention", sa.Text(), nullable=False),
        sa.Column("confidence", sa.Double(), nullable=True),
        sa.Column("copy_of", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(["name_id"], ["names.id"], name="pages_name_id_fk", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["person_id"], ["persons.id"], name="pages_person_id_fk"),
        sa.PrimaryKeyConstraint("id", name="pages_pk"),
        sa.UniqueConstraint("name_id", "url_key", name="pages_name_id_url_key_uq"),
        sqlite_autoincrement=True,
    )
    op.create_index("pages_fetched_at_ix", "pages", ["fetched_at"])
    op.create_index("pages_person_id_ix", "pages", ["person_id"])
    op.create_index("pages_url_key_ix", "pages", ["url_key"])
    op.create_table(
        "contents",
        sa.Column("page_id", ID, nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.Column("document", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], name="contents_page_id_fk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("page_id", name="contents_pk"),
    )
    op.create_table(
        "last_pages",
        sa.Column("person_id", ID, nullable=False),
        sa.Column("page_id", ID, nullable=False),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], name="last_pages_page_id_fk", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["person_id"], ["persons.id"], name="last_pages_person_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("person_id", "page_id", name="last_pages_pk"),
    )
    op.create_index("last_pages_page_id_ix", "last_pages", ["page_id"])
    for name, query in VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")
