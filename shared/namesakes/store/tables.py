"""The tables. Users read the views instead, so these may change in any migration."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Computed,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
)

Id = BigInteger().with_variant(Integer(), "sqlite")  # SQLite numbers only an INTEGER key


class Time(TypeDecorator[datetime]):
    """A time in UTC. SQLite keeps no zone, and PostgreSQL answers in the session's."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


def required(name: str, kind: Any, *constraints: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, *constraints, nullable=False, **options)


def owner(table: str) -> ForeignKey:
    """A row that goes when its owner does."""
    return ForeignKey(f"{table}.id", ondelete="CASCADE")


metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pk",
        "fk": "%(table_name)s_%(column_0_name)s_fk",
        "uq": "%(table_name)s_%(column_0_N_name)s_uq",
        "ix": "%(table_name)s_%(column_0_N_name)s_ix",
    }
)

# What holds for the whole database, as JSON: the recipe, the watchlist's edition, the retention period.
properties = Table("properties", metadata, Column("key", Text, primary_key=True), required("value", Text))

names = Table(
    "names",
    metadata,
    Column("id", Id, primary_key=True),
    required("key", Text, unique=True),
    Column("sent_as", Text),
    Column("watched_as", Text),  # null unless the name is on the watchlist
    Column("watched_since", Time),
    Column("aliases", JSON(none_as_null=True)),
    Column("name", Text, Computed("coalesce(watched_as, sent_as)", persisted=True), index=True),
    Column("version", BigInteger),  # drawn at random on each change, so no restore can repeat one
    Column("fingerprint", Text),  # of the recipe that made its vectors
    sqlite_autoincrement=True,
)

# The user's own IDs for a watched name: several of their people may bear it.
external_ids = Table(
    "external_ids",
    metadata,
    Column("name_id", Id, owner("names"), primary_key=True),
    Column("external_id", Text, primary_key=True),
)

persons = Table(
    "persons",
    metadata,
    Column("id", Id, primary_key=True),
    required("name_id", Id, owner("names"), index=True),
    required("retired", Boolean),
    sqlite_autoincrement=True,
)

pages = Table(
    "pages",
    metadata,
    Column("id", Id, primary_key=True),
    required("name_id", Id, owner("names")),
    required("url_key", LargeBinary, index=True),
    required("url", Text),
    required("title", Text),
    required("snippet", Text),
    Column("matched_by", Text),
    required("spelled", SmallInteger),  # this and the next two are the page's Version
    required("fetched_at", Time, index=True),
    required("digest", LargeBinary),
    required("person_id", Id, ForeignKey("persons.id"), index=True),
    required("mention", Text),
    Column("confidence", Double),
    Column("copy_of", LargeBinary),  # the url_key of the page that stands for this one's story
    UniqueConstraint("name_id", "url_key"),
    sqlite_autoincrement=True,
)

# Apart from `pages`, so that moving a page to another person rewrites a narrow row.
contents = Table(
    "contents",
    metadata,
    Column("page_id", Id, owner("pages"), primary_key=True),
    required("vector", LargeBinary),
    required("document", LargeBinary),
)

# The pages that a person had when their ID was retired.
last_pages = Table(
    "last_pages",
    metadata,
    Column("person_id", Id, owner("persons"), primary_key=True),
    Column("page_id", Id, owner("pages"), primary_key=True, index=True),
)

suggestions = Table(
    "suggestions",
    metadata,
    Column("name_id", Id, owner("names"), primary_key=True),
    Column("person_id", Id, primary_key=True),
    Column("other_id", Id, primary_key=True),
    required("score", Double),
)

# What users have said, apart from what the machine made of it. The people are as they were then.
corrections = Table(
    "corrections",
    metadata,
    Column("id", Id, primary_key=True),
    required("name_id", Id, owner("names")),
    required("kind", Text),
    required("person_id", Id),
    Column("other_id", Id),
    Column("external_id", Text, index=True),
    required("made_by", Text),
    required("made_at", Time),
    Column("undone_by", Text),
    Column("undone_at", Time),
    Index(None, "name_id", "kind"),
    sqlite_autoincrement=True,
)

corrected_pages = Table(
    "corrected_pages",
    metadata,
    Column("correction_id", Id, owner("corrections"), primary_key=True),
    Column("url_key", LargeBinary, primary_key=True),
    required("side", SmallInteger),  # 0 for the pages corrected, and 1 for those they must stay apart from
)

# What was erased, as hashes. An empty one stands for every URL, or every name.
tombstones = Table(
    "tombstones",
    metadata,
    Column("url_key", LargeBinary, primary_key=True),
    Column("name_hash", LargeBinary, primary_key=True),
    required("erased_at", Time),
)

# No foreign keys, as an entry outlives what it speaks of.
feed = Table(
    "feed",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    required("changed_at", Time),
    required("kind", Text),
    required("cause", Text),
    required("name_id", Id),
    required("person_id", Id),
    Column("page_id", Id),
    Column("from_id", Id),
    Column("correction_id", Id),
    Index(None, "name_id", "id"),
)

counters = Table("counters", metadata, Column("key", Text, primary_key=True), required("value", BigInteger))

gone = Table(
    "gone", metadata, Column("url_key", LargeBinary, primary_key=True), required("gone_at", Time, index=True)
)

rejects = Table(
    "rejects",
    metadata,
    Column("id", LargeBinary, primary_key=True),  # the hash of the stage, the origin and the data
    required("stage", Text),
    required("source", Text),
    required("edition", Text),
    required("position", BigInteger),
    required("reason", Text),
    required("detail", Text),
    required("stamp", Time),
    required("whole", Boolean),  # false if the reader could keep only the record's start
    required("data", LargeBinary),  # compressed
    Index(None, "source", "position"),
)

# How far each source has been counted, so that a record delivered again is not.
sources = Table(
    "sources",
    metadata,
    Column("source", Text, primary_key=True),
    Column("edition", Text, primary_key=True),
    required("counted_to", BigInteger),
    required("latest", Time),  # of the stamps so far
    required("counts", JSON),
)
