"""The tools that a model is shown in one turn, under names that every provider accepts."""

import math
import re
from asyncio import to_thread
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count

from runjury_base.documents import JsonObject
from runjury_base.ids import digest
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.agents.tools import Tool, ToolRouter
from runjury_kit.cache import Cache
from runjury_turns.tools.search import ToolIndex

_LONGEST = 64
_FORBIDDEN = re.compile(r"[^A-Za-z0-9_-]")


def acceptable(name: str) -> str:
    """The name itself, if no provider refuses it."""
    plain = _FORBIDDEN.sub("_", name)
    return (plain if plain[:1].isalpha() or plain[:1] == "_" else f"_{plain}")[:_LONGEST]


def unused(name: str, taken: Collection[str]) -> str:
    alias = acceptable(name)
    tries = count()
    while alias in taken:
        alias = f"{acceptable(name)[: _LONGEST - 7]}_{digest(name, next(tries))[:6]}"
    return alias


def aliases(names: Iterable[str], reserved: Collection[str] = ()) -> dict[str, str]:
    """What the model calls each tool. No alias is reserved, is another's, or is another tool's own name."""
    found = {name: name if name not in reserved and acceptable(name) == name else "" for name in names}
    taken = {*reserved, *found}
    for name in [name for name, alias in found.items() if not alias]:
        found[name] = unused(name, taken)
        taken.add(found[name])
    return found


class ToolCatalogue:
    """What follows from a version's tools alone, worked out once."""

    def __init__(self, agent: AgentVersion) -> None:
        self.tools = {tool.name: tool for tool in agent.tools}
        self.aliases = aliases(self.tools)
        self.router = ToolRouter() if agent.tool_router is True else agent.tool_router or None
        self.index = ToolIndex(agent.tools if self.router else [])


@dataclass(frozen=True)
class _CatalogueKey:
    organization: str
    id: str
    number: int
    agent: AgentVersion = field(compare=False)


_catalogues: Cache[_CatalogueKey, ToolCatalogue] = Cache(
    lambda version: to_thread(ToolCatalogue, version.agent), fresh=math.inf, stale=math.inf, size=128
)


async def catalogue_of(organization: str, agent: AgentVersion) -> ToolCatalogue:
    return await _catalogues.get(_CatalogueKey(organization, agent.id, agent.version, agent))


_SEARCH = {
    "description": "Search for more tools. Only a few are listed. If none of them fits the task, search before you "
    "answer: the tools that a search finds can then be called.",
    "parameters": {
        "type": "object",
        "properties": {"query": {"type": "string", "description": "A few words about what the tool should do."}},
        "required": ["query"],
    },
}


class OfferedTools:
    """One turn's tools. A caller's own keep their names, and replace an agent's of that name that has no server."""

    def __init__(self, catalogue: ToolCatalogue, callers: Sequence[JsonObject]) -> None:
        self._callers = list(callers)
        self.callers_names = {name for definition in callers if (name := name_in(definition))}
        self._tools = catalogue.tools
        self._aliases = catalogue.aliases
        if self.callers_names:
            self._tools = {n: t for n, t in self._tools.items() if t.is_served or n not in self.callers_names}
            self._aliases = aliases(self._tools, self.callers_names)
        self._names = {alias: name for name, alias in self._aliases.items()}
        self.search_name = unused("search_tools", {*self._names, *self.callers_names}) if catalogue.router else None
        self._shown = {} if catalogue.router else dict(self._tools)

    def show(self, names: Iterable[str]) -> None:
        self._shown |= {name: self._tools[name] for name in names if name in self._tools}

    def is_shown(self, tool: Tool) -> bool:
        return tool.name in self._shown

    def find(self, called: str) -> Tool | None:
        """The agent's tool that is meant. A model may use the real name, if its prompt does."""
        return None if called in self.callers_names else self._tools.get(self._names.get(called, called))

    def alias(self, name: str) -> str:
        return self._aliases.get(name, name)

    def for_the_model(self, call: JsonObject) -> JsonObject:
        """A call or a `tool_choice`, under the name that the model knows. A tool that is named here can be called."""
        if not (tool := self.find(name_in(call) or "")):
            return call
        self.show([tool.name])
        return renamed(call, self.alias(tool.name))

    def definitions(self, *, real_names: bool) -> list[JsonObject]:
        """New tools go last, so that a provider's cache of the prompt's beginning stays good."""
        functions = [{"name": self.search_name, **_SEARCH}] if self.search_name else []
        functions += (
            {
                "name": name if real_names else self.alias(name),
                "description": tool.description,
                "parameters": {"type": "object", **tool.parameters},
            }
            for name, tool in self._shown.items()
        )
        return [*self._callers, *({"type": "function", "function": function} for function in functions)]


def name_in(member: object) -> str | None:
    """The name in a definition, a call or a `tool_choice`. A caller wrote it, so it may have any shape."""
    named = member.get("function", member.get("custom")) if isinstance(member, dict) else None
    return name if isinstance(named, dict) and isinstance(name := named.get("name"), str) else None


def renamed(call: JsonObject, name: str) -> JsonObject:
    kind = "function" if "function" in call else "custom"
    return {**call, kind: {**call[kind], "name": name}}
