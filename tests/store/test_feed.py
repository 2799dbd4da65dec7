from threading import Thread

import pytest
from sqlalchemy import create_engine, make_url
from sqlalchemy.exc import ProgrammingError

from namesakes import Namesakes
from namesakes.store import feed
from namesakes.store.feed import Cause, Event, Kind
from namesakes.store.views import VIEWS
from tests.query.world import pages


def test_a_later_transaction_cannot_commit_entries_ahead_of_an_earlier_one(ns):
    def write(person_id):
        with ns._db.write() as connection:
            feed.append(connection, Cause.CRAWL, [Event(Kind.PERSON_CREATED, 1, person_id)])

    cursor = ns.changes().cursor
    later = Thread(target=write, args=[102])
    with ns._db.write() as connection:
        feed.append(connection, Cause.CRAWL, [Event(Kind.PERSON_CREATED, 1, 101)])
        later.start()
        later.join(0.3)
        meanwhile = ns.changes(cursor)
    later.join()
    assert meanwhile.entries == []
    assert [change.person_id for change in ns.changes(meanwhile.cursor).entries] == [101, 102]


def test_a_role_with_the_views_alone_reads_them_all(postgres_url):
    with Namesakes(postgres_url, create=True) as ns:
        ns.add(pages())
    url = make_url(postgres_url).set(drivername="postgresql+psycopg")
    engine = create_engine(url)
    with engine.connect() as connection:  # never committed, so the role is gone afterwards
        role = f"reader_{url.database}"
        connection.exec_driver_sql(f"CREATE ROLE {role}; GRANT SELECT ON {', '.join(VIEWS)} TO {role}")
        connection.exec_driver_sql(f"SET LOCAL ROLE {role}")
        sizes = {view: len(connection.exec_driver_sql(f"SELECT * FROM {view}").all()) for view in VIEWS}
        assert (sizes["current_clusters"], sizes["people"], sizes["changes"]) == (9, 3, 12)
        with pytest.raises(ProgrammingError, match="permission denied"):
            connection.exec_driver_sql("SELECT * FROM contents")
    engine.dispose()
