"""Settles a backtest's checks and period with the registry and the aggregator."""

from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.resolved import ResolvedAgent, ResolveRequest
from runjury_contracts.live.backtests import BacktestRequest
from runjury_contracts.live.rates import TurnCount
from runjury_kit.database.columns import now
from runjury_kit.service import Context
from runjury_orchestrator.backtests.planning import Plan, period_of, period_query, preview, refuse_secrets
from runjury_orchestrator.backtests.reading import on_every_turn

_WAIT_SECONDS = 60


async def plan_backtest(context: Context, caller: Caller, agent: str, request: BacktestRequest) -> Plan:
    """Spends and stores nothing, and leaves open who pays. Raises Refused for checks that a save would refuse."""
    refuse_secrets(request)
    period = period_of(request, now())
    asked = ResolveRequest(
        agent=agent,
        version=request.version,
        drafts=caller.sees_drafts,
        model=request.model,
        live_checks=request.live_checks,
    )
    cast = await context.peer("registry").ask(caller, "/internal/casts", ResolvedAgent, asked, wait=_WAIT_SECONDS)
    target = f"/internal/turns/count?{period_query(cast.agent.identifier, *period)}"
    count = await context.peer("aggregator").ask(caller.organization, target, TurnCount, wait=_WAIT_SECONDS)
    previewed = preview(cast, period, count.turns, request.sample_size)
    return Plan(preview=previewed, checks=on_every_turn(cast.live), key=caller.key)
