"""A notice becomes a job for each destination. A job sends first, and only then records."""

import logging
from collections.abc import Callable, Sequence
from datetime import datetime

from sqlalchemy import Connection

from runjury_alerting import store
from runjury_alerting.domain import NotDelivered, failing_check, pause_after
from runjury_alerting.mail import Mail
from runjury_alerting.slack import Slack
from runjury_alerting.tables import jobs
from runjury_contracts.events import ThresholdBreached
from runjury_contracts.ids import digest, new_id
from runjury_contracts.notifications import Delivery, Notice, Notifications
from runjury_contracts.problems import Refused
from runjury_kit.database.columns import now
from runjury_kit.jobs.queue import Lease, NewJob
from runjury_kit.jobs.worker import Worker
from runjury_kit.loops import persist
from runjury_kit.service import Context

log = logging.getLogger(__name__)


class Notifier:
    def __init__(self, context: Context, mail: Mail, slack: Slack, clock: Callable[[], datetime] = now) -> None:
        self._context, self._mail, self.slack, self._clock = context, mail, slack, clock
        self.worker = Worker(context, jobs, self._deliver, self._give_up)

    async def on_breaches(self, events: Sequence[ThresholdBreached]) -> None:
        def tell(connection: Connection) -> None:
            # In key order, so that two replicas cannot deadlock.
            for event in sorted(events, key=lambda e: (e.organization, e.data.agent, e.data.check, e.time)):
                wanted = store.notifications(connection, event.organization)
                notice = failing_check(event.organization, event.data, self._context.settings.public_url)
                # A breach that nobody hears of does not use up the day's notice.
                heard = notice.kind not in wanted.disabled_kinds and (wanted.emails or wanted.has_slack_webhook)
                if heard and store.claim(connection, event, self._clock()):
                    self.enqueue(connection, event.organization, notice, wanted)

        await self._context.db.write(tell)

    def enqueue(self, connection: Connection, organization: str, notice: Notice, to: Notifications) -> list[Delivery]:
        addresses = [*to.emails, None] if to.has_slack_webhook else to.emails
        new = [
            Delivery(
                id=new_id("JOB"),
                notice=notice,
                channel="mail" if address else "slack",
                address=address,
                created_at=self._clock(),
            )
            for address in addresses
        ]
        store.log_new(connection, organization, new)
        # Each destination is a lane of one job at a time, so that one that hangs holds up only itself.
        jobs.add(connection, [NewJob(d.id, organization, digest(d.address or ""), 1, d) for d in new], self.worker.wake)
        return new

    async def _deliver(self, lease: Lease[Delivery]) -> None:
        try:
            await self._send(lease)
        except NotDelivered as failure:
            log.warning("Delivery %s by %s failed. %s", lease.id, lease.payload().channel, failure)
            await self._record(lease, failure)
        else:
            await self._record(lease, None)

    async def _send(self, lease: Lease[Delivery]) -> None:
        """Destinations are read at each attempt: one that was mended is used, and one that was removed is not."""
        delivery, organization = lease.payload(), lease.organization
        wanted, sealed = await self._context.db.read(
            lambda c: (store.notifications(c, organization), store.sealed_webhook(c, organization))
        )
        lease.ensure()
        if delivery.address and delivery.address in wanted.emails:
            await self._mail.send(delivery.address, delivery.notice)
        elif delivery.channel == "slack" and sealed:
            await self.slack.send(self._unseal(sealed), delivery.notice)
        else:
            raise NotDelivered("The destination was removed.", may_pass=False)

    def _unseal(self, sealed: str) -> str:
        try:
            return self._context.keyring.unseal(sealed)
        except Refused as refusal:
            raise NotDelivered(str(refusal), may_pass=True) from None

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
                store.log_attempt(connection, lease.payload().model_copy(update=changes))
                if pause is None:
                    jobs.finish(connection, [lease])
                else:
                    jobs.release(connection, [lease], after=pause, failed=True)

        # The notice may be out, so its record waits for the database rather than the notice being sent again.
        await persist(lambda: self._context.db.write(record))
