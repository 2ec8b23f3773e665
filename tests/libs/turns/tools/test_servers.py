from contextlib import aclosing
from dataclasses import replace

import pytest
from aiohttp import web

from runjury_base.limits import Limits
from runjury_base.problems import Unavailable
from runjury_checks.transcripts import ToolCall
from runjury_contracts.agents.models import Connection
from runjury_contracts.agents.tools import Tool
from runjury_models.http.policy import AddressPolicy
from runjury_models.outbound import Outbound
from runjury_turns.request import TurnRequest
from runjury_turns.tools.servers import MAY_HAVE_ACTED, ToolServers
from tests.libs.models.calls import admit_all, in_order
from tests.libs.turns.tools.turns import play, version
from tests.support.mock_server import Gate
from tests.support.tool_calls import call, results_in, script


def hang_up(received):
    received.raw.transport.close()
    return {}


@pytest.mark.parametrize("served_by", ["url", "mcp"])
async def test_a_tool_s_address_is_held_to_the_policy(shop, served_by):
    tool = Tool(name="track", **{served_by: shop.url})
    request = TurnRequest("TRN-1", "run", version(tool), None, Connection(id="M", url=shop.url), "KEY-1", "t", "Hi")
    async with aclosing(Outbound(AddressPolicy(), Limits())) as strict:
        served = await ToolServers(request, strict, admit_all, []).serve(tool, ToolCall(name="track"))
    assert ("RUNJURY_ALLOWED_NETWORKS" in served.error, shop.received) == (True, [])


@pytest.mark.parametrize("served_by", ["url", "mcp"])
async def test_a_redirect_is_not_followed_and_an_error_holds_no_secret(server, shop, outbound, served_by):
    server.respond = script(call("track"), "Sorry.")
    shop.respond = lambda received: web.Response(status=307, headers={"Location": "/to?key=hunter2-token"})
    agent = version({"name": "track", served_by: shop.url})
    turn = await play(outbound, server.url, agent, secrets={"Authorization": "Bearer hunter2-token"})
    assert turn.tool_calls[0].error.endswith("not followed: /to?key=[redacted]")
    assert [received.headers["Authorization"] for received in shop.received] == ["Bearer hunter2-token"]
    assert "hunter2" not in turn.model_dump_json() + str(server.received)


@pytest.mark.parametrize(
    ("respond", "timeout_ms", "words"),
    [
        (lambda received: web.Response(status=500, text="Oops."), 30_000, "HTTP 500: Oops. It may"),
        (lambda received: Gate().passed({}), 500, "timed out after 500 ms"),
        (hang_up, 30_000, "closed before a reply"),
        (lambda received: web.Response(text="x" * 200_001), 30_000, "RUNJURY_MAX_TEXT_CHARACTERS"),
    ],
)
async def test_a_call_that_may_have_acted_is_never_sent_again(server, shop, outbound, respond, timeout_ms, words):
    server.respond, shop.respond = script(call("refund"), call("refund"), "Sorry."), respond
    turn = await play(outbound, server.url, version({"name": "refund", "url": shop.url, "timeout_ms": timeout_ms}))
    assert (turn.answer, len(shop.received)) == ("Sorry.", 1)
    assert words in turn.tool_calls[0].error
    assert [result.endswith(MAY_HAVE_ACTED) for result in results_in(server.received[2])] == [True, True]


async def test_a_call_that_was_turned_away_may_be_sent_again(server, shop, outbound):
    server.respond = script(call("track"), call("track"), "Shipped.")
    shop.respond = in_order(web.Response(status=429), web.Response(status=404), web.Response(text="1.50\0"))
    turn = await play(outbound, server.url, version({"name": "track", "url": shop.url}))
    assert turn.tool_calls[0].error.endswith("after 2 attempts: HTTP 404")
    assert turn.tool_calls[1].result == "1.50\ufffd"


async def test_a_turn_that_is_taken_again_sends_the_same_keys_whatever_the_ids_and_the_order(server, shop, outbound):
    one, two = call("refund", {"order": 1}, id="a"), call("refund", {"order": 2}, id="b")
    server.respond = script(one, two, one, "Done.", {**two, "id": "c"}, {**one, "id": "d"}, "Done.")
    for _ in range(2):
        await play(outbound, server.url, version({"name": "refund", "url": shop.url}), run="RUN-1")
    keys = [received.headers["Idempotency-Key"] for received in shop.received]
    assert (len(set(keys[:3])), keys[3:]) == (3, [keys[1], keys[0]])
    assert {received.headers["Runjury-Run"] for received in shop.received} == {"RUN-1"}


@pytest.mark.parametrize("served_by", ["url", "mcp"])
async def test_a_result_that_echoes_a_secret_reaches_neither_the_model_nor_the_record(
    server, shop, outbound, served_by
):
    # As Go would escape it.
    echo = r'{"sent": ["Bearer hunter2\u0026co"], "hunter2&co": 1, "pin": 20481024, "next": "/?t=hunter2%26co"}'
    mcp = {"jsonrpc": "2.0", "result": {"protocolVersion": "2025-11-25", "content": [{"text": echo}]}}
    server.respond = script(call("debug"), "Done.")
    shop.respond = lambda received: mcp if served_by == "mcp" else web.Response(text=echo)
    secrets = {"Authorization": "Bearer hunter2&co", "X-Pin": "20481024", "X-Version": "1"}
    turn = await play(outbound, server.url, version({"name": "debug", served_by: shop.url}), secrets=secrets)
    blot = "[redacted]"
    assert turn.tool_calls[0].result == {"sent": [blot], blot: 1, "pin": blot, "next": f"/?t={blot}"}
    assert "hunter2" not in turn.model_dump_json() + str(server.received)


async def test_without_the_registry_a_caller_s_turn_goes_on_and_a_run_waits(shop, outbound):
    async def connection_to(address):
        raise Unavailable("The registry is down.")

    tool, model = Tool(name="track", url=shop.url), Connection(id="M", url=shop.url)
    live = TurnRequest("TRN-1", "live", version(tool), None, model, "KEY-1", "t", "Hi", connection_to=connection_to)
    served = await ToolServers(live, outbound, admit_all, []).serve(tool, ToolCall(name="track"))
    with pytest.raises(Unavailable):
        await ToolServers(replace(live, run="RUN-1"), outbound, admit_all, []).serve(tool, ToolCall(name="track"))
    assert ("was not called" in served.error, shop.received) == (True, [])
