"""Starts analyses, and takes each through its stages: gathering, examining and grouping.

Its worker is not that of judgements, so an analysis takes none of the slots in which turns are judged.
"""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from runjury_base.problems import Refused
from runjury_contracts.access.callers import Caller
from runjury_contracts.events.events import RunFinished
from runjury_contracts.runs.analyses import AnalysisRequest
from runjury_judge.losses.domain.failures import Plan, Task
from runjury_judge.losses.means import Means
from runjury_judge.losses.store import analyses, due
from runjury_judge.tables import losses
from runjury_kit.database.columns import now
from runjury_kit.directory import Directory, directory_of
from runjury_kit.jobs.queue import Lease, LeaseLost
from runjury_kit.jobs.worker import Worker
from runjury_kit.service import Context
from runjury_models.outbound import Outbound
from runjury_models.process import outbound_of

if TYPE_CHECKING:
    from runjury_judge.losses.examining import Examiner


class Analyst:
    """The stages are imported when they are first needed, which for most runs is never."""

    def __init__(self, context: Context, outbound: Outbound, directory: Directory) -> None:
        self._db = context.db
        self.worker = Worker(context, losses.jobs, self._work, self._give_up, since=None if context.resume else now())
        self.means = Means(context, outbound, directory, self.worker.wake)

    async def on_runs_finished(self, events: Sequence[RunFinished]) -> None:
        for event in (event for event in events if event.data.status == "completed"):
            if await self._db.read(partial(due.holds, run=event.data.id)):
                from runjury_judge.losses.planning import plan_analysis

                # The run may have been deleted since.
                with suppress(Refused):
                    nobody = Caller(organization=event.organization, key="", scopes=[])
                    plan = await plan_analysis(self.means, nobody, AnalysisRequest(run=event.data.id))
                    await self._db.write(partial(self._start_unasked, event, plan))

    def _start_unasked(self, event: RunFinished, plan: Plan, connection: Connection) -> None:
        if due.take(connection, event.data.id):
            analyses.start(connection, event.organization, plan, self.worker.wake, may_download=False, will_do=bool)

    @cached_property
    def _examiner(self) -> "Examiner":
        from runjury_judge.losses.examining import Examiner

        return Examiner(self.means)

    async def _work(self, lease: Lease[Task]) -> None:
        from runjury_judge.losses.gathering import gather
        from runjury_judge.losses.grouping import group

        try:
            row = await self._db.read(lambda connection: analyses.get(connection, lease.organization, lease.lane))
        except Refused:
            raise LeaseLost from None
        if failure := lease.payload().failure:
            await self._examiner.examine(lease, row, failure)
        else:
            await (group if row.gathered else gather)(self.means, lease, row)

    async def _give_up(self, lease: Lease[Task], reason: str) -> None:
        if failure := lease.payload().failure:
            await self._examiner.give_up(lease, failure, reason)
        else:
            await self._db.write(lambda connection: analyses.end(connection, lease.lane, "failed", reason=reason))


async def analyst_of(context: Context) -> Analyst:
    """The process's one analyst."""
    return await context.shared.get(_open, context)


@asynccontextmanager
async def _open(context: Context) -> AsyncIterator[Analyst]:
    yield Analyst(context, await outbound_of(context), await directory_of(context))
