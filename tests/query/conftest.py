from tests.query.world import lite, ns  # noqa: F401
