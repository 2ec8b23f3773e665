"""Reading, replaying and discarding rejected events."""

from functools import partial

from runjury_base.pages import Page
from runjury_base.problems import Refused, not_found
from runjury_contracts.access.callers import Caller
from runjury_contracts.turns.published import Discarded, RejectedContent, RejectedEvent, Replayed, ReplayRequest
from runjury_ingest.replaying import replay
from runjury_ingest.routes.state import TheIntake
from runjury_ingest.store import rejected
from runjury_ingest.store.rejected import Selection
from runjury_kit.web.routing import MayManage, MayRead, Paged, TheContext, public_router

router = public_router("Publishing")


@router.get("/events/rejected")
async def list_rejected_events(
    caller: MayRead, context: TheContext, paging: Paged, agent: str | None = None
) -> Page[RejectedEvent]:
    """Newest first, whether they came by HTTP, by Kafka or as a trace."""
    return await context.db.read(partial(rejected.page, selection=_of_agent(caller, agent), paging=paging))


@router.post("/events/rejected/replay")
async def replay_rejected_events(
    caller: MayManage, context: TheContext, intake: TheIntake, request: ReplayRequest | None = None
) -> Replayed:
    """Those that are taken leave the list. The others stay, with the reason as it is now."""
    return await replay(context.db, intake, _of_agent(caller, request.agent if request else None))


@router.delete("/events/rejected")
async def discard_rejected_events(caller: MayManage, context: TheContext, agent: str | None = None) -> Discarded:
    selection = _of_agent(caller, agent)
    return Discarded(discarded=await context.db.write(partial(rejected.discard, selection=selection)))


@router.get("/events/rejected/{event}")
async def get_rejected_event(caller: MayRead, context: TheContext, event: str) -> RejectedContent:
    """Its content is a conversation's, so this needs the capability `threads`."""
    caller.require("threads")
    return await context.db.read(partial(rejected.get, selection=Selection(caller, id=event)))


@router.post("/events/rejected/{event}/replay")
async def replay_rejected_event(caller: MayManage, context: TheContext, intake: TheIntake, event: str) -> Replayed:
    selection = Selection(caller, id=event)
    if not (await context.db.read(partial(rejected.get, selection=selection))).kept:
        raise Refused(409, "The event itself was not kept, so it cannot be replayed. Publish it again.")
    return await replay(context.db, intake, selection)


@router.delete("/events/rejected/{event}", status_code=204)
async def discard_rejected_event(caller: MayManage, context: TheContext, event: str) -> None:
    if not await context.db.write(partial(rejected.discard, selection=Selection(caller, id=event))):
        raise not_found("rejected event", event)


def _of_agent(caller: Caller, agent: str | None) -> Selection:
    if agent is not None:
        caller.require_agent(agent)
    return Selection(caller, agent)
