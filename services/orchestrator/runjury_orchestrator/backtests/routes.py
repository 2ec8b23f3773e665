"""The routes of backtests. Starting one takes the scope `manage`, since its rules tell what withheld answers hold."""

from runjury_base.documents import Page
from runjury_contracts.live.backtests import Backtest, BacktestPreview, BacktestRequest, BacktestSummary
from runjury_kit.web.dependencies import Idempotent, MayManage, MayRead, Paged
from runjury_kit.web.router import Router
from runjury_orchestrator.backtests import service
from runjury_orchestrator.dependencies import TheState

router = Router("Backtests", capabilities=["agents"])


@router.post("/agents/{agent}/backtests/preview", audited=False)
async def preview_backtest(
    caller: MayManage, state: TheState, agent: str, request: BacktestRequest | None = None
) -> BacktestPreview:
    """How many turns a backtest would read, and how many judge calls it would make. Nothing is spent."""
    return (await service.plan_backtest(state, caller, agent, request or BacktestRequest())).preview


@router.post("/agents/{agent}/backtests", status_code=202)
async def start_backtest(
    caller: MayManage, state: TheState, attempt: Idempotent, agent: str, request: BacktestRequest | None = None
) -> Backtest:
    """Applies live checks to the agent's stored turns of a period. It changes no pass rate and sends no alert."""
    return await service.start_backtest(state, caller, attempt, agent, request or BacktestRequest())


@router.get("/backtests")
async def list_backtests(
    caller: MayRead, state: TheState, paging: Paged, agent: str | None = None
) -> Page[BacktestSummary]:
    """Newest first."""
    return await service.list_backtests(state, caller, paging, agent)


@router.get("/agents/{agent}/backtests")
async def list_backtests_of_agent(caller: MayRead, state: TheState, paging: Paged, agent: str) -> Page[BacktestSummary]:
    return await service.list_backtests_of_agent(state, caller, paging, agent)


@router.get("/backtests/{backtest}")
async def get_backtest(caller: MayManage, state: TheState, backtest: str) -> Backtest:
    """Its progress and result. It needs `manage`, since a judge's reason may quote a withheld answer."""
    return await service.get_backtest(state, caller, backtest)


@router.post("/backtests/{backtest}/cancel")
async def cancel_backtest(caller: MayManage, state: TheState, backtest: str) -> Backtest:
    """It keeps what it has counted. One that has already finished is left as it is."""
    return await service.cancel_backtest(state, caller, backtest)


@router.delete("/backtests/{backtest}", status_code=204)
async def delete_backtest(caller: MayManage, state: TheState, backtest: str) -> None:
    """Stops and erases it. The turns that it read stay."""
    await service.delete_backtest(state, caller, backtest)
