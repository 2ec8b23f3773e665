"""Finds the runs that an order to delete concerns, and passes it on for the copies that they have made."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import Connection, func, select

from runjury_contracts.events.events import DeletionOrdered
from runjury_contracts.runs.runs import Gone
from runjury_contracts.turns.erasures import Deletion
from runjury_erasure.schema import erased_by
from runjury_kit.database.columns import now
from runjury_kit.database.statements import chunks
from runjury_kit.service import Context
from runjury_orchestrator.erasures import store
from runjury_orchestrator.runs.store import RunRow
from runjury_orchestrator.tables import runs, scenarios, sources, steps

_LATE = timedelta(hours=1)
"""A run's thread is never used again, so its erasure can reach ahead to a turn that is just beginning."""
_CONVERSATIONS_AT_ONCE = 100
_Place = tuple[str, int, int | None]


async def handle_deletions(context: Context, orders: Sequence[DeletionOrdered]) -> list[DeletionOrdered]:
    """The further orders are stored with the change that calls for them, and returned so that the erasure waits."""
    further: list[DeletionOrdered] = []
    for order in orders:
        if order.data.kind in ("user", "retention"):
            further += await _empty_runs(context, order, order.data.before or order.time)
        if order.data.kind in ("user", "thread"):
            for place in await context.db.read(partial(_places, order=order)):
                further += await context.db.write(partial(_erase, context=context, order=order, place=place))
    return further


async def _empty_runs(context: Context, order: DeletionOrdered, before: datetime) -> list[DeletionOrdered]:
    gone: Gone = "erased" if order.data.kind == "user" else "expired"
    which = runs.c.on_behalf_of == order.data.id if gone == "erased" else runs.c.content.in_(("kept", "partly_erased"))
    query = select(runs).where(runs.c.organization == order.organization, runs.c.queued_at <= before, which)

    def stop(connection: Connection, run: RunRow) -> list[DeletionOrdered]:
        return _pass_on(connection, context, order, store.stop_run(connection, context, run, gone, before))

    further = []
    for run in await context.db.read(lambda connection: connection.execute(query).all()):
        further += await context.db.write(partial(stop, run=run))
        await _empty(context, run, gone)
    return further


async def _empty(context: Context, run: RunRow, gone: Gone) -> None:
    """Blanks a stopped run a few scenarios at a time. Its row changes last, so that after a crash it is found again."""
    query = select(func.count()).select_from(scenarios).filter_by(run_id=run.run_id)
    count = await context.db.read(lambda connection: connection.execute(query).scalar_one())
    for some in chunks(range(count), max(1, _CONVERSATIONS_AT_ONCE // run.repeats)):
        await context.db.write(partial(store.blank_scenarios, run_id=run.run_id, positions=list(some), gone=gone))
    await context.db.write(partial(store.mark_gone, context=context, run=run, gone=gone))


def _places(connection: Connection, order: DeletionOrdered) -> list[_Place]:
    copied = select(sources.c.run_id, sources.c.scenario, sources.c.repeat)
    queries = [copied.where(condition) for condition in erased_by(sources, order.organization, order.data)]
    if order.data.kind == "thread":
        own = select(steps.c.run_id, steps.c.scenario, steps.c.repeat)
        queries.append(own.filter_by(thread=order.data.id, organization=order.organization, gone=None))
    return list(dict.fromkeys((run, at, repeat) for query in queries for run, at, repeat in connection.execute(query)))


def _erase(connection: Connection, context: Context, order: DeletionOrdered, place: _Place) -> list[DeletionOrdered]:
    return _pass_on(connection, context, order, store.erase_conversations(connection, context.outbox, *place))


def _pass_on(
    connection: Connection, context: Context, cause: DeletionOrdered, threads: Iterable[str]
) -> list[DeletionOrdered]:
    deletion = partial(Deletion, kind="thread", before=now() + _LATE, of_a_run=True, erasure=cause.data.erasure)
    orders = [DeletionOrdered.after(cause, "orchestrator", deletion(id=thread)) for thread in threads]
    context.outbox.add(connection, orders)
    return orders
