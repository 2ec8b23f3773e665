import asyncio

import pytest
from aiohttp import web

from tests.libs.models.calls import ask, failure_of


def error(status, message="No", headers=None, **codes):
    return web.json_response({"error": {"message": message, **codes}}, status=status, headers=headers)


@pytest.mark.parametrize(
    ("status", "message", "outage"),
    [
        (401, "Incorrect API key provided", True),
        (402, "Insufficient credits", True),
        (403, "Forbidden", True),
        (400, "API key not valid. Please pass a valid API key.", True),
        (400, "Your credit balance is too low to access the API.", True),
        (500, "Oops", True),
        (503, "Loading model", True),
        (529, "Overloaded", True),
        (400, "Invalid schema for function 'refund'", False),
        (403, "This model requires moderation. Your input was flagged", False),
        (404, "No such model", False),
        (429, "Request too large for this model on tokens per min", False),
    ],
)
async def test_a_failure_is_an_outage_unless_the_request_caused_it(server, outbound, status, message, outage):
    server.respond = lambda received: error(status, message)
    assert (await failure_of(ask(outbound, server.url))).outage is outage


async def test_a_judge_that_is_not_found_is_an_outage(server, outbound):
    server.respond = lambda received: error(404)
    assert (await failure_of(ask(outbound, server.url, repeatable=True))).outage


async def test_silence_is_an_outage(server, outbound):
    server.respond = lambda received: asyncio.sleep(60)
    assert (await failure_of(ask(outbound, server.url, timeout_ms=50))).outage


async def test_a_failure_keeps_the_providers_code_and_retry_after(server, outbound):
    server.respond = lambda received: error(429, code="insufficient_quota", headers={"Retry-After": "86400"})
    failure = await failure_of(ask(outbound, server.url))
    assert (failure.codes.code, failure.retry_after, failure.outage) == ("insufficient_quota", 86400, True)
