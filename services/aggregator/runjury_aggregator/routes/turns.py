"""Reading turns."""

import re
from typing import Annotated

from fastapi import Depends

from runjury_aggregator.routes.parameters import TheDirectory, Time, identifier_of
from runjury_aggregator.store import turns
from runjury_aggregator.store.turns import Selection
from runjury_contracts.access import Caller
from runjury_contracts.base import IDENTIFIER_PATTERN
from runjury_contracts.outcomes import CheckedTurn
from runjury_contracts.pages import Page
from runjury_contracts.rates import TurnCount
from runjury_contracts.turns import Origin, Turn
from runjury_kit.web.routing import AnyCaller, MayRead, Paged, TheContext, internal_router, public_router

router = public_router("Turns")
internal = internal_router()
_FOR_ADMINS = "The reason may quote a withheld answer, so only a key that may manage can read it."


@router.get("/turns")
async def list_turns(
    caller: MayRead,
    context: TheContext,
    directory: TheDirectory,
    paging: Paged,
    agent: str | None = None,
    origin: Origin | None = None,
    thread: str | None = None,
    run: str | None = None,
) -> Page[CheckedTurn]:
    """Newest first. A turn and its outcomes appear here moments after they happen. Large turns make short pages."""
    # An identifier is not looked up, since an agent's turns outlive it.
    if agent and not re.fullmatch(IDENTIFIER_PATTERN, agent):
        agent = await identifier_of(directory, caller.organization, agent)
    selection = Selection(caller.organization, agent, origin, thread, run)
    page = await context.db.read(lambda connection: turns.page(connection, selection, paging))
    return Page(items=[_as_seen_by(caller, turn) for turn in page.items], next=page.next)


@router.get("/turns/{turn}")
async def get_turn(caller: MayRead, context: TheContext, turn: str) -> CheckedTurn:
    """Withheld answers and the model's own replies are shown only to a key that may manage."""
    return _as_seen_by(caller, await context.db.read(lambda c: turns.get(c, caller.organization, turn)))


def _as_seen_by(caller: Caller, turn: CheckedTurn) -> CheckedTurn:
    if "manage" in caller.scopes:
        return turn
    # The model's replies hold whatever a check kept from the caller, and a judge's reason may quote it.
    calls = [call.model_copy(update={"reply": None, "messages": []}) for call in turn.model_calls]
    outcomes = [o.model_copy(update={"reason": _FOR_ADMINS}) if turn.withheld and o.judge else o for o in turn.outcomes]
    return turn.model_copy(update={"withheld": [], "model_calls": calls, "outcomes": outcomes})


async def _traffic(
    caller: AnyCaller, directory: TheDirectory, agent: str, since: Time | None = None, until: Time | None = None
) -> Selection:
    agent = await identifier_of(directory, caller.organization, agent)
    return Selection(caller.organization, agent, traffic=True, since=since, until=until)


RealTurns = Annotated[Selection, Depends(_traffic)]
"""An agent's real traffic from `since` up to, but not including, `until`."""


@internal.get("/turns")
async def list_traffic(context: TheContext, selection: RealTurns, paging: Paged) -> Page[Turn]:
    page = await context.db.read(lambda connection: turns.page(connection, selection, paging))
    return Page(items=list(page.items), next=page.next)


@internal.get("/turns/count")
async def count_traffic(context: TheContext, selection: RealTurns) -> TurnCount:
    return TurnCount(turns=await context.db.read(lambda connection: turns.count(connection, selection)))
