from contextlib import closing

import pytest
from aiohttp import web

from runjury_alerting.destinations.mail import Mail
from runjury_alerting.notices import domain
from runjury_kit.service import schema_of
from tests.services.alerting.mailbox import Mailbox
from tests.services.alerting.service import Alerting
from tests.services.hosting import DATABASES, context_of, empty, migrated_database
from tests.support.mock_server import MockServer

schema = schema_of("alerting")


@pytest.fixture
def mailbox():
    with Mailbox() as server:
        yield server


@pytest.fixture
def slack():
    with MockServer(lambda received: web.Response(text="ok")) as server:
        server.webhook = f"{server.url}/services/T0/B0/s3cretT0ken"
        yield server


@pytest.fixture(scope="package", params=DATABASES)
async def db(request, tmp_path_factory):
    async with migrated_database(request, tmp_path_factory.mktemp("alerting"), schema) as database:
        yield database


@pytest.fixture
async def alerting(db, mailbox, monkeypatch):
    monkeypatch.setattr(domain, "PAUSES", (0, 0))
    await empty(db, schema)
    context = context_of(db, schema, smtp_url=mailbox.url, public_url="https://runjury.example/")
    with closing(Mail(context.settings)) as mail:
        yield Alerting(context, mail)
