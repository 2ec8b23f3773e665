"""Works through a backtest's period page by page, so that another process can go on from the last one saved."""

import asyncio
from functools import partial
from urllib.parse import urlencode

from runjury_base.pages import Page
from runjury_base.problems import Refused
from runjury_contracts.events.events import JudgementRequest
from runjury_contracts.turns.turns import Turn
from runjury_judging.panel import Panel
from runjury_kit.database.columns import now
from runjury_kit.directory import Directory
from runjury_kit.jobs.queue import Lease
from runjury_kit.jobs.worker import Worker
from runjury_kit.loops import persist
from runjury_kit.service import Context
from runjury_models.outbound import Outbound
from runjury_orchestrator.backtests import store
from runjury_orchestrator.backtests.planning import (
    Plan,
    period_query,
    sample_places,
)
from runjury_orchestrator.backtests.reading import Reading, read_turn
from runjury_orchestrator.tables import backtest_jobs

_WAIT_SECONDS = 60


class Backtester:
    def __init__(self, context: Context, outbound: Outbound, directory: Directory) -> None:
        self._db, self._aggregator, self._directory = context.db, context.peer("aggregator"), directory
        self._panel = Panel(context, outbound, directory)
        self.worker = Worker(context, backtest_jobs, self._work, self._fail, since=None if context.resume else now())

    async def _work(self, lease: Lease[Plan]) -> None:
        plan = lease.payload()
        sample = sample_places(plan.preview.turns, plan.preview.sample_size)
        tally, cursor = await self._db.write(partial(store.resume, lease=lease))
        try:
            while True:
                await self._directory.require(lease.organization, "agents", "threads")
                lease.ensure()
                page = await self._page(lease.organization, plan, cursor)
                readings = await asyncio.to_thread(_read, page.items, tally.blocked.by_rules.of, plan, sample)
                await self._judge(lease, plan, readings)
                tally, cursor = tally.plus(readings, plan.checks), page.next
                # The calls are paid for, so their result waits for the database rather than being asked for again.
                await persist(partial(self._db.write, partial(store.advance, lease=lease, tally=tally, cursor=cursor)))
                if cursor is None:
                    return
        except Refused as refusal:
            await self._fail(lease, str(refusal))

    async def _page(self, organization: str, plan: Plan, cursor: str | None) -> Page[Turn]:
        paging = urlencode({"limit": plan.page_size} | ({"cursor": cursor} if cursor else {}))
        target = f"/internal/turns?{period_query(plan.preview.agent, plan.preview.since, plan.preview.until)}&{paging}"
        return await self._aggregator.ask(organization, target, Page[Turn], wait=_WAIT_SECONDS)

    async def _judge(self, lease: Lease[Plan], plan: Plan, readings: list[Reading]) -> None:
        async def answer(reading: Reading, request: JudgementRequest) -> None:
            # Checks left undecided for a refused key would be counted as blocked turns.
            decide = partial(self._panel.decide, lease.organization, request, lease.ensure, must_admit=True)
            outcomes = await persist(decide)
            reading.outcomes.extend(outcomes)

        tasks = [asyncio.create_task(answer(reading, request)) for reading in readings for request in reading.requests]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()

    async def _fail(self, lease: Lease[Plan], reason: str) -> None:
        await self._db.write(partial(store.fail, lease=lease, reason=reason))


def _read(turns: list[Turn], first: int, plan: Plan, sample: frozenset[int]) -> list[Reading]:
    return [read_turn(turn, plan.checks, plan.key, sampled=at in sample) for at, turn in enumerate(turns, first)]
