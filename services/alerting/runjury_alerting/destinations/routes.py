from runjury_alerting.destinations import service
from runjury_alerting.notices.routes import TheNotifier
from runjury_contracts.live.notifications import Notifications, NotificationsSpec
from runjury_kit.web.dependencies import MayManageAll, TheContext
from runjury_kit.web.router import Router

router = Router("Notifications", capabilities=[])


@router.get("/notifications")
async def get_notifications(caller: MayManageAll, context: TheContext) -> Notifications:
    """Where notices go."""
    return await service.get_notifications(context, caller)


@router.put("/notifications")
async def replace_notifications(caller: MayManageAll, notifier: TheNotifier, spec: NotificationsSpec) -> Notifications:
    return await service.replace_notifications(notifier.destinations, caller, spec)
