"""The examples in the docs, run on the sample."""

import re
import shlex

from sqlalchemy import text

from namesakes.settings import Settings
from namesakes.store.database import Database
from namesakes.store.views import VIEWS
from tests.conftest import ROOT


def blocks(language, *pages):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    found = [block for page in pages for block in pattern.findall((ROOT / "docs" / page).read_text())]
    assert found
    return found


def test_the_python_examples_run_and_each_query_then_finds_rows(db_url, monkeypatch, capsys, cli):
    monkeypatch.setenv("NAMESAKES_DB", db_url)
    monkeypatch.chdir(ROOT)
    exec("\n".join(blocks("python", "python.md")), {})
    printed = capsys.readouterr().out
    assert "contradicts correction 2" in printed
    assert "K-1042" in printed
    for command in blocks("sh", "querying.md"):
        assert "dentist" in cli(*shlex.split(command)[1:])

    with Database.open(Settings(db=db_url)) as db, db.write() as connection:
        for query in blocks("sql", "sql.md", "changes.md"):
            assert connection.execute(text(query)).all(), query
        if not db.is_sqlite:
            for statement in blocks("postgresql", "sql.md"):
                connection.exec_driver_sql(statement)
            connection.exec_driver_sql("SET LOCAL ROLE namesakes_reader")
            for view in VIEWS:
                connection.exec_driver_sql(f"SELECT * FROM {view}")
        connection.rollback()


def test_every_column_of_every_view_is_documented(lite):
    docs = "".join((ROOT / "docs" / page).read_text() for page in ("sql.md", "changes.md"))
    with lite._db.read() as connection:
        for view in VIEWS:
            columns = connection.exec_driver_sql(f"SELECT * FROM {view}").keys()
            assert [column for column in (view, *columns) if f"`{column}`" not in docs] == []
