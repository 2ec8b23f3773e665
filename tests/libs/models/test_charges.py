"""Which attempts are put on the charge that `admit` gives."""

import asyncio

from aiohttp import web

from runjury_base.usage import Usage
from tests.libs.models.calls import ask, failure_of, in_order
from tests.support.mock_server import Gate


class Charge(list):
    async def admit(self):
        return self

    def __bool__(self):
        return True

    def open(self, connection, *, generates):
        self.append("open")

    def void(self):
        self.append("void")

    def settle_call(self, usage):
        self.append(usage)


async def test_an_attempt_that_is_refused_is_free_and_the_one_that_is_answered_is_charged(outbound, server):
    server.respond, charge = in_order(web.Response(status=429, headers={"Retry-After": "0"}), "Hello."), Charge()
    await ask(outbound, server.url, admit=charge.admit, input_price=1000, output_price=2000)
    assert charge == ["open", "void", "open", Usage(input_tokens=11, output_tokens=7, cost=0.025)]


async def test_an_attempt_that_is_never_sent_is_free(outbound, server):
    charge = Charge()
    await failure_of(ask(outbound, server.url, admit=charge.admit, headers={"x": "a\nb"}))
    assert charge == ["open", "void"]


async def test_an_attempt_that_is_cancelled_is_charged_with_unknown_tokens(outbound, server):
    server.respond, charge = lambda received: Gate().passed("Never."), Charge()
    call = asyncio.create_task(ask(outbound, server.url, admit=charge.admit))
    while not server.received:
        await asyncio.sleep(0.005)
    call.cancel()
    await asyncio.wait([call])
    assert charge == ["open", Usage()]
