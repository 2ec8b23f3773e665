"""Works through a backtest's period page by page, so that another process can go on from the last one saved."""

import asyncio
from functools import partial
from urllib.parse import urlencode

from runjury_base.pages import Page
from runjury_base.problems import Refused
from runjury_contracts.events.events import JudgementRequest
from runjury_contracts.turns.turns import Turn
from runjury_directory.client import Directory
from runjury_judging.panel import Panel
from runjury_kit.database.columns import now
from runjury_kit.jobs.queue import Lease
from runjury_kit.jobs.worker import Worker
from runjury_kit.loops import until_available
from runjury_kit.service import Context
from runjury_models.outbound import Outbound
from runjury_orchestrator.backtests import store
from runjury_orchestrator.backtests.domain import BacktestPlan, CheckedTurn, check_turn, period_query, sample_places
from runjury_orchestrator.backtests.tables import jobs

_WAIT_SECONDS = 60


class Backtester:
    def __init__(self, context: Context, outbound: Outbound, directory: Directory) -> None:
        self._db = context.db
        self._aggregator = context.peer("aggregator")
        self._directory = directory
        self._panel = Panel(context, outbound, directory)
        self.worker = Worker(context, jobs, self._work, self._fail, since=None if context.resume else now())

    async def _work(self, lease: Lease[BacktestPlan]) -> None:
        plan = lease.payload()
        sample = sample_places(plan.preview.turns, plan.preview.sample_size)
        counts, cursor = await self._db.write(partial(store.resume, lease=lease))
        try:
            while True:
                await self._directory.require(lease.organization, "agents", "threads")
                lease.ensure()
                page = await self._page(lease.organization, plan, cursor)
                turns = await asyncio.to_thread(_check_page, page.items, counts.blocked.by_rules.of, plan, sample)
                await self._judge(lease, plan, turns)
                counts = counts.plus(turns, plan.checks)
                cursor = page.next
                # The calls are paid for, so their result waits for the database rather than being asked for again.
                advance = partial(store.advance, lease=lease, counts=counts, cursor=cursor)
                await until_available(partial(self._db.write, advance))
                if cursor is None:
                    return
        except Refused as refusal:
            await self._fail(lease, str(refusal))

    async def _page(self, organization: str, plan: BacktestPlan, cursor: str | None) -> Page[Turn]:
        paging = urlencode({"limit": plan.page_size} | ({"cursor": cursor} if cursor else {}))
        target = f"/internal/turns?{period_query(plan.preview.agent, plan.preview.since, plan.preview.until)}&{paging}"
        return await self._aggregator.ask(organization, target, Page[Turn], wait=_WAIT_SECONDS)

    async def _judge(self, lease: Lease[BacktestPlan], plan: BacktestPlan, turns: list[CheckedTurn]) -> None:
        async def answer(turn: CheckedTurn, request: JudgementRequest) -> None:
            # Checks left undecided for a refused key would be counted as blocked turns.
            decide = partial(self._panel.decide, lease.organization, request, lease.ensure, must_admit=True)
            outcomes = await until_available(decide)
            turn.outcomes.extend(outcomes)

        tasks = [asyncio.create_task(answer(turn, request)) for turn in turns for request in turn.requests]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()

    async def _fail(self, lease: Lease[BacktestPlan], reason: str) -> None:
        await self._db.write(partial(store.fail, lease=lease, reason=reason))


def _check_page(turns: list[Turn], first: int, plan: BacktestPlan, sample: frozenset[int]) -> list[CheckedTurn]:
    return [check_turn(turn, plan.checks, plan.key, sampled=at in sample) for at, turn in enumerate(turns, first)]
