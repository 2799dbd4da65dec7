import pytest

from tests.pipeline.local import Local


@pytest.fixture
def local(db_url):
    """Single link, as what it does with a page that bridges two others is easy to foresee."""
    with Local(db_url, method="long-shi") as pipeline:
        yield pipeline
