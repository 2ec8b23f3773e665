"""Where notices go, and what became of them."""

from typing import Annotated

from fastapi import Depends
from sqlalchemy import Connection

from runjury_alerting import store
from runjury_alerting.domain import trial
from runjury_alerting.notifier import Notifier
from runjury_base.pages import Page
from runjury_base.problems import Refused, invalid_field
from runjury_contracts.live.notifications import Deliveries, Delivery, Notifications, NotificationsSpec, RaisedAlert
from runjury_kit.web.idempotency import Idempotent
from runjury_kit.web.routing import MayManageAll, MayRead, Paged, TheContext, public_router, service_state

router = public_router("Notifications")
routers = [router]
TheNotifier = Annotated[Notifier, Depends(service_state)]


@router.get("/notifications")
async def get_notifications(caller: MayManageAll, context: TheContext) -> Notifications:
    return await context.db.read(lambda connection: store.notifications(connection, caller.organization))


@router.put("/notifications")
async def replace_notifications(
    caller: MayManageAll, context: TheContext, notifier: TheNotifier, spec: NotificationsSpec
) -> Notifications:
    slack = notifier.destinations.slack
    if spec.slack_webhook and (objection := slack.objection(spec.slack_webhook.get_secret_value())):
        raise invalid_field("slack_webhook", objection)
    return await context.db.write(lambda connection: store.save(connection, context.keyring, caller.organization, spec))


@router.post("/notifications/test", status_code=202)
async def send_test_notice(
    caller: MayManageAll, context: TheContext, notifier: TheNotifier, attempt: Idempotent
) -> Deliveries:
    """To every destination, whichever kinds are switched off. The delivery log tells how it went."""
    organization = caller.organization
    admins = await notifier.destinations.admins(organization)

    def enqueue(connection: Connection) -> Deliveries:
        to = notifier.destinations.of(organization, store.notifications(connection, organization), admins)
        if new := notifier.enqueue(connection, organization, trial(organization), to):
            return Deliveries(deliveries=new)
        raise Refused(409, "There is nowhere to send it. Give `emails` or a `slack_webhook` to PUT /v1/notifications.")

    return await context.db.write(lambda connection: attempt.once(connection, Deliveries, lambda: enqueue(connection)))


@router.get("/notifications/deliveries")
async def list_deliveries(caller: MayManageAll, context: TheContext, paging: Paged) -> Page[Delivery]:
    """Newest first: one entry for each notice and destination."""
    return await context.db.read(lambda connection: store.log_page(connection, caller.organization, paging))


@router.get("/alerts")
async def list_alerts(
    caller: MayRead, context: TheContext, paging: Paged, agent: str | None = None
) -> Page[RaisedAlert]:
    """Newest first: the notices of the last 90 days, without their destinations."""
    if agent is not None:
        caller.require_agent(agent)
    return await context.db.read(lambda connection: store.alerts_page(connection, caller, agent, paging))
