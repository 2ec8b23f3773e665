from runjury_base.documents import Page
from runjury_contracts.turns.published import Discarded, RejectedContent, RejectedEvent, Replayed, ReplayRequest
from runjury_ingest.events.routes import TheIntake
from runjury_ingest.rejected import service
from runjury_kit.web.dependencies import MayManage, MayRead, Paged, TheContext
from runjury_kit.web.router import Router

router = Router("Publishing", capabilities=["agents"])


@router.get("/events/rejected")
async def list_rejected_events(
    caller: MayRead, context: TheContext, paging: Paged, agent: str | None = None
) -> Page[RejectedEvent]:
    """Newest first, whether they came by HTTP, by Kafka or as a trace."""
    return await service.list_rejected_events(context, caller, agent, paging)


@router.post("/events/rejected/replay")
async def replay_rejected_events(
    caller: MayManage, intake: TheIntake, request: ReplayRequest | None = None
) -> Replayed:
    """Those that are taken leave the list. The others stay, with the reason as it is now."""
    return await service.replay_rejected_events(intake, caller, request.agent if request else None)


@router.delete("/events/rejected")
async def discard_rejected_events(caller: MayManage, context: TheContext, agent: str | None = None) -> Discarded:
    """All of them, or one agent's."""
    return await service.discard_rejected_events(context, caller, agent)


@router.get("/events/rejected/{event}")
async def get_rejected_event(caller: MayRead, context: TheContext, event: str) -> RejectedContent:
    """Its content is a conversation's, so this needs the capability `threads`."""
    return await service.get_rejected_event(context, caller, event)


@router.post("/events/rejected/{event}/replay")
async def replay_rejected_event(caller: MayManage, intake: TheIntake, event: str) -> Replayed:
    return await service.replay_rejected_event(intake, caller, event)


@router.delete("/events/rejected/{event}", status_code=204)
async def discard_rejected_event(caller: MayManage, context: TheContext, event: str) -> None:
    await service.discard_rejected_event(context, caller, event)
