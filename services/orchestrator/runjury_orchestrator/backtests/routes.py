"""Previewing, starting, reading, cancelling and deleting backtests.

Starting one takes the scope `manage`, since its rules tell what withheld answers hold.
"""

from runjury_contracts.backtests import Backtest, BacktestPreview, BacktestRequest, BacktestSummary
from runjury_contracts.casts import Cast, CastRequest
from runjury_contracts.pages import Page
from runjury_kit.web.idempotency import Idempotent
from runjury_kit.web.routing import MayManage, MayRead, Paged, TheContext, public_router
from runjury_orchestrator.backtests import store
from runjury_orchestrator.state import TheState

router = public_router("Backtests")


@router.post("/agents/{agent}/backtests/preview")
async def preview_backtest(
    caller: MayManage, state: TheState, agent: str, request: BacktestRequest | None = None
) -> BacktestPreview:
    """How many turns a backtest would read, and how many judge calls it would make. Nothing is spent."""
    plan = await state.backtester.plan(caller.organization, caller.key, agent, request or BacktestRequest())
    return plan.preview


@router.post("/agents/{agent}/backtests", status_code=202)
async def start_backtest(
    caller: MayManage,
    context: TheContext,
    state: TheState,
    attempt: Idempotent,
    agent: str,
    request: BacktestRequest | None = None,
) -> Backtest:
    """Applies live checks to the agent's stored turns of a period. It changes no pass rate and sends no alert."""
    if earlier := await context.db.read(lambda connection: attempt.earlier_reply(connection, Backtest)):
        return earlier
    plan = await state.backtester.plan(caller.organization, caller.key, agent, request or BacktestRequest())
    wake = state.backtester.worker.wake
    return await context.db.write(
        lambda c: attempt.once(c, Backtest, lambda: store.create(c, caller.organization, plan, wake))
    )


@router.get("/backtests")
async def list_backtests(
    caller: MayRead, context: TheContext, paging: Paged, agent: str | None = None
) -> Page[BacktestSummary]:
    """Newest first."""
    return await context.db.read(lambda connection: store.page(connection, caller.organization, agent, paging))


@router.get("/agents/{agent}/backtests")
async def list_backtests_of_agent(
    caller: MayRead, context: TheContext, paging: Paged, agent: str
) -> Page[BacktestSummary]:
    cast = await context.peer("registry").ask(caller.organization, "/internal/casts", Cast, CastRequest(agent=agent))
    return await list_backtests(caller, context, paging, cast.agent.identifier)


@router.get("/backtests/{backtest}")
async def get_backtest(caller: MayManage, context: TheContext, backtest: str) -> Backtest:
    """A judge's reason in an example may quote a withheld answer, so reading is not enough."""
    return await context.db.read(lambda connection: store.get(connection, caller.organization, backtest))


@router.post("/backtests/{backtest}/cancel")
async def cancel_backtest(caller: MayManage, context: TheContext, backtest: str) -> Backtest:
    """It keeps what it has counted. One that has already finished is left as it is."""
    return await context.db.write(lambda connection: store.cancel(connection, caller.organization, backtest))


@router.delete("/backtests/{backtest}", status_code=204)
async def delete_backtest(caller: MayManage, context: TheContext, backtest: str) -> None:
    """Stops and erases it. The turns that it read stay."""
    await context.db.write(lambda connection: store.erase(connection, caller.organization, backtest))
