"""A notice becomes a job for each destination. A job sends first, and only then records."""

import logging
from collections.abc import Callable, Sequence
from datetime import datetime

from sqlalchemy import Connection, update

from runjury_alerting.destinations.domain import NotDelivered
from runjury_alerting.destinations.service import Destination, Destinations
from runjury_alerting.notices import store
from runjury_alerting.notices.domain import pause_after
from runjury_alerting.notices.tables import deliveries, jobs
from runjury_base.ids import digest, new_id
from runjury_contracts.live.notifications import Delivery, Notice
from runjury_kit.database.columns import now
from runjury_kit.database.statements import insert_new
from runjury_kit.jobs.queue import Lease, NewJob
from runjury_kit.jobs.worker import Worker
from runjury_kit.loops import until_available
from runjury_kit.service import Context

log = logging.getLogger(__name__)


class Notifier:
    """Queues and delivers notices. It is also the state that the service's routes and handlers work with."""

    def __init__(self, context: Context, destinations: Destinations, clock: Callable[[], datetime] = now) -> None:
        self.context = context
        self.destinations = destinations
        self.clock = clock
        self.worker = Worker(context, jobs, self._deliver, self._give_up)

    def enqueue(
        self, connection: Connection, organization: str, notice: Notice, to: Sequence[Destination], at: datetime
    ) -> list[Delivery]:
        new = [
            Delivery(id=new_id("JOB"), notice=notice, channel=channel, address=address, created_at=at)
            for channel, address in to
        ]
        rows = [{"organization": organization, "id": one.id, "created_at": at, "content": one} for one in new]
        insert_new(connection, deliveries, rows)
        # Each destination is a lane of one job at a time, so that one that hangs holds up only itself.
        jobs.add(connection, [NewJob(d.id, organization, digest(d.address or ""), 1, d) for d in new], self.worker.wake)
        return new

    async def _deliver(self, lease: Lease[Delivery]) -> None:
        try:
            await self.destinations.send(lease)
        except NotDelivered as failure:
            log.warning("Delivery %s by %s failed. %s", lease.id, lease.payload().channel, failure)
            await self._record(lease, failure)
        else:
            await self._record(lease, None)

    async def _give_up(self, lease: Lease[Delivery], reason: str) -> None:
        await self._record(lease, NotDelivered(reason, retryable=False))

    async def _record(self, lease: Lease[Delivery], failure: NotDelivered | None) -> None:
        attempts = lease.failures + 1
        pause = pause_after(attempts, failure) if failure else None
        changes: dict[str, object] = {"attempts": attempts, "error": str(failure) if failure else None}
        if pause is None:
            changes |= {"status": "failed" if failure else "sent", "finished_at": self.clock()}

        def record(connection: Connection) -> None:
            if jobs.held(connection, [lease]):
                delivery = lease.payload().model_copy(update=changes)
                connection.execute(update(deliveries).filter_by(id=delivery.id).values(content=delivery))
                if delivery.status == "failed":
                    store.unclaim_if_undelivered(connection, lease.organization, delivery)
                if pause is None:
                    jobs.finish(connection, [lease])
                else:
                    jobs.release(connection, [lease], after=pause, failed=True)

        # The notice may be out, so its record waits for the database rather than the notice being sent again.
        await until_available(lambda: self.context.db.write(record))
