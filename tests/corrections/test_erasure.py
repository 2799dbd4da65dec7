import json
from datetime import UTC, datetime, timedelta
from threading import Thread

import pytest
import zstandard
from sqlalchemy import func, select
from typer.testing import CliRunner

from namesakes import Invalid, Namesakes, NotFound
from namesakes.accounts.ledger import counts
from namesakes.erasure.retention import set_retention
from namesakes.store import writer
from namesakes.store.tables import metadata, rejects
from namesakes_services.cli.app import app
from tests.query.world import page, page_id, pages, person, url


def everything(ns):
    """All that the tables hold, decompressed and in lower case."""

    def opened(value):
        packed = isinstance(value, bytes) and value.startswith(zstandard.FRAME_HEADER)
        return repr(zstandard.decompress(value) if packed else value)

    with ns._db.read() as connection:
        rows = [row for table in metadata.sorted_tables for row in connection.execute(table.select())]
    return " ".join(opened(value) for row in rows for value in row).lower()


def ledger(ns):
    with ns._db.read() as connection:
        return counts(connection), connection.scalar(select(func.count()).select_from(rejects))


def test_an_erased_page_goes_from_every_name_and_the_rejects_and_stays_away(ns, tmp_path):
    secret = page("dentist", 8, name=["Ann Lee", "Bo Chan"], title="Ann Lee and the marmalade affair")
    line = json.dumps(secret | {"url": secret["url"] + "?utm_source=x"})
    linking = page("cellist", 8, fetched_at="never", referrer=secret["url"].replace("dentist", "DENTIST"))
    lines = [line, json.dumps(secret | {"fetched_at": "never"}), line[:-20], json.dumps(linking)]
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    assert ns.run(tmp_path / "in.jsonl").rejected.total() == 3
    assert "marmalade" in everything(ns)

    assert ns.erase_page(secret["url"]) == (2, 2)
    for _ in range(2):
        assert "marmalade" not in everything(ns)
        assert "bo chan" not in everything(ns)
        assert ledger(ns) == ({"filed": 10, "erased": 2}, 1)
        again = ns.run(tmp_path / "in.jsonl")
        assert (again.stored, again.skipped, again.rejected.total()) == (0, {"erased": 3}, 1)


def test_sqlite_keeps_no_trace_on_disk(lite, tmp_path):
    lite.add([page("dentist", 8, title="marmalade")])
    lite.erase_page(url("dentist", 8))
    assert not any(b"marmalade" in file.read_bytes() for file in tmp_path.glob("namesakes.db*"))


def test_an_erased_person_goes_under_that_name_alone(ns):
    cellist, cursor = person(ns, "cellist"), ns.changes().cursor
    ns.add([page("cellist", 0, name="Bo Chan")])
    assert ns.erase_person(cellist).pages == 3
    assert [c.kind for c in ns.changes(cursor, name="Ann Lee").entries] == 3 * ["page_erased"] + [
        "person_erased"
    ]
    assert ns.add(pages()).skipped == {"erased": 3}
    assert ns.page(url("cellist", 0)).name == "Bo Chan"
    with pytest.raises(NotFound, match="erased"):
        ns.person(cellist)


def test_an_erased_name_leaves_nothing_and_takes_no_new_pages(ns):
    ns.watch("Ann Lee", "K-7", ["Annika Leigh"])
    found_by_watching = page("cellist", 7, name=None)
    ns.add([found_by_watching, page("cellist", 8, fetched_at="never")])
    ns.pin("K-7", page_id(ns, "dentist"))
    with pytest.raises(Invalid, match="in that order"):
        ns.erase_name("Lee Ann")
    assert ns.erase_name("ann lee") == (10, 1)
    again = ns.add(
        [*pages(), found_by_watching, page("dentist", 9), page("dentist", 10, name="Annika Leigh")]
    )
    assert again.skipped == {"erased": 12}
    ns.watch("Ann Lee")
    assert not any(word in everything(ns) for word in ("ann lee", "annika", "k-7", "dentist", "example"))
    assert sum(change.kind == "page_erased" for change in ns.changes().entries) == 10


def test_a_page_that_is_being_stored_does_not_slip_past_its_erasure(ns, db_url, monkeypatch):
    def save_while_erasing(*arguments):
        monkeypatch.undo()
        eraser.start()
        eraser.join(0.5)
        return writer.save(*arguments)

    with Namesakes(db_url) as other:
        eraser = Thread(target=other.erase_page, args=[url("dentist", 8)])
        monkeypatch.setattr(writer, "save", save_while_erasing)
        assert ns.add([page("dentist", 8, name="Bo Chan")]).stored == 1
        eraser.join()
    assert "dentist8" not in everything(ns)


def test_retention_deletes_old_pages_and_skips_old_records(ns):
    def aged(number, days, **fields):
        return page("cellist", number, fetched_at=(datetime.now(UTC) - timedelta(days)).isoformat(), **fields)

    ns.erase_name("Ann Lee")
    old = [aged(1, 40, name="Bo Chan"), aged(2, 40, name="Bo Chan", status="what")]
    ns.add([aged(0, 20, name="Bo Chan"), *old])
    set_retention(ns._db, 30)
    assert ns.add(old).skipped == {"past the retention period": 2}
    assert [row["url"] for row in ns.export()] == [url("cellist", 0)]
    assert ledger(ns)[1] == 0
    assert ("page_erased", "retention") in {(c.kind, c.cause) for c in ns.changes().entries}


def test_the_commands_ask_first(lite, cli):
    for command in (
        ["erase", "page", url("dentist", 0)],
        ["erase", "person", "1"],
        ["erase", "name", "Ann Lee"],
        ["retention", "1"],
    ):
        for answer in ("n\n", ""):
            assert CliRunner().invoke(app, command, input=answer).exit_code == 1
    assert len(list(lite.export())) == 9
    assert "for ever" in cli("retention")
    assert "Erased 1 page" in cli("erase", "page", url("dentist", 0), input="y\n")
    assert "Erased 8 pages" in cli("erase", "name", "Ann Lee", "--yes")
    cli("erase", "name", "Ann Lee", "--lift")
    assert lite.add(pages()).stored == 8
    assert "Deleted 8 pages" in cli("retention", 1, "--yes")
