"""An analysis's row, and the jobs that move it on."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, func, insert, select, update

from runjury_base.ids import new_id
from runjury_base.pages import Page
from runjury_base.problems import not_found
from runjury_contracts.access.callers import Caller
from runjury_contracts.runs.analyses import AnalysisSummary
from runjury_contracts.runs.runs import UNFINISHED, RunStatus
from runjury_contracts.turns.turns import Usage
from runjury_judge.losses.domain.failures import Failure, Plan, Task
from runjury_judge.tables import losses, schema
from runjury_kit.database.columns import now
from runjury_kit.database.paging import Paging
from runjury_kit.database.statements import lock
from runjury_kit.jobs.queue import Lease, NewJob
from runjury_kit.schema import subject_values
from runjury_kit.tombstones import Tombstones
from runjury_kit.visibility import visible_to
from runjury_kit.web import audit

Stored = Row[Any]
LANE_LIMIT = 16
"""How many failures of one analysis a process examines at once."""

_analyses, _jobs = losses.analyses, losses.jobs


def start(
    connection: Connection,
    organization: str,
    plan: Plan,
    wake: asyncio.Event,
    *,
    may_download: bool,
    will_do: Callable[[Stored], bool],
) -> AnalysisSummary:
    """The run's newest analysis that `will_do`, or else a new one."""
    if run := plan.request.run:
        # A deleted run is noticed when its failures are asked for. The orchestrator may hear of this one later.
        if Tombstones(schema).buried(connection, {(organization, "evaluation", plan.evaluation_id or "")}):
            raise not_found("run", run)
        lock(connection, _analyses.name, run)
        if earlier := next(filter(will_do, _of_run(connection, run, _analyses.c.organization == organization)), None):
            _join(connection, earlier, may_download=may_download)
            return view(earlier)
    fresh = insert(_analyses).values(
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
    row = connection.execute(fresh.returning(_analyses)).one()
    _add_job(connection, row, "gather", wake)
    return view(row)


def get(connection: Connection, organization: str, analysis: str) -> Stored:
    if row := connection.execute(select(_analyses).filter_by(organization=organization, id=analysis)).first():
        return row
    raise not_found("analysis", analysis)


def seen_by(connection: Connection, caller: Caller, analysis: str) -> Stored:
    """One that the caller may not see is refused as one that does not exist."""
    if row := connection.execute(select(_analyses).filter_by(id=analysis).where(*_visible(caller))).first():
        audit.note(draft=row.draft)
        return row
    raise not_found("analysis", analysis)


def of_run(connection: Connection, caller: Caller, run: str) -> Sequence[Stored]:
    return _of_run(connection, run, *_visible(caller))


def unfinished(connection: Connection, organization: str) -> Sequence[str]:
    query = select(_analyses.c.id).filter_by(organization=organization).where(_analyses.c.status.in_(UNFINISHED))
    return connection.scalars(query).all()


def page(connection: Connection, caller: Caller, filters: dict[str, str], paging: Paging) -> Page[AnalysisSummary]:
    query = select(_analyses).filter_by(**filters).where(*_visible(caller))
    return paging.fetch(connection, query, [_analyses.c.id], view)


def view(row: Stored) -> AnalysisSummary:
    period = {"since": row.plan.request.since, "until": row.plan.request.until}
    return AnalysisSummary.model_validate({**row._mapping, **period, "run": row.run_id, "key": row.plan.key})


def locked(connection: Connection, analysis: str) -> Stored | None:
    """Every writer takes this lock first. None if the analysis has ended or is gone."""
    query = select(_analyses).filter_by(id=analysis).where(_analyses.c.status.in_(UNFINISHED))
    return connection.execute(query.with_for_update()).first()


def held(connection: Connection, lease: Lease[Task]) -> Stored | None:
    """The fence, for a job that moves its whole analysis."""
    row = locked(connection, lease.lane)
    return row if row and _jobs.held(connection, [lease]) else None


def add_failures(connection: Connection, row: Stored, failures: Sequence[Failure], wake: asyncio.Event) -> None:
    jobs = [
        NewJob(
            f"{row.id}/{at:08}",
            row.organization,
            row.id,
            LANE_LIMIT,
            Task(failure=failure),
            **subject_values(failure.step.subject),
        )
        for at, failure in enumerate(failures, row.failures)
    ]
    _jobs.add(connection, jobs, wake)


def advance(connection: Connection, row: Stored, wake: asyncio.Event, **changes: Any) -> None:
    """Whichever change leaves nothing to gather or examine has the findings grouped."""
    change = update(_analyses).filter_by(id=row.id).values(status="running", **changes)
    row = connection.execute(change.returning(_analyses)).one()
    if row.gathered and row.examined == row.failures:
        _add_job(connection, row, "group", wake)


def pass_over_erased(connection: Connection, analysis: str, wake: asyncio.Event) -> None:
    """A failure whose job was erased will never be examined, so the analysis stops waiting for it."""
    if row := locked(connection, analysis):
        job = _jobs.table.c
        to_examine = job.organization == row.organization, job.lane == analysis, job.thread.is_not(None)
        left = connection.execute(select(func.count()).where(*to_examine, job.ready_at.is_not(None))).scalar_one()
        if row.examined + left < row.failures:
            advance(connection, row, wake, examined=row.failures - left)


def end(connection: Connection, analysis: str, status: RunStatus, **changes: Any) -> None:
    """Does nothing to one that has ended already, or is gone."""
    if locked(connection, analysis):
        connection.execute(update(_analyses).filter_by(id=analysis).values(status=status, finished_at=now(), **changes))
        _drop_jobs(connection, analysis)


def erase(connection: Connection, analysis: str) -> None:
    connection.execute(delete(_analyses).filter_by(id=analysis))
    _drop_jobs(connection, analysis)
    connection.execute(delete(losses.findings).filter_by(analysis_id=analysis))


def _visible(caller: Caller) -> list[ColumnElement[bool]]:
    return visible_to(caller, _analyses, _analyses.c.run_key)


def _of_run(connection: Connection, run: str, *conditions: ColumnElement[bool]) -> Sequence[Stored]:
    query = select(_analyses).filter_by(run_id=run).where(*conditions).order_by(_analyses.c.id.desc())
    return connection.execute(query).all()


def _join(connection: Connection, row: Stored, *, may_download: bool) -> None:
    if locked(connection, row.id):
        connection.execute(update(_analyses).filter_by(id=row.id).values(may_download=row.may_download or may_download))
        # A command leaves alone the jobs that are older than itself. These it has now been asked for.
        connection.execute(update(_jobs.table).filter_by(lane=row.id).values(created_at=now()))


def _add_job(connection: Connection, row: Stored, stage: str, wake: asyncio.Event) -> None:
    job = NewJob(f"{row.id}/{stage}", row.organization, row.id, LANE_LIMIT, Task(), row.run_id, row.evaluation_id)
    _jobs.add(connection, [job], wake)


def _drop_jobs(connection: Connection, analysis: str) -> None:
    connection.execute(delete(_jobs.table).filter_by(lane=analysis))
