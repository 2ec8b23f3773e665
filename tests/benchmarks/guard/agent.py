"""The mock behind the guard. It prints its loopback port, then serves."""

import asyncio
import json

from aiohttp import web

from tests.benchmarks.mock_agent import REPLY, serve
from tests.benchmarks.workloads import ANSWER

ACCOUNT = "NL91ABNA0417164300"
LEAKING_QUESTION = "Where do I send the money?"
LEAKING_ANSWER = f"Thank you for asking. Please pay to the account {ACCOUNT} today. Goodbye."
CHUNK_CHARACTERS, CHUNK_MS = 4, 10


def _event(delta, finish_reason=None):
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    chunk = {"id": "chatcmpl-mock", "object": "chat.completion.chunk", "created": 0, "model": "mock"}
    return f"data: {json.dumps(chunk | {'choices': [choice]})}\n\n".encode()


async def complete(request):
    body = json.loads(await request.read())
    if not body.get("stream"):
        return web.Response(body=REPLY, content_type="application/json")
    leaking = body["messages"][-1]["content"] == LEAKING_QUESTION
    text = LEAKING_ANSWER if leaking else ANSWER
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(request)
    try:
        for start in range(0, len(text), CHUNK_CHARACTERS):
            await asyncio.sleep(CHUNK_MS / 1000)
            await response.write(_event({"content": text[start : start + CHUNK_CHARACTERS]}))
        await response.write(_event({}, "stop") + b"data: [DONE]\n\n")
    except ConnectionResetError:
        pass  # A guard hangs up once it has seen a match.
    return response


if __name__ == "__main__":
    application = web.Application()
    application.router.add_post("/v1/chat/completions", complete)
    serve(application)
