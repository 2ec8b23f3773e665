"""Notices about a judge that is down, and notices that reach nobody."""

import pytest
from aiohttp import web

from runjury_alerting.notices.handlers import on_events
from runjury_contracts.events.events import JudgeUnavailable
from runjury_contracts.live.notifications import JudgeOutage
from tests.services.alerting.notices.test_runs import finish
from tests.services.alerting.service import OPS


async def report(alerting, since, judge="main", check="no-iban"):
    data = JudgeOutage(judge=judge, agent="support", check=check, since=since)
    event = JudgeUnavailable(source="test", organization="default", time=alerting.clock(), data=data)
    await on_events(alerting.replica(), [event, event])
    return len(await alerting.log())


async def test_an_outage_has_one_notice_whatever_it_holds_up_and_the_next_outage_has_another(alerting):
    await alerting.configure(emails=[OPS])
    since = alerting.clock()
    assert [await report(alerting, since), await report(alerting, since, check="polite")] == [1, 1]
    alerting.clock.advance(hours=3)
    assert await report(alerting, since) == 1
    assert await report(alerting, alerting.clock()) == 2
    assert await report(alerting, since, judge="other") == 3


async def test_an_outage_does_not_use_up_the_notice_of_its_check(alerting):
    await alerting.configure(emails=[OPS])
    await report(alerting, None, judge=None)
    await alerting.breach()
    assert [one.notice.kind for one in await alerting.log()] == ["judge_unavailable", "live_check_failing"]


async def test_the_kind_can_be_switched_off(alerting):
    await alerting.configure(emails=[OPS], disabled_kinds=["judge_unavailable"])
    assert await report(alerting, None) == 0


async def test_a_notice_that_reaches_nobody_does_not_use_up_the_day(alerting, slack):
    slack.respond = lambda received: web.Response(status=404)
    await alerting.configure(slack_webhook=slack.webhook)
    await alerting.breach()
    assert await alerting.deliver() == [("slack", "failed", 1)]
    await alerting.configure(emails=[OPS])
    for _ in range(2):
        alerting.clock.advance(minutes=1)
        await alerting.breach()
        assert (await alerting.deliver())[1:] == [(OPS, "sent", 1), ("slack", "failed", 1)]


async def test_a_scheduled_run_that_only_an_outage_kept_from_passing_is_not_said_to_have_problems(alerting):
    await finish(alerting, outages=1, best_score=100)
    [alert] = await alerting.alerts()
    assert alert.title == "Scheduled run could not be graded: smoke on support"
    assert "problems" not in alert.text


async def test_a_scheduled_run_that_reaches_its_minimum_but_fails_a_conversations_own_check_is_announced(alerting):
    await finish(alerting, min_score=100, score=100, steps_passed=4, strict_score=50)
    [alert] = await alerting.alerts()
    assert "50 without the conversations that failed their own checks, which is below the minimum of 100" in alert.text


async def test_a_deleted_agents_notice_does_not_use_up_that_of_a_new_one_with_its_identifier(alerting):
    await alerting.configure(emails=[OPS])
    for first_version in (1, 3, 3):
        await alerting.breach(first_version=first_version)
    assert len(await alerting.log()) == 2


@pytest.mark.parametrize(("first_version", "notices"), [(3, 1), (4, 0), (None, 1)])
async def test_a_late_breach_of_a_deleted_agent_does_not_blame_its_successor(alerting, first_version, notices):
    await alerting.configure(emails=[OPS])
    alerting.first_version = first_version

    await alerting.breach()

    assert (len(await alerting.alerts()), len(await alerting.log())) == (notices, notices)
