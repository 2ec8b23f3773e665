"""The routes of reports."""

from asyncio import to_thread
from typing import Annotated

from fastapi import Query, Response

from runjury_base.pages import Page
from runjury_contracts.evaluations.spreadsheets import TableFormat
from runjury_contracts.runs.report_parts import PlacedScenario, PlayResult, RunSummary
from runjury_contracts.runs.runs import Report
from runjury_kit.web.needs import MayReadRun
from runjury_kit.web.router import Router
from runjury_kit.web.routing import MayRead, Paged
from runjury_orchestrator.reports import service
from runjury_orchestrator.reports.spreadsheets import write_results
from runjury_orchestrator.routes import TheState
from runjury_spreadsheets.responses import described_as, download

router = Router("Runs", capabilities=["agents", "evaluations"])


@router.get("/runs/{run}/report", response_model=Report)
async def get_report(caller: MayReadRun, state: TheState, run: str) -> Response:
    return Response(await service.get_report_json(state, caller, run), media_type="application/json")


@router.get("/runs/{run}/summary")
async def get_summary(caller: MayRead, state: TheState, run: str) -> RunSummary:
    """The report's totals, without its scenarios."""
    return await service.get_summary(state, caller, run)


@router.get("/runs/{run}/scenarios")
async def list_run_scenarios(
    caller: MayRead,
    state: TheState,
    paging: Paged,
    run: str,
    result: Annotated[list[PlayResult] | None, Query()] = None,
    position: int | None = None,
    repeat: int | None = None,
    turn: Annotated[str | None, Query(description="Only the play that took this turn.")] = None,
    replays: Annotated[bool, Query(description="The run's replays, instead of its own plays.")] = False,
) -> Page[PlacedScenario]:
    """In the report's order: each scenario once for each repeat."""
    return await service.list_run_scenarios(state, caller, paging, run, result, position, repeat, turn, replays)


@router.get("/runs/{run}/export", response_class=Response, responses=described_as("csv", "xlsx"))
async def export_run(caller: MayRead, state: TheState, run: str, format: TableFormat = "csv") -> Response:
    """A row for each step, as far as the run has come, and one for a scenario's own checks."""
    report = await service.get_report(state, caller, run)
    return download(await to_thread(write_results, report, format), report.id, format)
