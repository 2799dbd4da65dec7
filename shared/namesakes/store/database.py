"""Connect to PostgreSQL or SQLite, and say in one line what went wrong. Only this file tells them apart."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, exc, make_url

from namesakes.errors import NamesakesError, NoDatabase, Outage
from namesakes.settings import Settings
from namesakes.store.pulse import WRITERS, pulsing

if TYPE_CHECKING:
    from sqlalchemy.dialects.postgresql import Insert

T = TypeVar("T")

_SQLITE_WAIT = 3600  # seconds for which a writer waits its turn
# Without keepalives, a connection to a host that vanished would hang for hours.
_POSTGRES_DEFAULTS = {"connect_timeout": "10", "keepalives_idle": "30", "application_name": "namesakes"}


class Database:
    """Use `Database.open`, which also checks the schema."""

    def __init__(self, settings: Settings) -> None:
        url = _parse(settings.db)
        self.schema = settings.db_schema
        self.is_sqlite = url.get_backend_name() == "sqlite"
        if self.is_sqlite:
            self.label = url.database or ":memory:"
            self._engine = _sqlite(url)
        else:
            self.label = URL.create(
                "postgresql", url.username, None, url.host, url.port, url.database
            ).__str__()
            self._engine = _postgres(url, self.schema)

    @classmethod
    def open(cls, settings: Settings, *, create: bool = False) -> Self:
        """Connect and check the schema. With `create`, make or upgrade it first."""
        from namesakes.store.schema import prepare

        db = cls(settings)
        if db.is_sqlite and not create and not Path(db.label).exists():
            raise NoDatabase(f"There is no database at {db.label}. `namesakes run FILE` makes one.")
        try:
            prepare(db, create)
        except BaseException:
            db.close()
            raise
        return db

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One snapshot, so that a reader never sees half of an update."""
        with self._errors(), self._engine.connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)
            yield connection

    @contextmanager
    def write(self, *, alone: bool = False) -> Iterator[Connection]:
        """One transaction, committed when the block ends without an error.

        With `alone`, every other writer has either finished before it or sees all that it wrote.
        """
        with self._errors(), self._engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                yield connection
                return
            with pulsing(connection):
                connection.exec_driver_sql(
                    f"SELECT pg_advisory_xact_lock{'' if alone else '_shared'}({WRITERS})"
                )
                yield connection

    def scrub(self) -> None:
        """Empty SQLite's log, which still holds deleted rows. A long reader puts this off."""
        if self.is_sqlite:
            with self._errors(), self._engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA busy_timeout = 5000")
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {_SQLITE_WAIT * 1000}")

    def close(self) -> None:
        self._engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (exc.DataError, exc.IntegrityError):
            raise  # the data's fault, not the server's
        except exc.TimeoutError:
            raise Outage(f"Every connection to the database {self.label} is busy.") from None
        except exc.DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            passing = error.connection_invalidated or isinstance(
                error, exc.OperationalError | exc.InterfaceError
            )
            raise (Outage if passing else NamesakesError)(
                f"The database {self.label} failed: {cause}"
            ) from None


def chunks(items: Iterable[T], size: int = 5_000) -> Iterator[list[T]]:
    """By default, few enough for the parameters of one statement."""
    items = iter(items)
    while chunk := list(islice(items, size)):
        yield chunk


def insert(connection: Connection, table: Table) -> "Insert":
    """An INSERT that takes ON CONFLICT, which both databases spell alike."""
    return cast("Insert", import_module(f"sqlalchemy.dialects.{connection.dialect.name}").insert(table))


def upsert(connection: Connection, table: Table, *key: str) -> "Insert":
    """An INSERT of whole rows, which replace any with the same `key` but keep their IDs."""
    statement = insert(connection, table)
    changes = {column.name: column for column in statement.excluded if column.name not in (*key, "id")}
    return statement.on_conflict_do_update(index_elements=key, set_=changes)


def _parse(text: str) -> URL:
    """The messages leave the text out, as it may hold a password."""
    try:
        url = make_url(text)
    except (exc.ArgumentError, ValueError):
        raise NamesakesError(
            "NAMESAKES_DB (--db) is not a URL such as sqlite:///namesakes.db or postgresql://user@host/db."
        ) from None
    if url.get_backend_name() == "sqlite":
        return url.set(drivername="sqlite")
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise NamesakesError("NAMESAKES_DB (--db) must start with sqlite:// or postgresql://.")
    if "@" in f"{url.host}{url.database}{url.query.keys()}":
        raise NamesakesError("In NAMESAKES_DB (--db), write an @ in the password as %40.")
    return url.set(drivername="postgresql+psycopg", query=_POSTGRES_DEFAULTS | dict(url.query))


def _sqlite(url: URL) -> Engine:
    engine = create_engine(url, hide_parameters=True, connect_args={"timeout": _SQLITE_WAIT})

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # `read` and `write` begin their own transactions
        for pragma in ("journal_mode = WAL", "foreign_keys = ON", "secure_delete = ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgres(url: URL, schema: str | None) -> Engine:
    engine = create_engine(url, hide_parameters=True, isolation_level="READ COMMITTED", pool_pre_ping=True)

    @event.listens_for(engine, "connect", insert=True)
    def configure(connection: Any, _: object) -> None:
        # A process that froze must not hold up vacuum, or the writers of another role, for ever.
        connection.execute("SET idle_in_transaction_session_timeout = '10min'")
        if schema:
            connection.execute("SELECT set_config('search_path', quote_ident(%s), false)", [schema])
        connection.commit()

    return engine
