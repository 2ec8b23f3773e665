"""Starts the runs that are due."""

import asyncio
import logging
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import Connection

from runjury_base.problems import Refused, Unavailable
from runjury_contracts.access.audit import Action, ActionResult
from runjury_contracts.events.events import ActionAudited, Event, TickMissed
from runjury_contracts.runs.schedules import MissedTick, Tick
from runjury_kit.database.columns import now
from runjury_kit.directory import Directory
from runjury_kit.loops import repeat
from runjury_kit.service import Context
from runjury_orchestrator.schedules import evaluations, store
from runjury_orchestrator.schedules.preparing import Obstructed, prepare
from runjury_orchestrator.schedules.store import ScheduleRow
from runjury_orchestrator.schedules.ticks import with_offset
from runjury_orchestrator.starting.saved import PlannedRuns
from runjury_orchestrator.state import State

log = logging.getLogger(__name__)
POLL_SECONDS = 1
AT_ONCE = 8


async def keep_schedules(context: Context, directory: Directory, state: State) -> None:
    # `runjury run` opens a data folder for one purpose, and must spend nothing on another.
    if context.resume:
        await repeat(Timekeeper(context, directory, state.player.wake).fire_due, POLL_SECONDS)


class Timekeeper:
    """A tick's runs, its audit entry or notice, and the schedule's next time are one transaction."""

    def __init__(
        self, context: Context, directory: Directory, wake: asyncio.Event, clock: Callable[[], datetime] = now
    ) -> None:
        self._context, self._directory, self._wake, self._clock = context, directory, wake, clock

    async def fire_due(self) -> bool:
        """Says whether any schedule was due. One that cannot be settled comes due again when its hold ends."""
        db, at = self._context.db, self._clock()
        if not await db.read(partial(store.any_due, now=at)):
            return False
        until = at + timedelta(seconds=self._context.settings.lease_seconds)
        rows = await db.write(partial(store.hold_due, now=at, until=until, most=AT_ONCE))
        for failure in await asyncio.gather(*map(self._fire, rows), return_exceptions=True):
            if failure:
                raise failure
        return bool(rows)

    async def _fire(self, row: ScheduleRow) -> None:
        evaluation = await evaluations.find(self._context, row.organization, row.evaluation_id)
        if evaluation is None:
            # The order to delete it is on its way, and takes the schedule with it.
            return
        settle = partial(self._settle, row=row, evaluation=evaluation.identifier)
        try:
            planned = await prepare(self._context, self._directory, row)
            await self._context.db.write(partial(settle, prepared=planned))
        except Obstructed as obstructed:
            await self._context.db.write(partial(settle, prepared=obstructed))
        except Refused:
            # The evaluation, or a scenario's thread, was erased just now. What is left is due when the hold ends.
            return
        except Unavailable:
            raise
        except Exception as error:
            log.exception("Schedule %s failed.", row.id)
            fault = Obstructed("fault", f"Runjury failed unexpectedly ({type(error).__name__}); see its log.")
            await self._context.db.write(partial(settle, prepared=fault))

    def _settle(
        self, connection: Connection, row: ScheduleRow, evaluation: str, prepared: PlannedRuns | Obstructed
    ) -> None:
        if not store.unchanged(connection, row):
            return
        tick = partial(Tick, due_at=row.due_at, fired_at=max(row.due_at, self._clock()))
        event: Event
        if earlier := store.unfinished_run(connection, row.id):
            store.record(connection, row, tick(status="skipped", reason=f"The run {earlier} had not finished."))
            return
        if isinstance(prepared, Obstructed):
            store.record(connection, row, tick(status="failed", obstacle=prepared.obstacle, reason=str(prepared)))
            due_at = with_offset(row.due_at, row.time_zone)
            missed = MissedTick(schedule=row.id, evaluation=evaluation, due_at=due_at, obstacle=prepared.obstacle)
            event = TickMissed(source="orchestrator", organization=row.organization, data=missed)
        else:
            started = [run.id for run in prepared.create(connection, self._wake)]
            store.record(connection, row, tick(status="started", runs=started))
            action = Action(
                actor=row.key,
                actor_name=prepared.new[0].caller.name,
                action="start_runs",
                target={"evaluation": evaluation, "schedule": row.id},
                results=[ActionResult(kind="run", id=run_id) for run_id in started],
            )
            event = ActionAudited(source="orchestrator", organization=row.organization, data=action)
        self._context.outbox.add(connection, [event])
