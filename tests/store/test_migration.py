import pytest
from sqlalchemy import inspect

from namesakes.errors import NamesakesError
from namesakes.settings import Settings
from namesakes.store import schema
from namesakes.store.database import Database
from namesakes.store.views import VIEWS


def described(connection):
    inspector = inspect(connection)
    parts = ("columns", "pk_constraint", "foreign_keys", "indexes", "unique_constraints")
    found = {
        (table, part): sorted(map(repr, value)) if isinstance(value, list) else value
        for table in set(inspector.get_table_names()) - {schema.version.name}
        for part in parts
        for value in [getattr(inspector, f"get_{part}")(table)]
    }
    found |= {view: inspector.get_view_definition(view).split() for view in inspector.get_view_names()}
    if connection.dialect.name == "sqlite":
        rows = connection.exec_driver_sql("SELECT name, sql FROM sqlite_master WHERE type = 'table'")
        found["never reuse an ID"] = {name for name, sql in rows if "AUTOINCREMENT" in sql}
    found["revision"] = connection.execute(schema.version.select()).all()
    return found


def made_by(db, make):
    with db.write() as connection:
        make(connection)
        found = described(connection)
        connection.rollback()
    return found


def test_the_migrations_make_what_a_new_database_gets(db_url):
    with Database(Settings(db=db_url)) as db:
        migrated, created = made_by(db, schema.migrate), made_by(db, schema._create)
    assert VIEWS.keys() <= created.keys()
    assert migrated == created


def test_a_table_of_the_users_is_never_taken_over(db_url):
    with Database(Settings(db=db_url)) as db, db.write() as connection:
        connection.exec_driver_sql("CREATE TABLE people (id INTEGER)")
    with pytest.raises(NamesakesError, match="already has a table `people`"):
        schema.upgrade(Settings(db=db_url))
