"""The rows of runs. Any change to a run first locks its row, which orders everything else."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import product
from typing import Any, Self

from sqlalchemy import Connection, Row, Select, bindparam, delete, func, insert, select, update

from runjury_base.functions import Functions, given_functions
from runjury_base.ids import PRIVATE_RUN_ID_LENGTH, is_private, new_run_id
from runjury_base.problems import not_found
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.resolved import ResolvedAgent
from runjury_contracts.evaluations.evaluations import EvaluationSummary
from runjury_contracts.events.events import RunFinished
from runjury_contracts.runs.private import PrivateCopy
from runjury_contracts.runs.runs import UNFINISHED, Run, RunRequest, RunStatus
from runjury_erasure.tombstones import Tombstones
from runjury_kit.bus.outbox import Outbox
from runjury_kit.database.columns import now
from runjury_kit.database.statements import chunks
from runjury_kit.jobs.queue import NewJob
from runjury_kit.service import Context
from runjury_kit.telemetry.traces import traceparent
from runjury_kit.visibility import visible_to
from runjury_orchestrator.conversations.domain.steps import ConversationId, PlayedStep
from runjury_orchestrator.runs import copies, endings, snapshots
from runjury_orchestrator.runs.domain.scores import Grade, RunCounts
from runjury_orchestrator.runs.domain.snapshots import ReplayOptions, RunOptions, Snapshot
from runjury_orchestrator.tables import answers, jobs, runs, schema, steps

RunRow = Row[Any]
PRIVATE = func.length(runs.c.run_id) == PRIVATE_RUN_ID_LENGTH
_FIND = select(runs).where(runs.c.organization == bindparam("organization"), runs.c.run_id == bindparam("id"))
_LOCK = select(runs).where(runs.c.run_id.in_(bindparam("ids"))).order_by(runs.c.run_id).with_for_update()
_CHANGE = update(runs).where(runs.c.run_id == bindparam("id"))


@dataclass(frozen=True)
class RunEvaluation:
    """The evaluation, as a run's row has it."""

    evaluation_id: str
    evaluation: str
    evaluation_version: int
    min_score: float | None
    draft: bool

    @classmethod
    def of(cls, evaluation: EvaluationSummary) -> Self:
        return cls(evaluation.id, evaluation.identifier, evaluation.version, evaluation.min_score, evaluation.draft)


@dataclass(frozen=True)
class NewRun:
    """A run that is prepared and not yet stored."""

    caller: Caller
    key: str
    """The key that the run is billed to."""
    request: RunRequest
    evaluation: RunEvaluation
    resolved: ResolvedAgent
    snapshot: Snapshot
    options: RunOptions
    regraded_from: str | None = None
    schedule: str | None = None
    copy: PrivateCopy | None = None
    """With one, the run is private."""
    functions: Functions = field(default_factory=given_functions)
    """The Python functions that came with the request."""


def require_undeleted(connection: Connection, new: NewRun) -> None:
    """Call it in the transaction that creates the run, so that a deletion either sees the run or refuses it."""
    if Tombstones(schema).buried(connection, {(new.caller.organization, "evaluation", new.evaluation.evaluation_id)}):
        raise not_found("evaluation", new.evaluation.evaluation)
    snapshots.require_unerased(connection, new.caller.organization, new.snapshot.sources)
    if new.regraded_from and not lock(connection, [new.regraded_from]):
        raise not_found("run", new.regraded_from)


def create(connection: Connection, context: Context, new: NewRun, wake: asyncio.Event, batch: str | None) -> RunRow:
    """Store the run with its snapshot, and a job for each conversation."""
    run_id = new_run_id(private=new.copy is not None)
    request = new.request
    snapshot = new.snapshot
    agent = new.resolved.agent.identifier
    model = new.resolved.chosen_model
    owner = {"organization": new.caller.organization, "run_id": run_id, "evaluation_id": new.evaluation.evaluation_id}
    connection.execute(
        insert(runs).values(
            **owner | asdict(new.evaluation) | {"draft": new.evaluation.draft or new.resolved.agent.draft},
            **request.model_dump(include={"on_behalf_of", "release", "repeats"}),
            **asdict(RunCounts(snapshot.steps * request.repeats, 0, 0, 0, snapshot.own_checks * request.repeats)),
            agent=agent,
            agent_version=new.resolved.agent.version,
            model=model,
            batch=batch,
            evaluation_draft=new.options.draft_version is not None,
            agent_draft=new.resolved.agent.draft,
            key=new.key,
            person=new.caller.person,
            schedule=new.schedule,
            regraded_from=new.regraded_from,
            status="queued",
            queued_at=now(),
        )
    )
    options = new.options
    if baseline := request.baseline.get(f"{agent}/{model}", request.baseline.get(agent)):
        replays = ReplayOptions(baseline=baseline, concurrency=request.concurrency)
        options = options.model_copy(update={"replays": replays})
    snapshots.add(connection, owner, new.resolved, options, snapshot)
    if new.copy:
        copies.add(connection, context, owner, new.caller, new.copy)
    if new.functions:
        context.functions[run_id] = new.functions
    run = get(connection, new.caller.organization, run_id)
    plays = product(range(1, request.repeats + 1), range(len(snapshot.documents)))
    queue_plays(connection, run, options, plays, request.concurrency, wake)
    return run


def queue_plays(
    connection: Connection,
    run: RunRow,
    options: RunOptions,
    plays: Iterable[tuple[int, int]],
    concurrency: int,
    wake: asyncio.Event,
) -> None:
    """A job for each play, which is given as its repeat and its scenario's position."""
    of_run = partial(ConversationId, run=run.run_id, evaluation=run.evaluation_id, draft_version=options.draft_version)
    conversations = (of_run(scenario=position, repeat=repeat) for repeat, position in plays)
    owner = {"organization": run.organization, "run_id": run.run_id, "evaluation_id": run.evaluation_id}
    lane: dict[str, Any] = {**owner, "lane": run.run_id, "lane_limit": concurrency, "user_id": run.on_behalf_of}
    for some in chunks(conversations, snapshots.ROWS_AT_ONCE):
        jobs.add(connection, [NewJob(id=one.job_id, payload=one, **lane) for one in some], wake)


def find(connection: Connection, organization: str, run_id: str) -> RunRow | None:
    return connection.execute(_FIND, {"organization": organization, "id": run_id}).first()


def get(connection: Connection, organization: str, run_id: str) -> RunRow:
    if row := find(connection, organization, run_id):
        return row
    raise not_found("run", run_id)


def seen_by(connection: Connection, caller: Caller, run_id: str) -> RunRow:
    """A run that the caller may not see is refused as one that does not exist."""
    if row := connection.execute(visible(caller).where(runs.c.run_id == run_id)).first():
        return row
    raise not_found("run", run_id)


def started_with(connection: Connection, caller: Caller, run: RunRow) -> Sequence[RunRow]:
    """The run's batch, itself included, as far as the caller may see it."""
    if run.batch is None:
        return [run]
    query = visible(caller).where(runs.c.batch == run.batch).order_by(runs.c.run_id)
    return connection.execute(query).all()


def lock(connection: Connection, run_ids: Iterable[str]) -> dict[str, RunRow]:
    """The runs that still exist, locked in one order."""
    return {row.run_id: row for row in connection.execute(_LOCK, {"ids": list(set(run_ids))})}


def begin(connection: Connection, run_ids: Sequence[str]) -> list[None]:
    """Marks queued runs as running. It is a group commit's work, hence a result for each."""
    queued = runs.c.run_id.in_(set(run_ids)) & (runs.c.status == "queued")
    connection.execute(update(runs).where(queued).values(status="running", started_at=now()))
    return [None] * len(run_ids)


def count(connection: Connection, run: RunRow, graded: Sequence[PlayedStep]) -> bool:
    """Add newly graded steps and conversations to a locked run, and say whether all of them are graded now.

    Replays add nothing.
    """
    counted = [step for step in graded if step.counts != "nothing" and step.place.repeat <= run.repeats]
    grades: dict[str, list[Grade]] = {"score": [], "verdict": []}
    for step in counted:
        if grade := step.grade:
            grades[step.counts].append(grade)
    counts = _counts(run).plus(grades["score"], grades["verdict"])
    if counted:
        change(connection, run, **vars(counts), outages=run.outages + sum(step.is_outage for step in counted))
    return counts.verdict is not None


def change(connection: Connection, run: RunRow, **values: object) -> None:
    """Updates a run that the caller has locked."""
    connection.execute(_CHANGE, {"id": run.run_id, **values})


def finish(
    connection: Connection, outbox: Outbox, organization: str, run_id: str, status: RunStatus, reason: str | None = None
) -> bool:
    """Ends a run, drops its jobs and announces it. Returns False if it had finished already, or is gone."""
    unfinished = (runs.c.organization == organization) & (runs.c.run_id == run_id) & runs.c.status.in_(UNFINISHED)
    ending = update(runs).where(unfinished).values(status=status, reason=reason, finished_at=now())
    if row := connection.execute(ending.returning(runs)).first():
        jobs.drop_run(connection, run_id)
        if is_private(run_id):
            copies.start_expiry(connection, run_id)
        connection.execute(delete(answers).where(answers.c.run_id == run_id))
        waiting = (steps.c.run_id == run_id) & steps.c.waiting_since.is_not(None)
        connection.execute(update(steps).where(waiting).values(waiting_since=None))
        # What others keep of the event is not erased with the user.
        data = view(row).model_copy(update={"on_behalf_of": None})
        event = RunFinished(source="orchestrator", organization=organization, traceparent=traceparent(), data=data)
        outbox.add(connection, [event])
        endings.announce(connection, run_id)
    return row is not None


def view(row: RunRow, names: Mapping[str, str] | None = None) -> Run:
    """`names` has the present identifiers of evaluations, by id."""
    counts = _counts(row)
    shown = {
        "id": row.run_id,
        "evaluation": evaluation_name(row, names or {}),
        "private": is_private(row.run_id),
        "score": counts.score,
        "verdict": counts.verdict if row.status == "completed" else None,
    }
    return Run.model_validate({**row._mapping, **shown})


def evaluation_name(row: RunRow, names: Mapping[str, str]) -> str:
    return str(row.evaluation if is_private(row.run_id) else names.get(row.evaluation_id, row.evaluation))


def visible(caller: Caller) -> Select[Any]:
    query = select(runs).where(*visible_to(caller, runs, runs.c.key))
    return query.where(PRIVATE) if caller.own_runs_only else query


def _counts(row: RunRow) -> RunCounts:
    return RunCounts(row.steps_total, row.steps_done, row.steps_passed, row.steps_warned, row.own_left, row.own_failed)
