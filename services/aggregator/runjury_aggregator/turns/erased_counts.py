"""Tells the registry how many turns an erasure matches, before any of them is deleted."""

from collections.abc import Sequence
from functools import partial

from sqlalchemy import ColumnElement, Connection, func, select

from runjury_aggregator.turns.handlers import THREADS_IN_AN_ORDER, on_deletions
from runjury_aggregator.turns.tables import turns
from runjury_contracts.events.events import DeletionCarriedOut, DeletionOrdered
from runjury_contracts.turns.erasures import Progress
from runjury_erasure.schema import erased_by
from runjury_kit.database.statements import chunks
from runjury_kit.service import Context


async def count_and_erase(context: Context, orders: Sequence[DeletionOrdered]) -> list[DeletionOrdered]:
    for order in orders:
        # Other services' orders follow from the registry's, and would count its turns again.
        if order.data.erasure and order.source == "registry":
            found = await context.db.read(partial(_matching, order=order))
            # It names no service, so that no reader takes it for a part that is done.
            progress = Progress(erasure=order.data.erasure, order=order.id, service="", turns_found=found)
            report = DeletionCarriedOut.after(order, "aggregator", progress)
            await context.db.write(partial(context.outbox.add, events=[report]))
    return await on_deletions(context.db, orders)


def _matching(connection: Connection, order: DeletionOrdered) -> int:
    [named] = erased_by(turns, order.organization, order.data)
    found = _count(connection, named)
    if order.data.kind == "user":
        threads = _threads_of(connection, order, order.data.id)
        if (trimmed := order.data.id.strip()) not in ("", order.data.id):
            # The same erasure has an order for that id too, which counts those threads.
            threads -= _threads_of(connection, order, trimmed)
        for some in chunks(threads, THREADS_IN_AN_ORDER):
            _, without_user = erased_by(turns, order.organization, order.data.model_copy(update={"threads": some}))
            found += _count(connection, without_user)
    return found


def _threads_of(connection: Connection, order: DeletionOrdered, user: str) -> set[str]:
    [theirs] = erased_by(turns, order.organization, order.data.model_copy(update={"id": user}))
    return set(connection.scalars(select(turns.c.thread).where(theirs)))


def _count(connection: Connection, condition: ColumnElement[bool]) -> int:
    return connection.execute(select(func.count()).select_from(turns).where(condition)).scalar_one()
