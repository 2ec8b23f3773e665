"""Serves the scripted models, the shop's tools and its two small agents on loopback."""

import asyncio
import json
import uuid
import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from aiohttp import web

from runjury_cli.sample import agent
from runjury_cli.sample.workspace import judge, shop
from runjury_cli.sample.workspace.assistant import ScriptedCall, ScriptInput, TooLong, next_move, script_input_of
from runjury_cli.sample.workspace.shop import Json, ToolFailed
from runjury_kit.web.server import address_of, listen

_CARRIER_TIMEOUT_SECONDS = 1.2


@dataclass(frozen=True)
class Shop:
    """The shop's model, tools and agents. Each takes a moment, so that durations differ and a run can be watched."""

    url: str
    pace: float

    async def think(self, chat: ScriptInput) -> str | ScriptedCall:
        await self._pause(f"{chat.user_messages}{chat.results}")
        return next_move(chat)

    async def use_tool(self, call: ScriptedCall) -> Json:
        try:
            return shop.TOOLS[call.name](call.arguments)
        except ToolFailed as failure:
            if failure.status == 504:
                await asyncio.sleep(_CARRIER_TIMEOUT_SECONDS * self.pace)
            raise

    async def order_desk(self, user_messages: list[str]) -> Json:
        await self._pause(str(user_messages))
        return agent.answer(user_messages, agent.order_in_conversation)

    async def faq(self, user_messages: list[str]) -> Json:
        await self._pause(str(user_messages))
        return {"answer": shop.help_page(user_messages[-1])}

    async def _pause(self, about: str) -> None:
        await asyncio.sleep((60 + zlib.crc32(about.encode()) % 160) / 1000 * self.pace)


def tokens_in(text: object) -> int:
    """To the scripted models, a token is a word."""
    return len(str(text).split())


_SHOP = web.AppKey("shop", Shop)
_routes = web.RouteTableDef()


@_routes.post("/v1/chat/completions")
async def _complete(request: web.Request) -> web.Response:
    """Each model can judge, since a check that names no judge goes to its agent's model."""
    body = await request.json()
    try:
        if "json_schema" in body.get("response_format", {}):
            move: str | ScriptedCall = json.dumps(judge.verdict(body))
        else:
            move = await request.app[_SHOP].think(script_input_of(body["model"], body["messages"]))
    except (TooLong, judge.NoScript) as refusal:
        # After a 400 a judge would be asked again without its schema.
        return web.json_response({"error": {"message": str(refusal)}}, status=413 if type(refusal) is TooLong else 409)
    message: Json = {"role": "assistant", "content": move}
    if isinstance(move, ScriptedCall):
        function = {"name": move.name, "arguments": json.dumps(move.arguments)}
        call = {"id": f"call_{uuid.uuid4().hex[:12]}", "type": "function", "function": function}
        message |= {"content": None, "tool_calls": [call]}
    choice = {
        "index": 0,
        "message": message,
        "finish_reason": "tool_calls" if isinstance(move, ScriptedCall) else "stop",
    }
    usage = {"prompt_tokens": tokens_in(body["messages"]), "completion_tokens": tokens_in(move)}
    return web.json_response({"model": body["model"], "choices": [choice], "usage": usage})


@_routes.post("/v1/embeddings")
async def _embed(request: web.Request) -> web.Response:
    texts = (await request.json())["input"]
    vectors = [{"embedding": judge.embedding(text)} for text in texts]
    return web.json_response({"data": vectors, "usage": {"prompt_tokens": tokens_in(texts)}})


@_routes.post(f"/tools/{{name:{'|'.join(shop.TOOLS)}}}")
async def _use_tool(request: web.Request) -> web.Response:
    try:
        call = ScriptedCall(request.match_info["name"], await request.json())
        return web.json_response(await request.app[_SHOP].use_tool(call))
    except ToolFailed as failure:
        return web.Response(text=str(failure), status=failure.status)


@_routes.post("/agents/{name:order-desk|faq}")
async def _answer(request: web.Request) -> web.Response:
    served = request.app[_SHOP]
    user_messages = script_input_of("", (await request.json())["messages"]).user_messages
    answer = served.faq if request.match_info["name"] == "faq" else served.order_desk
    return web.json_response(await answer(user_messages))


@asynccontextmanager
async def serve_shop(port: int = 0, pace: float = 1) -> AsyncIterator[Shop]:
    """`pace` scales every pause: with 0 there is none. Raises SetupError if the port is taken."""
    with listen("127.0.0.1", port) as listener:
        app = web.Application()
        app[_SHOP] = served = Shop(str(address_of(listener)), pace)
        app.add_routes(_routes)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=2)
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            yield served
        finally:
            await runner.cleanup()
