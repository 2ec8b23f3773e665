"""Turns events into notices, and decides who is told of each."""

import asyncio
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import Connection

from runjury_alerting.destinations.service import destinations_of
from runjury_alerting.notices import domain, store
from runjury_alerting.notices.jobs import Notifier
from runjury_alerting.notices.store import NoticeReport
from runjury_base.problems import Refused, Unavailable
from runjury_contracts.events.envelope import Event
from runjury_contracts.events.events import JudgeUnavailable, RolloutEnded, RunFinished, ThresholdBreached, TickMissed
from runjury_directory.client import Directory
from runjury_kit.settings import Settings


async def on_events(notifier: Notifier, events: Sequence[Event]) -> None:
    current = await _without_replaced_agents(notifier.destinations.directory, events)
    reports = [report for event in current if (report := _report_of(event, notifier.context.settings))]
    # In key order, so that two replicas cannot deadlock.
    reports.sort(key=lambda one: (one.organization, domain.matter_of(one.notice) or (one.notice.id,), one.happened_at))
    admins = {one: await notifier.destinations.admins(one) for one in {report.organization for report in reports}}

    def tell(connection: Connection) -> None:
        for report in reports:
            organization, notice, *_ = report
            wanted = destinations_of(connection, organization)
            if notice.kind in wanted.disabled_kinds:
                continue
            at = notifier.clock()
            to = notifier.destinations.of(organization, wanted, admins[organization])
            if domain.matter_of(notice):
                if store.claim(connection, report, at, "listed"):
                    store.list_alert(connection, organization, notice, at)
                # What nobody hears of does not use up the day's notice.
                is_due = bool(to) and store.claim(connection, report, at, "told")
            else:
                # Its id is the same whenever its event is delivered, so it is listed only once.
                is_due = store.list_alert(connection, organization, notice, at)
            if is_due:
                notifier.enqueue(connection, organization, notice, to, at)

    if reports:
        await notifier.context.db.write(tell)


async def _without_replaced_agents(directory: Directory, events: Sequence[Event]) -> list[Event]:
    """A deleted agent's outcomes may come late, and a notice would blame the new agent that has its identifier."""

    async def is_replaced(event: Event) -> bool:
        if not isinstance(event, ThresholdBreached):
            return False
        try:
            newest = await directory.agent(event.organization, event.data.agent, drafts=True)
        except (Refused, Unavailable):
            # Alerts go out without the registry too.
            return False
        return event.data.agent_version < newest.agent.first_version

    # At once, so that a silent registry is waited for only once.
    replaced = await asyncio.gather(*map(is_replaced, events))
    return [event for event, is_late in zip(events, replaced, strict=True) if not is_late]


def _report_of(event: Event, settings: Settings) -> NoticeReport | None:
    organization = event.organization
    since = None
    match event:
        case ThresholdBreached():
            notice = domain.failing_check(organization, event.data, settings.public_url)
        case JudgeUnavailable():
            wait = timedelta(seconds=settings.judge_wait_seconds)
            notice = domain.unavailable_judge(organization, event.data, wait, settings.public_url)
            since = event.data.since
        case RunFinished() if event.data.schedule and domain.went_badly(event.data):
            notice = domain.bad_run(organization, event.data, settings.public_url)
        case TickMissed():
            notice = domain.missed_tick(organization, event.data, settings.public_url)
        case RolloutEnded():
            notice = domain.ended_rollout(organization, event.data, settings.public_url)
        case _:
            return None
    return NoticeReport(organization, notice, event.time, since)
