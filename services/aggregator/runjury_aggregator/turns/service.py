"""Reading turns."""

from dataclasses import replace
from datetime import datetime

from sqlalchemy import func, select

from runjury_aggregator.filters import agent_filter, first_version, newest_version
from runjury_aggregator.turns import store
from runjury_aggregator.turns.domain import as_seen_by
from runjury_aggregator.turns.selection import TurnSelection
from runjury_aggregator.turns.spellings import spellings_of
from runjury_base.documents import Page
from runjury_contracts.access.callers import Caller
from runjury_contracts.live.rates import TurnCount
from runjury_contracts.runs.analyses import FailedTurn
from runjury_contracts.turns.labels import LabelledTurn
from runjury_contracts.turns.turns import Turn
from runjury_directory.client import directory_of
from runjury_kit.database.pagination import Paging
from runjury_kit.database.schema import indexable
from runjury_kit.service import Context


async def narrow_to_caller(context: Context, caller: Caller, selection: TurnSelection) -> TurnSelection:
    """The filters as they are stored, limited to what the caller may see."""
    agent = await agent_filter(context, caller, selection.agent)
    user = selection.user_id and indexable(selection.user_id)
    selection = replace(selection, organization=caller.organization, caller=caller, agent=agent, user_id=user)
    # A deleted agent's threads and runs can still be opened.
    if agent and not (selection.thread or selection.run_id or selection.trace_id):
        selection = replace(selection, first_version=await first_version(context, caller, agent))
    if not (typed := selection.user_like):
        return selection
    users = await context.db.read(lambda connection: spellings_of(connection, caller, typed))
    if user or len(users) > 1:
        return replace(selection, users=users)
    return replace(selection, user_id=users[0] if users else indexable(typed))


async def list_turns(context: Context, caller: Caller, selection: TurnSelection, paging: Paging) -> Page[LabelledTurn]:
    selection = await narrow_to_caller(context, caller, selection)
    page = await context.db.read(lambda connection: store.page(connection, selection, paging))
    return Page(items=[as_seen_by(caller, turn) for turn in page.items], next=page.next)


async def get_turn(context: Context, caller: Caller, turn: str) -> LabelledTurn:
    return as_seen_by(caller, await context.db.read(lambda connection: store.get(connection, caller, turn)))


async def real_traffic(
    context: Context, caller: Caller, agent: str, since: datetime | None, until: datetime | None, tried: bool = False
) -> TurnSelection:
    """Selects an agent's real traffic from `since` up to, but not including, `until`, for another service.

    With `tried` it is the turns that people tried instead, which are all that an agent with only drafts has.
    """
    if tried:
        directory = await directory_of(context)
        newest = (await directory.agent(caller.organization, agent, drafts=True)).agent
    else:
        newest = await newest_version(context, caller, agent)
    selection = TurnSelection(caller.organization, newest.identifier, first_version=newest.first_version)
    return replace(selection, origins=["try"] if tried else None, traffic=not tried, since=since, until=until)


async def list_traffic(context: Context, traffic: TurnSelection, paging: Paging) -> Page[Turn]:
    page = await context.db.read(lambda connection: store.page(connection, traffic, paging))
    return Page(items=list(page.items), next=page.next)


async def count_traffic(context: Context, traffic: TurnSelection) -> TurnCount:
    query = select(func.count()).where(*traffic.conditions())
    return TurnCount(turns=await context.db.read(lambda connection: connection.scalars(query).one()))


async def list_failures(context: Context, traffic: TurnSelection, paging: Paging) -> Page[FailedTurn]:
    return await context.db.read(lambda connection: store.failures_page(connection, traffic, paging))
