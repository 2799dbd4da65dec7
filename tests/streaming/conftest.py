import pytest

from tests.streaming.deployment import Deployment


@pytest.fixture
def bare(kafka, postgres_url, tmp_path):
    """A deployment before `init`."""
    with Deployment(tmp_path, kafka=kafka, db=postgres_url) as deployment:
        yield deployment


@pytest.fixture
def deployment(bare):
    bare.run("init")
    return bare
