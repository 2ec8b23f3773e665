"""The real client against made-up providers, on a clock that skips every wait."""

import asyncio
import math
import random
import selectors

from runjury_base.limits import Limits
from runjury_contracts.agents.models import Connection
from runjury_models.failures import AttemptFailed
from runjury_models.http.policy import AddressPolicy
from runjury_models.outbound import CallFailed, Outbound
from tests.libs.models.calls import admit_all


class SkippingSelector(selectors.DefaultSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "a call waits, and nothing will wake it"
        self.now += timeout
        return []


def in_virtual_time(story, seed=0):
    random.seed(seed)
    clock = SkippingSelector()
    loop = asyncio.SelectorEventLoop(clock)
    loop.time = lambda: clock.now
    try:
        return loop.run_until_complete(story())
    finally:
        loop.close()


def now():
    return asyncio.get_running_loop().time()


def refusal(status=429, retry_after=None, **more):
    return AttemptFailed(f"HTTP {status}", status=status, repeat="always", retry_after=retry_after, **more)


class Provider:
    """Stands in for the network. `serve(body)` answers a request, or raises."""

    def __init__(self, serve):
        self.serve = serve
        self.arrivals = []
        self.in_flight = 0
        self.crowds = []

    async def send(self, method, url, data, headers, read):
        await asyncio.sleep(random.uniform(0.005, 0.015))
        self.arrivals.append(now())
        self.in_flight += 1
        self.crowds.append(self.in_flight)
        try:
            return await self.serve(data.decode().strip('"'))
        finally:
            self.in_flight -= 1

    def client(self):
        outbound = Outbound(AddressPolicy(), Limits())
        outbound.sender = self
        return outbound


def limited(limiter, *, retry_after=False, takes=0.05):
    async def serve(body):
        wait = limiter.wait(now())
        await asyncio.sleep(takes if wait is None else 0.01)
        if wait is not None:
            raise refusal(retry_after=math.ceil(wait) if retry_after else None)

    return Provider(serve)


async def call(outbound, body="", id="MOD-1", **fields):
    """The milliseconds that it took, or its failure."""
    connection = Connection(id=id, url="http://provider.test/v1", **fields)
    try:
        _, duration_ms = await outbound.post(connection, connection.url, body, None, admit=admit_all)
    except CallFailed as failure:
        return failure
    return duration_ms


async def play(outbound, cases, at_once=32, **fields):
    """As a run does. Returns the failures."""
    places = asyncio.Semaphore(at_once)

    async def one(number):
        async with places:
            return await call(outbound, str(number), **fields)

    ends = await asyncio.gather(*map(one, range(cases)))
    return [end for end in ends if isinstance(end, CallFailed)]
