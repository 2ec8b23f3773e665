"""Starting, reading, cancelling and deleting loss analyses."""

import re
from functools import partial
from typing import Annotated

from fastapi import Depends, Path
from sqlalchemy import Connection

from runjury_base.documents import IDENTIFIER_PATTERN
from runjury_base.pages import Page
from runjury_base.problems import Refused
from runjury_contracts.runs.analyses import Analysis, AnalysisRequest, AnalysisSummary, Cluster, Member
from runjury_contracts.runs.runs import RECORDED, UNFINISHED
from runjury_judge.losses.analyst import Analyst, analyst_of
from runjury_judge.losses.planning import cast_for, plan_analysis
from runjury_judge.losses.store import analyses
from runjury_judge.losses.store.clusters import Clusters
from runjury_kit.web.idempotency import Idempotent
from runjury_kit.web.needs import MayReadRun, MayWorkOnRun
from runjury_kit.web.routing import MayManage, MayRead, MayTakeTurns, Paged, TheContext, public_router

router = public_router("Loss analyses")


async def _analyst(context: TheContext) -> Analyst:
    return await analyst_of(context)


TheAnalyst = Annotated[Analyst, Depends(_analyst)]


@router.post("/analyses", status_code=202)
async def start_analysis(
    caller: MayManage, context: TheContext, analyst: TheAnalyst, attempt: Idempotent, request: AnalysisRequest
) -> AnalysisSummary:
    """Of a finished run, or of an agent's live failures. The same analysis of a run, if under way, is joined."""
    if earlier := await context.db.read(lambda connection: attempt.earlier_reply(connection, AnalysisSummary)):
        return earlier
    plan = await plan_analysis(analyst.means, caller, request)
    if not request.rules_only:
        await analyst.means.directory.admit(caller.organization, plan.key)

    def is_under_way(row: analyses.Stored) -> bool:
        return row.status in UNFINISHED and row.plan.request == request

    def start(connection: Connection) -> AnalysisSummary:
        terms = caller.organization, plan, analyst.worker.wake
        create = partial(analyses.start, connection, *terms, may_download=True, will_do=is_under_way)
        return attempt.once(connection, AnalysisSummary, create, lambda _: plan.evaluation_id)

    return await context.db.write(start)


@router.post("/runs/{run}/loss-clusters", status_code=202)
async def ensure_analysis_of_run(
    caller: MayWorkOnRun, context: TheContext, analyst: TheAnalyst, run: Annotated[str, Path(max_length=200)]
) -> AnalysisSummary:
    """The run's newest analysis that has not failed or been cancelled. With none, one starts as it would unasked."""
    plan = await plan_analysis(analyst.means, caller, AnalysisRequest(run=run))

    def is_sound(row: analyses.Stored) -> bool:
        return row.status not in ("failed", "cancelled")

    terms = caller.organization, plan, analyst.worker.wake
    return await context.db.write(lambda c: analyses.start(c, *terms, may_download=False, will_do=is_sound))


@router.get("/runs/{run}/loss-clusters")
async def get_analysis_of_run(caller: MayReadRun, context: TheContext, run: str) -> Analysis:
    """The newest."""

    def read(connection: Connection) -> Analysis:
        if rows := analyses.of_run(connection, caller, run):
            return Clusters(connection, caller, rows[0].id).analysis()
        raise Refused(404, f"There is no analysis of a run {run[:100]!r}. A POST to this route starts one.")

    return await context.db.read(read)


@router.get("/analyses")
async def list_analyses(
    caller: MayRead,
    context: TheContext,
    analyst: TheAnalyst,
    paging: Paged,
    run: str | None = None,
    agent: str | None = None,
) -> Page[AnalysisSummary]:
    """Newest first."""
    # Only a permanent id is looked up, since an agent's analyses outlive it.
    if agent and not re.fullmatch(IDENTIFIER_PATTERN, agent):
        agent = (await cast_for(analyst.means, caller, agent)).agent.identifier
    if agent and agent != RECORDED:
        caller.require_agent(agent)
    filters = {name: value for name, value in {"run_id": run, "agent": agent}.items() if value}
    return await context.db.read(lambda connection: analyses.page(connection, caller, filters, paging))


@router.get("/analyses/{analysis}")
async def get_analysis(caller: MayReadRun, context: TheContext, analysis: str) -> Analysis:
    """How far it has come, and once it has completed, its largest clusters."""
    return await context.db.read(lambda connection: Clusters(connection, caller, analysis).analysis())


@router.get("/analyses/{analysis}/clusters")
async def list_clusters(caller: MayReadRun, context: TheContext, paging: Paged, analysis: str) -> Page[Cluster]:
    """Largest first."""
    return await context.db.read(lambda connection: Clusters(connection, caller, analysis).page(paging))


@router.get("/analyses/{analysis}/clusters/{cluster}/members")
async def list_members(
    caller: MayRead, context: TheContext, paging: Paged, analysis: str, cluster: Annotated[int, Path(ge=1, lt=2**31)]
) -> Page[Member]:
    """The most typical first."""
    return await context.db.read(lambda connection: Clusters(connection, caller, analysis).members(cluster, paging))


@router.post("/analyses/{analysis}/cancel")
async def cancel_analysis(
    caller: MayTakeTurns, context: TheContext, analyst: TheAnalyst, analysis: str
) -> AnalysisSummary:
    """A later analysis uses what the judge has answered so far. One that has already finished is left as it is."""

    def cancel(connection: Connection) -> AnalysisSummary:
        analyses.end(connection, analyses.seen_by(connection, caller, analysis).id, "cancelled")
        return analyses.view(analyses.seen_by(connection, caller, analysis))

    cancelled = await context.db.write(cancel)
    analyst.worker.abandon(analysis)
    return cancelled


@router.delete("/analyses/{analysis}", status_code=204)
async def delete_analysis(caller: MayManage, context: TheContext, analyst: TheAnalyst, analysis: str) -> None:
    """Stops and erases it. The turns that it read stay."""
    await context.db.write(lambda c: analyses.erase(c, analyses.seen_by(c, caller, analysis).id))
    analyst.worker.abandon(analysis)
