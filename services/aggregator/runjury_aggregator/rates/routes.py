from runjury_aggregator.filters import Time
from runjury_aggregator.rates import service
from runjury_base.documents import Page
from runjury_contracts.live.rates import CheckRates, Interval, LiveRates, Traffic, TrendPoint, Window
from runjury_kit.web.dependencies import MayRead, Paged, TheContext
from runjury_kit.web.router import Router

router = Router("Pass rates", capabilities=["evaluations"])


@router.get("/agents/{agent}/live-checks")
async def pass_rates(
    caller: MayRead, context: TheContext, agent: str, window: Window = "24h", trend: bool = False
) -> CheckRates:
    """Across all versions: the newest version's checks in its order, then any others that have outcomes."""
    return await service.pass_rates(context, caller, agent, window, trend)


@router.get("/live-checks")
async def all_pass_rates(caller: MayRead, context: TheContext, window: Window = "24h") -> LiveRates:
    """Every agent's real turns and pass rates."""
    return await service.all_pass_rates(context, caller, window)


@router.get("/agents/{agent}/trends")
async def agent_trends(
    caller: MayRead,
    context: TheContext,
    paging: Paged,
    agent: str,
    interval: Interval = "day",
    check: str | None = None,
    since: Time | None = None,
    until: Time | None = None,
) -> Page[TrendPoint]:
    """Newest first: a point for each hour or day, check, agent version and release that has outcomes."""
    return await service.agent_trends(context, caller, paging, agent, interval, check, since, until)


@router.get("/trends")
async def traffic(caller: MayRead, context: TheContext, window: Window = "24h") -> Traffic:
    """Every agent's real turns, and the agents that have some but no live check."""
    return await service.traffic(context, caller, window)
