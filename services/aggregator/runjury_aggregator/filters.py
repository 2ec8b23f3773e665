"""Holds the times and agents that a caller asks for, and the rows that it gets, to what it may see."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime
from sqlalchemy import ColumnElement, Table

from runjury_base.documents import IDENTIFIER_PATTERN
from runjury_base.problems import Refused, Unavailable
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.agents import AgentVersion
from runjury_directory.client import directory_of
from runjury_kit.service import Context


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC)
    except OverflowError:
        raise ValueError("must be in the years 1 to 9999") from None


Time = Annotated[AwareDatetime, AfterValidator(_in_utc)]


async def newest_version(context: Context, caller: Caller, agent: str) -> AgentVersion:
    """`agent` is an identifier or a permanent id. A key is not told whether one beyond its list exists."""
    directory = await directory_of(context)
    try:
        newest = (await directory.agent(caller.organization, agent)).agent
    except Refused:
        caller.require_agent(agent)
        raise
    caller.require_agent(newest.identifier)
    return newest


async def agent_filter(context: Context, caller: Caller, agent: str | None) -> str | None:
    """The identifier to narrow a list by. One that is given is not looked up, since an agent's turns outlive it."""
    if agent and not re.fullmatch(IDENTIFIER_PATTERN, agent):
        return (await newest_version(context, caller, agent)).identifier
    if agent is not None:
        caller.require_agent(agent)
    return agent


async def first_version(context: Context, caller: Caller, agent: str | None) -> int:
    """That of the agent which has the identifier now. While none has, a deleted one's turns are found by it."""
    if not agent:
        return 1
    directory = await directory_of(context)
    try:
        return (await directory.agent(caller.organization, agent, drafts=caller.sees_drafts)).agent.first_version
    except (Refused, Unavailable):
        # Turns are listed without the registry too.
        return 1


def visible_rows(table: Table, caller: Caller) -> Iterator[ColumnElement[bool]]:
    yield table.c.organization == caller.organization
    if caller.agents is not None:
        yield table.c.agent.in_(caller.agents)
    if not caller.sees_drafts:
        yield ~table.c.draft
