from asyncio import to_thread
from typing import Annotated

from pydantic import Field

from runjury_base.documents import Page
from runjury_checks.transcripts import Transcript
from runjury_contracts.evaluations.spreadsheets import TableFormat
from runjury_contracts.runs.analyses import FailedStep, RunOrigins
from runjury_contracts.runs.leaderboards import Leaderboard
from runjury_contracts.runs.report_parts import PlacedScenario, PlayResult, RunSummary
from runjury_contracts.runs.runs import Report
from runjury_contracts.runs.statistics import Comparison
from runjury_contracts.turns.outcomes import Subject
from runjury_kit.transport import Reply
from runjury_kit.web.dependencies import AnyCaller, MayRead, MayReadRun, Paged
from runjury_kit.web.router import InternalRouter, Router
from runjury_orchestrator.dependencies import TheState
from runjury_orchestrator.reports import comparisons, excerpts, leaderboards, service
from runjury_orchestrator.reports.spreadsheets import write_results
from runjury_spreadsheets.responses import described_as, download

router = Router("Runs", capabilities=["agents", "evaluations"])
internal = InternalRouter()


@router.get("/runs/{run}/report", response_model=Report)
async def get_report(caller: MayReadRun, state: TheState, run: str) -> Reply:
    return Reply.of(await service.get_report_json(state, caller, run))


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
    result: list[PlayResult] | None = None,
    position: int | None = None,
    repeat: int | None = None,
    turn: Annotated[str | None, Field(description="Only the play that took this turn.")] = None,
    replays: Annotated[bool, Field(description="The run's replays, instead of its own plays.")] = False,
) -> Page[PlacedScenario]:
    """In the report's order: each scenario once for each repeat."""
    return await service.list_run_scenarios(state, caller, paging, run, result, position, repeat, turn, replays)


@router.get("/runs/{run}/export", responses=described_as("csv", "xlsx"))
async def export_run(caller: MayRead, state: TheState, run: str, format: TableFormat = "csv") -> Reply:
    """A row for each step, as far as the run has come, and one for a scenario's own checks."""
    report = await service.get_report(state, caller, run)
    return download(await to_thread(write_results, report, format), report.id, format)


@router.get("/runs/{run}/comparison")
async def compare_runs(
    caller: MayReadRun,
    state: TheState,
    run: str,
    baseline: str,
    limit: Annotated[int | None, Field(ge=1, description="The most changes in each list. By default, all.")] = None,
    offset: Annotated[int, Field(ge=0, description="How many to leave out at the start of each list.")] = 0,
) -> Comparison:
    """Whether the run is worse than the run `baseline`, on the scenarios that both have unchanged and finished."""
    return await comparisons.compare_runs(state, caller, run, baseline, limit, offset)


@router.get("/runs/{run}/leaderboard")
async def get_leaderboard(
    caller: MayRead,
    state: TheState,
    run: str,
    limit: Annotated[int, Field(ge=1, le=1000, description="The most scenarios to list.")] = 100,
) -> Leaderboard:
    """The run beside the others of its evaluation that were started with it. If there are none, it has no rows."""
    return await leaderboards.get_leaderboard(state, caller, run, limit)


@internal.post("/transcripts")
async def get_transcript(caller: AnyCaller, state: TheState, subject: Subject) -> Transcript:
    return await excerpts.get_transcript(state, caller, subject)


@internal.get("/runs/{run}/origins")
async def origins_of_run(caller: AnyCaller, state: TheState, run: str) -> RunOrigins:
    return await excerpts.origins_of_run(state, caller, run)


@internal.get("/runs/{run}/failures")
async def failures_of_run(
    caller: AnyCaller,
    state: TheState,
    run: str,
    limit: Annotated[int, Field(ge=1)],
    cursor: Annotated[str | None, Field(pattern=r"^\d+\.\d+\.-?\d+$")] = None,
) -> Page[FailedStep]:
    return await excerpts.failures_of_run(state, caller, run, limit, cursor)
