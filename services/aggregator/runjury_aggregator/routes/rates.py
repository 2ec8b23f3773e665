"""Reading pass rates, trends and traffic."""

from runjury_aggregator.domain.tallies import Tally
from runjury_aggregator.routes.parameters import TheDirectory, Time, identifier_of, newest_version
from runjury_aggregator.store import counts
from runjury_base.pages import Page
from runjury_contracts.agents.resolved import AgentSummaries
from runjury_contracts.live.rates import (
    AgentRates,
    AgentTraffic,
    CheckRate,
    CheckRates,
    Interval,
    LiveRates,
    Traffic,
    TrendPoint,
    Window,
)
from runjury_kit.database.columns import now
from runjury_kit.web.routing import MayRead, Paged, TheContext, public_router

router = public_router("Pass rates")


@router.get("/agents/{agent}/live-checks")
async def pass_rates(
    caller: MayRead, context: TheContext, directory: TheDirectory, agent: str, window: Window = "24h"
) -> CheckRates:
    """Across all versions: the newest version's checks in its order, then any others that have outcomes."""
    newest = await newest_version(directory, caller, agent)
    counted = await context.db.read(lambda c: counts.tallies(c, caller.organization, newest.identifier, window, now()))
    checks = _rates([check.name for check in newest.live_checks], counted)
    return CheckRates(agent=newest.identifier, window=window, checks=checks)


@router.get("/live-checks")
async def all_pass_rates(caller: MayRead, context: TheContext, window: Window = "24h") -> LiveRates:
    """Every agent's real turns and pass rates."""
    agents = (await traffic(caller, context, window)).agents
    names = [one.agent for one in agents]
    counted = await context.db.read(lambda c: counts.tallies_by_agent(c, caller.organization, names, window, now()))
    rates = [AgentRates(**dict(one), checks=_rates(one.live_checks, counted[one.agent])) for one in agents]
    return LiveRates(window=window, agents=rates)


@router.get("/agents/{agent}/trends")
async def agent_trends(
    caller: MayRead,
    context: TheContext,
    directory: TheDirectory,
    paging: Paged,
    agent: str,
    interval: Interval = "day",
    check: str | None = None,
    since: Time | None = None,
    until: Time | None = None,
) -> Page[TrendPoint]:
    """Newest first: a point for each hour or day, check, agent version and release that has outcomes."""
    agent = await identifier_of(directory, caller, agent)
    trend = counts.Trend(caller.organization, agent, interval, check, since, until)
    return await context.db.read(lambda connection: trend.page(connection, paging))


@router.get("/trends")
async def traffic(caller: MayRead, context: TheContext, window: Window = "24h") -> Traffic:
    """Every agent's real turns, and the agents that have some but no live check."""
    known = await context.peer("registry").ask(caller.organization, "/internal/agents", AgentSummaries)
    turns = await context.db.read(lambda connection: counts.traffic(connection, caller.organization, window, now()))
    agents = [
        AgentTraffic(agent=agent.identifier, turns=turns.get(agent.identifier, 0), live_checks=agent.live_checks)
        for agent in known.agents
        if caller.reaches(agent.identifier)
    ]
    agents.sort(key=lambda one: (-one.turns, one.agent))
    return Traffic(window=window, agents=agents, unchecked=[a.agent for a in agents if a.turns and not a.live_checks])


def _rates(current: list[str], counted: dict[str, Tally]) -> list[CheckRate]:
    tallies = {name: Tally() for name in current} | dict(sorted(counted.items()))
    return [counts.rate(*one) for one in tallies.items()]
