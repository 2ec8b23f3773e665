"""What the stages of an analysis work with."""

import asyncio
from dataclasses import dataclass

from runjury_contracts.access.callers import Capability
from runjury_directory.client import Directory
from runjury_judge.analyses.domain.failures import AnalysisPlan, AnalysisTask
from runjury_kit.jobs.queue import Lease
from runjury_kit.service import Context
from runjury_models.outbound import Admit, CallCharge, Outbound


@dataclass(frozen=True)
class AnalysisResources:
    context: Context
    outbound: Outbound
    directory: Directory
    wake: asyncio.Event

    def admission(self, lease: Lease[AnalysisTask], plan: AnalysisPlan) -> Admit:
        """The function that admits and charges each model call of this job."""
        needs: list[Capability] = ["evaluations"] if plan.request.run else ["evaluations", "threads"]

        async def admit() -> CallCharge:
            charge = await self.directory.charge(lease.organization, plan.key, plan.agent, plan.draft, needs)
            lease.ensure()
            return charge

        return admit
