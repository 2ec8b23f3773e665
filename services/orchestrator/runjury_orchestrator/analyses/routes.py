"""The routes by which the judge reads a run's failures."""

from typing import Annotated

from fastapi import Query

from runjury_base.pages import Page
from runjury_contracts.runs.analyses import FailedStep, RunOrigins
from runjury_kit.web.router import InternalRouter
from runjury_kit.web.routing import AnyCaller
from runjury_orchestrator.analyses import service
from runjury_orchestrator.routes import TheState

internal = InternalRouter()


@internal.get("/runs/{run}/origins")
async def origins_of_run(caller: AnyCaller, state: TheState, run: str) -> RunOrigins:
    return await service.origins_of_run(state, caller, run)


@internal.get("/runs/{run}/failures")
async def failures_of_run(
    caller: AnyCaller,
    state: TheState,
    run: str,
    limit: Annotated[int, Query(ge=1)],
    cursor: Annotated[str | None, Query(pattern=r"^\d+\.\d+\.-?\d+$")] = None,
) -> Page[FailedStep]:
    return await service.failures_of_run(state, caller, run, limit, cursor)
