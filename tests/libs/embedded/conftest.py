from tests.e2e.conftest import agent, judge  # noqa: F401
