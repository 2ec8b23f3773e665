"""Reading pass rates, trends and traffic."""

from datetime import datetime
from typing import Any

from sqlalchemy import Row

from runjury_aggregator.filters import newest_version
from runjury_aggregator.rates import store
from runjury_aggregator.rates.domain import OutcomeCounts
from runjury_aggregator.rates.tables import trends
from runjury_aggregator.reviews.store import corrected_rates
from runjury_base.documents import Page
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.resolved import AgentSummaries
from runjury_contracts.live import rates
from runjury_contracts.live.rates import (
    WINDOWS,
    CheckRate,
    CheckRates,
    Interval,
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
    agent = newest.identifier
    counts = await context.db.read(lambda c: store.counts_by_agent(c, caller.organization, [agent], window, now()))
    since = now() - WINDOWS[window]
    judged = [check for check in newest.live_checks if check.uses_model]
    corrected = await context.db.read(lambda c: corrected_rates(c, caller.organization, agent, judged, since))
    checks = [
        rates.ReviewedRate(**dict(rate), corrected=corrected.get(rate.name))
        for rate in _rates([check.name for check in newest.live_checks], counts[agent])
    ]
    feedback = await context.db.read(lambda c: store.feedback_by_agent(c, caller.organization, [agent], window, now()))
    return CheckRates(agent=agent, window=window, checks=checks, feedback=feedback[agent])


async def all_pass_rates(context: Context, caller: Caller, window: Window) -> LiveRates:
    agents = (await traffic(context, caller, window)).agents
    names = [one.agent for one in agents]
    counts = await context.db.read(lambda c: store.counts_by_agent(c, caller.organization, names, window, now()))
    feedback = await context.db.read(lambda c: store.feedback_by_agent(c, caller.organization, names, window, now()))
    with_rates = [
        rates.AgentRates(**dict(one), checks=_rates(one.live_checks, counts[one.agent]), feedback=feedback[one.agent])
        for one in agents
    ]
    return LiveRates(window=window, agents=with_rates)


async def agent_trends(
    context: Context,
    caller: Caller,
    paging: Paging,
    agent: str,
    interval: Interval,
    check: str | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
) -> Page[TrendPoint]:
    """The hours or days that overlap the period."""
    newest = await newest_version(context, caller, agent)
    query = store.buckets_in_period(trends, caller.organization, newest.identifier, interval, since, until)
    if check is not None:
        query = query.where(trends.c.name == check)
    order = [trends.c.start, trends.c.name, trends.c.agent_version, trends.c.release]
    return await context.db.read(lambda connection: paging.fetch(connection, query, order, _point))


async def traffic(context: Context, caller: Caller, window: Window) -> Traffic:
    organization = caller.organization
    known = await context.peer("registry").ask(organization, "/internal/agents", AgentSummaries)
    turns = await context.db.read(lambda connection: store.turns_by_agent(connection, organization, window, now()))
    agents = [
        rates.AgentTraffic(agent=agent.identifier, turns=turns.get(agent.identifier, 0), live_checks=agent.live_checks)
        for agent in known.agents
        if caller.reaches(agent.identifier)
    ]
    agents.sort(key=lambda one: (-one.turns, one.agent))
    unchecked = [one.agent for one in agents if one.turns and not one.live_checks]
    return Traffic(window=window, agents=agents, unchecked=unchecked)


def _rates(current_checks: list[str], counts: dict[str, OutcomeCounts]) -> list[CheckRate]:
    in_order = {name: OutcomeCounts() for name in current_checks} | dict(sorted(counts.items()))
    return [CheckRate(name=name, **vars(one), pass_rate=one.pass_rate) for name, one in in_order.items()]


def _point(row: Row[Any]) -> TrendPoint:
    counts = store.counts_of(row)
    figures = {"release": row.release or None, "pass_rate": counts.pass_rate, "mean_score": counts.mean_score}
    return TrendPoint.model_validate({**row._mapping, **figures})
