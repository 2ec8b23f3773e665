"""Webhooks. Only stand-ins on loopback are ever given to the sender."""

from ipaddress import ip_network

import pytest
from aiohttp import web

from runjury_alerting.destinations import slack as sending
from runjury_alerting.destinations.domain import NotDelivered
from runjury_alerting.destinations.slack import Slack
from runjury_contracts.live.notifications import Notice, NotificationsSpec
from runjury_models.http.policy import AddressPolicy
from tests.support.mock_server import Gate

NOTICE = Notice(id="NTC-1", kind="test", title="<!here>", text="<!channel> & <@U1>")
LISTED = Slack(AddressPolicy([ip_network("127.0.0.0/8")]))


async def failure_of(sender, webhook):
    with pytest.raises(NotDelivered) as failure:
        await sender.send(webhook, NOTICE)
    assert "s3cretT0ken" not in str(failure.value)
    return str(failure.value), failure.value.retryable


async def test_the_post_goes_to_the_configured_address_and_text_stays_text(slack):
    await LISTED.send(slack.webhook, NOTICE)
    [post] = slack.received
    [message] = post.body["attachments"]
    assert (post.path, post.body["mrkdwn"]) == ("/services/T0/B0/s3cretT0ken", False)
    assert (message["title"], message["text"]) == ("&lt;!here&gt;", "&lt;!channel&gt; &amp; &lt;@U1&gt;")
    assert post.body["text"] == "&lt;!here&gt;"
    assert "http" not in str(post.body)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_loopback_is_not_called_unless_it_is_listed(slack, host):
    reason, retryable = await failure_of(Slack(AddressPolicy()), slack.webhook.replace("127.0.0.1", host))
    assert ("RUNJURY_ALLOWED_NETWORKS" in reason, retryable, slack.received) == (True, False, [])


def test_a_refused_ip_address_is_objected_to_before_it_is_saved(slack):
    assert "RUNJURY_ALLOWED_NETWORKS" in Slack(AddressPolicy()).objection(slack.webhook)
    assert LISTED.objection(slack.webhook) is None


@pytest.mark.parametrize(("status", "retryable"), [(307, False), (404, False), (429, True), (503, True)])
async def test_only_a_busy_or_broken_server_is_worth_another_try_and_no_redirect_is_followed(slack, status, retryable):
    slack.respond = lambda received: web.Response(status=status, headers={"Location": slack.webhook})
    reason, passing = await failure_of(LISTED, slack.webhook)
    assert (f"HTTP {status}" in reason, passing, len(slack.received)) == (True, retryable, 1)


async def test_a_webhook_that_never_answers_times_out(slack, monkeypatch):
    monkeypatch.setattr(sending, "TIMEOUT_SECONDS", 0.05)
    slack.respond = lambda received: Gate().passed(None)
    assert await failure_of(LISTED, slack.webhook) == ("The webhook did not answer (TimeoutError).", True)


def test_on_slacks_own_host_only_an_incoming_webhook_over_tls_is_valid():
    own = "https://hooks.slack.com/services/T0/B0/s3cretT0ken"
    assert NotificationsSpec(slack_webhook=f"{own}\n").slack_webhook.get_secret_value() == own
    for wrong in (own.replace("https", "http"), own.replace("/B0", ""), own.replace("https", "slack"), "T0/B0"):
        with pytest.raises(ValueError, match="must") as refusal:
            NotificationsSpec(slack_webhook=wrong)
        assert "s3cretT0ken" not in str(refusal.value)
