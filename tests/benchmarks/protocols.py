"""What each guarded route adds to a call, beside what the chat route adds: `make bench BENCH=protocols`.

One caller takes turns one after another, by each route in turn, so that all meet the same machine.
"""

import argparse
import json
import random
import sys
import time
from statistics import median

import aiohttp
import uvloop
from aiohttp import web

from tests.benchmarks.comparing import Target, machine, markdown, require, targets
from tests.benchmarks.mock_agent import CHUNK_CHARACTERS, END_OF_STREAM, events_of, json_response, reply_with, serve
from tests.benchmarks.processes import mock_agent, scratch, wait_until
from tests.benchmarks.product import counted, runjury_serve
from tests.benchmarks.prose import prose
from tests.support.chat import assistant, no_iban, user
from tests.support.deployments import KEY
from tests.support.mock_server import Received, event_stream
from tests.support.protocols.providers import speaking

PATHS = {"chat": "/v1/chat/completions", "responses": "/v1/responses", "anthropic": "/v1/messages"}
CHAT = ("chat", "chat")
PAIRS = [CHAT, ("responses", "responses"), ("responses", "chat"), ("anthropic", "anthropic"), ("anthropic", "chat")]
"""A caller's protocol and its model's."""
SHAPES = {"Plain": (False, 0), "Streamed": (True, 0), "20 earlier turns": (False, 20)}
"""Whether the reply is streamed, and the earlier turns that each request brings."""
CHECKS = [no_iban("in", where="input"), no_iban("out")]
ANSWER = prose(0, 600)
WARM_UP = 30


def request_in(protocol, model, messages, stream):
    asked = {"model": model, "stream": stream, "input" if protocol == "responses" else "messages": messages}
    return {**asked, "max_tokens": 500} if protocol == "anthropic" else asked


def replies_in(protocol):
    """The whole reply, and the events of the streamed one."""
    if protocol == "chat":
        return reply_with(ANSWER), [*events_of(ANSWER), END_OF_STREAM]
    pieces = (ANSWER[start : start + CHUNK_CHARACTERS] for start in range(0, len(ANSWER), CHUNK_CHARACTERS))
    chunks = [{"choices": [{"delta": {"content": piece}}]} for piece in pieces]
    provider = speaking(protocol, lambda _: event_stream(*chunks))
    requests = (request_in(protocol, "mock", [user("Hi")], stream) for stream in (False, True))
    whole, streamed = (provider(Received(PATHS[protocol], {"anthropic-version": ""}, body, None)) for body in requests)
    return json.dumps(whole).encode(), [event + b"\n\n" for event in streamed.body.split(b"\n\n")[:-1]]


def create_app():
    replies = {path: replies_in(protocol) for protocol, path in PATHS.items()}

    async def answer(request):
        whole, events = replies[request.path]
        if not json.loads(await request.read()).get("stream"):
            return json_response(whole)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        for event in events:
            await response.write(event)
        return response

    application = web.Application()
    application.add_routes(web.post(path, answer) for path in replies)
    return application


def text_in(protocol, body, stream):
    if not stream:
        reply = json.loads(body)
        if protocol == "chat":
            return reply["choices"][0]["message"]["content"]
        return (reply["output"][0] if protocol == "responses" else reply)["content"][0]["text"]
    events = [json.loads(line[6:]) for line in body.splitlines() if line.startswith(b"data: {")]
    if protocol == "chat":
        return "".join(event["choices"][0]["delta"].get("content", "") for event in events)
    deltas = (event["delta"] for event in events if event["type"].endswith(("text.delta", "block_delta")))
    return "".join(delta if protocol == "responses" else delta["text"] for delta in deltas)


async def timed(session, url, protocol, request):
    body = json.dumps(request)
    began = time.perf_counter()
    async with session.post(url + PATHS[protocol], data=body) as response:
        reply = await response.read()
    took = time.perf_counter() - began
    require("The answer", text_in(protocol, reply, request["stream"]), ANSWER)
    return took * 1000


async def added_by_each(gateway_url, mock_url, agents, shape, turns):
    """The median milliseconds of a call through the gateway, less those of a call straight to its model."""
    stream, earlier = shape
    history = [role(prose(at, size)) for at in range(earlier) for role, size in ((user, 60), (assistant, 600))]
    through = {pair: [] for pair in agents}
    direct = {protocol: [] for protocol in PATHS}
    async with aiohttp.ClientSession(headers={"Authorization": f"Bearer {KEY}"}, raise_for_status=True) as session:
        for number in range(WARM_UP + turns):
            messages = [*history, user(prose(number, 60))]
            # Whatever the server still has to do for one call falls on the next, so the order changes too.
            for pair in random.Random(number).sample(list(agents), len(agents)):
                inbound, outbound = pair
                straight = request_in(outbound, "mock", messages, stream)
                direct[outbound].append(await timed(session, mock_url, outbound, straight))
                guarded = request_in(inbound, agents[pair], messages, stream)
                through[pair].append(await timed(session, gateway_url, inbound, guarded))
    return {pair: median(times[WARM_UP:]) - median(direct[pair[1]][WARM_UP:]) for pair, times in through.items()}


def measure(api, mock_url, number, shape, turns):
    agents = {pair: f"{pair[0]}-to-{pair[1]}-{number}" for pair in PAIRS}
    fields = {"fallback_reply": "No.", "live_checks": CHECKS}
    api.apply({"agents": [{"identifier": name, "model": pair[1], **fields} for pair, name in agents.items()]})
    added = uvloop.run(added_by_each(api.url, mock_url, agents, shape, turns))
    wait_until(lambda: all(counted(api, name) == WARM_UP + turns for name in agents.values()), "Counting", every=0.5)
    return added


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=500, help="by each route, of each shape")
    turns = parser.parse_known_args()[0].turns
    with mock_agent(__spec__.name, "serve") as port, scratch() as folder, runjury_serve(folder) as (_, api):
        mock_url = f"http://127.0.0.1:{port}"
        models = [{"identifier": one, "protocol": one, "base_url": f"{mock_url}/v1", "name": "mock"} for one in PATHS]
        api.apply({"models": models})
        added = [measure(api, mock_url, number, shape, turns) for number, shape in enumerate(SHAPES.values())]
    rows = [[*pair, *(f"{one[pair]:.2f} ({one[pair] / one[CHAT]:.2f}×)" for one in added)] for pair in PAIRS]
    print(f"Added p50 in ms, and over chat's, of {turns:,} turns each, on {machine()}.\n")
    print(markdown(["Caller", "Model", *SHAPES], rows), end="\n\n")
    worst = max(one[pair] / one[CHAT] for one in added for pair in PAIRS[1:])
    print(targets(Target("Protocols: the most that a route adds, over what chat does", worst, "at most", 1.25)))


if __name__ == "__main__":
    serve(create_app()) if sys.argv[1:] == ["serve"] else main()
