"""Starts the run that grades another's answers again."""

from asyncio import to_thread
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection

from runjury_base.addresses import reading, rewritten
from runjury_base.documents import Page
from runjury_base.functions import NO_FUNCTIONS, function_errors, given_functions, giving
from runjury_base.ids import is_private
from runjury_base.problems import Refused, invalid_field
from runjury_checks.judged import JudgedCheck
from runjury_checks.kinds.python import Python
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.resolved import ResolvedAgent
from runjury_contracts.evaluations.evaluations import DraftSummary, Unsaved, draft_now
from runjury_contracts.evaluations.test_sets import TestSet
from runjury_contracts.runs.private import PrivateCopy
from runjury_contracts.runs.runs import RECORDED, UNFINISHED, RegradeRequest, Regrading, RunPlan, RunRequest
from runjury_contracts.runs.unsaved import is_unsaved
from runjury_kit.addresses import Addresses
from runjury_kit.idempotency import Attempt
from runjury_kit.service import Context
from runjury_orchestrator.conversations.store import copy_answers
from runjury_orchestrator.runs import copies, snapshots, store
from runjury_orchestrator.runs.domain.regrades import pair_alike, pair_with_newest
from runjury_orchestrator.runs.domain.scripts import Script
from runjury_orchestrator.runs.domain.snapshots import RunOptions, SourceThread, draft_version_of, scripts_of
from runjury_orchestrator.runs.plans import default_billing_key, plan_saved, plan_suite, plan_unsaved
from runjury_orchestrator.runs.service import start_once
from runjury_orchestrator.state import State


class _OriginalRun(NamedTuple):
    run: store.RunRow
    resolved: ResolvedAgent
    options: RunOptions
    scripts: list[Script]
    threads: list[SourceThread]

    @property
    def models(self) -> list[str]:
        """The model that was chosen for the run, if one was. It may have taken the place of the agent's own."""
        return [model] if (model := self.resolved.chosen_model) else []


class _RegradeBasis(NamedTuple):
    """What the new run grades by."""

    plan: RunPlan | None
    """None for the checks that the request gives, or else those that the old run had."""
    judges: ResolvedAgent
    copy: PrivateCopy | None
    """With one, the new run is private."""


async def regrade_run(
    state: State, caller: Caller, attempt: Attempt, run_id: str, request: RegradeRequest, body: bytes
) -> Regrading:
    """`body` is the request as JSON, with its suite's secrets unmasked."""
    if request.checks or request.judge_model:
        caller.require_scope("manage")
    if request.suite is not None:
        caller.require_scope("evaluate")
    if earlier := await state.context.db.read(lambda connection: attempt.earlier_reply(connection, Regrading)):
        return earlier
    with giving({**state.context.functions.get(run_id, NO_FUNCTIONS), **given_functions()}):
        new, positions = await _plan_regrade(state, caller, run_id, request, body)
    copying = partial(copy_answers, sources=positions)
    unmatched = new.options.unmatched
    return await start_once(
        state, attempt, [new], Regrading, "regrade_run", {"run": run_id}, copying, unmatched=unmatched
    )


async def _plan_regrade(
    state: State, caller: Caller, run_id: str, request: RegradeRequest, body: bytes
) -> tuple[store.NewRun, dict[int, int]]:
    """The new run, and for each of its scripts that has answers, their position in the old one."""
    context = state.context
    if request.suite is not None and not caller.may_be_sent_texts:
        # The suite's judges and services would be sent all of the run.
        caller = caller.model_copy(update={"own_runs_only": True})
    addresses = Addresses(context.keyring, caller.organization)
    original = await context.db.read(partial(_load, caller=caller, run_id=run_id, addresses=addresses))
    run = original.run
    payer = request.key or await default_billing_key(context, caller, run)
    key = await state.directory.payer(caller, payer, *{run.agent} - {RECORDED})
    basis = await _basis_of(context, caller, original, request, body)
    plan, judges, copy = basis
    if request.checks or request.judge_model:
        judges, request = await _with_given_checks(context, caller, run.evaluation, request, basis)
    if plan is None:
        evaluation = store.RunEvaluation(
            run.evaluation_id, run.evaluation, run.evaluation_version, run.min_score, run.draft
        )
        draft_version = original.options.draft_version
        if not request.checks:
            _require_functions(original.scripts)
        pairing = pair_alike(original.scripts, request.checks)
    else:
        evaluation = replace(store.RunEvaluation.of(plan.evaluation), draft=run.draft or plan.evaluation.draft)
        draft_version = draft_version_of(plan)
        pairing = await to_thread(pair_with_newest, original.scripts, scripts_of(plan), original.options.filter)
    rubrics = {case: rubrics for script in original.scripts for case, rubrics in script.rubrics.items()}
    alike = RunRequest(
        repeats=run.repeats,
        on_behalf_of=run.on_behalf_of,
        release=run.release,
        concurrency=request.concurrency,
        rubrics=rubrics | request.rubrics,
    )
    sealed = plan is None or plan.sealed
    snapshot = await snapshots.snapshot_of(context, caller.organization, pairing.scripts, alike, sealed=sealed)
    moved = {before: after for after, before in pairing.sources.items()}
    inherited = (one._replace(scenario=moved[one.scenario]) for one in original.threads if one.scenario in moved)
    snapshot.sources = list(dict.fromkeys([*snapshot.sources, *inherited]))
    resolved = original.resolved.model_copy(update={"judge": judges.judge, "named_judges": judges.named_judges})
    options = original.options.model_copy(
        update={"replayed": True, "unmatched": pairing.unmatched, "draft_version": draft_version}
    )
    new = store.NewRun(caller, key, alike, evaluation, resolved, snapshot, options, regraded_from=run_id, copy=copy)
    return new, pairing.sources


def _require_functions(scripts: Sequence[Script]) -> None:
    """The checks that a run kept were allowed in the process that started it, which may not be this one."""
    checks = [check for script in scripts for check in script.checks]
    checks += (check for script in scripts for step in script.steps for check in step.checks)
    for reference in sorted({check.function for check in checks if isinstance(check, Python)}):
        for error in function_errors("check", reference):
            raise Refused(422, f"The run is checked by {reference}, and {error.message}. Give its file, or checks.")


async def _basis_of(
    context: Context, caller: Caller, original: _OriginalRun, request: RegradeRequest, body: bytes
) -> _RegradeBasis:
    run = original.run
    has_evaluation = not (request.checks or original.options.unsaved)
    if request.version and (request.suite is not None or not has_evaluation):
        raise invalid_field("version", "is for the checks of a saved evaluation, and these are not")
    if has_evaluation and request.suite is not None:
        asked = {"evaluation": run.evaluation, "agent": run.agent, "models": original.models}
        [planned] = (await plan_suite(context, caller, body, **asked)).plans
        if run.agent in planned.own_agents and not (original.options.own_agent or caller.may_be_sent_texts):
            advice = "Leave it out of the file, or use a key with the scope 'read'"
            raise invalid_field("suite", f"has the agent {run.agent!r}, and the run played the published one. {advice}")
        return _RegradeBasis(planned.plan, planned.plan.casts[0], planned.copies[0])
    if has_evaluation and not is_private(run.run_id):
        version = request.version or await _draft_of(context, caller, original)
        plan = await _plan_newest(context, caller, original, version)
        return _RegradeBasis(plan, plan.casts[0], None)
    copy = await copies.borrow(context, caller, run.run_id)
    published = await _plan_published(context, caller, original, request.version) if has_evaluation else None
    if published and (request.version or copy is None or published.evaluation.created_at > run.queued_at):
        return _RegradeBasis(published, published.casts[0], PrivateCopy())
    judges = original.resolved
    if is_private(run.run_id) and copy is None:
        if not request.checks:
            _require_functions(original.scripts)
            kept = "A private run's models and secrets are kept only for a while, and for whoever started it"
            raise Refused(409, f"{kept}. Give its suite file again.")
        copy = PrivateCopy()
        judges = judges.model_copy(update={"named_judges": {}})
    if request.suite is not None:
        given = (await plan_suite(context, caller, body, models_only=True)).models
        earlier = copy or PrivateCopy()
        copy = PrivateCopy(models=earlier.models | given.models, connections=earlier.connections | given.connections)
        judge = judges.judge and given.models.get(judges.judge.identifier, judges.judge)
        named = {name: given.models.get(name, model) for name, model in judges.named_judges.items()}
        judges = judges.model_copy(update={"judge": judge, "named_judges": named})
    return _RegradeBasis(None, judges, copy)


async def _plan_published(
    context: Context, caller: Caller, original: _OriginalRun, version: int | None
) -> RunPlan | None:
    """The plan of the published evaluation that has a private run's name, if there is one for its agent."""
    if caller.own_runs_only:
        if version:
            caller.require_scope("turns")
        return None
    run = original.run
    same = RunRequest(agent=run.agent, version=version, models=original.models)
    evaluation = run.evaluation if is_unsaved(run.evaluation_id) else run.evaluation_id
    try:
        return await plan_saved(context, caller, evaluation, same)
    except Refused:
        if version:
            raise
        return None


def _load(connection: Connection, caller: Caller, run_id: str, addresses: Addresses) -> _OriginalRun:
    run = store.seen_by(connection, caller, run_id)
    if run.content in ("erased", "expired"):
        raise Refused(409, f"The run's content is {run.content}, so there is nothing to grade again.")
    if run.status in UNFINISHED:
        raise Refused(409, f"The run is {run.status}. Only one that has finished can be graded again.")
    resolved = snapshots.agent_of(connection, run_id)
    options = snapshots.options_of(connection, run_id)
    # Before the scripts, so that no text is read without the thread that it would be erased with.
    threads = snapshots.sources_of_answers(connection, run_id)
    with rewritten(reading, addresses.unseal):
        return _OriginalRun(run, resolved, options, list(snapshots.scripts_of(connection, run_id)), threads)


async def _draft_of(context: Context, caller: Caller, original: _OriginalRun) -> int | None:
    """What the draft of the evaluation that the run measured is numbered now, if it is still open."""
    if (number := original.options.draft_version) is None:
        return None
    target = f"/v1/evaluations/{original.run.evaluation_id}/drafts?limit=500"
    drafts = await context.peer("registry").ask(caller, target, Page[DraftSummary])
    return draft_now(number, drafts.items, [caller.person, original.run.person])


async def _plan_newest(context: Context, caller: Caller, original: _OriginalRun, version: int | None) -> RunPlan:
    """The evaluation's plan for the same version of the agent, since its model may be the judge."""
    agent = original.resolved.agent
    same = RunRequest(agent=f"{agent.id}@{agent.version}", version=version, models=original.models)
    if agent.draft:
        with suppress(Refused):
            return await plan_saved(context, caller, original.run.evaluation_id, same)
        # The agent's draft may have been edited or discarded since, which its answers outlast.
        same = same.model_copy(update={"agent": agent.id})
    try:
        return await plan_saved(context, caller, original.run.evaluation_id, same)
    except Refused as refusal:
        if not refusal.problem.errors or refusal.problem.errors[0].location == ["version"]:
            raise
        cause = refusal.problem.errors[0].message.replace(agent.id, agent.identifier)
        advice = "Mend that, or give `checks` through the API."
        raise Refused(422, f"The evaluation's checks do not apply to this run's agent: {cause}. {advice}") from None


async def _with_given_checks(
    context: Context, caller: Caller, evaluation: str, request: RegradeRequest, basis: _RegradeBasis
) -> tuple[ResolvedAgent, RegradeRequest]:
    """The judges of the request's checks, and the request with the hidden part of each address filled in."""
    _, so_far, copy = basis
    test_set = TestSet(methods=request.checks) if request.checks else TestSet()
    needs_one = any(isinstance(method, JudgedCheck) and not method.named_model for method in test_set.methods)
    judge_model = request.judge_model or (so_far.judge.identifier if so_far.judge and needs_one else None)
    unsaved = Unsaved(
        name=evaluation, judge_model=judge_model, test_set=test_set, private_models=copy.models if copy else {}
    )
    plan = await plan_unsaved(context, caller, unsaved, "checks")
    [given] = plan.casts
    if request.checks and plan.test_set:
        request = request.model_copy(update={"checks": plan.test_set.methods})
    # A private run's judge may be out of reach by now, and then the published one of its name stands in.
    by_name = request.judge_model or (copy and needs_one)
    judge = given.judge if by_name else so_far.judge or given.judge
    named = so_far.named_judges | given.named_judges
    return so_far.model_copy(update={"judge": judge, "named_judges": named}), request
