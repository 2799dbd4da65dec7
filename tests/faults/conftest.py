import pytest

from tests.faults.crawl import read_web


@pytest.fixture(scope="session")
def web(reference):
    return read_web(reference)
