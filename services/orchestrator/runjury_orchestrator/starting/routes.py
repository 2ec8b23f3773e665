"""Starting runs."""

from asyncio import to_thread
from collections.abc import Callable, Iterator
from typing import TypeVar

from fastapi import Request
from sqlalchemy import Connection

from runjury_base.problems import FieldError, not_found, refuse_any
from runjury_checks.methods import default_methods
from runjury_contracts.evaluations.evaluations import Unsaved
from runjury_contracts.evaluations.test_sets import Case, TestSet
from runjury_contracts.runs.private import PrivateRunRequest, PrivateRuns
from runjury_contracts.runs.runs import RegradeRequest, Regrading, RunRequest, StartedRuns
from runjury_contracts.runs.unsaved import UnsavedRunRequest
from runjury_kit.directory import directory_of
from runjury_kit.service import Context
from runjury_kit.web.idempotency import Attempt, Idempotent
from runjury_kit.web.needs import MayEvaluate, MayWorkOnRun
from runjury_kit.web.routing import MayManage, MayTakeTurns, TheContext, public_router, require_scope
from runjury_orchestrator.domain import recordings
from runjury_orchestrator.domain.snapshots import Terms, scripts_of
from runjury_orchestrator.starting import private
from runjury_orchestrator.starting.plans import plan_suite, plan_unsaved
from runjury_orchestrator.starting.regrading import prepare_regrading
from runjury_orchestrator.starting.saved import plan_runs
from runjury_orchestrator.starting.snapshots import snapshot_of
from runjury_orchestrator.state import TheWorker
from runjury_orchestrator.store import answers, runs
from runjury_orchestrator.store.copies import SealedCopy

Reply = TypeVar("Reply", bound=StartedRuns)
router = public_router("Runs")


@router.post("/evaluations/{evaluation}/runs", status_code=202)
async def start_runs(
    caller: MayTakeTurns,
    context: TheContext,
    worker: TheWorker,
    attempt: Idempotent,
    evaluation: str,
    request: RunRequest | None = None,
) -> StartedRuns:
    """One run for each agent, or for the one named. Each pins the newest versions, and takes a snapshot.

    A person's runs count against the evaluation's `run_as`, and may measure a draft.
    """
    if earlier := await context.db.read(lambda connection: attempt.earlier_reply(connection, StartedRuns)):
        return earlier
    planned = await plan_runs(context, caller, evaluation, request or RunRequest())

    def start(connection: Connection) -> StartedRuns:
        return StartedRuns(runs=planned.create(connection, worker.wake))

    return await _once(context, attempt, planned.new[0], StartedRuns, start)


@router.post("/runs/private", status_code=202)
async def start_private_runs(
    caller: MayEvaluate,
    context: TheContext,
    worker: TheWorker,
    attempt: Idempotent,
    http: Request,
    request: PrivateRunRequest,
) -> PrivateRuns:
    """Plays a private copy of a suite: one run for each agent of each evaluation, all or none. Nothing is published."""
    if earlier := await context.db.read(lambda connection: attempt.earlier_reply(connection, PrivateRuns)):
        return earlier
    private.check(request)
    suite = await plan_suite(context, caller, await http.body(), agent=request.agent, model=request.model)
    planned = await private.private_runs(context, caller, request, suite)

    def start(connection: Connection) -> PrivateRuns:
        return PrivateRuns(runs=planned.create(connection, worker.wake), warnings=suite.warnings)

    return await _once(context, attempt, planned.new[0], PrivateRuns, start)


@router.post("/runs", status_code=202)
async def start_unsaved_run(
    caller: MayManage,
    context: TheContext,
    worker: TheWorker,
    attempt: Idempotent,
    http: Request,
    request: UnsavedRunRequest,
) -> StartedRuns:
    """Asks an agent the `cases`, or grades `conversations` that were recorded elsewhere. No evaluation is saved.

    Asking an agent takes the scope `turns` too.
    """
    if request.cases:
        require_scope(caller, "turns")
    if earlier := await context.db.read(lambda connection: attempt.earlier_reply(connection, StartedRuns)):
        return earlier
    refuse_any(_misfits(request))
    limits = context.settings.limits
    request = _with_methods(request)
    readings = await to_thread(recordings.read_recordings, request.conversations, limits)
    copy = None
    if request.suite is not None:
        copy = (await plan_suite(context, caller, await http.body(), models_only=True)).models
    unsaved = Unsaved(
        private_models=copy.models if copy else {},
        test_set=TestSet(methods=request.methods, values=request.values, cases=request.cases),
        **request.model_dump(include={"name", "agent", "model", "judge_model"}),
    )
    plan = await plan_unsaved(context, caller, unsaved, "methods")
    if plan.test_set:
        # The registry has filled in the hidden part of each address.
        request = request.model_copy(update={"methods": plan.test_set.methods})
    scripts = recordings.scripts_of(readings, request) if readings else scripts_of(plan)
    snapshot = await snapshot_of(context, caller.organization, scripts, request, sealed=plan.sealed)
    [cast], terms = plan.casts, Terms(unsaved=True, replayed=bool(readings))
    agents = [cast.agent.identifier] if request.agent else []
    key = await (await directory_of(context)).payer(caller, request.key, *agents)
    sealed = SealedCopy.of(context, copy) if copy else None
    new = runs.NewRun(caller, key, request, runs.Measured.of(plan.evaluation), cast, snapshot, terms, copy=sealed)

    def start(connection: Connection) -> StartedRuns:
        runs.require_alive(connection, new)
        run = runs.create(connection, new, worker.wake)
        if readings:
            answers.add(connection, run, (readings[origin].answers() for origin in snapshot.origins))
        return StartedRuns(runs=[runs.view(run)])

    return await _once(context, attempt, new, StartedRuns, start)


@router.post("/runs/{run}/regrade", status_code=202)
async def regrade_run(
    caller: MayWorkOnRun,
    context: TheContext,
    worker: TheWorker,
    attempt: Idempotent,
    run: str,
    http: Request,
    request: RegradeRequest | None = None,
) -> Regrading:
    """A new run that checks a finished one's answers again. No agent is called.

    Giving `checks` or `judge_model` takes the scope `manage`, as saving them in an evaluation would. A `suite`
    takes the scope `evaluate`.
    """
    asked = request or RegradeRequest()
    if asked.checks or asked.judge_model:
        require_scope(caller, "manage")
    if asked.suite is not None:
        require_scope(caller, "evaluate")
    if earlier := await context.db.read(lambda connection: attempt.earlier_reply(connection, Regrading)):
        return earlier
    new, sources = await prepare_regrading(context, caller, run, asked, await http.body())

    def start(connection: Connection) -> Regrading:
        runs.require_alive(connection, new)
        if not runs.lock(connection, [run]):
            raise not_found("run", run)
        created = runs.create(connection, new, worker.wake)
        answers.copy(connection, created, sources)
        return Regrading(runs=[runs.view(created)], unmatched=new.terms.unmatched)

    return await _once(context, attempt, new, Regrading, start)


async def _once(
    context: Context, attempt: Attempt, new: runs.NewRun, shape: type[Reply], start: Callable[[Connection], Reply]
) -> Reply:
    return await context.db.write(
        lambda c: attempt.once(c, shape, lambda: start(c), lambda _: new.measured.evaluation_id)
    )


def _with_methods(request: UnsavedRunRequest) -> UnsavedRunRequest:
    """With none chosen, those that read what its cases or its conversations expect."""
    if "methods" in request.model_fields_set:
        return request
    expecting = request.cases or [
        Case.model_construct(question="", expected=one.expected, keywords=one.keywords, tools=one.expected_tools)
        for one in request.conversations
    ]
    return request.model_copy(update={"methods": default_methods(expecting)})


def _misfits(request: UnsavedRunRequest) -> Iterator[FieldError]:
    if request.cases and not request.agent:
        yield FieldError.at(["agent"], "is required, to put the cases to")
    if request.cases and request.suite is not None:
        yield FieldError.at(["suite"], "is for conversations. `POST /v1/runs/private` plays a suite's cases")
    if request.version:
        yield FieldError.at(["version"], "is for a saved evaluation. Give the agent's as `support@3`")
    if request.conversations:
        given = {"agent": request.agent, "model": request.model, "repeats": request.repeats > 1}
        yield from (FieldError.at([name], "is for cases: conversations call no agent") for name in given if given[name])
