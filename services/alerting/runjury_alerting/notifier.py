"""A notice becomes a job for each destination. A job sends first, and only then records."""

import logging
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta

from sqlalchemy import Connection

from runjury_alerting import store
from runjury_alerting.destinations import Destination, Destinations
from runjury_alerting.domain import (
    NotDelivered,
    bad_run,
    failing_check,
    matter_of,
    missed_tick,
    pause_after,
    unavailable_judge,
    went_badly,
)
from runjury_alerting.store import Recurrence
from runjury_alerting.tables import jobs
from runjury_base.ids import digest, new_id
from runjury_contracts.events.events import JudgeUnavailable, RunFinished, ThresholdBreached, TickMissed
from runjury_contracts.live.notifications import Delivery, Notice
from runjury_kit.database.columns import now
from runjury_kit.jobs.queue import Lease, NewJob
from runjury_kit.jobs.worker import Worker
from runjury_kit.loops import persist
from runjury_kit.service import Context

log = logging.getLogger(__name__)


class Notifier:
    def __init__(self, context: Context, destinations: Destinations, clock: Callable[[], datetime] = now) -> None:
        self._context, self.destinations, self._clock = context, destinations, clock
        self._url = context.settings.public_url
        self.worker = Worker(context, jobs, self._deliver, self._give_up)

    async def on_breaches(self, events: Sequence[ThresholdBreached]) -> None:
        await self._tell_daily(
            [Recurrence(e.organization, failing_check(e.organization, e.data, self._url), e.time) for e in events]
        )

    async def on_outages(self, events: Sequence[JudgeUnavailable]) -> None:
        wait = timedelta(seconds=self._context.settings.judge_wait_seconds)
        reports = []
        for event in events:
            notice = unavailable_judge(event.organization, event.data, wait, self._url)
            reports.append(Recurrence(event.organization, notice, event.time, event.data.since))
        await self._tell_daily(reports)

    async def on_finished_runs(self, events: Sequence[RunFinished]) -> None:
        bad = [event for event in events if event.data.schedule and went_badly(event.data)]
        await self._tell_once([(e.organization, bad_run(e.organization, e.data, self._url)) for e in bad])

    async def on_missed_ticks(self, events: Sequence[TickMissed]) -> None:
        await self._tell_once([(e.organization, missed_tick(e.organization, e.data, self._url)) for e in events])

    def enqueue(
        self,
        connection: Connection,
        organization: str,
        notice: Notice,
        to: Sequence[Destination],
        at: datetime | None = None,
    ) -> list[Delivery]:
        at = at or self._clock()
        new = [
            Delivery(id=new_id("JOB"), notice=notice, channel=channel, address=address, created_at=at)
            for channel, address in to
        ]
        store.log_new(connection, organization, new)
        # Each destination is a lane of one job at a time, so that one that hangs holds up only itself.
        jobs.add(connection, [NewJob(d.id, organization, digest(d.address or ""), 1, d) for d in new], self.worker.wake)
        return new

    async def _tell_daily(self, reports: Sequence[Recurrence]) -> None:
        admins = await self._admins(report.organization for report in reports)

        def tell(connection: Connection) -> None:
            # In key order, so that two replicas cannot deadlock.
            for report in sorted(reports, key=lambda one: (one.organization, matter_of(one.notice), one.happened_at)):
                organization = report.organization
                at = self._clock()
                wanted = store.notifications(connection, organization)
                if report.notice.kind in wanted.disabled_kinds:
                    continue
                if store.claim(connection, report, at, "listed"):
                    store.list_alert(connection, organization, report.notice, at)
                # What nobody hears of does not use up the day's notice.
                to = self.destinations.of(organization, wanted, admins[organization])
                if to and store.claim(connection, report, at, "told"):
                    self.enqueue(connection, organization, report.notice, to, at)

        await self._context.db.write(tell)

    async def _tell_once(self, notices: Sequence[tuple[str, Notice]]) -> None:
        """Each has its organization, and an id that is the same whenever its event comes."""
        admins = await self._admins(organization for organization, _ in notices)

        def tell(connection: Connection) -> None:
            for organization, notice in sorted(notices, key=lambda one: one[1].id):
                wanted = store.notifications(connection, organization)
                switched_on = notice.kind not in wanted.disabled_kinds
                if switched_on and store.list_alert(connection, organization, notice, self._clock()):
                    to = self.destinations.of(organization, wanted, admins[organization])
                    self.enqueue(connection, organization, notice, to)

        if notices:
            await self._context.db.write(tell)

    async def _admins(self, organizations: Iterable[str]) -> dict[str, list[str]]:
        return {organization: await self.destinations.admins(organization) for organization in set(organizations)}

    async def _deliver(self, lease: Lease[Delivery]) -> None:
        try:
            await self.destinations.send(lease)
        except NotDelivered as failure:
            log.warning("Delivery %s by %s failed. %s", lease.id, lease.payload().channel, failure)
            await self._record(lease, failure)
        else:
            await self._record(lease, None)

    async def _give_up(self, lease: Lease[Delivery], reason: str) -> None:
        await self._record(lease, NotDelivered(reason, may_pass=False))

    async def _record(self, lease: Lease[Delivery], failure: NotDelivered | None) -> None:
        attempts = lease.failures + 1
        pause = pause_after(attempts, failure) if failure else None
        changes: dict[str, object] = {"attempts": attempts, "error": str(failure) if failure else None}
        if pause is None:
            changes |= {"status": "failed" if failure else "sent", "finished_at": self._clock()}

        def record(connection: Connection) -> None:
            if jobs.held(connection, [lease]):
                delivery = lease.payload().model_copy(update=changes)
                store.log_attempt(connection, delivery)
                if delivery.status == "failed":
                    store.unclaim_if_unheard(connection, lease.organization, delivery)
                if pause is None:
                    jobs.finish(connection, [lease])
                else:
                    jobs.release(connection, [lease], after=pause, failed=True)

        # The notice may be out, so its record waits for the database rather than the notice being sent again.
        await persist(lambda: self._context.db.write(record))
