"""Serves each version of the sample agent on loopback, as a team would serve its own."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from runjury_cli.sample.agent import VERSIONS, answer


async def _chat(request: web.Request) -> web.Response:
    history = (await request.json())["messages"]
    said = [message["content"] for message in history if message["role"] == "user"]
    reply = answer(said, VERSIONS[int(request.match_info["version"])])
    return web.json_response({"answer": reply.text, "tool_calls": reply.tool_calls})


@asynccontextmanager
async def serve_sample() -> AsyncIterator[dict[int, str]]:
    """Yields the address of each version."""
    app = web.Application()
    app.router.add_post("/v{version}/chat", _chat)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        yield {version: f"http://127.0.0.1:{runner.addresses[0][1]}/v{version}/chat" for version in VERSIONS}
    finally:
        await runner.cleanup()
