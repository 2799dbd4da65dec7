from threading import Thread

from namesakes.store import feed
from namesakes.store.feed import Cause, Event, Kind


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
