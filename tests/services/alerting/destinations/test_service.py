"""Admins, and the operator's own destinations."""

import io
import logging

import pytest
from aiohttp import web

from runjury_alerting.destinations.apprise_urls import OperatorDestinations
from runjury_kit.keyring import Keyring
from runjury_kit.settings import Settings, SetupError
from tests.services.alerting.service import DEV, OPS


@pytest.fixture
def logged():
    """What reaches the process's log. pytest's own capture also listens to loggers that pass nothing on."""
    logging.getLogger().addHandler(handler := logging.StreamHandler(io.StringIO()))
    yield handler.stream
    logging.getLogger().removeHandler(handler)


async def test_admins_get_a_mail_each_unless_they_have_gone_meanwhile(alerting, mailbox):
    alerting.admins = [OPS, DEV, "gone@example.com"]
    await alerting.configure(emails=["Dev@example.com"])
    await alerting.breach()
    alerting.admins.pop()
    assert await alerting.deliver() == [
        (OPS, "sent", 1),
        ("Dev@example.com", "sent", 1),
        ("gone@example.com", "failed", 1),
    ]
    assert len(mailbox.mails) == 2


async def test_the_operators_destinations_get_the_notices_meant_for_them_and_stay_secret(alerting, slack, logged):
    hook = slack.url.replace("http", "json")
    alerting.apprise_urls = f"{hook}/all/s3cret?method=post default={hook}/ours/s3cret other={hook}/theirs/s3cret"
    slack.respond = lambda received: web.Response(status=500 if "ours" in received.path else 200, text=received.path)
    await alerting.breach()
    assert [ending for _, *ending in await alerting.deliver()] == [["sent", 1], ["failed", 3]]
    assert sorted(post.path for post in slack.received) == ["/all/s3cret", *["/ours/s3cret"] * 3]
    assert slack.received[0].body["title"] == "Live check failing: no-iban on support"
    assert "s3cret" not in str(await alerting.log()) + logged.getvalue()
    assert "by operator failed" in logged.getvalue()


def test_an_address_that_apprise_cannot_use_stops_the_service_without_being_quoted(logged, capsys):
    with pytest.raises(SetupError, match="Entry 1 of RUNJURY_APPRISE_URLS") as refusal:
        OperatorDestinations(Settings(apprise_urls="nothing://s3cret"), Keyring("secret"))
    assert "s3cret" not in str(refusal.value) + logged.getvalue() + capsys.readouterr().err
