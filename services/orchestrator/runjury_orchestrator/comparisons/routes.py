"""The route that compares two runs."""

from typing import Annotated

from fastapi import Query

from runjury_contracts.runs.statistics import Comparison
from runjury_kit.web.needs import MayReadRun
from runjury_kit.web.router import Router
from runjury_orchestrator.comparisons import service
from runjury_orchestrator.routes import TheState

router = Router("Runs", capabilities=["agents", "evaluations"])


@router.get("/runs/{run}/comparison")
async def compare_runs(
    caller: MayReadRun,
    state: TheState,
    run: str,
    baseline: str,
    limit: Annotated[int | None, Query(ge=1, description="The most changes in each list. By default, all.")] = None,
) -> Comparison:
    """Whether the run is worse than the run `baseline`, on the scenarios that both have unchanged and finished."""
    return await service.compare_runs(state, caller, run, baseline, limit)
