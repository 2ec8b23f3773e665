"""Previewing, starting, reading, cancelling and deleting backtests.

Starting one takes the scope `manage`, since its rules tell what withheld answers hold.
"""

from runjury_base.pages import Page
from runjury_contracts.agents.resolved import ResolvedAgent, ResolveRequest
from runjury_contracts.live.backtests import Backtest, BacktestPreview, BacktestRequest, BacktestSummary
from runjury_kit.directory import directory_of
from runjury_kit.web import audit
from runjury_kit.web.idempotency import Idempotent
from runjury_kit.web.routing import MayManage, MayRead, Paged, TheContext, public_router
from runjury_orchestrator.backtests import store
from runjury_orchestrator.backtests.starting import plan_backtest
from runjury_orchestrator.state import TheState

router = public_router("Backtests")


@router.post("/agents/{agent}/backtests/preview")
@audit.unaudited
async def preview_backtest(
    caller: MayManage, context: TheContext, agent: str, request: BacktestRequest | None = None
) -> BacktestPreview:
    """How many turns a backtest would read, and how many judge calls it would make. Nothing is spent."""
    return (await plan_backtest(context, caller, agent, request or BacktestRequest())).preview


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
    caller.require("threads")
    if earlier := await context.db.read(lambda connection: attempt.earlier_reply(connection, Backtest)):
        return earlier
    asked, directory = request or BacktestRequest(), await directory_of(context)
    plan = await plan_backtest(context, caller, agent, asked)
    key = await directory.payer(caller, asked.key, plan.preview.agent)
    if plan.preview.judge_calls:
        await directory.admit(caller.organization, key)
    plan, wake = plan.model_copy(update={"key": key}), state.backtester.worker.wake
    return await context.db.write(lambda c: attempt.once(c, Backtest, lambda: store.create(c, caller, plan, wake)))


@router.get("/backtests")
async def list_backtests(
    caller: MayRead, context: TheContext, paging: Paged, agent: str | None = None
) -> Page[BacktestSummary]:
    """Newest first."""
    if agent:
        caller.require_agent(agent)
    return await context.db.read(lambda connection: store.page(connection, caller, agent, paging))


@router.get("/agents/{agent}/backtests")
async def list_backtests_of_agent(
    caller: MayRead, context: TheContext, paging: Paged, agent: str
) -> Page[BacktestSummary]:
    asked = ResolveRequest(agent=agent, drafts=caller.sees_drafts)
    cast = await context.peer("registry").ask(caller, "/internal/casts", ResolvedAgent, asked)
    return await list_backtests(caller, context, paging, cast.agent.identifier)


@router.get("/backtests/{backtest}")
async def get_backtest(caller: MayManage, context: TheContext, backtest: str) -> Backtest:
    """A judge's reason in an example may quote a withheld answer, so reading is not enough."""
    caller.require("threads")
    return await context.db.read(lambda connection: store.get(connection, caller, backtest))


@router.post("/backtests/{backtest}/cancel")
async def cancel_backtest(caller: MayManage, context: TheContext, backtest: str) -> Backtest:
    """It keeps what it has counted. One that has already finished is left as it is."""
    return await context.db.write(lambda connection: store.cancel(connection, caller, backtest))


@router.delete("/backtests/{backtest}", status_code=204)
async def delete_backtest(caller: MayManage, context: TheContext, backtest: str) -> None:
    """Stops and erases it. The turns that it read stay."""
    await context.db.write(lambda connection: store.erase(connection, caller, backtest))
