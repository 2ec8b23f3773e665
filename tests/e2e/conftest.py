import pytest

from tests.support.api import unique
from tests.support.mock_server import MockServer, verdict


@pytest.fixture
def name():
    """For the things that a test makes in a deployment that it shares."""
    return unique("t")


@pytest.fixture
def agent():
    with MockServer(lambda received: f"You said: {received.message}") as server:
        yield server


@pytest.fixture
def judge():
    with MockServer(lambda received: verdict(1)) as server:
        yield server
