"""What each guarded route adds to a call, beside what the chat route adds: `make bench BENCH=protocols`.

One caller takes turns one after another, by each route in turn, so that all meet the same machine.
"""

import argparse
import json
import random
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

import aiohttp
import uvloop
from aiohttp import web

from tests.benchmarks.comparing import Target, machine, markdown, require, targets
from tests.benchmarks.mock_agent import CHUNK_CHARACTERS, END_OF_STREAM, events_of, json_response, reply_with, serve
from tests.benchmarks.processes import mock_agent, scratch, wait_until
from tests.benchmarks.product import counted, runjury_serve
from tests.benchmarks.prose import prose
from tests.support.api import unique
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


def cpu_ms(server):
    """Of its event loop, to the nanosecond. Unlike the clock, it does not count the wait for a busy machine."""
    return int(Path(f"/proc/{server.pid}/schedstat").read_text().split()[0]) / 1e6


async def added_by_each(server, mock_url, agents, shape, turns):
    """By figure and pair: the median time of a call less that of one straight to its model, and the median CPU time."""
    stream, earlier = shape
    history = [role(prose(at, size)) for at in range(earlier) for role, size in ((user, 60), (assistant, 600))]
    direct, through, cpu = (defaultdict(list) for _ in range(3))
    async with aiohttp.ClientSession(headers={"Authorization": f"Bearer {KEY}"}, raise_for_status=True) as session:
        for number in range(WARM_UP + turns):
            messages = [*history, user(prose(number, 60))]
            # Whatever the server still has to do for one call falls on the next, so the order changes too.
            for pair in random.Random(number).sample(PAIRS, len(PAIRS)):
                inbound, outbound = pair
                straight = request_in(outbound, "mock", messages, stream)
                direct[pair].append(await timed(session, mock_url, outbound, straight))
                guarded = request_in(inbound, agents[pair], messages, stream)
                before = cpu_ms(server)
                through[pair].append(await timed(session, server.url, inbound, guarded))
                cpu[pair].append(cpu_ms(server) - before)
    return {
        "Added p50": {pair: median(through[pair][WARM_UP:]) - median(direct[pair][WARM_UP:]) for pair in PAIRS},
        "CPU p50": {pair: median(cpu[pair][WARM_UP:]) for pair in PAIRS},
    }


def measure(server, api, mock_url, shape, turns):
    agents = {pair: unique("-to-".join(pair)) for pair in PAIRS}
    fields = {"fallback_reply": "No.", "live_checks": CHECKS}
    api.apply({"agents": [{"identifier": name, "model": pair[1], **fields} for pair, name in agents.items()]})
    figures = uvloop.run(added_by_each(server, mock_url, agents, shape, turns))
    wait_until(lambda: all(counted(api, name) == WARM_UP + turns for name in agents.values()), "Counting", every=0.5)
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=500, help="by each route, of each shape")
    turns = parser.parse_known_args()[0].turns
    with mock_agent(__spec__.name, "serve") as port, scratch() as folder, runjury_serve(folder) as (server, api):
        mock_url = f"http://127.0.0.1:{port}"
        models = [{"identifier": one, "protocol": one, "base_url": f"{mock_url}/v1", "name": "mock"} for one in PATHS]
        api.apply({"models": models})
        measured = [measure(server, api, mock_url, shape, turns) for shape in SHAPES.values()]
    print(f"{turns:,} turns by each route, on {machine()}. In ms, and over chat's.\n")
    wanted = []
    for figure in measured[0]:
        columns = [figures[figure] for figures in measured]
        rows = [[*pair, *(f"{one[pair]:.2f} ({one[pair] / one[CHAT]:.2f}×)" for one in columns)] for pair in PAIRS]
        print(markdown([f"{figure}: caller", "Model", *SHAPES], rows), end="\n\n")
        worst = max(one[pair] / one[CHAT] for one in columns for pair in PAIRS[1:])
        wanted.append(Target(f"Protocols: {figure} of the dearest route over chat's", worst, "at most", 1.25))
    print(targets(*wanted))


if __name__ == "__main__":
    serve(create_app()) if sys.argv[1:] == ["serve"] else main()
