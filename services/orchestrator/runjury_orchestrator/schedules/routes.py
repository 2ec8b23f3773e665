"""Schedules."""

from asyncio import to_thread
from collections.abc import Sequence

from sqlalchemy import Connection

from runjury_base.field_errors import suggest
from runjury_base.pages import Page
from runjury_base.problems import FieldError, invalid_field, not_found, refuse_any
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.evaluations import EvaluationSummary
from runjury_contracts.runs.schedules import Schedule, ScheduleChange, ScheduleSpec
from runjury_kit.database.columns import now
from runjury_kit.directory import directory_of
from runjury_kit.service import Context
from runjury_kit.tombstones import Tombstones
from runjury_kit.web import audit
from runjury_kit.web.idempotency import Idempotent
from runjury_kit.web.routing import MayManage, MayRead, Paged, TheContext, public_router, require_scope
from runjury_orchestrator.schedules import evaluations, store
from runjury_orchestrator.schedules.ticks import timing_errors
from runjury_orchestrator.tables import schema

router = public_router("Schedules")


@router.post("/schedules", status_code=201)
async def create_schedule(caller: MayManage, context: TheContext, attempt: Idempotent, spec: ScheduleSpec) -> Schedule:
    """A key schedules as itself, so it needs the scope `turns` too."""
    require_scope(caller, "turns")
    if earlier := await context.db.read(lambda connection: attempt.earlier_reply(connection, Schedule)):
        return earlier
    refuse_any(await to_thread(timing_errors, spec.cron, spec.time_zone, now()))
    _require_reach(caller, spec.agents)
    missing = invalid_field("evaluation", f"there is no evaluation {spec.evaluation!r}")
    if not (evaluation := await evaluations.reached(context, caller, spec.evaluation)):
        raise missing
    _require_members(evaluation, spec.agents)
    key = await _payer(context, caller, evaluation, spec.key, spec.agents)
    pinned = spec.model_copy(update={"evaluation": evaluation.id, "key": key})

    def create(connection: Connection) -> Schedule:
        if Tombstones(schema).buried(connection, {(caller.organization, "evaluation", evaluation.id)}):
            raise missing
        return store.view(store.create(connection, caller.organization, pinned, now()), evaluation, now())

    audit.note(evaluation=evaluation.identifier)
    return await context.db.write(lambda c: attempt.once(c, Schedule, lambda: create(c), lambda _: evaluation.id))


@router.get("/schedules")
async def list_schedules(
    caller: MayRead, context: TheContext, paging: Paged, evaluation: str | None = None
) -> Page[Schedule]:
    """Newest first."""
    if not evaluation:
        by_id = {one.id: one for one in await evaluations.all_reached(context, caller)}
    elif found := await evaluations.reached(context, caller, evaluation):
        by_id = {found.id: found}
    else:
        raise not_found("evaluation", evaluation)
    rows = await context.db.read(lambda connection: store.page(connection, caller, list(by_id), paging))
    items = await to_thread(lambda: [store.view(row, by_id[row.evaluation_id], now()) for row in rows.items])
    return Page(items=items, next=rows.next)


@router.get("/schedules/{schedule}")
async def get_schedule(caller: MayRead, context: TheContext, schedule: str) -> Schedule:
    """With its next times and its last tick. `GET /v1/runs?schedule=` lists its runs."""
    return store.view(*await _visible(context, caller, schedule), now())


@router.patch("/schedules/{schedule}")
async def change_schedule(caller: MayManage, context: TheContext, schedule: str, change: ScheduleChange) -> Schedule:
    """Edits, pauses or resumes it. A key that does more than pause it becomes its key, and needs the scope `turns`."""
    row, evaluation = await _visible(context, caller, schedule)
    changes = change.changes
    # Stopping spends nothing, so it works whatever has become of the key and the agents.
    if changes != {"paused": True}:
        require_scope(caller, "turns")
        refuse_any(await to_thread(timing_errors, change.cron or row.cron, change.time_zone or row.time_zone, now()))
        _require_reach(caller, change.agents)
        _require_members(evaluation, change.agents)
        named = change.key if "key" in changes or not caller.person else row.key
        agents = change.agents if "agents" in changes else row.agents
        changes["key"] = await _payer(context, caller, evaluation, named, agents)
    return await context.db.write(
        lambda c: store.view(store.change(c, caller.organization, schedule, changes, now()), evaluation, now())
    )


@router.delete("/schedules/{schedule}", status_code=204)
async def delete_schedule(caller: MayManage, context: TheContext, schedule: str) -> None:
    """Its runs stay, and those under way go on."""
    await _visible(context, caller, schedule)
    await context.db.write(lambda connection: store.remove(connection, caller.organization, schedule))


async def _visible(context: Context, caller: Caller, schedule: str) -> tuple[store.ScheduleRow, EvaluationSummary]:
    row = await context.db.read(lambda connection: store.get(connection, caller.organization, schedule))
    evaluation = await evaluations.reached(context, caller, row.evaluation_id)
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


async def _payer(
    context: Context, caller: Caller, evaluation: EvaluationSummary, named: str | None, agents: Sequence[str] | None
) -> str:
    if caller.person:
        named = named or evaluation.run_as
    return await (await directory_of(context)).payer(caller, named, *agents or evaluation.agents)
