"""An endpoint agent's turn: one call to the team's own service, which answers in JSON or with an event stream."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Final

from runjury_checks.transcripts import ToolCall
from runjury_contracts.agents.agents import Endpoint
from runjury_models.failures import AttemptFailed
from runjury_models.http.reply import HttpReply
from runjury_models.outbound import Admit, CallFailed, Outbound
from runjury_turns.agents.endpoint_reply import OPTIONAL_PARTS, read_reply, read_streamed_reply
from runjury_turns.agents.variables import FilledVariables, fill_body, fill_url
from runjury_turns.request import AgentResult, TurnRequest

_ENDING: Final = "ending"
"""Among the parts that an endpoint has reported: an event that marks the end of its stream."""


async def ask_endpoint(
    request: TurnRequest,
    endpoint: Endpoint,
    filled: FilledVariables,
    outbound: Outbound,
    admit: Admit,
    headers: Mapping[str, str],
) -> AgentResult:
    """Raises CannotFill, before any call, for a value that cannot stand in the URL."""
    reported = _reported_so_far(request.run, request.agent.id, request.agent.version)

    async def read(reply: HttpReply) -> AgentResult:
        earlier_calls = [*(call for exchange in request.history for call in exchange.tool_calls), *request.made]
        max_depth = outbound.limits.max_depth
        if not reply.is_event_stream:
            return read_reply(await reply.text(), endpoint, earlier_calls, max_depth, request.masks, request.message)
        from runjury_turns.agents.endpoint_stream import BROKE_OFF, read_stream

        stream = await read_stream(reply, outbound.limits)
        if stream.has_ending:
            reported.add(_ENDING)
        elif _ENDING in reported:
            raise AttemptFailed(f"{BROKE_OFF}: it lacks the last event that this endpoint's other streams had")
        return read_streamed_reply(stream, endpoint, earlier_calls, max_depth, request.masks, request.message)

    values = {
        "message": request.message,
        "messages": request.messages(),
        "thread": request.thread,
        "user": request.user,
        "values": filled.typed,
    }
    url = fill_url(request.connection.url, values)
    body = fill_body(endpoint.body, values)
    try:
        result, duration_ms = await outbound.post(
            request.connection, url, body, read, admit=admit, headers=headers, acts=True
        )
    except CallFailed as failure:
        # The service is the agent, so its failure is no outage.
        return AgentResult(error=str(failure), duration_ms=failure.duration_ms)
    result["duration_ms"] = duration_ms
    if "tool_calls" in result:
        began = request.offset_of(duration_ms)
        result["tool_calls"] = [_later_by(began, call) for call in result["tool_calls"]]
    _fill_in_empty_parts(result, reported)
    return result


def _later_by(milliseconds: int, call: ToolCall) -> ToolCall:
    """A service counts from the request that it got, which need not be the turn's first."""
    return call if call.offset_ms is None else call.model_copy(update={"offset_ms": call.offset_ms + milliseconds})


def _fill_in_empty_parts(result: AgentResult, reported: set[str]) -> None:
    """An endpoint that has reported a part before, and now leaves it out, has none."""
    unfound = result.setdefault("unfound", {})
    for field in OPTIONAL_PARTS:
        if field in result:
            reported.add(field)
        elif field in reported and field in unfound and not unfound[field].elsewhere:
            result[field] = []
            del unfound[field]


@lru_cache(maxsize=4096)
def _reported_so_far(run: str | None, agent: str, version: int) -> set[str]:
    """The parts that this process has seen a version's paths find, in one run or outside runs. Callers add to it."""
    return set()
