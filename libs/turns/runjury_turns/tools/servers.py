"""Serving one turn's tool calls, so that none that may have acted is sent twice."""

import asyncio
import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

from runjury_base.ids import digest
from runjury_base.problems import Unavailable
from runjury_checks.transcripts import ToolCall
from runjury_contracts.agents.models import AddressOf, Connection
from runjury_contracts.agents.tools import Tool
from runjury_models.http.reply import HttpReply
from runjury_models.outbound import Admit, CallFailed, Outbound
from runjury_models.redaction import redact_data
from runjury_turns.agents.ask import call_headers
from runjury_turns.request import TurnRequest
from runjury_turns.tools.mcp import McpSession, read_result

MAY_HAVE_ACTED = "It may have acted all the same, so this call is not sent again."
_AT_ONCE = 8


class ToolServers:
    def __init__(self, request: TurnRequest, outbound: Outbound, admit: Admit, made: Sequence[ToolCall]) -> None:
        """`made` has the calls from before the caller was asked to run its own tools."""
        self._request = request
        self._outbound = outbound
        self._admit = admit
        self._places = asyncio.Semaphore(_AT_ONCE)
        self._sessions: dict[str, McpSession] = {}
        self._times: Counter[str] = Counter()
        self._latest = {_signature(call): call for call in made if call.result is not None or _in_doubt(call)}
        self._settled: dict[str, ToolCall] = {}
        self.reached = False
        """Whether any call has gone to a server."""

    def settle(self) -> None:
        """For a re-ask: the calls so far keep their results."""
        self._settled = dict(self._latest)

    def settled(self, call: ToolCall) -> ToolCall | None:
        earlier = self._settled.get(_signature(call))
        return earlier and earlier.model_copy(update={"id": call.id})

    async def serve(self, tool: Tool, call: ToolCall) -> ToolCall:
        """The call with its result or error. Raises only what `admit` and `connection_to` raise."""
        signature = _signature(call)
        if (earlier := self._latest.get(signature)) and _in_doubt(earlier):
            return call.model_copy(update={"error": f"The same call failed earlier in this turn. {MAY_HAVE_ACTED}"})
        self._times[signature] += 1
        # Not from the call's id or place: a turn that is taken again after a crash has other ones.
        key = f"{self._request.id}-{digest(signature, self._times[signature])[:16]}"
        try:
            outcome = {"result": await self._result(tool, call.arguments, key)}
        except CallFailed as failure:
            doubt = f"{str(failure).rstrip('.')}. {MAY_HAVE_ACTED}"
            outcome = {"error": doubt if failure.may_have_acted else str(failure)}
        self._latest[signature] = served = call.model_copy(update=outcome)
        return served

    async def close(self) -> None:
        await asyncio.gather(*(session.close() for session in self._sessions.values()))

    async def _result(self, tool: Tool, arguments: dict[str, Any], key: str) -> Any:
        if tool.name in self._request.tool_results or not tool.address:
            return self._request.tool_results.get(tool.name, tool.result)
        connection = await self._connection(tool.address, tool)
        headers = call_headers(self._request, key)
        async with self._places:
            self.reached = True
            if tool.mcp:
                result = await self._session(connection).call(tool, arguments, headers)
            else:
                result, _ = await self._outbound.post(
                    connection, connection.url, arguments, self._read, admit=self._admit, headers=headers, acts=True
                )
        # A result goes to the model's provider and into the turn's record, and may be repeated to the user.
        return redact_data(result, connection.tokens)

    async def _read(self, reply: HttpReply) -> Any:
        return read_result(await reply.text(), self._outbound.limits)

    def _session(self, connection: Connection) -> McpSession:
        if connection.url not in self._sessions:
            common = call_headers(self._request, None)
            self._sessions[connection.url] = McpSession(self._outbound, connection, self._admit, common)
        return self._sessions[connection.url]

    async def _connection(self, url: str, tool: Tool) -> Connection:
        find = self._request.connection_to
        agent = self._request.agent
        address = AddressOf(url=url, agent=agent.identifier, draft=agent.version if agent.draft else None)
        try:
            connection = await find(address) if find else Connection(id=url, url=url)
        except Unavailable:
            # A run can wait for the registry, and must not hold this against its agent. A caller cannot wait.
            if self._request.run:
                raise
            raise CallFailed("The tool was not called, because Runjury could not look up its headers.") from None
        return connection.model_copy(update={"timeout_ms": tool.timeout_ms})


def _signature(call: ToolCall) -> str:
    return digest(call.name, json.dumps(call.arguments, sort_keys=True))


def _in_doubt(call: ToolCall) -> bool:
    return (call.error or "").endswith(MAY_HAVE_ACTED)
