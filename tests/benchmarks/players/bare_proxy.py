"""The floor: uvicorn and aiohttp pass bytes on, and nothing is parsed, checked or stored. `AGENT_URL --port N`."""

import sys

import aiohttp
import uvicorn
import uvloop

_, agent_url, _, port = sys.argv


async def main():
    async def proxy(scope, receive, send):
        if scope["method"] == "GET":
            await send({"type": "http.response.start", "status": 200})
            await send({"type": "http.response.body"})
            return
        parts = [await receive()]
        while parts[-1].get("more_body"):
            parts.append(await receive())
        body, headers = b"".join(part["body"] for part in parts), {"Content-Type": "application/json"}
        async with session.post(agent_url + scope["path"], data=body, headers=headers) as reply:
            kept = [header for header in reply.raw_headers if header[0].lower() in (b"content-type", b"content-length")]
            await send({"type": "http.response.start", "status": reply.status, "headers": kept})
            async for piece in reply.content.iter_any():
                await send({"type": "http.response.body", "body": piece, "more_body": True})
        await send({"type": "http.response.body"})

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        config = uvicorn.Config(proxy, port=int(port), lifespan="off", access_log=False, timeout_keep_alive=75)
        await uvicorn.Server(config).serve()


uvloop.run(main())
