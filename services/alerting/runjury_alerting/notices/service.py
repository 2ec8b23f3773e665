"""Sending a test notice, and reading what became of the others."""

from functools import partial
from typing import Any

from sqlalchemy import Connection, Row, select

from runjury_alerting.destinations.service import destinations_of
from runjury_alerting.notices.domain import test_notice
from runjury_alerting.notices.jobs import Notifier
from runjury_alerting.notices.tables import alerts, deliveries
from runjury_base.documents import Page
from runjury_base.problems import Refused
from runjury_contracts.access.callers import Caller
from runjury_contracts.live.notifications import Deliveries, Delivery, RaisedAlert
from runjury_directory.client import Directory
from runjury_kit import audit
from runjury_kit.database.pagination import Paging
from runjury_kit.idempotency import Attempt
from runjury_kit.service import Context


async def send_test_notice(notifier: Notifier, caller: Caller, attempt: Attempt) -> Deliveries:
    organization = caller.organization
    admins = await notifier.destinations.admins(organization)

    def enqueue(connection: Connection) -> Deliveries:
        to = notifier.destinations.of(organization, destinations_of(connection, organization), admins)
        if new := notifier.enqueue(connection, organization, test_notice(organization), to, notifier.clock()):
            audit.record(notifier.context, connection, caller, "send_test_notice")
            return Deliveries(deliveries=new)
        raise Refused(409, "There is nowhere to send it. Add `emails` or a `slack_webhook` to the notifications first.")

    return await notifier.context.db.write(lambda c: attempt.once(c, Deliveries, partial(enqueue, c)))


async def list_deliveries(context: Context, caller: Caller, paging: Paging) -> Page[Delivery]:
    query = select(deliveries).filter_by(organization=caller.organization)
    return await context.db.read(lambda c: paging.fetch(c, query, [deliveries.c.id], lambda row: row.content))


async def list_alerts(
    context: Context, directory: Directory, caller: Caller, agent: str | None, paging: Paging
) -> Page[RaisedAlert]:
    if agent is not None:
        caller.require_agent(agent)
    query = select(alerts).filter_by(organization=caller.organization)
    if agents := [agent] if agent else caller.agents:
        query = query.where(alerts.c.agent.in_(agents))
    if "evaluations" in caller.off:
        query = query.where(alerts.c.kind != "run_problems")
    added_at = await directory.successors(caller.organization)
    if agent and agent in added_at:
        query = query.where(alerts.c.created_at >= added_at[agent])

    def view(row: Row[Any]) -> RaisedAlert:
        alert: RaisedAlert = row.content
        is_earlier = row.agent in added_at and row.created_at < added_at[row.agent]
        return alert.model_copy(update={"of_earlier_agent": is_earlier})

    order = [alerts.c.created_at, alerts.c.id]
    return await context.db.read(lambda connection: paging.fetch(connection, query, order, view))
