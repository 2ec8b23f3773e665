"""The policy at connection time. Only loopback is ever given to a session; other addresses stop at the resolver."""

import socket
from contextlib import AsyncExitStack, aclosing, suppress
from ipaddress import ip_network
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.abc import AbstractResolver

from runjury_base.limits import Limits
from runjury_kit.service import SharedResources
from runjury_kit.settings import Settings
from runjury_models.http.policy import AddressPolicy
from runjury_models.http.session import AddressRefused, AllowedResolver
from runjury_models.outbound import CallFailed, Outbound
from runjury_models.process import outbound_of
from tests.libs.models.calls import ask, failure_of
from tests.support.mock_server import MockServer, completion


class FakeResolver(AbstractResolver):
    def __init__(self, *addresses):
        self.addresses = addresses

    async def resolve(self, host, port=0, family=socket.AF_INET):
        if not self.addresses:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        common = {"hostname": host, "port": port, "family": socket.AF_INET, "proto": 0, "flags": 0}
        return [{**common, "host": address} for address in self.addresses]

    async def close(self):
        self.addresses = ()


def outbound_with(policy, *addresses):
    return aclosing(Outbound(policy, Limits(), resolver=FakeResolver(*addresses)))


async def test_only_the_allowed_addresses_of_a_name_are_kept():
    resolver = AllowedResolver(AddressPolicy(), FakeResolver("10.0.0.1", "93.184.216.34", "169.254.1.1"))
    assert [result["host"] for result in await resolver.resolve("mixed.test")] == ["93.184.216.34"]


async def test_a_name_with_only_a_link_local_address_does_not_resolve():
    with pytest.raises(AddressRefused, match="link-local"):
        await AllowedResolver(AddressPolicy(allow_private=True), FakeResolver("169.254.1.1")).resolve("inner.test")


@pytest.mark.parametrize("host", ["127.0.0.1", "[::ffff:127.0.0.1]", "model.test"])
async def test_loopback_is_refused_at_once_as_a_literal_or_behind_a_name(server, host):
    async with outbound_with(AddressPolicy(), "127.0.0.1") as outbound:
        failure = await failure_of(ask(outbound, server.url.replace("127.0.0.1", host)))
    assert "RUNJURY_ALLOWED_NETWORKS" in str(failure)
    assert "attempts" not in str(failure)
    assert server.received == []


async def test_a_name_in_a_listed_network_is_called(server):
    async with outbound_with(AddressPolicy([ip_network("127.0.0.1/32")]), "127.0.0.1") as outbound:
        assert (await ask(outbound, server.url.replace("127.0.0.1", "model.test"))).text == "Hello."


async def test_a_name_that_moves_after_it_was_allowed_is_checked_again(server):
    server.respond = lambda received: web.json_response(completion("Hi"), headers={"Connection": "close"})
    resolver, url = FakeResolver("127.0.0.1"), server.url.replace("127.0.0.1", "model.test")
    async with aclosing(Outbound(AddressPolicy([ip_network("127.0.0.1/32")]), Limits(), resolver=resolver)) as outbound:
        await ask(outbound, url)
        resolver.addresses = ("127.0.0.2",)
        outbound.sender._session._direct.connector.clear_dns_cache()
        assert "RUNJURY_ALLOWED_NETWORKS" in str(await failure_of(ask(outbound, url)))


@pytest.mark.parametrize(("embedded", "listed", "called"), [(True, [], 1), (False, [], 0), (False, ["127.0.0.1"], 1)])
async def test_a_process_calls_loopback_when_embedded_or_told_to(server, embedded, listed, called):
    settings = Settings(allowed_networks=[ip_network(one) for one in listed])
    async with AsyncExitStack() as stack:
        outbound = await outbound_of(
            SimpleNamespace(settings=settings, embedded=embedded, shared=SharedResources(stack))
        )
        with suppress(CallFailed):
            await ask(outbound, server.url)
    assert len(server.received) == called


async def test_an_unknown_host_is_named():
    async with outbound_with(AddressPolicy()) as outbound:
        failure = await failure_of(ask(outbound, "http://model.test", timeout_ms=150))
    assert str(failure) == "The call to model.test failed after 4 attempts: the host name could not be resolved"


async def test_a_cookie_is_not_sent_back(server):
    server.respond = lambda received: web.json_response(completion("Hi"), headers={"Set-Cookie": "session=1"})
    async with outbound_with(AddressPolicy(allow_private=True), "127.0.0.1") as outbound:
        for _ in range(2):
            await ask(outbound, server.url.replace("127.0.0.1", "model.test"))
    assert "Cookie" not in server.received[1].headers


async def test_a_proxy_in_the_environment_is_not_used(server, outbound, monkeypatch):
    with MockServer() as proxy:
        for name in ("http_proxy", "HTTP_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        await ask(outbound, server.url)
    assert (len(server.received), proxy.received) == (1, [])
