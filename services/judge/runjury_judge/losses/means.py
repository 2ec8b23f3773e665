"""What the stages of an analysis work with."""

import asyncio
from dataclasses import dataclass

from runjury_contracts.access.callers import Capability
from runjury_judge.losses.domain.failures import Plan, Task
from runjury_kit.directory import Directory
from runjury_kit.jobs.queue import Lease
from runjury_kit.service import Context
from runjury_models.outbound import Admit, CallTab, Outbound


@dataclass(frozen=True)
class Means:
    context: Context
    outbound: Outbound
    directory: Directory
    wake: asyncio.Event

    def admission(self, lease: Lease[Task], plan: Plan) -> Admit:
        needs: list[Capability] = ["evaluations"] if plan.request.run else ["evaluations", "threads"]

        async def admit() -> CallTab:
            tab = await self.directory.tab(lease.organization, plan.key, plan.agent, plan.draft, needs)
            lease.ensure()
            return tab

        return admit
