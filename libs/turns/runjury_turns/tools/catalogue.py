"""What follows from a version's tools alone, worked out once."""

import math
from asyncio import to_thread
from dataclasses import dataclass, field

from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.agents.tools import ToolRouter
from runjury_kit.cache import Cache
from runjury_turns.tools.names import aliases
from runjury_turns.tools.search import ToolIndex


class Catalogue:
    def __init__(self, agent: AgentVersion) -> None:
        self.tools = {tool.name: tool for tool in agent.tools}
        self.aliases = aliases(self.tools)
        self.router = ToolRouter() if agent.tool_router is True else agent.tool_router or None
        self.index = ToolIndex(agent.tools if self.router else [])


@dataclass(frozen=True)
class _Version:
    organization: str
    id: str
    number: int
    agent: AgentVersion = field(compare=False)


_catalogues: Cache[_Version, Catalogue] = Cache(
    lambda version: to_thread(Catalogue, version.agent), fresh=math.inf, stale=math.inf, size=128
)


async def catalogue_of(organization: str, agent: AgentVersion) -> Catalogue:
    return await _catalogues.get(_Version(organization, agent.id, agent.version, agent))
