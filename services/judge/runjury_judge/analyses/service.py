"""Starting, reading, cancelling and deleting analyses."""

import re
from functools import partial

from sqlalchemy import Connection

from runjury_base.documents import IDENTIFIER_PATTERN
from runjury_base.pages import Page
from runjury_base.problems import Refused
from runjury_contracts.access.callers import Caller
from runjury_contracts.runs.analyses import Analysis, AnalysisRequest, AnalysisSummary, Cluster, Member
from runjury_contracts.runs.runs import RECORDED, UNFINISHED
from runjury_judge.analyses import store
from runjury_judge.analyses.clusters import ClusterReader
from runjury_judge.analyses.jobs import AnalysisJobs
from runjury_judge.analyses.plans import plan_analysis, resolve_agent
from runjury_kit import audit
from runjury_kit.database.pagination import Paging
from runjury_kit.idempotency import Attempt
from runjury_kit.service import Context


async def start_analysis(
    jobs: AnalysisJobs, caller: Caller, attempt: Attempt, request: AnalysisRequest
) -> AnalysisSummary:
    db = jobs.context.db
    if earlier := await db.read(lambda connection: attempt.earlier_reply(connection, AnalysisSummary)):
        return earlier
    plan = await plan_analysis(jobs.resources, caller, request)
    if not request.rules_only:
        await jobs.resources.directory.admit(caller.organization, plan.key)

    def is_under_way(row: store.AnalysisRow) -> bool:
        return row.status in UNFINISHED and row.plan.request == request

    def start(connection: Connection) -> AnalysisSummary:
        wake = jobs.worker.wake
        analysis = store.start(connection, caller.organization, plan, wake, may_download=True, reuse_if=is_under_way)
        _audit(jobs, connection, caller, "start_analysis", analysis)
        return analysis

    return await db.write(lambda c: attempt.once(c, AnalysisSummary, partial(start, c), lambda _: plan.evaluation_id))


async def ensure_analysis_of_run(jobs: AnalysisJobs, caller: Caller, run: str) -> AnalysisSummary:
    plan = await plan_analysis(jobs.resources, caller, AnalysisRequest(run=run))

    def is_sound(row: store.AnalysisRow) -> bool:
        return row.status not in ("failed", "cancelled")

    def start(connection: Connection) -> AnalysisSummary:
        wake = jobs.worker.wake
        analysis = store.start(connection, caller.organization, plan, wake, may_download=False, reuse_if=is_sound)
        if analysis.status in UNFINISHED:
            _audit(jobs, connection, caller, "ensure_analysis_of_run", analysis, run=run)
        return analysis

    return await jobs.context.db.write(start)


async def get_analysis_of_run(context: Context, caller: Caller, run: str) -> Analysis:
    def read(connection: Connection) -> Analysis:
        if rows := store.of_run(connection, caller, run):
            return ClusterReader(connection, caller, rows[0].id).analysis()
        raise Refused(404, f"There is no analysis of a run {run[:100]!r}. A POST to this route starts one.")

    return await context.db.read(read)


async def list_analyses(
    context: Context, caller: Caller, run: str | None, agent: str | None, paging: Paging
) -> Page[AnalysisSummary]:
    # Only a permanent id is looked up, since an agent's analyses outlive it.
    if agent and not re.fullmatch(IDENTIFIER_PATTERN, agent):
        agent = (await resolve_agent(context, caller, agent)).agent.identifier
    if agent and agent != RECORDED:
        caller.require_agent(agent)
    filters = {name: value for name, value in {"run_id": run, "agent": agent}.items() if value}
    return await context.db.read(lambda connection: store.page(connection, caller, filters, paging))


async def get_analysis(context: Context, caller: Caller, analysis: str) -> Analysis:
    return await context.db.read(lambda connection: ClusterReader(connection, caller, analysis).analysis())


async def list_clusters(context: Context, caller: Caller, analysis: str, paging: Paging) -> Page[Cluster]:
    return await context.db.read(lambda connection: ClusterReader(connection, caller, analysis).page(paging))


async def list_members(context: Context, caller: Caller, analysis: str, cluster: int, paging: Paging) -> Page[Member]:
    return await context.db.read(lambda c: ClusterReader(c, caller, analysis).members(cluster, paging))


async def cancel_analysis(jobs: AnalysisJobs, caller: Caller, analysis: str) -> AnalysisSummary:
    def cancel(connection: Connection) -> AnalysisSummary:
        ended = store.end(connection, store.get_visible(connection, caller, analysis).id, "cancelled")
        summary = store.view(store.get_visible(connection, caller, analysis))
        if ended:
            _audit(jobs, connection, caller, "cancel_analysis", summary, analysis=analysis)
        return summary

    cancelled = await jobs.context.db.write(cancel)
    jobs.worker.abandon(analysis)
    return cancelled


async def delete_analysis(jobs: AnalysisJobs, caller: Caller, analysis: str) -> None:
    def erase(connection: Connection) -> None:
        draft = store.get_visible(connection, caller, analysis).draft
        store.erase(connection, analysis)
        audit.record(jobs.context, connection, caller, "delete_analysis", target={"analysis": analysis}, draft=draft)

    await jobs.context.db.write(erase)
    jobs.worker.abandon(analysis)


def _audit(
    jobs: AnalysisJobs, connection: Connection, caller: Caller, action: str, result: AnalysisSummary, **target: str
) -> None:
    results = [audit.result("analysis", result)]
    audit.record(jobs.context, connection, caller, action, target=target, results=results, draft=result.draft)
