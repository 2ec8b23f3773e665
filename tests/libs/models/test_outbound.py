import asyncio
import gzip
import json
import socket
from contextlib import aclosing

import pytest
from aiohttp import web

from runjury_base.limits import Limits
from runjury_models.http.policy import AddressPolicy
from runjury_models.outbound import Outbound
from runjury_models.throttle.attempts import MOST_ATTEMPTS
from tests.libs.models.calls import ask, delta, failure_of, in_order
from tests.support.mock_server import completion, event_stream


def busy(status=429, retry_after=None):
    return web.Response(status=status, text="Busy", headers={"Retry-After": retry_after} if retry_after else {})


def hang_up(received):
    received.raw.transport.close()
    return "Never sent"


async def break_off(received):
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(received.raw)
    await response.write(f"data: {json.dumps(delta(content='Half'))}\n\n".encode())
    received.raw.transport.close()
    return response


def stop_early(received):
    return event_stream(delta(content="Half"), done=False)


async def test_429_and_5xx_are_retried_and_each_attempt_is_admitted(server, outbound):
    server.respond = in_order(busy(429), busy(500), busy(503), "At last")
    sent_before = []

    async def admit():
        sent_before.append(len(server.received))

    assert (await ask(outbound, server.url, admit=admit)).text == "At last"
    assert sent_before == [0, 1, 2, 3]


async def test_retries_end_with_the_last_status(server, outbound):
    server.respond = lambda received: busy(503)
    failure = await failure_of(ask(outbound, server.url))
    assert (failure.status, len(server.received)) == (503, MOST_ATTEMPTS)
    assert str(failure).endswith("failed after 4 attempts: HTTP 503: Busy")


async def test_a_refusal_is_not_retried_and_gives_the_providers_words(server, outbound):
    server.respond = lambda received: web.json_response({"error": {"message": "No temperature"}}, status=400)
    failure = await failure_of(ask(outbound, server.url, repeatable=True))
    assert (failure.status, len(server.received)) == (400, 1)
    assert str(failure).endswith("HTTP 400: No temperature")


async def test_a_failure_to_connect_is_retried(outbound):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        failure = await failure_of(ask(outbound, f"http://127.0.0.1:{not_listening.getsockname()[1]}"))
    assert str(failure).endswith("after 4 attempts: could not connect: Connection refused")
    assert failure.status is None


async def test_a_failed_tls_handshake_is_not_retried(server, outbound):
    failure = await failure_of(ask(outbound, server.url.replace("http", "https")))
    assert "failed: the TLS handshake failed" in str(failure)


@pytest.mark.parametrize("retry_after", ["86400", "Fri, 31 Dec 9999 23:59:59 GMT", "9" * 400])
async def test_a_retry_after_that_is_too_long_gives_up_at_once(server, outbound, retry_after):
    server.respond = lambda received: busy(retry_after=retry_after)
    failure = await failure_of(ask(outbound, server.url))
    assert (failure.status, len(server.received)) == (429, 1)
    assert "too long to wait" in str(failure)


@pytest.mark.parametrize("retry_after", ["soon", "nan", "-5", "Wed, 21 Oct 2015 07:28:00 GMT"])
async def test_an_unreadable_or_past_retry_after_does_not_stop_the_retry(server, outbound, retry_after):
    server.respond = in_order(busy(retry_after=retry_after), "Now")
    assert (await ask(outbound, server.url)).text == "Now"


async def test_a_call_that_times_out_is_not_repeated(server, outbound):
    server.respond = lambda received: asyncio.sleep(60)
    failure = await failure_of(ask(outbound, server.url, timeout_ms=200))
    assert str(failure).endswith("failed: it timed out after 200 ms (timeout_ms)")


@pytest.mark.parametrize("fault", [hang_up, break_off, stop_early])
async def test_a_call_that_may_have_acted_is_repeated_only_if_repeatable(server, outbound, fault):
    server.respond = lambda received: fault(received) if len(server.received) <= 2 else "Whole"
    await failure_of(ask(outbound, server.url))
    assert len(server.received) == 1
    assert (await ask(outbound, server.url, repeatable=True)).text == "Whole"


@pytest.mark.parametrize("error", [TimeoutError(), ValueError("revoked"), ConnectionResetError()])
async def test_what_admit_raises_stops_a_retry_untouched_and_frees_the_place(server, outbound, error):
    server.respond = in_order(busy(), "Free")

    async def admit():
        if server.received:
            raise error

    with pytest.raises(type(error)) as raised:
        await ask(outbound, server.url, admit=admit, max_concurrency=1)
    assert raised.value is error
    assert (await ask(outbound, server.url, max_concurrency=1)).text == "Free"


async def test_waiting_in_the_queue_counts_neither_toward_the_deadline_nor_as_duration(server, outbound):
    first = asyncio.create_task(ask(outbound, server.url, max_concurrency=1, admit=lambda: asyncio.sleep(1.2)))
    second = asyncio.create_task(ask(outbound, server.url, max_concurrency=1, timeout_ms=1000))
    assert all(reply.duration_ms <= 1000 for reply in await asyncio.gather(first, second))


async def test_there_is_no_cap_on_calls_but_the_connections_own(server, outbound):
    everyone = asyncio.Barrier(120)

    async def when_all_are_here(received):
        await everyone.wait()
        return "Together"

    server.respond = when_all_are_here
    replies = await asyncio.gather(*(ask(outbound, server.url, timeout_ms=30_000) for _ in range(120)))
    assert {reply.text for reply in replies} == {"Together"}


async def test_a_redirect_is_not_followed(server, outbound):
    server.respond = lambda received: web.Response(status=307, headers={"Location": "/elsewhere"})
    failure = await failure_of(ask(outbound, server.url))
    assert "not followed: /elsewhere" in str(failure)
    assert len(server.received) == 1


async def test_a_reply_is_bounded_after_decompression(server):
    body = gzip.compress(json.dumps(completion("a" * 1_000_000)).encode())
    server.respond = lambda received: web.Response(body=body, headers={"Content-Encoding": "gzip"})
    async with aclosing(Outbound(AddressPolicy(allow_private=True), Limits(max_body_bytes=10_000))) as outbound:
        assert "RUNJURY_MAX_BODY_BYTES" in str(await failure_of(ask(outbound, server.url)))


async def test_a_reply_that_cannot_be_decompressed_fails_the_call(server, outbound):
    server.respond = lambda received: web.Response(body=b"not gzip at all", headers={"Content-Encoding": "gzip"})
    assert "failed" in str(await failure_of(ask(outbound, server.url)))


@pytest.mark.parametrize(
    "echo",
    [
        lambda words: web.json_response({"error": {"message": words}}, status=401),
        lambda words: web.Response(text=words, status=500),
        lambda words: web.Response(text=words),
        lambda words: web.Response(status=302, headers={"Location": words}),
        lambda words: {"error": words},
        lambda words: {"echo": words},
        lambda words: event_stream({"error": {"message": words}}),
    ],
)
async def test_secrets_that_the_provider_echoes_are_redacted(server, outbound, echo):
    server.respond = lambda received: echo("Bad Bearer sk-hush-1, that is sk-hush-1, for team-hush")
    headers = {"Authorization": "Bearer sk-hush-1", "X-Team": "team-hush"}
    failure = await failure_of(ask(outbound, server.url, headers=headers))
    assert "Bad [redacted], that is [redacted], for [redacted]" in str(failure)
    assert failure.__context__ is None


async def test_a_header_that_cannot_be_sent_fails_the_call_without_showing_it(server, outbound):
    failure = await failure_of(ask(outbound, server.url, headers={"X-Key": "hush\nhush"}))
    assert str(failure).endswith("the address or a header is not valid")
