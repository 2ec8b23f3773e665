import asyncio

import pytest
from aiohttp import web

from tests.libs.models.calls import HELLO, ask, delta, failure_of, in_order
from tests.support.mock_server import event_stream


@pytest.mark.parametrize(
    ("base", "path"),
    [
        ("", "/chat/completions"),
        ("/v1/", "/v1/chat/completions"),
        ("/d?api-version=1", "/d/chat/completions?api-version=1"),
    ],
)
async def test_the_route_is_added_to_the_base_url(server, outbound, base, path):
    await ask(outbound, server.url + base)
    assert server.received[0].path == path


async def test_only_the_given_parameters_and_headers_are_sent(server, outbound):
    await ask(
        outbound, server.url, parameters={"seed": 1}, headers={"X-Key": "k", "content-type": "application/x+json"}
    )
    [received] = server.received
    assert received.body == {"model": "small", "messages": HELLO, "seed": 1}
    assert (received.headers["X-Key"], received.headers.getall("Content-Type")) == ("k", ["application/x+json"])


async def test_a_reply_is_read_by_its_content_type_whatever_was_asked(server, outbound):
    server.respond = in_order("Whole", event_stream(delta(content="Stre"), delta(content="amed")))
    assert (await ask(outbound, server.url, parameters={"stream": True})).text == "Whole"
    assert (await ask(outbound, server.url)).text == "Streamed"


async def test_done_ends_a_stream_that_the_server_keeps_open(server, outbound):
    async def linger(received):
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream; charset=utf-8"})
        await response.prepare(received.raw)
        await response.write(event_stream(delta(content="Hi")).body)
        await asyncio.sleep(60)

    server.respond = linger
    assert (await ask(outbound, server.url, timeout_ms=20_000)).text == "Hi"


async def test_an_error_in_a_200_body_fails_with_the_status_that_it_names(server, outbound):
    server.respond = lambda received: {"error": {"message": "No credit", "code": 402}}
    failure = await failure_of(ask(outbound, server.url, repeatable=True))
    assert str(failure).endswith("failed: the model reported an error: No credit")
    assert failure.status == 402
