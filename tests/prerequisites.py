import os

import pytest


def missing(advice):
    """Skip a test for want of a server, model or data set. In CI that is a failure."""
    if os.environ.get("CI"):
        pytest.fail(advice, pytrace=False)
    pytest.skip(advice)
