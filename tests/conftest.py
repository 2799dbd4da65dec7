import importlib.util
import os
from pathlib import Path

import pytest
from hypothesis import settings
from typer.testing import CliRunner

from tests.prerequisites import missing

pytest_plugins = ["tests.servers.fixtures"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


@pytest.fixture(autouse=True)
def _no_ambient_settings(monkeypatch):
    for variable in list(os.environ):
        if variable.startswith("NAMESAKES_") and not variable.startswith("NAMESAKES_TEST_"):
            monkeypatch.delenv(variable)


@pytest.fixture(scope="session")
def reference():
    """The folder that holds the labelled sets (data/) and the independent tools (tools/)."""
    path = Path(os.environ.get("NAMESAKES_TEST_REFERENCE", ROOT.parent / "shared"))
    if not (path / "data" / "web.jsonl.gz").exists():
        missing("set NAMESAKES_TEST_REFERENCE to the folder of labelled sets and tools")
    return path


@pytest.fixture(scope="session")
def ner_model():
    model = os.environ.get("NAMESAKES_TEST_NER_MODEL", "en_core_web_sm")
    if not Path(model).is_dir() and not importlib.util.find_spec(model):
        missing("install spaCy's en_core_web_sm, or set NAMESAKES_TEST_NER_MODEL to its folder")
    return model


@pytest.fixture(params=["sqlite", "postgresql"])
def db_url(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "postgresql":
        return request.getfixturevalue("postgres_url")
    return f"sqlite:///{tmp_path}/namesakes.db"


@pytest.fixture
def cli():
    """Run a command in this process and return what it printed. A NamesakesError comes through."""
    from namesakes_services.cli.app import app

    def invoke(*arguments, input=None):
        result = CliRunner().invoke(app, list(map(str, arguments)), input=input, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout + result.stderr

    return invoke
