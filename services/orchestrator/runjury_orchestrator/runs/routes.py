from typing import Annotated

from pydantic import Field

from runjury_base.documents import Page
from runjury_contracts.runs.private import PrivateCopy, PrivateRunRequest, PrivateRuns
from runjury_contracts.runs.runs import RegradeRequest, Regrading, Run, RunRequest, RunStatus, StartedRuns
from runjury_contracts.runs.unsaved import UnsavedRunRequest
from runjury_kit.web.dependencies import (
    AnyCaller,
    Idempotent,
    MayEvaluate,
    MayManage,
    MayRead,
    MayReadRun,
    MayTakeTurns,
    MayWorkOnRun,
    Paged,
)
from runjury_kit.web.parameters import RouteCall
from runjury_kit.web.router import InternalRouter, Router
from runjury_orchestrator.dependencies import TheState
from runjury_orchestrator.runs import copies, regrades, service

router = Router("Runs", capabilities=["agents", "evaluations"])
internal = InternalRouter()


@router.post("/evaluations/{evaluation}/runs", status_code=202)
async def start_runs(
    caller: MayTakeTurns, state: TheState, attempt: Idempotent, evaluation: str, request: RunRequest | None = None
) -> StartedRuns:
    """One run for each agent, or for the one named. Each pins the newest versions, and takes a snapshot.

    A person's runs count against the evaluation's `run_as`, and may measure a draft.
    """
    return await service.start_runs(state, caller, attempt, evaluation, request or RunRequest())


@router.post("/runs/private", status_code=202)
async def start_private_runs(
    caller: MayEvaluate, state: TheState, attempt: Idempotent, call: RouteCall, request: PrivateRunRequest
) -> PrivateRuns:
    """Plays a private copy of a suite: one run for each agent of each evaluation, all or none. Nothing is published."""
    return await service.start_private_runs(state, caller, attempt, request, call.body)


@router.post("/runs", status_code=202)
async def start_unsaved_run(
    caller: MayManage, state: TheState, attempt: Idempotent, call: RouteCall, request: UnsavedRunRequest
) -> StartedRuns:
    """Asks an agent the `cases`, or grades `conversations` that were recorded elsewhere. No evaluation is saved.

    Asking an agent takes the scope `turns` too.
    """
    return await service.start_unsaved_run(state, caller, attempt, request, call.body)


@router.get("/runs")
async def list_runs(
    caller: MayReadRun,
    state: TheState,
    paging: Paged,
    evaluation: str | None = None,
    agent: str | None = None,
    status: list[RunStatus] | None = None,
    schedule: str | None = None,
    draft: bool | None = None,
    latest: Annotated[bool, Field(description="Of the runs that match, only each agent's newest.")] = False,
    private: Annotated[bool | None, Field(description="By default both kinds, and with `latest` false.")] = None,
) -> Page[Run]:
    """Newest first. `evaluation` is a present identifier, an `evaluation_id`, or the `name` of runs that have none."""
    return await service.list_runs(state, caller, paging, evaluation, agent, status, schedule, draft, latest, private)


@router.get("/evaluations/{evaluation}/runs")
async def list_runs_of_evaluation(caller: MayRead, state: TheState, paging: Paged, evaluation: str) -> Page[Run]:
    """Without the private runs of suites that have an evaluation of this name."""
    return await service.list_runs(state, caller, paging, evaluation, private=False)


@router.get("/runs/{run}")
async def get_run(
    caller: MayReadRun,
    state: TheState,
    run: str,
    wait: Annotated[float, Field(ge=0, le=5, description="At most how many seconds to wait for the run's end.")] = 0,
) -> Run:
    return await service.get_run(state, caller, run, wait)


@router.post("/runs/{run}/cancel")
async def cancel_run(caller: MayWorkOnRun, state: TheState, run: str) -> Run:
    """It stops at the next step. A run that has already finished is left as it is."""
    return await service.cancel_run(state, caller, run)


@router.delete("/runs/{run}", status_code=204)
async def delete_run(caller: MayManage, state: TheState, run: str) -> None:
    """Stops and erases it, and within moments its turns in every service. This cannot be undone."""
    await service.delete_run(state, caller, run)


@router.post("/runs/{run}/regrade", status_code=202)
async def regrade_run(
    caller: MayWorkOnRun,
    state: TheState,
    attempt: Idempotent,
    run: str,
    call: RouteCall,
    request: RegradeRequest | None = None,
) -> Regrading:
    """A new run that checks a finished one's answers again. No agent is called.

    Giving `checks` or `judge_model` takes the scope `manage`, as saving them in an evaluation would. A `suite`
    takes the scope `evaluate`.
    """
    return await regrades.regrade_run(state, caller, attempt, run, request or RegradeRequest(), call.body)


@internal.get("/runs/{run}/copy")
async def copy_of_run(caller: AnyCaller, state: TheState, run: str) -> PrivateCopy:
    return await copies.for_playing(state.context, caller.organization, run)
