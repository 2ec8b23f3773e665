"""What is wrong with an agent or its tools, beyond the shape of their fields."""

import json
import math
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError
from jmespath.functions import Functions

from runjury_base.documents import JsonObject
from runjury_base.field_errors import suggest
from runjury_base.functions import function_errors
from runjury_base.problems import MOST_ERRORS, FieldError
from runjury_base.text import text_or_empty
from runjury_checks import lazy
from runjury_contracts.agents.agents import AgentContent, Endpoint, Variable
from runjury_turns.agents.variables import ENDPOINT_PLACEHOLDERS, PLACEHOLDER, fills_host, read_value, strings_in

_PATHS = ("answer", "tool_calls", "tool_searches", "topics", "context")
# Wider than a placeholder: `{{ values.company }}` would otherwise be sent as it stands.
_MEANT_AS_PLACEHOLDER = re.compile(r"\{\{\s*([\w.\[\]-]+)\s*\}\}")
_MOST_PATH_CHARACTERS = 1000
# `[@, @] | [@, @] | …` doubles the reply with every few characters.
_MOST_PATH_COPIES = 256


def agent_errors(agent: AgentContent) -> list[FieldError]:
    """Locations are relative to the agent."""
    return list(islice(_errors(agent), MOST_ERRORS))


def _errors(agent: AgentContent) -> Iterator[FieldError]:
    declared: set[str] = set()
    for position, variable in enumerate(agent.variables):
        if variable.name in declared:
            yield FieldError.at(["variables", position, "name"], f"{variable.name!r} is declared twice")
        declared.add(variable.name)
        for field, message in _variable_errors(variable):
            yield FieldError.at(["variables", position, field], message)
    for name in dict.fromkeys(PLACEHOLDER.findall(agent.prompt or "")):
        if name not in declared:
            yield FieldError.at(["prompt"], f"{_shown(name)} is not declared in variables{suggest(name, declared)}")
    if agent.endpoint:
        yield from (error.under("endpoint") for error in _endpoint_errors(agent.endpoint))
    if agent.function:
        yield from function_errors("agent", agent.function)
    yield from tool_errors(agent)


def _variable_errors(variable: Variable) -> Iterator[tuple[str, str]]:
    if variable.type == "choice" and not variable.choices:
        yield "choices", "is required for the type choice"
    elif variable.type != "choice" and variable.choices:
        yield "choices", f"is only for the type choice, and the type is {variable.type}"
    elif default := text_or_empty(variable.default):
        try:
            read_value(variable, default)
        except ValueError as error:
            yield "default", str(error)
    if variable.auto and variable.default is not None:
        yield "auto", "give either default or auto, not both"
    elif variable.auto and variable.type != "text":
        yield "auto", f"{variable.auto} fills only the type text, and the type is {variable.type}"


def _endpoint_errors(endpoint: Endpoint) -> Iterator[FieldError]:
    if fills_host(endpoint.url):
        yield FieldError.at(["url"], "a placeholder may not stand in the host")
    for location, text in strings_in({"url": endpoint.url, "body": endpoint.body}):
        for name in dict.fromkeys(_MEANT_AS_PLACEHOLDER.findall(text)):
            if name not in ENDPOINT_PLACEHOLDERS:
                hint = suggest(name, ENDPOINT_PLACEHOLDERS)
                yield FieldError.at(location, f"unknown placeholder {_shown(name)}{hint}")
    for field in _PATHS:
        if (path := getattr(endpoint, field)) is not None and (message := _path_error(path)):
            yield FieldError.at([field], message)


def _path_error(path: str) -> str | None:
    if len(path) > _MOST_PATH_CHARACTERS:
        return f"must be at most {_MOST_PATH_CHARACTERS:,} characters"
    try:
        nodes = list(_nodes(jmespath.compile(path).parsed))
    except JMESPathError as error:
        return f"is not valid JMESPath: {str(error).splitlines()[0].removesuffix(', for expression:').rstrip(':')}"
    except RecursionError:
        return "is nested too deeply"
    copies = math.prod(len(node["children"]) for node in nodes if node["type"].startswith("multi_select"))
    if copies > _MOST_PATH_COPIES:
        return f"could copy the reply more than {_MOST_PATH_COPIES} times"
    # The library would find an unknown function only once a reply reaches it.
    for node in nodes:
        if node["type"] == "function_expression" and node["value"] not in Functions.FUNCTION_TABLE:
            return f"JMESPath has no function {node['value']!r}{suggest(str(node['value']), Functions.FUNCTION_TABLE)}"
    return None


def _nodes(node: Any) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict):
        yield node
        for child in node["children"]:
            yield from _nodes(child)


def _shown(name: str) -> str:
    return f"{{{{ {name[:100]} }}}}"


def tool_errors(agent: AgentContent) -> Iterator[FieldError]:
    """Locations are relative to the agent."""
    if agent.tool_router and not agent.tools:
        yield FieldError.at(["tool_router"], "needs tools to choose from")
    if agent.tools and agent.answers_by_itself:
        itself = "an endpoint" if agent.endpoint else "a function"
        yield FieldError.at(["tools"], f"are for an agent with a model or a prompt; {itself} runs its own tools")
    elif agent.tools and agent.form == "observed":
        yield FieldError.at(["tools"], "need a model or a prompt; without either, the agent is only observed")
    names: set[str] = set()
    for position, tool in enumerate(agent.tools):
        if tool.name in names:
            yield FieldError.at(["tools", position, "name"], f"{tool.name!r} is already the name of another tool")
        names.add(tool.name)
        if tool.headers and not tool.address:
            yield FieldError.at(["tools", position, "headers"], "are only for a tool with a url or an mcp address")
        if error := _schema_error(tool.parameters):
            yield error.under("tools", position, "parameters")


def _schema_error(schema: JsonObject) -> FieldError | None:
    if schema.get("type", "object") != "object":
        return FieldError.at(["type"], "must be object, since a tool's arguments have names")
    try:
        lazy.validator.PreparedSchema(json.dumps(schema))
    except lazy.validator.BadSchema as refusal:
        return FieldError.at(refusal.place, str(refusal))
    return None
