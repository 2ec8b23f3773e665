"""Telling a tool call that is the agent's answer from one whose result the model waits for. No I/O.

Libraries that want a typed answer offer the model a tool whose arguments are that answer, and never call it.
"""

import re
from collections.abc import Collection, Sequence

from runjury_base.documents import JsonObject
from runjury_checks.transcripts import ToolCall
from runjury_turns.agents.templates import as_text

_USUAL_NAMES = re.compile(r"final_(result(_.+)?|answer|output)")
"""Those of pydantic-ai, smolagents and others."""
_USUAL_DESCRIPTION = "The final response which ends this conversation"
"""pydantic-ai's, which stays when the tool is given another name."""


def answer_in(calls: Sequence[ToolCall], parameters: JsonObject, named: Collection[str] | None) -> str | None:
    """The answer, if the calls that a reply leaves to its caller hold it. `named` is the caller's own word on that."""
    answers = [call for call in calls if (_seems_final(call, parameters) if named is None else call.name in named)]
    return "\n".join(as_text(call.arguments) for call in answers) if answers else None


def _seems_final(call: ToolCall, parameters: JsonObject) -> bool:
    """By its name or description, or because it is the only tool and had to be called.

    A call that is forced among several tools is the first step of a loop.
    """
    choice = parameters.get("tool_choice")
    offered = parameters.get("tools")
    tools = offered if isinstance(offered, list) else []
    is_named = isinstance(choice, dict) and choice.get("type") in ("function", "custom")
    is_the_only_one = (is_named or choice == "required") and len(tools) == 1
    if is_the_only_one or _USUAL_NAMES.fullmatch(call.name):
        return True
    return any(_is_described_as_final(tool, call.name) for tool in tools)


def _is_described_as_final(tool: object, name: str) -> bool:
    function = tool.get("function") if isinstance(tool, dict) else None
    if not isinstance(function, dict) or function.get("name") != name:
        return False
    return _USUAL_DESCRIPTION in as_text(function.get("description"))
