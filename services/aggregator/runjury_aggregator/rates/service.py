"""Reading pass rates, trends and traffic."""

from collections import defaultdict
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row

from runjury_aggregator.filters import newest_version
from runjury_aggregator.rates import store
from runjury_aggregator.rates.domain import OutcomeCounts, TurnCounts
from runjury_aggregator.rates.tables import trends
from runjury_aggregator.reviews.store import corrected_rates
from runjury_base.documents import Page
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.agents.resolved import AgentSummaries, AgentSummary
from runjury_contracts.live import rates
from runjury_contracts.live.rates import (
    WINDOWS,
    CheckRates,
    FeedbackPoint,
    FeedbackRate,
    Interval,
    LiveRates,
    Traffic,
    TrendPoint,
    Window,
    WindowRate,
)
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_kit.service import Context


async def pass_rates(context: Context, caller: Caller, agent: str, window: Window, trend: bool = False) -> CheckRates:
    newest = await newest_version(context, caller, agent)
    found = await context.db.read(lambda connection: _in_window(connection, caller.organization, newest, window))
    return found if trend else found.model_copy(update={"trend": [], "feedback_trend": []})


def _in_window(connection: Connection, organization: str, agent: AgentVersion, window: Window) -> CheckRates:
    """The totals are the sums of the points, so that the two cannot differ."""
    moment = now()
    asked = (connection, organization, {agent.identifier: agent.first_version}, window, moment)
    totals: dict[str, OutcomeCounts] = defaultdict(OutcomeCounts)
    trend = []
    for (start, name, version), counts in sorted(store.check_points(*asked).items()):
        totals[name].absorb(counts)
        trend.append(_point({"start": start, "name": name, "agent_version": version}, counts, None))
    rated = [
        FeedbackPoint(**dict(FeedbackRate.of(of["up"], of["down"])), start=start, agent_version=version, release=None)
        for (start, version), of in sorted(store.feedback_points(*asked).items())
    ]
    judged = [check for check in agent.live_checks if check.uses_model]
    corrected = corrected_rates(connection, organization, agent, judged, moment - WINDOWS[window])
    checks = [
        rates.ReviewedRate(**dict(rate), corrected=corrected.get(rate.name))
        for rate in _rates([check.name for check in agent.live_checks], totals)
    ]
    return CheckRates(
        agent=agent.identifier,
        window=window,
        **vars(store.turns_by_agent(*asked)[agent.identifier]),
        checks=checks,
        feedback=FeedbackRate.of(sum(point.up for point in rated), sum(point.down for point in rated)),
        trend=trend,
        feedback_trend=rated,
    )


async def all_pass_rates(context: Context, caller: Caller, window: Window) -> LiveRates:
    known = await _agents_of(context, caller)

    def read(connection: Connection) -> list[rates.AgentRates]:
        moment = now()
        asked = (connection, caller.organization, _first_versions(known), window, moment)
        counts = store.counts_by_agent(*asked)
        feedback = store.feedback_by_agent(*asked)
        return [
            rates.AgentRates(
                **dict(one), checks=_rates(one.live_checks, counts[one.agent]), feedback=feedback[one.agent]
            )
            for one in _busiest_first(known, store.turns_by_agent(*asked))
        ]

    return LiveRates(window=window, agents=await context.db.read(read))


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
    query = store.buckets_in_period(trends, caller.organization, newest, interval, since, until)
    if check is not None:
        query = query.where(trends.c.name == check)
    order = [trends.c.start, trends.c.name, trends.c.agent_version, trends.c.release]
    return await context.db.read(lambda connection: paging.fetch(connection, query, order, _stored_point))


async def traffic(context: Context, caller: Caller, window: Window) -> Traffic:
    known = await _agents_of(context, caller)
    asked = (caller.organization, _first_versions(known), window, now())
    agents = _busiest_first(known, await context.db.read(lambda connection: store.turns_by_agent(connection, *asked)))
    unchecked = [one.agent for one in agents if one.turns and not one.live_checks]
    return Traffic(window=window, agents=agents, unchecked=unchecked)


async def _agents_of(context: Context, caller: Caller) -> list[AgentSummary]:
    known = await context.peer("registry").ask(caller.organization, "/internal/agents", AgentSummaries)
    return [agent for agent in known.agents if caller.reaches(agent.identifier)]


def _first_versions(agents: list[AgentSummary]) -> store.FirstVersions:
    return {agent.identifier: agent.first_version for agent in agents}


def _busiest_first(known: list[AgentSummary], turns: dict[str, TurnCounts]) -> list[rates.AgentTraffic]:
    agents = [
        rates.AgentTraffic(agent=agent.identifier, **vars(turns[agent.identifier]), live_checks=agent.live_checks)
        for agent in known
    ]
    return sorted(agents, key=lambda one: (-one.turns, one.agent))


def _rates(current_checks: list[str], counts: dict[str, OutcomeCounts]) -> list[WindowRate]:
    in_order = {name: OutcomeCounts() for name in current_checks} | dict(sorted(counts.items()))
    return [
        WindowRate(name=name, **vars(one), pass_rate=one.pass_rate, removed=name not in current_checks)
        for name, one in in_order.items()
    ]


def _stored_point(row: Row[Any]) -> TrendPoint:
    return _point(row._asdict(), store.counts_of(row), row.release or None)


def _point(place: dict[str, Any], counts: OutcomeCounts, release: str | None) -> TrendPoint:
    figures = {"release": release, "pass_rate": counts.pass_rate, "mean_score": counts.mean_score}
    return TrendPoint.model_validate({**place, **vars(counts), **figures})
