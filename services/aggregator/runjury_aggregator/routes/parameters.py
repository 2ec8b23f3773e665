"""What the routes share."""

import re
from datetime import UTC, datetime
from typing import Annotated

from fastapi import Depends
from pydantic import AfterValidator, AwareDatetime

from runjury_base.documents import IDENTIFIER_PATTERN
from runjury_base.problems import Refused
from runjury_contracts.access.callers import Caller
from runjury_contracts.agents.agents import AgentVersion
from runjury_kit.directory import Directory
from runjury_kit.web.routing import AnyCaller, service_state


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC)
    except OverflowError:
        raise ValueError("must be in the years 1 to 9999") from None


TheDirectory = Annotated[Directory, Depends(service_state)]
Time = Annotated[AwareDatetime, AfterValidator(_in_utc)]


async def identifier_of(directory: Directory, caller: Caller, agent: str) -> str:
    return (await newest_version(directory, caller, agent)).identifier


async def newest_version(directory: Directory, caller: Caller, agent: str) -> AgentVersion:
    """`agent` is an identifier or a permanent id. A key is not told whether one beyond its list exists."""
    try:
        newest = (await directory.cast(caller.organization, agent)).agent
    except Refused:
        caller.require_agent(agent)
        raise
    caller.require_agent(newest.identifier)
    return newest


async def _agent_filter(caller: AnyCaller, directory: TheDirectory, agent: str | None = None) -> str | None:
    # An identifier is not looked up, since an agent's turns outlive it.
    if agent and not re.fullmatch(IDENTIFIER_PATTERN, agent):
        return await identifier_of(directory, caller, agent)
    if agent is not None:
        caller.require_agent(agent)
    return agent


AgentFilter = Annotated[str | None, Depends(_agent_filter)]
