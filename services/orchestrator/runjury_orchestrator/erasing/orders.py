"""Finds what an order concerns, and passes it on for the copies that runs have made."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import Connection, select

from runjury_contracts.events.events import DeletionOrdered
from runjury_contracts.runs.runs import Gone
from runjury_contracts.turns.erasures import Deletion
from runjury_kit.database.columns import now
from runjury_kit.schema import erased_by
from runjury_kit.service import Context
from runjury_kit.sweeping import sweep
from runjury_orchestrator.erasing import whole_runs
from runjury_orchestrator.erasing.conversations import erase_conversations
from runjury_orchestrator.store.runs import RunRow
from runjury_orchestrator.tables import examples, runs, sources, steps

_LATE = timedelta(hours=1)
"""A run's thread is never used again, so its erasure can reach ahead to a turn that is just beginning."""
_Place = tuple[str, int, int | None]


async def obey(context: Context, orders: Sequence[DeletionOrdered]) -> list[DeletionOrdered]:
    """The further orders are stored with the change that calls for them, and returned so that the erasure waits."""
    further: list[DeletionOrdered] = []
    for order in orders:
        if order.data.kind in ("user", "retention"):
            further += await _empty_runs(context, order, order.data.before or order.time)
        if order.data.kind in ("user", "thread"):
            for place in await context.db.read(partial(_places, order=order)):
                further += await context.db.write(partial(_erase, context=context, order=order, place=place))
            # Those that an earlier release stored do not say whose they are.
            await sweep(
                context.db, examples, (examples.c.organization == order.organization) & examples.c.thread.is_(None)
            )
    return further


async def _empty_runs(context: Context, order: DeletionOrdered, before: datetime) -> list[DeletionOrdered]:
    gone: Gone = "erased" if order.data.kind == "user" else "expired"
    which = runs.c.on_behalf_of == order.data.id if gone == "erased" else runs.c.content.in_(("kept", "partly_erased"))
    query = select(runs).where(runs.c.organization == order.organization, runs.c.queued_at <= before, which)

    def stop(connection: Connection, run: RunRow) -> list[DeletionOrdered]:
        return _pass_on(connection, context, order, whole_runs.stop(connection, context, run, gone, before))

    further = []
    for run in await context.db.read(lambda connection: connection.execute(query).all()):
        further += await context.db.write(partial(stop, run=run))
        await whole_runs.empty(context, run, gone)
    return further


def _places(connection: Connection, order: DeletionOrdered) -> list[_Place]:
    copied = select(sources.c.run_id, sources.c.scenario, sources.c.repeat)
    queries = [copied.where(condition) for condition in erased_by(sources, order.organization, order.data)]
    if order.data.kind == "thread":
        own = select(steps.c.run_id, steps.c.scenario, steps.c.repeat)
        queries.append(own.filter_by(thread=order.data.id, organization=order.organization, gone=None))
    return list(dict.fromkeys((run, at, repeat) for query in queries for run, at, repeat in connection.execute(query)))


def _erase(connection: Connection, context: Context, order: DeletionOrdered, place: _Place) -> list[DeletionOrdered]:
    return _pass_on(connection, context, order, erase_conversations(connection, context.outbox, *place))


def _pass_on(
    connection: Connection, context: Context, cause: DeletionOrdered, threads: Iterable[str]
) -> list[DeletionOrdered]:
    deletion = partial(Deletion, kind="thread", before=now() + _LATE, of_a_run=True, erasure=cause.data.erasure)
    orders = [DeletionOrdered.after(cause, "orchestrator", deletion(id=thread)) for thread in threads]
    context.outbox.add(connection, orders)
    return orders
