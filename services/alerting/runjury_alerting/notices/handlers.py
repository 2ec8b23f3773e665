"""Turns events into notices, and decides who is told of each."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from sqlalchemy import Connection

from runjury_alerting.destinations.service import destinations_of
from runjury_alerting.notices import store
from runjury_alerting.notices.domain import (
    bad_run,
    failing_check,
    matter_of,
    missed_tick,
    unavailable_judge,
    went_badly,
)
from runjury_alerting.notices.jobs import Notifier
from runjury_alerting.notices.store import Recurrence
from runjury_contracts.events.events import JudgeUnavailable, RunFinished, ThresholdBreached, TickMissed
from runjury_contracts.live.notifications import Notice


async def on_breaches(notifier: Notifier, events: Sequence[ThresholdBreached]) -> None:
    url = notifier.context.settings.public_url
    reports = [Recurrence(e.organization, failing_check(e.organization, e.data, url), e.time) for e in events]
    await _tell_daily(notifier, reports)


async def on_outages(notifier: Notifier, events: Sequence[JudgeUnavailable]) -> None:
    settings = notifier.context.settings
    wait = timedelta(seconds=settings.judge_wait_seconds)
    reports = []
    for event in events:
        notice = unavailable_judge(event.organization, event.data, wait, settings.public_url)
        reports.append(Recurrence(event.organization, notice, event.time, event.data.since))
    await _tell_daily(notifier, reports)


async def on_finished_runs(notifier: Notifier, events: Sequence[RunFinished]) -> None:
    url = notifier.context.settings.public_url
    bad = [event for event in events if event.data.schedule and went_badly(event.data)]
    await _tell_once(notifier, [(e.organization, bad_run(e.organization, e.data, url)) for e in bad])


async def on_missed_ticks(notifier: Notifier, events: Sequence[TickMissed]) -> None:
    url = notifier.context.settings.public_url
    await _tell_once(notifier, [(e.organization, missed_tick(e.organization, e.data, url)) for e in events])


async def _tell_daily(notifier: Notifier, reports: Sequence[Recurrence]) -> None:
    admins = await _admins(notifier, (report.organization for report in reports))

    def tell(connection: Connection) -> None:
        # In key order, so that two replicas cannot deadlock.
        for report in sorted(reports, key=lambda one: (one.organization, matter_of(one.notice), one.happened_at)):
            organization = report.organization
            at = notifier.clock()
            wanted = destinations_of(connection, organization)
            if report.notice.kind in wanted.disabled_kinds:
                continue
            if store.claim(connection, report, at, "listed"):
                store.list_alert(connection, organization, report.notice, at)
            # What nobody hears of does not use up the day's notice.
            to = notifier.destinations.of(organization, wanted, admins[organization])
            if to and store.claim(connection, report, at, "told"):
                notifier.enqueue(connection, organization, report.notice, to, at)

    await notifier.context.db.write(tell)


async def _tell_once(notifier: Notifier, notices: Sequence[tuple[str, Notice]]) -> None:
    """Each notice comes with its organization, and has an id that is the same whenever its event is delivered."""
    admins = await _admins(notifier, (organization for organization, _ in notices))

    def tell(connection: Connection) -> None:
        for organization, notice in sorted(notices, key=lambda one: one[1].id):
            wanted = destinations_of(connection, organization)
            switched_on = notice.kind not in wanted.disabled_kinds
            if switched_on and store.list_alert(connection, organization, notice, notifier.clock()):
                to = notifier.destinations.of(organization, wanted, admins[organization])
                notifier.enqueue(connection, organization, notice, to)

    if notices:
        await notifier.context.db.write(tell)


async def _admins(notifier: Notifier, organizations: Iterable[str]) -> dict[str, list[str]]:
    return {organization: await notifier.destinations.admins(organization) for organization in set(organizations)}
