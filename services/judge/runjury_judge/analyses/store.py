"""Analyses, their jobs and their findings, and the runs that are due for one."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, Row, Select, bindparam, delete, func, insert, select, update

from runjury_base.ids import new_id
from runjury_base.problems import not_found
from runjury_base.usage import Usage
from runjury_checks.judged import Metric
from runjury_checks.kinds import KINDS
from runjury_contracts.access.callers import Caller
from runjury_contracts.events.events import OutcomesRecorded
from runjury_contracts.runs.analyses import UNCLASSIFIED, AnalysisSummary
from runjury_contracts.runs.runs import UNFINISHED, RunStatus
from runjury_erasure.tombstones import Tombstones
from runjury_judge.analyses.domain.clusters import FindingEntry
from runjury_judge.analyses.domain.failures import (
    AnalysisPlan,
    AnalysisTask,
    Failure,
    LocatedFinding,
    LossFinding,
    locate,
)
from runjury_judge.analyses.tables import analyses, analyses_due, analysis_jobs, findings
from runjury_judge.tables import schema
from runjury_kit.database.columns import now
from runjury_kit.database.schema import subject_values
from runjury_kit.database.statements import chunks, insert_new, lock
from runjury_kit.jobs.queue import Lease, NewJob
from runjury_kit.visibility import visible_to

AnalysisRow = Row[Any]
LANE_LIMIT = 16
"""How many failures of one analysis a process examines at once."""


def start(
    connection: Connection,
    organization: str,
    plan: AnalysisPlan,
    wake: asyncio.Event,
    *,
    may_download: bool,
    reuse_if: Callable[[AnalysisRow], bool],
) -> AnalysisSummary:
    """Start an analysis, or return the run's newest one for which `reuse_if` is true."""
    if run := plan.request.run:
        # A deleted run is noticed when its failures are asked for. The orchestrator may hear of this one later.
        if Tombstones(schema).buried(connection, {(organization, "evaluation", plan.evaluation_id or "")}):
            raise not_found("run", run)
        lock(connection, analyses.name, run)
        if earlier := next(filter(reuse_if, of_run(connection, organization, run)), None):
            _join(connection, earlier, may_download=may_download)
            return view(earlier)
    fresh = insert(analyses).values(
        **dict.fromkeys(("failures", "examined", "unclassified", "misses"), 0),
        **dict.fromkeys(("judge_usage", "embedding_usage"), Usage()),
        organization=organization,
        id=new_id("ANL"),
        run_id=run,
        evaluation_id=plan.evaluation_id,
        agent=plan.agent,
        plan=plan,
        draft=plan.draft,
        run_key=plan.run_key,
        may_download=may_download,
        status="queued",
        gathered=False,
        notes=[],
        queued_at=now(),
    )
    row = connection.execute(fresh.returning(analyses)).one()
    _add_job(connection, row, "gather", wake)
    return view(row)


def get(connection: Connection, owner: Caller | str, analysis: str) -> AnalysisRow:
    """An analysis that a caller may not see is refused as if it did not exist."""
    if row := connection.execute(of(owner).filter_by(id=analysis)).first():
        return row
    raise not_found("analysis", analysis)


def of(owner: Caller | str) -> Select[Any]:
    """A query for all of an organization's analyses, or for those that a caller may see."""
    if isinstance(owner, str):
        return select(analyses).filter_by(organization=owner)
    return select(analyses).where(*visible_to(owner, analyses, analyses.c.run_key))


def of_run(connection: Connection, owner: Caller | str, run: str) -> Sequence[AnalysisRow]:
    """Newest first."""
    return connection.execute(of(owner).filter_by(run_id=run).order_by(analyses.c.id.desc())).all()


def view(row: AnalysisRow) -> AnalysisSummary:
    period = {"since": row.plan.request.since, "until": row.plan.request.until}
    return AnalysisSummary.model_validate({**row._mapping, **period, "run": row.run_id, "key": row.plan.key})


def locked(connection: Connection, analysis: str) -> AnalysisRow | None:
    """Lock an unfinished analysis, as every writer does first. None if it has ended or is gone."""
    query = select(analyses).filter_by(id=analysis).where(analyses.c.status.in_(UNFINISHED))
    return connection.execute(query.with_for_update()).first()


def locked_if_leased(connection: Connection, lease: Lease[AnalysisTask]) -> AnalysisRow | None:
    """The same for a job that moves its whole analysis. None too if the job has lost its lease."""
    row = locked(connection, lease.lane)
    return row if row and analysis_jobs.held(connection, [lease]) else None


def add_failures(connection: Connection, row: AnalysisRow, failures: Sequence[Failure], wake: asyncio.Event) -> None:
    jobs = []
    for at, failure in enumerate(failures, row.failures):
        task = AnalysisTask(failure=failure)
        erased_by = subject_values(failure.step.subject)
        jobs.append(NewJob(f"{row.id}/{at:08}", row.organization, row.id, LANE_LIMIT, task, **erased_by))
    analysis_jobs.add(connection, jobs, wake)


def advance(connection: Connection, row: AnalysisRow, wake: asyncio.Event, **changes: Any) -> AnalysisRow:
    """Apply the changes. If they leave nothing to gather or examine, queue the job that groups the findings."""
    change = update(analyses).filter_by(id=row.id).values(status="running", **changes)
    row = connection.execute(change.returning(analyses)).one()
    if row.gathered and row.examined == row.failures:
        _add_job(connection, row, "group", wake)
    return row


def skip_erased(connection: Connection, analysis: str, wake: asyncio.Event) -> None:
    """A failure whose job was erased will never be examined, so the analysis stops waiting for it."""
    if row := locked(connection, analysis):
        job = analysis_jobs.table.c
        to_examine = job.organization == row.organization, job.lane == analysis, job.thread.is_not(None)
        left = connection.execute(select(func.count()).where(*to_examine, job.ready_at.is_not(None))).scalar_one()
        if row.examined + left < row.failures:
            advance(connection, row, wake, examined=row.failures - left)


def end(connection: Connection, analysis: str, status: RunStatus, **changes: Any) -> bool:
    """Says whether it ended the analysis. One that has ended already, or is gone, is left alone."""
    if not locked(connection, analysis):
        return False
    connection.execute(update(analyses).filter_by(id=analysis).values(status=status, finished_at=now(), **changes))
    connection.execute(delete(analysis_jobs.table).filter_by(lane=analysis))
    return True


def erase(connection: Connection, analysis: str) -> None:
    connection.execute(delete(analyses).filter_by(id=analysis))
    connection.execute(delete(analysis_jobs.table).filter_by(lane=analysis))
    connection.execute(delete(findings).filter_by(analysis_id=analysis))


def _join(connection: Connection, row: AnalysisRow, *, may_download: bool) -> None:
    if locked(connection, row.id):
        connection.execute(update(analyses).filter_by(id=row.id).values(may_download=row.may_download or may_download))
        # A command leaves alone the jobs that are older than itself. These it has now been asked for.
        connection.execute(update(analysis_jobs.table).filter_by(lane=row.id).values(created_at=now()))


def _add_job(connection: Connection, row: AnalysisRow, stage: str, wake: asyncio.Event) -> None:
    job_id = f"{row.id}/{stage}"
    job = NewJob(job_id, row.organization, row.id, LANE_LIMIT, AnalysisTask(), row.run_id, row.evaluation_id)
    analysis_jobs.add(connection, [job], wake)


@dataclass(frozen=True)
class Examination:
    found: Sequence[LocatedFinding]
    question: str | None = None
    """A digest of what a judge was asked, if it answered."""
    usage: Usage = field(default_factory=Usage)
    answered: bool | None = None
    """Whether the judge gave a usable answer. None if it was not called."""

    @classmethod
    def only(cls, failure: Failure, finding: LossFinding) -> "Examination":
        return cls(locate(failure, [failure.step.turn], [finding]))


Done = tuple[Lease[AnalysisTask], Failure, Examination]


def record_findings(connection: Connection, done: Sequence[Done], wake: asyncio.Event) -> list[None]:
    """Finishes each job with its findings, so that no failure is examined, or counted, twice."""
    for analysis in sorted({lease.lane for lease, _, _ in done}):
        if row := locked(connection, analysis):
            _record_for(connection, row, [one for one in done if one[0].lane == analysis], wake)
    return [None] * len(done)


def earlier_answer(connection: Connection, organization: str, question: str) -> list[LocatedFinding]:
    """The findings that a judge gave for this question in any analysis that still exists."""
    asked = select(findings).filter_by(organization=organization, question=question)
    if (first := connection.execute(asked.limit(1)).first()) is None:
        return []
    rows = connection.execute(asked.filter_by(analysis_id=first.analysis_id)).all()
    return [LocatedFinding(row.pattern, row.summary, row.member) for row in sorted(rows, key=lambda row: row.position)]


def finding_entries(connection: Connection, analysis: str) -> list[FindingEntry]:
    query = select(*(findings.c[name] for name in FindingEntry._fields)).filter_by(analysis_id=analysis)
    return [FindingEntry(*row) for row in connection.execute(query.order_by(findings.c.failure, findings.c.position))]


def assign_clusters(connection: Connection, analysis: str, clusters: Sequence[Sequence[FindingEntry]]) -> None:
    change = update(findings).filter_by(analysis_id=analysis, failure=bindparam("of"), position=bindparam("at"))
    places = (
        {"of": entry.failure, "at": entry.position, "cluster_order": -number, "member_order": -rank}
        for number, members in enumerate(clusters, 1)
        for rank, entry in enumerate(members)
    )
    for some in chunks(places):
        connection.execute(change, some)


def _record_for(connection: Connection, row: AnalysisRow, done: Sequence[Done], wake: asyncio.Event) -> None:
    finished = analysis_jobs.finish(connection, [lease for lease, _, _ in done])
    kept = [(failure, examined) for lease, failure, examined in done if lease.id in finished]
    if not kept:
        return
    rows = [
        {
            **subject_values(failure.step.subject),
            **vars(located),
            "organization": row.organization,
            "analysis_id": row.id,
            "failure": failure.id,
            "happened_at": failure.step.subject.happened,
            "position": position,
            "taxonomy": failure.taxonomy,
            "tool": located.member.tool,
            "by_rule": located.member.by == "rule",
            "withheld": failure.step.withheld,
            "question": examined.question,
        }
        for failure, examined in kept
        for position, located in enumerate(examined.found)
    ]
    connection.execute(insert(findings), rows)
    answers = [examined.answered for _, examined in kept]
    advance(
        connection,
        row,
        wake,
        examined=row.examined + len(kept),
        unclassified=row.unclassified + sum(examined.found[0].pattern == UNCLASSIFIED for _, examined in kept),
        misses=0 if any(answers) else row.misses + answers.count(False),
        judge_usage=Usage.total([row.judge_usage, *(examined.usage for _, examined in kept)]),
    )


_METRICS = {name for name, kind in KINDS.items() if issubclass(kind, Metric)}


def mark_due(connection: Connection, events: Iterable[OutcomesRecorded]) -> None:
    """Note the runs in which a rubric metric failed. Only those are analysed unasked, and no other run pays for that.

    Call it in the transaction that publishes the outcomes, so that a run is due before it can finish.
    """
    runs = {
        (event.organization, event.about.run)
        for event in events
        for outcome in event.data.outcomes
        if event.about.run and outcome.status == "failed" and outcome.kind in _METRICS and outcome.mode is None
    }
    rows = [{"organization": organization, "run_id": run, "created_at": now()} for organization, run in runs]
    insert_new(connection, analyses_due, rows)
