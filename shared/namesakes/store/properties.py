"""Values that hold for the whole database."""

from typing import TypeVar

import msgspec
from sqlalchemy import Connection, select

from namesakes.store.database import insert, upsert
from namesakes.store.tables import properties

T = TypeVar("T")


def get_property(connection: Connection, key: str, kind: type[T]) -> T | None:
    value = connection.scalar(select(properties.c.value).where(properties.c.key == key))
    return None if value is None else msgspec.json.decode(value, type=kind)


def set_property(connection: Connection, key: str, value: object, *, replace: bool = True) -> None:
    statement = (
        upsert(connection, properties, "key")
        if replace
        else insert(connection, properties).on_conflict_do_nothing()
    )
    connection.execute(statement.values(key=key, value=msgspec.json.encode(value).decode()))
