from typing import Annotated

from runjury_alerting.notices import service
from runjury_alerting.notices.jobs import Notifier
from runjury_base.documents import Page
from runjury_contracts.live.notifications import Deliveries, Delivery, RaisedAlert
from runjury_directory.client import directory_of
from runjury_kit.web.dependencies import Idempotent, MayManageAll, MayRead, Paged, TheContext, service_state
from runjury_kit.web.parameters import Depends
from runjury_kit.web.router import Router

router = Router("Notifications", capabilities=[])
TheNotifier = Annotated[Notifier, Depends(service_state)]


@router.post("/notifications/test", status_code=202)
async def send_test_notice(caller: MayManageAll, notifier: TheNotifier, attempt: Idempotent) -> Deliveries:
    """To every destination, whichever kinds are switched off. The delivery log tells how it went."""
    return await service.send_test_notice(notifier, caller, attempt)


@router.get("/notifications/deliveries")
async def list_deliveries(caller: MayManageAll, context: TheContext, paging: Paged) -> Page[Delivery]:
    """Newest first: one entry for each notice and destination."""
    return await service.list_deliveries(context, caller, paging)


@router.get("/alerts", capabilities=["agents"])
async def list_alerts(
    caller: MayRead, context: TheContext, paging: Paged, agent: str | None = None
) -> Page[RaisedAlert]:
    """Newest first: the notices of the last 90 days, without their destinations."""
    return await service.list_alerts(context, await directory_of(context), caller, agent, paging)
