"""Reading pass rates, trends and traffic."""

from dataclasses import replace

from runjury_aggregator.filters import newest_version
from runjury_aggregator.rates import store
from runjury_aggregator.rates.domain import OutcomeCounts
from runjury_base.pages import Page
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.resolved import AgentSummaries
from runjury_contracts.live.rates import (
    AgentRates,
    AgentTraffic,
    CheckRate,
    CheckRates,
    LiveRates,
    Traffic,
    TrendPoint,
    Window,
)
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_kit.service import Context


async def pass_rates(context: Context, caller: Caller, agent: str, window: Window) -> CheckRates:
    newest = await newest_version(context, caller, agent)
    counts = await _counts(context, caller, [newest.identifier], window)
    checks = _rates([check.name for check in newest.live_checks], counts[newest.identifier])
    return CheckRates(agent=newest.identifier, window=window, checks=checks)


async def all_pass_rates(context: Context, caller: Caller, window: Window) -> LiveRates:
    agents = (await traffic(context, caller, window)).agents
    counts = await _counts(context, caller, [one.agent for one in agents], window)
    rates = [AgentRates(**dict(one), checks=_rates(one.live_checks, counts[one.agent])) for one in agents]
    return LiveRates(window=window, agents=rates)


async def agent_trends(context: Context, caller: Caller, query: store.TrendQuery, paging: Paging) -> Page[TrendPoint]:
    newest = await newest_version(context, caller, query.agent)
    query = replace(query, agent=newest.identifier)
    return await context.db.read(lambda connection: query.page(connection, caller.organization, paging))


async def traffic(context: Context, caller: Caller, window: Window) -> Traffic:
    organization = caller.organization
    known = await context.peer("registry").ask(organization, "/internal/agents", AgentSummaries)
    turns = await context.db.read(lambda connection: store.turns_by_agent(connection, organization, window, now()))
    agents = [
        AgentTraffic(agent=agent.identifier, turns=turns.get(agent.identifier, 0), live_checks=agent.live_checks)
        for agent in known.agents
        if caller.reaches(agent.identifier)
    ]
    agents.sort(key=lambda one: (-one.turns, one.agent))
    unchecked = [one.agent for one in agents if one.turns and not one.live_checks]
    return Traffic(window=window, agents=agents, unchecked=unchecked)


async def _counts(
    context: Context, caller: Caller, agents: list[str], window: Window
) -> dict[str, dict[str, OutcomeCounts]]:
    return await context.db.read(lambda c: store.counts_by_agent(c, caller.organization, agents, window, now()))


def _rates(current_checks: list[str], counts: dict[str, OutcomeCounts]) -> list[CheckRate]:
    in_order = {name: OutcomeCounts() for name in current_checks} | dict(sorted(counts.items()))
    return [store.check_rate(*one) for one in in_order.items()]
