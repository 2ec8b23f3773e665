"""Creates, reads, changes and deletes schedules. A schedule follows its evaluation as that is published now."""

from asyncio import to_thread
from collections.abc import Sequence
from functools import partial

from sqlalchemy import Connection

from runjury_base.documents import Page
from runjury_base.field_errors import suggest
from runjury_base.problems import FieldError, Refused, invalid_field, not_found, refuse_any
from runjury_contracts.access.callers import Caller, Scope
from runjury_contracts.evaluations.evaluations import EvaluationSummary
from runjury_contracts.runs.schedules import Schedule, ScheduleChange, ScheduleSpec
from runjury_erasure.tombstones import Tombstones
from runjury_kit import audit
from runjury_kit.changes import changes_between
from runjury_kit.database.columns import now
from runjury_kit.database.pagination import Paging
from runjury_kit.idempotency import Attempt
from runjury_kit.service import Context
from runjury_orchestrator.runs.plans import published_evaluation
from runjury_orchestrator.schedules import store
from runjury_orchestrator.schedules.domain import timing_errors
from runjury_orchestrator.state import State
from runjury_orchestrator.tables import schema


async def create_schedule(state: State, caller: Caller, attempt: Attempt, spec: ScheduleSpec) -> Schedule:
    context = state.context
    caller.require_scope("turns")
    if earlier := await context.db.read(lambda connection: attempt.earlier_reply(connection, Schedule)):
        return earlier
    refuse_any(await to_thread(timing_errors, spec.cron, spec.time_zone, now()))
    _require_reach(caller, spec.agents)
    missing = invalid_field("evaluation", f"there is no evaluation {spec.evaluation!r}")
    if not (evaluation := await _reachable_evaluation(context, caller, spec.evaluation)):
        raise missing
    _require_members(evaluation, spec.agents)
    key = await _billing_key(state, caller, evaluation, spec.key, spec.agents)
    pinned = spec.model_copy(update={"evaluation": evaluation.id, "key": key})

    def create(connection: Connection) -> Schedule:
        if Tombstones(schema).buried(connection, {(caller.organization, "evaluation", evaluation.id)}):
            raise missing
        created = store.view(store.create(connection, caller.organization, pinned, now()), evaluation, now())
        target = {"evaluation": evaluation.identifier}
        results = [audit.result("schedule", created)]
        timing = changes_between(None, created.model_dump(include={"cron", "time_zone", "key", "paused"}))
        audit.record(context, connection, caller, "create_schedule", target=target, results=results, changes=timing)
        return created

    return await context.db.write(lambda c: attempt.once(c, Schedule, partial(create, c), lambda _: evaluation.id))


async def list_schedules(state: State, caller: Caller, paging: Paging, evaluation: str | None = None) -> Page[Schedule]:
    context = state.context
    if not evaluation:
        by_id = {one.id: one for one in await _reachable_evaluations(context, caller)}
    elif found := await _reachable_evaluation(context, caller, evaluation):
        by_id = {found.id: found}
    else:
        raise not_found("evaluation", evaluation)
    rows = await context.db.read(lambda connection: store.page(connection, caller, list(by_id), paging))
    items = await to_thread(lambda: [store.view(row, by_id[row.evaluation_id], now()) for row in rows.items])
    return Page(items=items, next=rows.next)


async def get_schedule(state: State, caller: Caller, schedule: str) -> Schedule:
    return store.view(*await _visible(state.context, caller, schedule), now())


async def change_schedule(state: State, caller: Caller, schedule: str, change: ScheduleChange) -> Schedule:
    context = state.context
    row, evaluation = await _visible(context, caller, schedule)
    changes = change.changes
    # Stopping spends nothing, so it works whatever has become of the key and the agents.
    if changes != {"paused": True}:
        caller.require_scope("turns")
        refuse_any(await to_thread(timing_errors, change.cron or row.cron, change.time_zone or row.time_zone, now()))
        _require_reach(caller, change.agents)
        _require_members(evaluation, change.agents)
        named = change.key if "key" in changes or not caller.person else row.key
        agents = change.agents if "agents" in changes else row.agents
        changes["key"] = await _billing_key(state, caller, evaluation, named, agents, row.key)

    def save(connection: Connection) -> Schedule:
        changed = store.view(store.change(connection, caller.organization, schedule, changes, now()), evaluation, now())
        audit.record(
            context,
            connection,
            caller,
            "change_schedule",
            target={"schedule": schedule},
            results=[audit.result("schedule", changed)],
            changes=changes_between(store.view(row, evaluation, now()), changed),
            names={schedule: f"of {evaluation.identifier}"},
        )
        return changed

    return await context.db.write(save)


async def delete_schedule(state: State, caller: Caller, schedule: str) -> None:
    context = state.context
    _, evaluation = await _visible(context, caller, schedule)
    names = {schedule: f"of {evaluation.identifier}"}

    def delete(connection: Connection) -> None:
        if store.remove(connection, caller.organization, schedule):
            audit.record(context, connection, caller, "delete_schedule", target={"schedule": schedule}, names=names)

    await context.db.write(delete)


async def _visible(context: Context, caller: Caller, schedule: str) -> tuple[store.ScheduleRow, EvaluationSummary]:
    row = await context.db.read(lambda connection: store.get(connection, caller.organization, schedule))
    evaluation = await _reachable_evaluation(context, caller, row.evaluation_id)
    if not evaluation or not caller.reaches(*row.agents or ()):
        raise not_found("schedule", schedule)
    return row, evaluation


def _require_reach(caller: Caller, agents: Sequence[str] | None) -> None:
    for at, agent in enumerate(agents or ()):
        caller.require_agent(agent, ["agents", at])


def _require_members(evaluation: EvaluationSummary, agents: Sequence[str] | None) -> None:
    refuse_any(
        FieldError.at(["agents", at], f"is not an agent of this evaluation{suggest(agent, evaluation.agents)}")
        for at, agent in enumerate(agents or ())
        if agent not in evaluation.agents
    )


async def _billing_key(
    state: State,
    caller: Caller,
    evaluation: EvaluationSummary,
    named: str | None,
    agents: Sequence[str] | None,
    present: str | None = None,
) -> str:
    """Scopes never change, so they are asked of a key when it is chosen, and not of the schedule's `present` one."""
    if caller.person:
        named = named or evaluation.run_as
    scopes: list[Scope] = [] if named == present else ["turns"]
    return await state.directory.payer(caller, named, *agents or evaluation.agents, scopes=scopes)


async def find_evaluation(context: Context, organization: str, name: str) -> EvaluationSummary | None:
    try:
        return await published_evaluation(context, organization, name)
    except Refused as refusal:
        if refusal.problem.status == 404:
            return None
        raise


async def _reachable_evaluation(context: Context, caller: Caller, name: str) -> EvaluationSummary | None:
    found = await find_evaluation(context, caller.organization, name)
    return found if found and caller.reaches(*found.agents) else None


async def _reachable_evaluations(context: Context, caller: Caller) -> list[EvaluationSummary]:
    reader = Caller(organization=caller.organization, key="", scopes=["read"])
    found = []
    query = "limit=500"
    while True:
        page = await context.peer("registry").ask(reader, f"/v1/evaluations?{query}", Page[EvaluationSummary])
        found += [evaluation for evaluation in page.items if caller.reaches(*evaluation.agents)]
        if not page.next:
            return found
        query = f"limit=500&cursor={page.next}"
