"""What is wrong with an agent's tools."""

from collections.abc import Iterator

from runjury_base.documents import JsonObject
from runjury_base.problems import FieldError
from runjury_contracts.agents.agents import AgentContent


def tool_errors(agent: AgentContent) -> Iterator[FieldError]:
    """Locations are relative to the agent."""
    if agent.tool_router and not agent.tools:
        yield FieldError.at(["tool_router"], "needs tools to choose from")
    if agent.tools and agent.form == "endpoint":
        yield FieldError.at(["tools"], "are for an agent with a model or a prompt; an endpoint runs its own tools")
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
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match
    from jsonschema.validators import validator_for

    if schema.get("type", "object") != "object":
        return FieldError.at(["type"], "must be object, since a tool's arguments have names")
    draft = (
        validator_for(schema, Draft202012Validator) if isinstance(schema.get("$schema"), str) else Draft202012Validator
    )
    try:
        # No format is checked: a pattern is for the provider and the tool to read, in a dialect that is not Python's.
        error = best_match(draft(draft.META_SCHEMA).iter_errors(schema))
    except RecursionError:
        return FieldError.at([], "is nested too deeply")
    return (
        FieldError.at(list(error.absolute_path), f"is not valid JSON Schema: {error.message[:300]}") if error else None
    )
