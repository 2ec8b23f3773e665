"""Starts, reads, cancels and deletes runs."""

from asyncio import to_thread
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, func, select

from runjury_base.documents import Page
from runjury_base.functions import given_functions
from runjury_base.ids import new_id
from runjury_base.problems import FieldError, Refused, Unavailable, refuse_any
from runjury_contracts.access.audit import ActionResult
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.evaluations import Unsaved
from runjury_contracts.evaluations.test_sets import Case, TestSet
from runjury_contracts.events.events import DeletionOrdered
from runjury_contracts.runs.private import PrivateCopy, PrivateRunRequest, PrivateRuns
from runjury_contracts.runs.runs import RECORDED, UNFINISHED, Run, RunDelay, RunRequest, RunStatus, StartedRuns
from runjury_contracts.runs.unsaved import UnsavedRunRequest, is_unsaved, unsaved_id
from runjury_contracts.turns.erasures import Deletion
from runjury_grading.methods import default_methods
from runjury_kit import audit
from runjury_kit.database.pagination import Paging
from runjury_kit.idempotency import Attempt
from runjury_kit.loops import rest
from runjury_kit.service import Context
from runjury_models.process import outbound_of
from runjury_orchestrator.conversations.pacing import pacer_of
from runjury_orchestrator.conversations.store import add_answers
from runjury_orchestrator.runs import endings, plans, store
from runjury_orchestrator.runs.domain import recordings
from runjury_orchestrator.runs.domain.snapshots import RunOptions, scripts_of
from runjury_orchestrator.runs.snapshots import snapshot_of
from runjury_orchestrator.state import State
from runjury_orchestrator.tables import runs, schema

Started = TypeVar("Started", bound=StartedRuns)
SomeRun = TypeVar("SomeRun", bound=Run)

_JUDGE_SECONDS = 0.5


async def start_runs(
    state: State, caller: Caller, attempt: Attempt, evaluation: str, request: RunRequest
) -> StartedRuns:
    if earlier := await state.context.db.read(lambda connection: attempt.earlier_reply(connection, StartedRuns)):
        return earlier
    planned = await plans.plan_runs(state.context, caller, evaluation, request)
    return await start_once(state, attempt, planned, StartedRuns, "start_runs", {"evaluation": evaluation})


async def start_private_runs(
    state: State, caller: Caller, attempt: Attempt, request: PrivateRunRequest, body: bytes
) -> PrivateRuns:
    """Here and below, `body` is the request as JSON, with its suite's secrets unmasked."""
    if earlier := await state.context.db.read(lambda connection: attempt.earlier_reply(connection, PrivateRuns)):
        return earlier
    planned, warnings = await plans.plan_private_runs(state.context, caller, request, body)
    return await start_once(state, attempt, planned, PrivateRuns, "start_private_runs", warnings=warnings)


async def start_unsaved_run(
    state: State, caller: Caller, attempt: Attempt, request: UnsavedRunRequest, body: bytes
) -> StartedRuns:
    context = state.context
    if request.cases:
        caller.require_scope("turns")
    if earlier := await context.db.read(lambda connection: attempt.earlier_reply(connection, StartedRuns)):
        return earlier
    refuse_any(_request_errors(request))
    request = _with_default_methods(request)
    parsed = await to_thread(recordings.parse_recordings, request.conversations, context.settings.limits)
    # A function is no published agent, even if it has the name of one.
    copy = PrivateCopy() if ("agent", request.agent) in given_functions() else None
    if request.suite is not None:
        copy = (await plans.plan_suite(context, caller, body, models_only=True)).models
    unsaved = Unsaved(
        private_models=copy.models if copy else {},
        test_set=TestSet(methods=request.methods, values=request.values, cases=request.cases),
        **request.model_dump(include={"name", "agent", "model", "judge_model"}),
    )
    plan = await plans.plan_unsaved(context, caller, unsaved, "methods")
    if plan.test_set:
        # The registry has filled in the hidden part of each address.
        request = request.model_copy(update={"methods": plan.test_set.methods})
    scripts = recordings.scripts_of(parsed, request) if parsed else scripts_of(plan)
    snapshot = await snapshot_of(context, caller.organization, scripts, request, sealed=plan.sealed)
    [resolved] = plan.casts
    options = RunOptions(unsaved=True, replayed=bool(parsed))
    agents = [resolved.agent.identifier] if request.agent else []
    key = await state.directory.payer(caller, request.key, *agents)
    evaluation = store.RunEvaluation.of(plan.evaluation)
    new = store.NewRun(caller, key, request, evaluation, resolved, snapshot, options, copy=copy)

    def store_answers(connection: Connection, run: store.RunRow) -> None:
        if parsed:
            add_answers(connection, run, (parsed[origin].answers() for origin in snapshot.origins))

    return await start_once(state, attempt, [new], StartedRuns, "start_unsaved_run", store_answers=store_answers)


async def start_once(
    state: State,
    attempt: Attempt,
    planned: Sequence[store.NewRun],
    shape: type[Started],
    action: str,
    target: Mapping[str, str] | None = None,
    store_answers: Callable[[Connection, store.RunRow], None] | None = None,
    **rest_of_reply: Any,
) -> Started:
    """Creates the runs, unless an earlier attempt did. `store_answers` is for one run that calls no agent."""

    def start(connection: Connection) -> Started:
        created = create_runs(state, connection, planned, action, target)
        if store_answers:
            store_answers(connection, created[0])
        return shape(runs=[store.view(run) for run in created], **rest_of_reply)

    evaluation_id = planned[0].evaluation.evaluation_id
    return await state.context.db.write(lambda c: attempt.once(c, shape, partial(start, c), lambda _: evaluation_id))


def create_runs(
    state: State, connection: Connection, planned: Sequence[store.NewRun], action: str, target: Mapping[str, str] | None
) -> list[store.RunRow]:
    """Stores runs with their audit entry. Raises Refused, before it writes, if what they use was deleted meanwhile."""
    for one in {new.evaluation.evaluation_id: new for new in planned}.values():
        store.require_undeleted(connection, one)
    counts = Counter(new.evaluation.evaluation_id for new in planned)
    batches = {evaluation: new_id("RUN") for evaluation in counts if counts[evaluation] > 1}
    created = [
        store.create(connection, state.context, new, state.player.wake, batches.get(new.evaluation.evaluation_id))
        for new in planned
    ]
    results = [ActionResult(kind="run", id=run.run_id) for run in created]
    draft = any(run.draft for run in created)
    caller = planned[0].caller
    names = _names(created)
    audit.record(state.context, connection, caller, action, target=target, results=results, names=names, draft=draft)
    return created


def _names(runs: Sequence[store.RunRow]) -> dict[str, str]:
    """What the audit log calls them."""
    return {run.id: f"of {run.evaluation} on {run.agent}" for run in map(store.view, runs)}


async def list_runs(
    state: State,
    caller: Caller,
    paging: Paging,
    evaluation: str | None = None,
    agent: str | None = None,
    status: Sequence[RunStatus] | None = None,
    schedule: str | None = None,
    draft: bool | None = None,
    latest: bool = False,
    private: bool | None = None,
) -> Page[Run]:
    if agent and agent != RECORDED:
        caller.require_agent(agent)
    conditions = [column == value for column, value in ((runs.c.agent, agent), (runs.c.schedule, schedule)) if value]
    if status:
        conditions.append(runs.c.status.in_(status))
    if draft is not None:
        conditions.append(runs.c.draft == draft)
    if latest or private is not None:
        conditions.append(store.PRIVATE if private else ~store.PRIVATE)
    if evaluation:
        conditions.append(await _of_evaluation(state.context, caller, evaluation))
    query = store.visible(caller).where(*conditions)
    if latest:
        newest = query.with_only_columns(func.max(runs.c.run_id)).group_by(runs.c.agent).correlate(None)
        query = select(runs).where(runs.c.run_id.in_(newest))
    rows = await state.context.db.read(lambda c: paging.fetch(c, query, [runs.c.run_id], lambda row: row))
    names = await plans.present_names(state.context, caller, *(row.run_id for row in rows.items))
    return Page(items=[store.view(row, names) for row in rows.items], next=rows.next)


async def get_run(state: State, caller: Caller, run_id: str, wait: float = 0) -> Run:
    """An unfinished run is given after `wait` seconds, or as soon as this process ends it."""
    ended = endings.watch(run_id)
    read = partial(store.seen_by, caller=caller, run_id=run_id)
    row = await state.context.db.read(read)
    if wait and row.status in UNFINISHED:
        await rest(ended, wait)
        row = await state.context.db.read(read)
    # Who waits looks again and again, and is told of a renaming with the run's end.
    is_awaited = wait and row.status in UNFINISHED
    names = {} if is_awaited else await plans.present_names(state.context, caller, run_id)
    return await with_wait_reason(state.context, caller.organization, store.view(row, names))


async def cancel_run(state: State, caller: Caller, run_id: str) -> Run:
    context = state.context

    def cancel(connection: Connection) -> Run:
        names = _names([store.seen_by(connection, caller, run_id)])
        was_unfinished = store.finish(connection, context.outbox, caller.organization, run_id, "cancelled")
        run = store.view(store.seen_by(connection, caller, run_id))
        if was_unfinished:
            results = [audit.result("run", run)]
            target = {"run": run_id}
            audit.record(
                context, connection, caller, "cancel_run", target=target, results=results, names=names, draft=run.draft
            )
        return run

    cancelled = await context.db.write(cancel)
    state.player.abandon(run_id)
    return cancelled


async def delete_run(state: State, caller: Caller, run_id: str) -> None:
    context = state.context
    deletion = Deletion(kind="run", id=run_id)
    order = DeletionOrdered(source="orchestrator", organization=caller.organization, data=deletion)

    def delete(connection: Connection) -> None:
        run = store.seen_by(connection, caller, run_id)
        schema.erase(connection, caller.organization, deletion)
        context.outbox.add(connection, [order])
        audit.record(
            context, connection, caller, "delete_run", target={"run": run_id}, names=_names([run]), draft=run.draft
        )

    await context.db.write(delete)
    state.player.abandon(run_id)


async def with_wait_reason(context: Context, organization: str, run: SomeRun) -> SomeRun:
    """Says why a run waits. Every replica works on every run, so the one that is asked knows as much as any."""
    if run.status != "running":
        return run
    reason = (await pacer_of(context)).delay_of(run.id) or (await outbound_of(context)).throttle.delay_of(run.id)
    if not (reason or context.embedded):
        target = f"/internal/runs/{run.id}/hindrance"
        with suppress(Refused, Unavailable):
            reason = (await context.peer("judge").ask(organization, target, RunDelay, wait=_JUDGE_SECONDS)).reason
    return run.model_copy(update={"waiting": reason})


async def _of_evaluation(context: Context, caller: Caller, name: str) -> ColumnElement[bool]:
    """Private runs from before an evaluation was published are filed under its name, as unsaved ones are."""
    unsaved = name if name.startswith("EVL-") and is_unsaved(name) else unsaved_id(caller.organization, name)
    filed_under = runs.c.evaluation_id
    try:
        published = await plans.published_evaluation(context, caller, name)
    except Refused:
        any_run = store.visible(caller).where(filed_under == unsaved).limit(1)
        if await context.db.read(lambda connection: connection.execute(any_run).first()):
            return filed_under == unsaved
        raise
    before_publishing = filed_under == unsaved_id(caller.organization, published.identifier)
    return (filed_under == published.id) | (before_publishing & store.PRIVATE)


def _with_default_methods(request: UnsavedRunRequest) -> UnsavedRunRequest:
    """With no methods chosen, a request gets those that read what its cases or its conversations expect."""
    if "methods" in request.model_fields_set:
        return request
    expecting = request.cases or [
        Case.model_construct(question="", expected=one.expected, keywords=one.keywords, tools=one.expected_tools)
        for one in request.conversations
    ]
    return request.model_copy(update={"methods": default_methods(expecting)})


def _request_errors(request: UnsavedRunRequest) -> Iterator[FieldError]:
    if request.cases and not request.agent:
        yield FieldError.at(["agent"], "is required, to put the cases to")
    if request.cases and request.suite is not None:
        yield FieldError.at(["suite"], "is for conversations. `POST /v1/runs/private` plays a suite's cases")
    if request.version:
        yield FieldError.at(["version"], "is for a saved evaluation. Give the agent's as `support@3`")
    if request.models:
        yield FieldError.at(["models"], "is for an evaluation. Start one run for each `model`")
    if request.conversations:
        given = {"agent": request.agent, "model": request.model, "repeats": request.repeats > 1}
        yield from (FieldError.at([name], "is for cases: conversations call no agent") for name in given if given[name])
