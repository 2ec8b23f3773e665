"""Notices about scheduled runs."""

import asyncio
from datetime import datetime

import pytest

from runjury_alerting.notices.domain import went_badly
from runjury_alerting.notices.handlers import on_events
from runjury_contracts.events.events import RunFinished, TickMissed
from runjury_contracts.runs.runs import Run
from runjury_contracts.runs.schedules import MissedTick
from tests.services.alerting.service import OPS

DUE = datetime.fromisoformat("2026-03-29T06:00+02:00")


def run(**fields):
    named = {"id": "RUN-1", "evaluation": "smoke", "evaluation_version": 1, "agent": "support", "agent_version": 3}
    counted = {"score": 75, "repeats": 1, "steps_total": 4, "steps_done": 4, "steps_passed": 3, "queued_at": DUE}
    return Run(**named | counted | {"status": "completed", "verdict": "problems", "schedule": "SCH-1"} | fields)


async def finish(alerting, **fields):
    event = RunFinished(source="test", organization="default", data=run(**fields))
    await on_events(alerting.replica(), [event, event])


@pytest.mark.parametrize(
    ("fields", "notifies"),
    [
        ({}, True),
        ({"verdict": "warning"}, False),
        ({"verdict": "ok"}, False),
        ({"min_score": 75}, False),
        ({"min_score": 0, "score": 0}, False),
        ({"min_score": 75.1}, True),
        ({"status": "failed", "verdict": None, "min_score": 50}, True),
        ({"status": "cancelled", "verdict": None, "min_score": 100}, False),
    ],
)
def test_a_run_goes_badly_by_its_score_if_it_has_a_minimum_and_else_by_its_verdict(fields, notifies):
    assert went_badly(run(**fields)) == notifies


async def test_a_bad_run_is_announced_once_by_replicas_that_race_and_get_it_again(alerting, mailbox, slack):
    await alerting.configure(emails=[OPS], slack_webhook=slack.webhook)
    await asyncio.gather(*(finish(alerting, min_score=90) for _ in range(6)))
    await alerting.deliver()
    alerting.clock.advance(days=20)
    await finish(alerting, min_score=90)
    assert await alerting.deliver() == [(OPS, "sent", 1), ("slack", "sent", 1)]
    [mail], [post] = mailbox.to(OPS), slack.received
    assert mail["Subject"] == "Scheduled run has problems: smoke on support"
    for text in (mail.get_content(), post.body["attachments"][0]["text"]):
        assert "3 of 4 steps passed, a score of 75, which is below the minimum of 90." in text
        assert "https://runjury.example/runs/RUN-1" in text


async def test_each_bad_run_has_its_notice_which_does_not_name_its_user(alerting):
    await alerting.configure(emails=[OPS])
    await finish(alerting, on_behalf_of="alice")
    await finish(alerting, id="RUN-2", status="failed", verdict=None, reason="The key was revoked.")
    first, second = await alerting.log()
    assert ("alice" in first.model_dump_json(), "failed. The key was revoked." in second.notice.text) == (False, True)


async def test_nobody_is_told_of_a_run_that_no_schedule_started_or_while_the_kind_is_off(alerting):
    await alerting.configure(emails=[OPS])
    await finish(alerting, schedule=None)
    await alerting.configure(emails=[OPS], disabled_kinds=["run_problems"])
    await finish(alerting)
    await alerting.breach()
    assert [one.notice.kind for one in await alerting.log()] == ["live_check_failing"]
    assert [one.kind for one in await alerting.alerts()] == ["live_check_failing"]


async def test_a_tick_that_started_nothing_is_announced_once(alerting):
    await alerting.configure(emails=[OPS])
    missed = MissedTick(schedule="SCH-1", evaluation="smoke", due_at=DUE, obstacle="limit")
    for _ in range(2):
        await on_events(alerting.replica(), [TickMissed(source="test", organization="default", data=missed)])
    [delivery] = await alerting.log()
    assert "due at 2026-03-29 06:00+02:00 did not start: its key has reached its monthly limit" in delivery.notice.text


async def test_alerts_are_listed_with_nowhere_to_send_them_and_only_to_those_who_may_know(alerting):
    for _ in range(2):
        await alerting.breach(agent="sales")
        await alerting.breach(organization="other")
        alerting.clock.advance(minutes=1)
    await finish(alerting)
    assert [(one.kind, one.agent) for one in await alerting.alerts()] == [
        ("run_problems", "support"),
        ("live_check_failing", "sales"),
    ]
    assert [one.agent for one in await alerting.alerts(agents=["support"])] == ["support"]
    assert [one.agent for one in await alerting.alerts(off={"evaluations": "the operator"})] == ["sales"]
