"""Takes each analysis through its stages. It has its own worker, and so takes no slot in which turns are judged."""

from functools import cached_property
from typing import TYPE_CHECKING

from runjury_base.problems import Refused
from runjury_directory.client import Directory
from runjury_judge.analyses import store
from runjury_judge.analyses.domain.failures import AnalysisTask
from runjury_judge.analyses.resources import AnalysisResources
from runjury_judge.analyses.tables import analysis_jobs
from runjury_kit.database.columns import now
from runjury_kit.jobs.queue import Lease, LeaseLost
from runjury_kit.jobs.worker import Worker
from runjury_kit.service import Context
from runjury_models.outbound import Outbound

if TYPE_CHECKING:
    from runjury_judge.analyses.stages import Examiner


class AnalysisJobs:
    """The stages are imported when they are first needed, which for most runs is never."""

    def __init__(self, context: Context, outbound: Outbound, directory: Directory) -> None:
        self.context = context
        self.worker = Worker(context, analysis_jobs, self._work, self._give_up, since=None if context.resume else now())
        self.resources = AnalysisResources(context, outbound, directory, self.worker.wake)

    @cached_property
    def _examiner(self) -> "Examiner":
        from runjury_judge.analyses.stages import Examiner

        return Examiner(self.resources)

    async def _work(self, lease: Lease[AnalysisTask]) -> None:
        from runjury_judge.analyses.stages import gather, group

        try:
            row = await self.context.db.read(lambda connection: store.get(connection, lease.organization, lease.lane))
        except Refused:
            raise LeaseLost from None
        if failure := lease.payload().failure:
            await self._examiner.examine(lease, row, failure)
        else:
            await (group if row.gathered else gather)(self.resources, lease, row)

    async def _give_up(self, lease: Lease[AnalysisTask], reason: str) -> None:
        if failure := lease.payload().failure:
            await self._examiner.give_up(lease, failure, reason)
        else:
            await self.context.db.write(lambda connection: store.end(connection, lease.lane, "failed", reason=reason))
