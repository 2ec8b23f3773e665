import pytest
from aiohttp import web

from tests.services.alerting.mailbox import Mailbox
from tests.support.mock_server import MockServer


@pytest.fixture
def mailbox():
    with Mailbox() as server:
        yield server


@pytest.fixture
def slack():
    with MockServer(lambda received: web.Response(text="ok")) as server:
        server.webhook = f"{server.url}/services/T0/B0/s3cretT0ken"
        yield server
