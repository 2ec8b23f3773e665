"""Calling a tool on an MCP server, over streamable HTTP.

The SDK's client has its own HTTP stack, to which neither the address policy nor the bound on replies would apply.
"""

import asyncio
import base64
import re
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator, Mapping
from contextlib import aclosing, suppress
from itertools import count
from typing import Any

from runjury_base.documents import JsonObject
from runjury_base.limits import Limits
from runjury_base.text import clean_text, read_json, text_or_empty
from runjury_contracts.agents.models import Connection
from runjury_contracts.agents.tools import Tool
from runjury_models.failures import AttemptFailed, ReplyTooLarge, error_words
from runjury_models.http.reply import HttpReply
from runjury_models.http.sse import EventReader
from runjury_models.outbound import Admit, CallFailed, Outbound

_WITH_HANDSHAKE = "2025-11-25"
_WITHOUT_HANDSHAKE = "2026-07-28"
_VERSION = "MCP-Protocol-Version"
_SESSION = "Mcp-Session-Id"
_ACCEPT = {"Accept": "application/json, text/event-stream"}
_CLIENT = {"name": "runjury", "version": "1"}
_ENVELOPE = {
    "io.modelcontextprotocol/protocolVersion": _WITHOUT_HANDSHAKE,
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": _CLIENT,
}
_GOODBYE_MS = 1000


class McpSession:
    """A session with one server. It lasts for one turn, so that no user's state on the server is another's."""

    def __init__(self, outbound: Outbound, connection: Connection, admit: Admit, headers: Mapping[str, str]) -> None:
        self._outbound = outbound
        self._connection = connection
        self._admit = admit
        self._headers = {**headers, **_ACCEPT}
        self._agreed: dict[str, str] | None = None
        self._opening = asyncio.Lock()
        self._ids = count(1)
        self._refusals: list[str] = []

    async def call(self, tool: Tool, arguments: JsonObject, headers: Mapping[str, str]) -> Any:
        """Raises CallFailed, or whatever `admit` raises."""
        agreed = await self._open(tool)
        try:
            return await self._call(tool, arguments, {**headers, **agreed})
        except CallFailed as failure:
            # This is how a server says that it has forgotten the session, and so has not run the call.
            if failure.status != 404 or _SESSION not in agreed:
                raise
        if self._agreed is agreed:
            self._agreed = None
        return await self._call(tool, arguments, {**headers, **await self._open(tool)})

    async def close(self) -> None:
        """A courtesy, which saves the server from keeping the session until it expires."""
        if self._agreed and _SESSION in self._agreed:
            with suppress(CallFailed):
                await self._send(None, self._agreed, _GOODBYE_MS, _ignore, admit=_free)

    async def _open(self, tool: Tool) -> dict[str, str]:
        """The headers that each request of the session carries."""
        refused = len(self._refusals)
        async with self._opening:
            # Calls that waited for one handshake share its failure, or each would wait out a timeout in turn.
            if len(self._refusals) > refused:
                raise CallFailed(self._refusals[-1])
            try:
                self._agreed = self._agreed or await self._shake_hands(tool.timeout_ms)
            except CallFailed as failure:
                if failure.status not in (400, 404):
                    self._refusals.append(str(failure))
                    raise CallFailed(str(failure)) from None
                # A server that speaks only the newer protocol has no handshake. Any other refuses the call as well.
                self._agreed = {_VERSION: _WITHOUT_HANDSHAKE}
            return self._agreed

    async def _shake_hands(self, timeout_ms: int) -> dict[str, str]:
        def agree(result: JsonObject, reply: HttpReply) -> dict[str, str]:
            session = reply.header(_SESSION)
            return {_VERSION: text_or_empty(result.get("protocolVersion")), **({_SESSION: session} if session else {})}

        hello = {"protocolVersion": _WITH_HANDSHAKE, "capabilities": {}, "clientInfo": _CLIENT}
        agreed: dict[str, str] = await self._ask("initialize", hello, {}, timeout_ms, agree)
        await self._send({"method": "notifications/initialized"}, agreed, timeout_ms, _ignore)
        return agreed

    async def _call(self, tool: Tool, arguments: JsonObject, headers: dict[str, str]) -> Any:
        params: JsonObject = {"name": tool.name, "arguments": arguments}
        if headers[_VERSION] == _WITHOUT_HANDSHAKE:
            params["_meta"] = _ENVELOPE
            routing = [("Mcp-Method", "tools/call"), ("Mcp-Name", tool.name), *_mirrored(tool.parameters, arguments)]
            headers |= {name: _header_value(value) for name, value in routing}
        limits = self._outbound.limits
        return await self._ask("tools/call", params, headers, tool.timeout_ms, lambda got, _: mcp_output(got, limits))

    async def _ask(
        self,
        method: str,
        params: JsonObject,
        headers: Mapping[str, str],
        timeout_ms: int,
        interpret: Callable[[JsonObject, HttpReply], Any],
    ) -> Any:
        number = next(self._ids)

        async def read(reply: HttpReply) -> Any:
            async with aclosing(mcp_messages(reply, self._outbound.limits)) as messages:
                async for message in messages:
                    if "method" not in message and message.get("id") in (number, None):
                        return interpret(mcp_result(message), reply)
                    if "method" in message and "id" in message:
                        with suppress(CallFailed):
                            await self._send(_response_to(message), self._agreed or {}, timeout_ms, _ignore)
            raise AttemptFailed("the reply ended without a result", repeat="if_repeatable")

        return await self._send({"id": number, "method": method, "params": params}, headers, timeout_ms, read)

    async def _send(
        self,
        message: JsonObject | None,
        headers: Mapping[str, str],
        timeout_ms: int,
        read: Callable[[HttpReply], Awaitable[Any]],
        admit: Admit | None = None,
    ) -> Any:
        """No message ends the session."""
        result, _ = await self._outbound.post(
            self._connection.model_copy(update={"timeout_ms": timeout_ms}),
            self._connection.url,
            {"jsonrpc": "2.0", **message} if message else {},
            read,
            admit=admit or self._admit,
            headers={**self._headers, **headers},
            acts=True,
            method="POST" if message else "DELETE",
        )
        return result


async def _ignore(reply: HttpReply) -> None:
    """For a message that has no answer."""


async def _free() -> None:
    """Ending a session spends nothing, and is due even when the key has been revoked."""


def _response_to(request: JsonObject) -> JsonObject:
    """A tool that asks its client for something would wait for ever without one."""
    if request["method"] == "ping":
        return {"id": request["id"], "result": {}}
    return {"id": request["id"], "error": {"code": -32601, "message": "Runjury only calls tools."}}


def _mirrored(schema: Any, value: Any) -> Iterator[tuple[str, str]]:
    """The arguments that the tool's schema wants in a header as well."""
    if not isinstance(schema, dict) or value is None:
        return
    if isinstance(value, dict):
        for name, member in schema.get("properties", {}).items():
            yield from _mirrored(member, value.get(name))
    elif "x-mcp-header" in schema:
        yield f"Mcp-Param-{schema['x-mcp-header']}", text_or_empty(value)


def _header_value(text: str) -> str:
    plain = re.fullmatch(r"[ -~]*", text) and text == text.strip() and not text.startswith("=?base64?")
    return text if plain else f"=?base64?{base64.b64encode(text.encode()).decode()}?="


_NOT_UNDERSTOOD = (-32601, -32022)
"""The codes for an unknown method and an unknown protocol version. They count as HTTP 400, whatever they came with."""


def read_result(text: str, limits: Limits) -> Any:
    """A JSON object or list is kept as one, and anything else as its text."""
    if len(text) > limits.max_text_characters:
        raise ReplyTooLarge(f"the result is past {limits.describe('max_text_characters', 'characters')}")
    with suppress(ValueError):
        if text.lstrip().startswith(("{", "[")):
            return read_json(text, limits.max_depth)
    return clean_text(text)


async def mcp_messages(reply: HttpReply, limits: Limits) -> AsyncGenerator[JsonObject]:
    if not reply.is_event_stream:
        yield _message(await reply.text(), limits)
        return
    reader = EventReader()
    async for chunk in reply.chunks():
        # A stream may open with an event that has an id and no data.
        for event in reader.feed(chunk):
            if event.data.strip():
                yield _message(event.data, limits)
    for event in reader.close():
        yield _message(event.data, limits)


def _message(text: str, limits: Limits) -> JsonObject:
    with suppress(ValueError):
        if isinstance(message := read_json(text, limits.max_depth), dict) and "jsonrpc" in message:
            return message
    raise AttemptFailed("the reply is not an MCP message", text, repeat="if_repeatable")


def mcp_result(response: JsonObject) -> JsonObject:
    if isinstance(result := response.get("result"), dict):
        return result
    error = response.get("error")
    status = 400 if isinstance(error, dict) and error.get("code") in _NOT_UNDERSTOOD else None
    raise AttemptFailed("the MCP server reported an error", error_words(response), status=status)


def mcp_output(result: JsonObject, limits: Limits) -> Any:
    """A tool's content, or its structured result if it has no other."""
    if result.get("resultType") == "input_required":
        raise AttemptFailed("the tool asks for input from a person, which Runjury cannot give")
    content = result.get("content")
    text = "\n".join(map(_block_text, content if isinstance(content, list) else []))
    text = text or text_or_empty(result.get("structuredContent"))
    if result.get("isError"):
        raise AttemptFailed("the tool reported an error", text)
    return read_result(text, limits)


def _block_text(block: Any) -> str:
    """A tool's message to a chat model holds only text, so a picture or a sound is just named."""
    match block:
        case {"text": str(text)} | {"resource": {"text": str(text)}} | {"uri": str(text)}:
            return text
        case {"type": str(kind)}:
            return f"[{kind}]"
    return ""
