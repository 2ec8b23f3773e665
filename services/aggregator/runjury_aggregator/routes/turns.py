"""Reading turns and threads."""

import asyncio
from dataclasses import replace
from typing import Annotated, Literal

from fastapi import Depends, Query

from runjury_aggregator.domain.withholding import as_seen_by
from runjury_aggregator.routes.parameters import AgentFilter, TheDirectory, Time, identifier_of
from runjury_aggregator.store import failures, threads, transcripts, turns
from runjury_aggregator.store.selection import Selection
from runjury_base.pages import Page
from runjury_base.problems import Unavailable
from runjury_contracts.live.rates import TurnCount
from runjury_contracts.runs.analyses import FailedTurn
from runjury_contracts.turns.labels import LabelledTurn
from runjury_contracts.turns.outcomes import Subject
from runjury_contracts.turns.threads import Thread, TurnStatus
from runjury_contracts.turns.transcripts import Transcript
from runjury_contracts.turns.turns import Origin, Turn
from runjury_kit.schema import indexable
from runjury_kit.web.routing import AnyCaller, MayRead, Paged, TheContext, internal_router, public_router

router = public_router("Turns")
internal = internal_router()
_LOOKS, _PAUSE_SECONDS = 20, 0.1
"""A judge can be asked about a turn a moment before it is stored here."""


async def _selection(
    caller: MayRead,
    agent: AgentFilter,
    origin: Annotated[list[Origin] | None, Query()] = None,
    thread: str | None = None,
    run: str | None = None,
    user: str | None = None,
    key: str | None = None,
    since: Time | None = None,
    until: Time | None = None,
    check: Annotated[str | None, Query(description="The name of a check that was applied.")] = None,
    status: Annotated[
        TurnStatus | None, Query(description="Of an outcome, of `check` if given, or of the turn.")
    ] = None,
) -> Selection:
    narrowed = Selection(caller.organization, agent, origin, thread, run, since=since, until=until, key=key)
    return replace(narrowed, user_id=user and indexable(user), caller=caller, check=check, status=status)


Selected = Annotated[Selection, Depends(_selection)]


@router.get("/threads")
async def list_threads(context: TheContext, selection: Selected, paging: Paged) -> Page[Thread]:
    """Those with a turn that matches, by the newest such turn. For `status=passed`, no other turn may have missed."""
    return await context.db.read(lambda connection: threads.page(connection, selection, paging))


@router.get("/turns")
async def list_turns(
    caller: MayRead,
    context: TheContext,
    selection: Selected,
    paging: Paged,
    order: Literal["newest", "oldest"] = "newest",
) -> Page[LabelledTurn]:
    """A turn and its outcomes appear here moments after they happen. Large turns make short pages."""
    paging = replace(paging, oldest_first=order == "oldest")
    page = await context.db.read(lambda connection: turns.page(connection, selection, paging))
    return Page(items=[as_seen_by(caller, turn) for turn in page.items], next=page.next)


@router.get("/turns/{turn}")
async def get_turn(caller: MayRead, context: TheContext, turn: str) -> LabelledTurn:
    """Withheld answers and the model's own replies are shown only to an admin, and to a key that may manage."""
    return as_seen_by(caller, await context.db.read(lambda c: turns.get(c, caller, turn)))


async def _traffic(
    caller: AnyCaller, directory: TheDirectory, agent: str, since: Time | None = None, until: Time | None = None
) -> Selection:
    agent = await identifier_of(directory, caller, agent)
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


@internal.get("/failures")
async def list_failures(context: TheContext, selection: RealTurns, paging: Paged) -> Page[FailedTurn]:
    """Newest first."""
    return await context.db.read(lambda connection: failures.page(connection, selection, paging))


@internal.post("/transcripts")
async def earlier_turns(caller: AnyCaller, context: TheContext, subject: Subject) -> Transcript:
    """While the subject's own turn is not stored, those before it may not be either, so the judge has to wait."""
    limits = context.settings.limits
    for _ in range(_LOOKS):
        if found := await context.db.read(lambda c: transcripts.before(c, caller.organization, subject, limits)):
            return found
        await asyncio.sleep(_PAUSE_SECONDS)
    raise Unavailable(f"The turn {subject.turn} is not stored yet.")
