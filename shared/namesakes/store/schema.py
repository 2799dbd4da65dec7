"""Create, check and upgrade the schema."""

from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, String, Table, inspect, select
from sqlalchemy.schema import CreateSchema

from namesakes.errors import NamesakesError, NoDatabase
from namesakes.settings import Settings
from namesakes.store.database import Database
from namesakes.store.tables import metadata
from namesakes.store.views import VIEWS

MIGRATIONS = Path(__file__).parent / "migrations"
HEAD = "0001"  # revisions are numbered in order

# Alembic's table, under a name that cannot clash with the user's own.
version = Table("namesakes_version", MetaData(), Column("version_num", String(32), primary_key=True))


def upgrade(settings: Settings) -> None:
    Database.open(settings, create=True).close()


def prepare(db: Database, create: bool) -> None:
    with db.read() as connection:
        revision = _revision(connection)
    if revision == HEAD:
        return
    if revision and revision > HEAD:
        raise NamesakesError(
            f"The database {db.label} is from a newer release of Namesakes. Upgrade this one."
        )
    if not create:
        error, state = (
            (NamesakesError, "an older schema") if revision else (NoDatabase, "no Namesakes tables")
        )
        raise error(f"The database {db.label} has {state}. Run `namesakes init`.")
    with db.write(alone=True) as connection:
        if db.schema and not db.is_sqlite and not inspect(connection).has_schema(db.schema):
            connection.execute(CreateSchema(db.schema))
        if _revision(connection):
            migrate(connection)
        else:
            _create(connection)


def migrate(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")


def _create(connection: Connection) -> None:
    """What the migrations would make, as a test checks, without the time that Alembic takes to load."""
    inspector = inspect(connection)
    if taken := sorted(
        {*metadata.tables, *VIEWS} & {*inspector.get_table_names(), *inspector.get_view_names()}
    ):
        raise NamesakesError(
            f"The database already has a table `{taken[0]}`. Use another one, or set NAMESAKES_DB_SCHEMA."
        )
    metadata.create_all(connection, checkfirst=False)
    for name, query in VIEWS.items():
        connection.exec_driver_sql(f"CREATE VIEW {name} AS {query}")
    version.create(connection, checkfirst=True)
    connection.execute(version.insert().values(version_num=HEAD))


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table(version.name):
        return None
    revision: str | None = connection.scalar(select(version.c.version_num))
    return revision
