"""The loop that starts the runs of schedules that are due."""

import asyncio
import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import Connection

from runjury_base.problems import Refused, Unavailable
from runjury_contracts.access.callers import Caller
from runjury_contracts.events.events import TickMissed
from runjury_contracts.runs.runs import RunRequest
from runjury_contracts.runs.schedules import MissedTick, Obstacle, Tick
from runjury_kit.database.columns import now
from runjury_kit.loops import repeat
from runjury_orchestrator.runs.plans import plan_runs
from runjury_orchestrator.runs.service import create_runs
from runjury_orchestrator.runs.store import NewRun
from runjury_orchestrator.schedules import store
from runjury_orchestrator.schedules.domain import with_offset
from runjury_orchestrator.schedules.service import find_evaluation
from runjury_orchestrator.schedules.store import ScheduleRow
from runjury_orchestrator.state import State

log = logging.getLogger(__name__)
POLL_SECONDS = 1
AT_ONCE = 8
_QUOTES_A_TITLE = re.compile(r"""scenario ['"]""")
_UNQUOTED = "One of the scenarios cannot be run. Start a run by hand to learn which, and why."


class TickFailed(Exception):
    """A tick cannot start its runs. The message is the reason that the schedule shows."""

    def __init__(self, obstacle: Obstacle, reason: str) -> None:
        super().__init__(reason)
        self.obstacle = obstacle


_Prepared = list[NewRun] | TickFailed
Clock = Callable[[], datetime]


async def run_schedules(state: State) -> None:
    # `runjury run` opens a data folder for one purpose, and must spend nothing on another.
    if state.context.resume:
        await repeat(partial(fire_due, state, now), POLL_SECONDS)


async def fire_due(state: State, clock: Clock) -> bool:
    """Says whether any schedule was due. One that cannot be settled comes due again when its hold ends."""
    db = state.context.db
    at = clock()
    if not await db.read(partial(store.any_due, now=at)):
        return False
    until = at + timedelta(seconds=state.context.settings.lease_seconds)
    rows = await db.write(partial(store.hold_due, now=at, until=until, most=AT_ONCE))
    for failure in await asyncio.gather(*map(partial(_fire, state, clock), rows), return_exceptions=True):
        if failure:
            raise failure
    return bool(rows)


async def _fire(state: State, clock: Clock, row: ScheduleRow) -> None:
    evaluation = await find_evaluation(state.context, row.organization, row.evaluation_id)
    if evaluation is None:
        # The order to delete it is on its way, and takes the schedule with it.
        return
    settle = partial(_settle, state, clock, row, evaluation.identifier)
    try:
        planned = await _plan_tick(state, row)
        await state.context.db.write(partial(settle, planned))
    except TickFailed as failure:
        await state.context.db.write(partial(settle, failure))
    except Refused:
        # The evaluation, or a scenario's thread, was erased just now. What is left is due when the hold ends.
        return
    except Unavailable:
        raise
    except Exception as error:
        log.exception("Schedule %s failed.", row.id)
        fault = TickFailed("fault", f"Runjury failed unexpectedly ({type(error).__name__}); see its log.")
        await state.context.db.write(partial(settle, fault))


def _settle(
    state: State, clock: Clock, row: ScheduleRow, evaluation: str, prepared: _Prepared, connection: Connection
) -> None:
    """A tick's runs, its audit entry or notice, and the schedule's next time are one transaction."""
    if not store.unchanged(connection, row):
        return
    tick = partial(Tick, due_at=row.due_at, fired_at=max(row.due_at, clock()))
    if earlier := store.unfinished_run(connection, row.id):
        store.record(connection, row, tick(status="skipped", reason=f"The run {earlier} had not finished."))
        return
    if isinstance(prepared, TickFailed):
        store.record(connection, row, tick(status="failed", obstacle=prepared.obstacle, reason=str(prepared)))
        due_at = with_offset(row.due_at, row.time_zone)
        missed = MissedTick(schedule=row.id, evaluation=evaluation, due_at=due_at, obstacle=prepared.obstacle)
        event = TickMissed(source="orchestrator", organization=row.organization, data=missed)
        state.context.outbox.add(connection, [event])
        return
    started = create_runs(state, connection, prepared, "start_runs", {"evaluation": evaluation, "schedule": row.id})
    store.record(connection, row, tick(status="started", runs=[run.run_id for run in started]))


async def _plan_tick(state: State, row: ScheduleRow) -> list[NewRun]:
    """Every run of the tick, or none. Raises TickFailed, or Unavailable."""
    with _refusal_is("capability"):
        (await state.directory.organization(row.organization)).require("agents", "evaluations")
    with _refusal_is("key"):
        await state.directory.admit(row.organization, row.key)
        key = await state.directory.key(row.organization, row.key)
    # No person, so no draft. The key's agents are tested below, since it need reach only those that are run.
    caller = Caller(organization=row.organization, key=key.id, name=key.name, scopes=["turns"])
    planned: list[NewRun] = []
    for agent in dict.fromkeys(row.agents or [None]):
        version = planned[0].evaluation.evaluation_version if planned else None
        with _refusal_is("evaluation"):
            request = RunRequest(agent=agent, version=version)
            planned += await plan_runs(state.context, caller, row.evaluation_id, request, row.id)
    for agent in (new.resolved.agent.identifier for new in planned):
        if key.agents is not None and agent not in key.agents:
            raise TickFailed("key", f"The key may not use the agent {agent!r}.")
    return planned


@contextmanager
def _refusal_is(obstacle: Obstacle) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        if refusal.problem.status == 429:
            obstacle = "limit"
        elif any(error.field in ("agent", "model") for error in refusal.problem.errors):
            obstacle = "agent"
        # A scenario that was saved from a thread may have to be erased, title and all.
        raise TickFailed(obstacle, _UNQUOTED if _QUOTES_A_TITLE.search(str(refusal)) else _sentence(refusal)) from None


def _sentence(refusal: Refused) -> str:
    """Without the field that it names, since nobody sent the request of a tick."""
    if not refusal.problem.errors:
        return str(refusal)
    error = refusal.problem.errors[0]
    text = f"a {error.field} {error.message}" if error.message.startswith("is ") else error.message
    return text[0].upper() + text[1:] + ("" if text.endswith((".", "?")) else ".")
