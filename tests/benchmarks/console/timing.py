"""Asks for every address in turn, on processes that have just started."""

import signal
import time
from contextlib import closing
from statistics import median
from types import SimpleNamespace
from typing import NamedTuple

from runjury_contracts.access.callers import DEFAULT_ORGANIZATION
from tests.benchmarks.comparing import require
from tests.benchmarks.console.addresses import DOWNLOADS, addresses
from tests.services.console.crawling import signed_in

_REFUSAL = b'role="alert" tabindex'
"""A filter that the API refuses gives a quick page with status 200."""


class Timed(NamedTuple):
    group: str
    address: str
    first_ms: float
    later_ms: list[float]

    @property
    def median_ms(self):
        return median(self.later_ms)

    @property
    def worst_ms(self):
        return max(self.later_ms)


def time_pages(deployment, filled, repeats):
    console = SimpleNamespace(url=deployment.url_of("console"))
    with closing(signed_in(console, SimpleNamespace(identifier=DEFAULT_ORGANIZATION))) as client:
        groups = addresses(client, deployment.api, filled)
        # Finding the addresses has compiled the templates and filled whatever caches there are.
        for name in deployment.ports:
            deployment.kill(name, signal.SIGTERM)
        deployment.revive()
        pages = [address for address, group in groups.items() if group != DOWNLOADS]
        taken = _rounds(client, pages, repeats) | _rounds(client, sorted(groups.keys() - pages), repeats)
    return [Timed(groups[address], address, first, later) for address, (first, *later) in taken.items()]


def _rounds(client, listed, repeats):
    """In rounds, so that a busy spell of the machine does not fall on one page alone."""
    taken = {address: [] for address in listed}
    for address in listed * (1 + repeats):
        began = time.perf_counter()
        reply = client.get(address)
        taken[address].append(1000 * (time.perf_counter() - began))
        require(f"The status of {address}", reply.status_code, 200)
        require(f"{address} shows a refusal", _REFUSAL in reply.content, address.startswith("/sign-in/openid/"))
    return taken
