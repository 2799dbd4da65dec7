"""What may not be stored: whatever was erased, and pages past the retention period."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime, timedelta
from hashlib import blake2b
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from namesakes.messages import Filing
from namesakes.store.database import chunks
from namesakes.store.properties import get_property
from namesakes.store.tables import tombstones

ERASED, EXPIRED = "erased", "past the retention period"
ANY = b""  # in a tombstone: every URL, or every name


def name_hash(name_key: str) -> bytes:
    return blake2b(name_key.encode(), digest_size=16).digest()


def retention_days(connection: Connection) -> int | None:
    return get_property(connection, "retention_days", int) or None


def retention_cutoff(connection: Connection) -> datetime | None:
    days = retention_days(connection)
    return datetime.now(UTC) - timedelta(days) if days else None


class Refusals(NamedTuple):
    """The part of the tombstones that bears on some pages, and the retention period."""

    stones: dict[bytes, set[bytes]]  # for each `url_key`, the hashes of names
    cutoff: datetime | None

    def of(self, filing: Filing) -> str | None:
        """The reason to skip a page under a name, if there is one."""
        return self.reason(filing.url_key, filing.name_key, filing.version.fetched_at)

    def reason(self, url_key: bytes, name_key: str | None, fetched_at: datetime) -> str | None:
        """With no name, a page that was erased under any name counts as erased."""
        if self.stones:
            names = self.stones.get(url_key, set()) if url_key else set()
            if name_key is None:
                erased = bool(names)
            else:
                erased = ANY in names or name_hash(name_key) in names or self.has_name(name_key)
            if erased:
                return ERASED
        return EXPIRED if self.cutoff and fetched_at < self.cutoff else None

    def has_name(self, name_key: str) -> bool:
        return name_hash(name_key) in self.stones.get(ANY, ())


def any_refusals(connection: Connection) -> bool:
    return _any_tombstones(connection) or bool(retention_days(connection))


def load_refusals(
    connection: Connection, url_keys: Collection[bytes], name_keys: Collection[str]
) -> Refusals:
    stones: dict[bytes, set[bytes]] = {}
    if _any_tombstones(connection):
        url, name = tombstones.c["url_key", "name_hash"]
        conditions: list[ColumnElement[bool]] = [url.in_(some) for some in chunks(set(url_keys) - {ANY})]
        conditions += [(url == ANY) & name.in_(some) for some in chunks(map(name_hash, set(name_keys)))]
        for condition in conditions:
            for url_key, hashed in connection.execute(select(url, name).where(condition)):
                stones.setdefault(url_key, set()).add(hashed)
    return Refusals(stones, retention_cutoff(connection))


def refusals_for(connection: Connection, filings: Sequence[Filing]) -> Refusals:
    return load_refusals(connection, [f.url_key for f in filings], [f.name_key for f in filings])


def _any_tombstones(connection: Connection) -> bool:
    return connection.execute(select(tombstones.c.url_key).limit(1)).first() is not None
