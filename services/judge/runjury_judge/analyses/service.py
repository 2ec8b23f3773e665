"""Starting, cancelling and deleting analyses, and reading them and their clusters as a given key may see them."""

import re
from functools import partial
from typing import Any

from sqlalchemy import Connection, Row, Select, func, select

from runjury_base.documents import IDENTIFIER_PATTERN, Page
from runjury_base.problems import Refused, not_found
from runjury_contracts.access.callers import Caller
from runjury_contracts.runs.analyses import (
    FOR_ADMINS,
    UNCLASSIFIED,
    Analysis,
    AnalysisRequest,
    AnalysisSummary,
    Cluster,
    Member,
    PatternCount,
    Taxonomy,
)
from runjury_contracts.runs.runs import RECORDED, UNFINISHED
from runjury_directory.client import directory_of
from runjury_judge.analyses import store
from runjury_judge.analyses.domain.failures import NO_ANSWER, NOT_ASKED
from runjury_judge.analyses.domain.rules import ERROR_PATTERNS, in_words
from runjury_judge.analyses.domain.taxonomies import PATTERNS
from runjury_judge.analyses.jobs import AnalysisJobs
from runjury_judge.analyses.plans import plan_analysis, resolve_agent
from runjury_judge.analyses.tables import analyses, findings
from runjury_kit import audit
from runjury_kit.database.pagination import Paging
from runjury_kit.idempotency import Attempt
from runjury_kit.service import Context

EXAMPLES = 3
_finding = findings.c


async def start_analysis(
    jobs: AnalysisJobs, caller: Caller, attempt: Attempt, request: AnalysisRequest
) -> AnalysisSummary:
    db = jobs.context.db
    if earlier := await db.read(lambda connection: attempt.earlier_reply(connection, AnalysisSummary)):
        return earlier
    plan = await plan_analysis(jobs.context, caller, request)
    if not request.rules_only:
        await jobs.directory.admit(caller.organization, plan.key)

    def is_under_way(row: store.AnalysisRow) -> bool:
        return row.status in UNFINISHED and row.plan.request == request

    def start(connection: Connection) -> AnalysisSummary:
        wake = jobs.worker.wake
        analysis = store.start(connection, caller.organization, plan, wake, may_download=True, reuse_if=is_under_way)
        _audit(jobs, connection, caller, "start_analysis", analysis)
        return analysis

    return await db.write(lambda c: attempt.once(c, AnalysisSummary, partial(start, c), lambda _: plan.evaluation_id))


async def ensure_analysis_of_run(jobs: AnalysisJobs, caller: Caller, run: str) -> AnalysisSummary:
    plan = await plan_analysis(jobs.context, caller, AnalysisRequest(run=run))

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
    query = store.of(caller).filter_by(**filters)
    if agent and not run:
        directory = await directory_of(context)
        if since := (await directory.successors(caller.organization)).get(agent):
            query = query.where(analyses.c.queued_at >= since)
    return await context.db.read(lambda connection: paging.fetch(connection, query, [analyses.c.id], store.view))


async def get_analysis(context: Context, caller: Caller, analysis: str) -> Analysis:
    return await context.db.read(lambda connection: ClusterReader(connection, caller, analysis).analysis())


async def list_clusters(context: Context, caller: Caller, analysis: str, paging: Paging) -> Page[Cluster]:
    return await context.db.read(lambda connection: ClusterReader(connection, caller, analysis).page(paging))


async def list_members(context: Context, caller: Caller, analysis: str, cluster: int, paging: Paging) -> Page[Member]:
    return await context.db.read(lambda c: ClusterReader(c, caller, analysis).members(cluster, paging))


async def cancel_analysis(jobs: AnalysisJobs, caller: Caller, analysis: str) -> AnalysisSummary:
    def cancel(connection: Connection) -> AnalysisSummary:
        ended = store.end(connection, store.get(connection, caller, analysis).id, "cancelled")
        summary = store.view(store.get(connection, caller, analysis))
        if ended:
            _audit(jobs, connection, caller, "cancel_analysis", summary, analysis=analysis)
        return summary

    cancelled = await jobs.context.db.write(cancel)
    jobs.worker.abandon(analysis)
    return cancelled


async def delete_analysis(jobs: AnalysisJobs, caller: Caller, analysis: str) -> None:
    def erase(connection: Connection) -> None:
        found = store.view(store.get(connection, caller, analysis))
        store.erase(connection, analysis)
        target = {"agent": found.agent, "analysis": analysis}
        audit.record(jobs.context, connection, caller, "delete_analysis", target=target, draft=found.draft)

    await jobs.context.db.write(erase)
    jobs.worker.abandon(analysis)


def _audit(
    jobs: AnalysisJobs, connection: Connection, caller: Caller, action: str, result: AnalysisSummary, **target: str
) -> None:
    results = [audit.result("analysis", result)]
    target = {"agent": result.agent, **target}
    audit.record(jobs.context, connection, caller, action, target=target, results=results, draft=result.draft)


class ClusterReader:
    def __init__(self, connection: Connection, caller: Caller, analysis: str) -> None:
        """Raises Refused if there is no such analysis."""
        self._connection = connection
        self._row = store.get(connection, caller, analysis)
        if self._row.run_id is None:
            caller.require("threads")
        self._may_manage = "manage" in caller.scopes

    def analysis(self) -> Analysis:
        failures = func.count(_finding.failure.distinct()).label("size")
        query = self._select(_finding.taxonomy, _finding.pattern, failures).group_by("taxonomy", "pattern")
        counts = self._connection.execute(query.order_by(failures.desc(), "taxonomy", "pattern")).all()
        clusters = self._connection.scalar(self._select(func.count(_finding.cluster_order.distinct())))
        summary = store.view(self._row)
        kept = self._connection.scalar(self._select(func.count(_finding.failure.distinct()))) or 0
        if summary.status == "completed" and (gone := summary.failures - kept):
            summary.notes.append(f"Of the failures, {gone:,} were erased or have expired, and are in no cluster.")
        unanswered, note = self._unanswered()
        summary.notes[:0] = [note] if unanswered else []
        return Analysis(
            **dict(summary),
            unanswered=unanswered,
            patterns=[_pattern_count(row.taxonomy, row.pattern, row.size) for row in counts],
            cluster_count=clusters or 0,
            clusters=self.page(Paging()).items,
        )

    def _unanswered(self) -> tuple[int, str]:
        """How many failures the judge gave no usable answer on, and a note with the cause of one."""
        missed = _finding.pattern == UNCLASSIFIED, _finding.summary.in_((NO_ANSWER, NOT_ASKED))
        count = self._connection.scalar(self._select(func.count(_finding.failure.distinct())).where(*missed))
        if not count:
            return 0, ""
        asked = self._select(findings).where(*missed).order_by(_finding.summary == NOT_ASKED, _finding.withheld)
        reason = self._member_for_caller(self._connection.execute(asked.limit(1)).one()).reason
        cause = reason.removeprefix(f"{NO_ANSWER}. ").removeprefix("The judge gave no verdict. ")
        return count, f"{NO_ANSWER} on {count:,} of the failures. {cause}"

    def page(self, paging: Paging) -> Page[Cluster]:
        query = self._select(_finding.cluster_order, func.count().label("size")).group_by(_finding.cluster_order)
        return paging.fetch(self._connection, query, [_finding.cluster_order], self._cluster)

    def members(self, cluster: int, paging: Paging) -> Page[Member]:
        query = self._select(_finding.member, _finding.withheld, _finding.member_order)
        query = query.filter_by(cluster_order=-cluster)
        page = paging.fetch(self._connection, query, [_finding.member_order], self._member_for_caller)
        if not page.items and not paging.cursor:
            raise not_found("cluster", cluster)
        return page

    def _cluster(self, counted: Row[Any]) -> Cluster:
        order = counted.cluster_order
        typical = self._select(findings).filter_by(cluster_order=order).order_by(_finding.member_order.desc())
        readable = typical if self._may_manage else typical.filter_by(withheld=False)
        examples = self._connection.execute(readable.limit(EXAMPLES)).all()
        name = examples[0].summary if examples else FOR_ADMINS
        examples = examples or self._connection.execute(typical.limit(EXAMPLES)).all()
        tools = self._select(_finding.tool).filter_by(cluster_order=order).where(_finding.tool.is_not(None))
        most_blamed = tools.group_by(_finding.tool).order_by(func.count().desc(), _finding.tool).limit(5)
        return Cluster(
            **dict(_pattern_count(examples[0].taxonomy, examples[0].pattern, counted.size)),
            id=-order,
            name=in_words(name) if examples[0].pattern in ERROR_PATTERNS else name,
            tools=list(self._connection.scalars(most_blamed)),
            examples=[self._member_for_caller(row) for row in examples],
        )

    def _member_for_caller(self, row: Row[Any]) -> Member:
        member: Member = row.member
        if row.withheld and not self._may_manage:
            return member.model_copy(update={"reason": FOR_ADMINS})
        return member

    def _select(self, *columns: Any) -> Select[Any]:
        """A query over the analysis's findings that are in a cluster."""
        query: Select[Any] = select(*columns).select_from(findings)
        return query.filter_by(analysis_id=self._row.id).where(_finding.cluster_order.is_not(None))


def _pattern_count(taxonomy: Taxonomy, name: str, count: int) -> PatternCount:
    pattern = PATTERNS[taxonomy].get(name)
    described = vars(pattern) if pattern else {}
    return PatternCount.model_validate({**described, "taxonomy": taxonomy, "pattern": name, "count": count})
