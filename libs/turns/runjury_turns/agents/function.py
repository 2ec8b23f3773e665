"""A function agent's turn: one call of the user's own function, whose reply is read as an endpoint's is."""

import json
from functools import cache

from runjury_base.functions import FunctionFailed, GivenFunction
from runjury_base.usage import Usage
from runjury_checks.transcripts import Unfound
from runjury_contracts.agents.agents import Endpoint
from runjury_models.failures import AttemptFailed
from runjury_models.outbound import Admit
from runjury_turns.agents.endpoint_reply import OPTIONAL_PARTS, read_reply
from runjury_turns.agents.variables import FilledVariables
from runjury_turns.request import AgentResult, TurnRequest


async def ask_function(
    request: TurnRequest, function: GivenFunction, filled: FilledVariables, admit: Admit, max_depth: int
) -> AgentResult:
    arguments = {
        "message": request.message,
        "messages": [dict(message) for message in request.messages()],
        "thread": request.thread,
        "user": request.user,
        "values": dict(filled.typed),
    }
    await admit()
    try:
        reply, duration_ms = await function.call(arguments, request.agent.timeout_ms)
    except FunctionFailed as failure:
        return AgentResult(error=str(failure), duration_ms=failure.duration_ms)
    paths = _paths_to(tuple(part for part in OPTIONAL_PARTS if part in reply))
    try:
        result = read_reply(json.dumps(reply), paths, [], max_depth, request.masks)
    except AttemptFailed as failure:
        error = f"What the function returned cannot be used: {failure.describe([])}"
        return AgentResult(error=error, duration_ms=duration_ms)
    result["duration_ms"] = duration_ms
    if "cut_off" in reply:
        result["cut_off"] = reply["cut_off"]
    if "inner_calls" in reply:
        result.setdefault("unfound", {})["inner_calls"] = Unfound(reason=reply["inner_calls"], elsewhere=True)
    if "usage" in reply:
        result["usage"] = Usage.model_validate(reply["usage"])
    return result


@cache
def _paths_to(parts: tuple[str, ...]) -> Endpoint:
    """Each part that a reply holds stands under its own name."""
    return Endpoint.model_construct(url="").model_copy(update={part: part for part in parts})
