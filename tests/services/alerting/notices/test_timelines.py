"""Who is told what, and when."""

import asyncio

import pytest
from aiohttp import web

from runjury_alerting.destinations.domain import NotDelivered
from runjury_alerting.notices import domain
from tests.services.alerting.service import DEV, OPS
from tests.support.api import eventually
from tests.support.mock_server import Gate


async def test_a_second_notice_comes_only_after_24_hours(alerting, mailbox, slack):
    await alerting.configure(emails=[OPS], slack_webhook=slack.webhook)
    told = []
    for seconds in (0, 60, 86_339, 1, 86_399, 1):
        alerting.clock.advance(seconds=seconds)
        await alerting.breach()
        await alerting.deliver()
        told.append((len(mailbox.to(OPS)), len(slack.received)))
    assert told == [(1, 1), (1, 1), (1, 1), (2, 2), (2, 2), (3, 3)]


async def test_the_notice_names_agent_check_and_counts_and_links_to_the_console(alerting, mailbox, slack):
    await alerting.configure(emails=[OPS], slack_webhook=slack.webhook)
    await alerting.breach()
    await alerting.deliver()
    [mail], [post] = mailbox.to(OPS), slack.received[0].body["attachments"]
    assert mail["Subject"] == post["title"] == "Live check failing: no-iban on support"
    for text in (mail.get_content(), post["text"]):
        assert "15 of its last 50 outcomes: 14 failed and 1 undecided. It is set to alert at 30%." in text
        assert "https://runjury.example/agents/support" in text


async def test_an_event_that_is_delivered_again_days_later_tells_nobody(alerting):
    await alerting.configure(emails=[OPS])
    first = alerting.clock()
    await alerting.breach()
    alerting.clock.advance(days=3)
    await alerting.breach(time=first)
    assert len(await alerting.log()) == 1


@pytest.mark.parametrize("days", [1, 2])
async def test_of_replicas_that_race_one_tells(alerting, days):
    await alerting.configure(emails=[OPS])
    for _ in range(days):
        await asyncio.gather(*(alerting.breach() for _ in range(8)))
        alerting.clock.advance(days=1)
    assert len(await alerting.log()) == days


async def test_each_organization_agent_and_check_has_its_own_day(alerting):
    for organization in ("default", "other"):
        await alerting.configure(organization, emails=[OPS])
    for differing in ({}, {"agent": "sales"}, {"check": "polite"}, {"organization": "other"}):
        await alerting.breach(**differing)
    assert (len(await alerting.log()), len(await alerting.log("other"))) == (3, 1)


@pytest.mark.parametrize("unheard", [{}, {"emails": [OPS], "disabled_kinds": ["live_check_failing"]}])
async def test_a_breach_that_nobody_hears_of_does_not_use_up_the_day(alerting, unheard):
    await alerting.configure(**unheard)
    await alerting.breach()
    assert await alerting.log() == []
    await alerting.configure(emails=[OPS])
    await alerting.breach()
    assert len(await alerting.log()) == 1


async def test_failing_destinations_are_retried_without_repeating_another(alerting, mailbox, slack, caplog):
    await alerting.configure(emails=[OPS, DEV], slack_webhook=slack.webhook)
    mailbox.refusals[OPS] = 2
    slack.respond = lambda received: web.Response(status=500, text=received.path)
    await alerting.breach()
    assert await alerting.deliver() == [(OPS, "sent", 3), (DEV, "sent", 1), ("slack", "failed", 3)]
    assert (len(mailbox.to(OPS)), len(mailbox.to(DEV)), len(slack.received)) == (1, 1, 3)
    assert [one.error for one in await alerting.log()] == [None, None, "The webhook answered HTTP 500."]
    assert "Try again later" in caplog.text
    assert "s3cretT0ken" not in caplog.text


async def test_a_destination_that_hangs_holds_up_no_other_and_is_not_yet_logged_as_sent(alerting, mailbox, slack):
    await alerting.configure(emails=[OPS], slack_webhook=slack.webhook)
    gate = Gate()
    slack.respond = lambda received: gate.passed(web.Response(text="ok"))
    for check in ("a", "b"):
        await alerting.breach(check=check)
    delivering = asyncio.create_task(alerting.deliver())
    await asyncio.to_thread(eventually, lambda: len(mailbox.to(OPS)) == 2 and slack.received)
    assert [one.status for one in await alerting.log() if one.channel == "slack"] == ["pending", "pending"]
    gate.open()
    assert {status for _, status, _ in await delivering} == {"sent"}


async def test_a_destination_that_was_removed_meanwhile_gets_nothing(alerting, mailbox, slack):
    await alerting.configure(emails=[OPS, DEV], slack_webhook=slack.webhook)
    await alerting.breach()
    await alerting.configure(emails=[DEV], slack_webhook=None)
    assert await alerting.deliver() == [(OPS, "failed", 1), (DEV, "sent", 1), ("slack", "failed", 1)]
    assert (mailbox.to(OPS), slack.received) == ([], [])


def test_pauses_grow_and_come_to_an_end():
    pauses = [domain.pause_after(attempts, NotDelivered("", retryable=True)) for attempts in range(1, 11)]
    assert pauses == [*sorted(set(pauses[:-1])), None]
