"""Reading turns."""

from runjury_aggregator import store
from runjury_contracts.outcomes import CheckedTurn
from runjury_contracts.pages import Page
from runjury_contracts.turns import Origin
from runjury_kit.web.routing import MayRead, Paged, TheContext, public_router

router = public_router("Turns")
routers = [router]


@router.get("/turns")
async def list_turns(
    caller: MayRead,
    context: TheContext,
    paging: Paged,
    agent: str | None = None,
    origin: Origin | None = None,
    thread: str | None = None,
    run: str | None = None,
) -> Page[CheckedTurn]:
    """Newest first. A turn and its outcomes appear here moments after they happen."""
    filters = {"agent": agent, "origin": origin, "thread": thread, "run_id": run}
    return await context.db.read(lambda connection: store.page(connection, caller.organization, filters, paging))


@router.get("/turns/{turn}")
async def get_turn(caller: MayRead, context: TheContext, turn: str) -> CheckedTurn:
    return await context.db.read(lambda connection: store.get(connection, caller.organization, turn))
