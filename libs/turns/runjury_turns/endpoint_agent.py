"""An endpoint agent's turn: one call to the team's own service."""

from collections.abc import Mapping
from functools import lru_cache

from runjury_contracts.agents.agents import Endpoint
from runjury_models.outbound import Admit, CallFailed, Outbound
from runjury_models.reply import Reply
from runjury_turns.endpoint_reply import OPTIONAL_PARTS, read_reply
from runjury_turns.request import TurnRequest
from runjury_turns.result import AgentResult
from runjury_turns.templates import fill_body, fill_url
from runjury_turns.variables import Filled


async def ask_endpoint(
    request: TurnRequest,
    endpoint: Endpoint,
    filled: Filled,
    outbound: Outbound,
    admit: Admit,
    headers: Mapping[str, str],
) -> AgentResult:
    """Raises CannotFill, before any call, for a value that cannot stand in the URL."""

    async def read(reply: Reply) -> AgentResult:
        earlier_calls = [*(call for exchange in request.history for call in exchange.tool_calls), *request.made]
        return read_reply(await reply.text(), endpoint, earlier_calls, outbound.limits.max_depth)

    values = {
        "message": request.message,
        "messages": request.messages(),
        "thread": request.thread,
        "user": request.user,
        "values": filled.typed,
    }
    url, body = fill_url(request.connection.url, values), fill_body(endpoint.body, values)
    try:
        result, duration_ms = await outbound.post(
            request.connection, url, body, read, admit=admit, headers=headers, acts=True
        )
    except CallFailed as failure:
        # The service is the agent, so its failure is no outage.
        return AgentResult(error=str(failure), duration_ms=failure.duration_ms)
    result["duration_ms"] = duration_ms
    _fill_in_empty_parts(result, _reported_so_far(request.run, request.agent.id, request.agent.version))
    return result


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
