from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from runjury_aggregator.filters import Time
from runjury_aggregator.search.words import terms_of
from runjury_aggregator.turns import service
from runjury_aggregator.turns.selection import TurnSelection
from runjury_base.documents import Page
from runjury_base.problems import invalid_field
from runjury_contracts.live.rates import TurnCount
from runjury_contracts.runs.analyses import FailedTurn
from runjury_contracts.turns.feedback import Rating, TraceId
from runjury_contracts.turns.labels import LabelledTurn
from runjury_contracts.turns.threads import TurnStatus
from runjury_contracts.turns.turns import Origin, Turn
from runjury_kit.web.dependencies import AnyCaller, MayRead, Paged, TheContext
from runjury_kit.web.parameters import Depends
from runjury_kit.web.router import InternalRouter, Router

router = Router("Turns", capabilities=["threads"])
internal = InternalRouter()
MOST_SEARCH_CHARACTERS = 200
_ABOUT_USER_LIKE = "As `user`. If no turn has that very id, case and surrounding spaces are ignored."
_ABOUT_Q = "Words that the message and the answer have between them, in any order and case."


async def _selection(
    caller: MayRead,
    origin: list[Origin] | None = None,
    thread: str | None = None,
    run: str | None = None,
    user: str | None = None,
    user_like: Annotated[str | None, Field(max_length=4000, description=_ABOUT_USER_LIKE)] = None,
    key: str | None = None,
    since: Time | None = None,
    until: Time | None = None,
    check: Annotated[str | None, Field(description="A check that was applied, or that blocked the turn.")] = None,
    status: Annotated[
        TurnStatus | None, Field(description="Of an outcome, of `check` if given, or of the turn.")
    ] = None,
    agent: str | None = None,
    trace_id: TraceId | None = None,
    feedback: Rating | None = None,
    q: Annotated[str | None, Field(max_length=MOST_SEARCH_CHARACTERS, description=_ABOUT_Q)] = None,
) -> TurnSelection:
    terms = terms_of(q or "")
    if q and q.strip() and not terms:
        raise invalid_field("q", "has no letter or digit to search for")
    selection = TurnSelection(caller.organization, agent, origin, thread, run, since=since, until=until)
    return replace(
        selection,
        key=key,
        user_id=user,
        user_like=user_like,
        check=check,
        status=status,
        trace_id=trace_id,
        rating=feedback,
        terms=terms,
    )


async def _traffic(
    caller: AnyCaller,
    context: TheContext,
    agent: str,
    since: Time | None = None,
    until: Time | None = None,
    tried: bool = False,
) -> TurnSelection:
    return await service.real_traffic(context, caller, agent, since, until, tried)


TurnFilters = Annotated[TurnSelection, Depends(_selection)]
RealTraffic = Annotated[TurnSelection, Depends(_traffic)]


@router.get("/turns")
async def list_turns(
    caller: MayRead,
    context: TheContext,
    selection: TurnFilters,
    paging: Paged,
    order: Literal["newest", "oldest"] = "newest",
) -> Page[LabelledTurn]:
    """A turn and its outcomes appear here moments after they happen. Large turns make short pages."""
    return await service.list_turns(context, caller, selection, replace(paging, oldest_first=order == "oldest"))


@router.get("/turns/{turn}")
async def get_turn(caller: MayRead, context: TheContext, turn: str) -> LabelledTurn:
    """Withheld answers and the model's own replies are shown only to an admin, and to a key that may manage."""
    return await service.get_turn(context, caller, turn)


@internal.get("/turns")
async def list_traffic(context: TheContext, traffic: RealTraffic, paging: Paged) -> Page[Turn]:
    return await service.list_traffic(context, traffic, paging)


@internal.get("/turns/count")
async def count_traffic(context: TheContext, traffic: RealTraffic) -> TurnCount:
    return await service.count_traffic(context, traffic)


@internal.get("/failures")
async def list_failures(context: TheContext, traffic: RealTraffic, paging: Paged) -> Page[FailedTurn]:
    return await service.list_failures(context, traffic, paging)
