"""Takes all the content from a run, a few scenarios at a time, since a run can be large."""

from datetime import datetime
from functools import partial

from sqlalchemy import Connection, delete, func, select, update

from runjury_contracts.runs.runs import Gone
from runjury_kit.database.statements import chunks
from runjury_kit.service import Context
from runjury_orchestrator import tables
from runjury_orchestrator.domain.blanking import blank_script
from runjury_orchestrator.domain.conversations import Conversation
from runjury_orchestrator.domain.scripts import Script
from runjury_orchestrator.erasing.texts import blank_conversations, change_scripts
from runjury_orchestrator.store import runs, snapshots

_CONVERSATIONS_AT_ONCE = 100
_REASONS = {
    "erased": "The user that it ran for was erased.",
    "expired": "It had not finished by the end of the organization's retention period.",
}


def stop(connection: Connection, context: Context, run: runs.RunRow, gone: Gone, before: datetime) -> set[str]:
    """Returns the threads with a turn that may be later than `before`, which other services would keep."""
    locked = runs.lock(connection, [run.run_id]).get(run.run_id)
    if locked is None or (locked.finished_at and locked.finished_at <= before):
        return set()
    job = tables.jobs.table.c
    moved = select(job.id).where(job.run_id == run.run_id, job.token.is_not(None))
    threads = {Conversation.of_job(one, run.evaluation_id).thread for one in connection.scalars(moved)}
    played = connection.scalars(select(tables.steps.c.content).filter_by(run_id=run.run_id, gone=None))
    threads.update(step.subject.thread for step in played if step.subject.time > before)
    runs.finish(connection, context.outbox, run.organization, run.run_id, "failed", _REASONS[gone])
    return threads


async def empty(context: Context, run: runs.RunRow, gone: Gone) -> None:
    """Of a run that has stopped. Its row changes last, so that after a crash it is found again."""
    count = select(func.count()).select_from(tables.scenarios).filter_by(run_id=run.run_id)
    scenarios = await context.db.read(lambda connection: connection.execute(count).scalar_one())
    for some in chunks(range(scenarios), max(1, _CONVERSATIONS_AT_ONCE // run.repeats)):
        await context.db.write(partial(_blank, run_id=run.run_id, positions=list(some), gone=gone))
    await context.db.write(partial(_mark, context=context, run=run, gone=gone))


def _blank(connection: Connection, run_id: str, positions: list[int], gone: Gone) -> None:
    if not runs.lock(connection, [run_id]):
        return
    unsaved = snapshots.terms_of(connection, run_id).unsaved

    def unless_authored(script: Script) -> Script:
        """What an evaluation's authors wrote is nobody's conversation, and tells a reader which scenario failed."""
        if unsaved or script.saved_from:
            return blank_script(script, gone)
        # A baseline's rubrics may have been written for the user.
        return script.model_copy(update={"rubrics": {}}) if script.rubrics else script

    blank_conversations(connection, lambda table: (table.c.run_id == run_id) & table.c.scenario.in_(positions), gone)
    change_scripts(connection, run_id, positions, unless_authored)


def _mark(connection: Connection, context: Context, run: runs.RunRow, gone: Gone) -> None:
    nobody = {"on_behalf_of": None} if gone == "erased" else {}
    connection.execute(update(tables.runs).filter_by(run_id=run.run_id).values(content=gone, **nobody))
    # The reply that started it names the user.
    replies = connection.execute(select(tables.replies).filter_by(evaluation_id=run.evaluation_id)) if nobody else ()
    for reply in [reply.id for reply in replies if run.run_id in context.keyring.unseal(reply.reply)]:
        connection.execute(delete(tables.replies).filter_by(id=reply))
