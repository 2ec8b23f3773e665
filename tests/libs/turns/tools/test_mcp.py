"""Against the official SDK's server."""

import pytest
from aiohttp import web

from tests.libs.turns.tools.turns import play, version
from tests.support.mcp_server import mcp_shop
from tests.support.mock_server import Gate
from tests.support.tool_calls import call, script

SHIPPED = {"order": "A7", "status": "shipped"}
TRACK = call("orders_track", {"order": "A7"})
REGION = {"properties": {"region": {"type": "string", "x-mcp-header": "Region"}}}


@pytest.fixture(scope="module")
def running():
    with mcp_shop() as shop:
        yield shop


@pytest.fixture
def stateful(running):
    running.requests, running.orders, running.refuse = [], [], None
    return running


async def calls_of(outbound, server, url, *replies, timeout_ms=30_000):
    server.respond = script(*replies, "Done.")
    tools = [{"name": name, "mcp": url} for name in ("orders.track", "refund", "label", "careful", "absent")]
    tools += [
        {"name": "stock", "mcp": url, "parameters": REGION},
        {"name": "hang", "mcp": url, "timeout_ms": timeout_ms},
    ]
    turn = await play(outbound, server.url, version(*tools), secrets={"Authorization": "Bearer hunter2"}, run="RUN-1")
    assert turn.answer == "Done."
    return turn.tool_calls


@pytest.mark.parametrize("json_response", [False, True], ids=["sse", "json"])
@pytest.mark.parametrize("stateless_http", [False, True], ids=["stateful", "stateless"])
async def test_results_and_errors_come_from_every_kind_of_server(server, outbound, stateless_http, json_response):
    with mcp_shop(stateless_http=stateless_http, json_response=json_response) as shop:
        others = [call("refund"), call("label"), call("absent"), call("orders_track")]
        tracked, refused, label, absent, incomplete = await calls_of(outbound, server, shop.url, TRACK, others)
    assert (tracked.name, tracked.result, shop.orders) == ("orders.track", SHIPPED, ["A7"])
    assert refused.error.endswith("Too late for [redacted]")
    assert label.result == "Print this.\n[image]"
    assert "Unknown tool" in absent.error
    assert "order" in incomplete.error
    assert [method for method, _ in shop.requests] == ["POST"] * 7 + ["DELETE"] * (not stateless_http)
    assert all(headers["Runjury-Run"] == "RUN-1" for _, headers in shop.requests)
    assert len({headers["Idempotency-Key"] for _, headers in shop.requests[2:7]}) == 5


async def test_a_server_with_no_handshake_is_spoken_to_in_the_newer_protocol(server, outbound, stateful):
    stateful.refuse = lambda headers: headers.get("MCP-Protocol-Version") != "2026-07-28" and 400
    made = await calls_of(outbound, server, stateful.url, TRACK, call("stock", {"region": "Zürich"}))
    assert [one.result for one in made] == [SHIPPED, "3 left in Zürich"]


async def test_a_session_that_the_server_forgot_is_opened_anew(server, outbound, stateful):
    stateful.refuse = lambda headers: len(stateful.requests) == 4 and 404
    made = await calls_of(outbound, server, stateful.url, TRACK, TRACK)
    assert ([one.result for one in made], stateful.orders) == ([SHIPPED] * 2, ["A7"] * 2)
    assert len({headers.get("Mcp-Session-Id") for _, headers in stateful.requests} - {None}) == 2


async def test_the_calls_of_a_round_wait_for_a_silent_server_once(server, shop, outbound):
    shop.respond = lambda received: Gate().passed({})
    made = await calls_of(outbound, server, shop.url, [call("hang")] * 8, timeout_ms=200)
    assert (["timed out" in one.error for one in made], len(shop.received) <= 1) == ([True] * 8, True)


async def test_a_tool_that_pings_its_client_is_answered(server, outbound, stateful):
    [made] = await calls_of(outbound, server, stateful.url, call("careful"))
    assert made.result == "You are there."


async def test_a_tool_that_hangs_times_out(server, outbound, stateful):
    _, made = await calls_of(outbound, server, stateful.url, TRACK, call("hang"), timeout_ms=100)
    assert "timed out after 100 ms (timeout_ms). It may have acted" in made.error


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (lambda: web.Response(text="<html>"), "not an MCP message: <html>"),
        (lambda: web.Response(text=": hello\n\n", content_type="text/event-stream"), "ended without a result"),
        (lambda: web.json_response({"jsonrpc": "2.0", "id": 1, "error": {"message": "Closed"}}), "error: Closed"),
    ],
)
async def test_an_address_that_is_no_mcp_server_gives_an_error_that_says_so(server, shop, outbound, reply, words):
    shop.respond = lambda received: reply()
    [made] = await calls_of(outbound, server, shop.url, TRACK)
    assert made.error.endswith(words)
