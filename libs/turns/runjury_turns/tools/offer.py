"""The tools that a model is shown in one turn, and under which names. No I/O."""

from collections.abc import Iterable, Sequence

from runjury_base.documents import JsonObject
from runjury_contracts.agents.tools import Tool
from runjury_turns.tools.catalogue import Catalogue
from runjury_turns.tools.names import aliases, unused

_SEARCH = {
    "description": "Search for more tools. Only a few are listed. If none of them fits the task, search before you "
    "answer: the tools that a search finds can then be called.",
    "parameters": {
        "type": "object",
        "properties": {"query": {"type": "string", "description": "A few words about what the tool should do."}},
        "required": ["query"],
    },
}


class Offer:
    """The caller's own tools keep their names. One of them replaces an agent's tool of that name with no server."""

    def __init__(self, catalogue: Catalogue, callers: Sequence[JsonObject]) -> None:
        self._callers = list(callers)
        self.callers_names = {name for definition in callers if (name := name_in(definition))}
        self._tools, self._aliases = catalogue.tools, catalogue.aliases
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
