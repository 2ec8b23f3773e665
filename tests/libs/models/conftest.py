import pytest

from runjury_base.limits import Limits
from runjury_models.http.policy import AddressPolicy
from runjury_models.outbound import Outbound
from tests.support.mock_server import MockServer


@pytest.fixture
def server():
    with MockServer() as server:
        yield server


@pytest.fixture
async def outbound(monkeypatch):
    monkeypatch.setattr("runjury_models.throttle.attempts.FIRST_BACKOFF_SECONDS", 0.001)
    outbound = Outbound(AddressPolicy(allow_private=True), Limits())
    yield outbound
    await outbound.aclose()
