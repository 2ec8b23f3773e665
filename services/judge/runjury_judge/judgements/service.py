"""Tells the orchestrator why a run is still waiting for its judgements."""

from sqlalchemy import Connection, exists, select

from runjury_contracts.access.callers import Caller
from runjury_contracts.runs.runs import JudgeQueue, RunDelay
from runjury_judge.tables import jobs
from runjury_kit.database.columns import now
from runjury_kit.service import Context
from runjury_models.process import outbound_of


async def queue_of_run(context: Context, caller: Caller, run: str) -> JudgeQueue:
    def look(connection: Connection) -> JudgeQueue:
        waiting = jobs.has_unfinished(connection, caller.organization, run)
        moment = now()
        # A call in flight is bounded by its model's timeout, and a worker that has died stops renewing its lease.
        leased = exists().where(jobs.table.c.ready_at > moment, jobs.table.c.token.is_not(None))
        moved_at = moment if connection.scalar(select(leased)) else jobs.last_finished_at(connection)
        return JudgeQueue(waiting=waiting, last_moved_at=moved_at)

    return await context.db.read(look)


async def delay_of_run(context: Context, run: str) -> RunDelay:
    return RunDelay(reason=(await outbound_of(context)).throttle.delay_of(run))
