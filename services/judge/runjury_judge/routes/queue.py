"""What the orchestrator asks the judge."""

from sqlalchemy import Connection, exists, select

from runjury_contracts.runs.runs import JudgeQueue, RunDelay
from runjury_judge.tables import jobs
from runjury_kit.database.columns import now
from runjury_kit.web.routing import AnyCaller, TheContext, internal_router
from runjury_models.process import outbound_of

internal = internal_router()


@internal.get("/runs/{run}/queue")
async def queue_of_run(caller: AnyCaller, context: TheContext, run: str) -> JudgeQueue:
    def look(connection: Connection) -> JudgeQueue:
        waiting = jobs.has_unfinished(connection, caller.organization, run)
        # A call in flight is bounded by its model's timeout, and a worker that has died stops renewing its lease.
        job, moment = jobs.table.c, now()
        in_hand = connection.scalar(select(exists().where(job.ready_at > moment, job.token.is_not(None))))
        return JudgeQueue(waiting=waiting, last_moved_at=moment if in_hand else jobs.last_finished_at(connection))

    return await context.db.read(look)


@internal.get("/runs/{run}/hindrance")
async def hindrance_of_run(caller: AnyCaller, context: TheContext, run: str) -> RunDelay:
    return RunDelay(reason=(await outbound_of(context)).throttle.hindrance_of(run))
