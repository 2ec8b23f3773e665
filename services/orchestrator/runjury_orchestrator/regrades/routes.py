"""The route that grades a run again."""

from fastapi import Request

from runjury_contracts.runs.runs import RegradeRequest, Regrading
from runjury_kit.web.idempotency import Idempotent
from runjury_kit.web.needs import MayWorkOnRun
from runjury_kit.web.router import Router
from runjury_orchestrator.regrades import service
from runjury_orchestrator.routes import TheState

router = Router("Runs", capabilities=["agents", "evaluations"])


@router.post("/runs/{run}/regrade", status_code=202)
async def regrade_run(
    caller: MayWorkOnRun,
    state: TheState,
    attempt: Idempotent,
    run: str,
    http: Request,
    request: RegradeRequest | None = None,
) -> Regrading:
    """A new run that checks a finished one's answers again. No agent is called.

    Giving `checks` or `judge_model` takes the scope `manage`, as saving them in an evaluation would. A `suite`
    takes the scope `evaluate`.
    """
    return await service.regrade_run(state, caller, attempt, run, request or RegradeRequest(), await http.body())
