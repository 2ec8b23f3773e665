"""Takes each analysis through its stages. It has its own worker, and so takes no slot in which turns are judged."""

import asyncio
from functools import partial
from weakref import WeakValueDictionary

from runjury_base.problems import Refused
from runjury_directory.client import Directory
from runjury_judge.analyses import store
from runjury_judge.analyses.domain.failures import AnalysisTask, unclassified
from runjury_judge.analyses.tables import analysis_jobs
from runjury_kit.database.columns import now
from runjury_kit.database.group_commit import GroupCommit
from runjury_kit.jobs.queue import Lease, LeaseLost
from runjury_kit.jobs.worker import Worker
from runjury_kit.service import Context
from runjury_models.outbound import Outbound


class AnalysisJobs:
    def __init__(self, context: Context, outbound: Outbound, directory: Directory) -> None:
        self.context = context
        self.outbound = outbound
        self.directory = directory
        self.worker = Worker(context, analysis_jobs, self._work, self._give_up, since=None if context.resume else now())
        self.commits = GroupCommit(context.db, partial(store.record_findings, wake=self.worker.wake))
        self.slots: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        """By a model's id, the bound on the calls to it that all analyses share."""

    async def _work(self, lease: Lease[AnalysisTask]) -> None:
        # Most runs are never analysed, and need not load this.
        from runjury_judge.analyses.stages import AnalysisStages

        try:
            row = await self.context.db.read(lambda connection: store.get(connection, lease.organization, lease.lane))
        except Refused:
            raise LeaseLost from None
        stages = AnalysisStages(self, lease, row)
        if failure := lease.payload().failure:
            await stages.examine(failure)
        else:
            await (stages.group() if row.gathered else stages.gather())

    async def _give_up(self, lease: Lease[AnalysisTask], reason: str) -> None:
        if failure := lease.payload().failure:
            examined = store.Examination.only(failure, unclassified("It could not be examined", reason))
            await self.commits.submit((lease, failure, examined))
        else:
            await self.context.db.write(lambda connection: store.end(connection, lease.lane, "failed", reason=reason))
