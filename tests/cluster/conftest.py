import pytest

from tests.pipeline.local import Local


@pytest.fixture
def local():
    with Local("sqlite://") as pipeline:
        yield pipeline
