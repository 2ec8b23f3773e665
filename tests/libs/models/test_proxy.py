"""Calls through a proxy, and to a server of a private authority. Names are made up, and only loopback is reached."""

import asyncio
import base64
import ssl
from contextlib import aclosing, asynccontextmanager, closing

import pytest
from aiohttp import web
from aiohttp.abc import AbstractResolver

from runjury_base.limits import Limits
from runjury_kit.settings import SetupError, load_settings
from runjury_models.http.policy import AddressPolicy
from runjury_models.http.session import PolicedSession, trusting
from runjury_models.outbound import Outbound
from tests.e2e.secured.broker import write_identity
from tests.libs.models.calls import ask, failure_of
from tests.support.balancer import copy
from tests.support.mock_server import completion

OUTSIDE = "model.example"


class InnerNames(AbstractResolver):
    """The name server of a closed network."""

    async def resolve(self, host, port=0, family=0):
        if host != "inner.example":
            raise OSError("No such name.")
        return [{"hostname": host, "host": "127.0.0.1", "port": port, "family": 2, "proto": 0, "flags": 0}]

    async def close(self):
        pass


@pytest.fixture
def certificate(tmp_path):
    return write_identity(tmp_path / "model.pem", OUTSIDE)


@pytest.fixture
async def secure_port(certificate):
    async def answer(_request):
        return web.json_response(completion("Hello."))

    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate.with_suffix(".both"))
    app = web.Application()
    app.router.add_post("/{path:.*}", answer)
    await (runner := web.AppRunner(app, shutdown_timeout=0.05)).setup()
    await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=tls).start()
    yield runner.addresses[0][1]
    await runner.cleanup()


@asynccontextmanager
async def through_a_proxy(port, password="hunter2", **policy):
    """Gives a client, and the hosts that the proxy was asked for. The proxy leads each to `port`."""
    asked = []

    async def tunnel(reader, writer):
        with closing(writer):
            head = await reader.readuntil(b"\r\n\r\n")
            asked.append(head.split()[1].decode())
            if base64.b64encode(b"me:hunter2") not in head:
                writer.write(b"HTTP/1.1 407 Who\r\n\r\n")
                return
            their_reader, their_writer = await asyncio.open_connection("127.0.0.1", port)
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
            await asyncio.gather(copy(reader, their_writer), copy(their_reader, writer))

    with closing(await asyncio.start_server(tunnel, "127.0.0.1", 0)) as proxy:
        url = f"http://me:{password}@127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
        async with aclosing(Outbound(AddressPolicy(proxy=url, **policy), Limits(), resolver=InnerNames())) as outbound:
            yield outbound, asked


async def test_an_outside_host_is_reached_through_a_proxy_that_is_itself_on_a_private_address(secure_port, certificate):
    async with through_a_proxy(secure_port, ca_file=certificate) as (outbound, asked):
        assert (await ask(outbound, f"https://{OUTSIDE}/v1")).text == "Hello."
    assert asked == [f"{OUTSIDE}:443"]


@pytest.mark.parametrize("host", ["127.0.0.1", "inner.example", "[::ffff:127.0.0.1]"])
async def test_the_proxy_is_no_way_around_the_policy(secure_port, host):
    async with through_a_proxy(secure_port) as (outbound, asked):
        assert "RUNJURY_ALLOWED_NETWORKS" in str(await failure_of(ask(outbound, f"https://{host}:{secure_port}/v1")))
    assert asked == []


@pytest.mark.parametrize("host", ["unknown", "unknown.internal", "a.localhost.", "0x7f.0x1"])
async def test_the_proxy_is_not_asked_for_a_name_that_cannot_be_public(secure_port, host, monkeypatch):
    monkeypatch.setattr("runjury_models.throttle.attempts.FIRST_BACKOFF_SECONDS", 0.001)
    async with through_a_proxy(secure_port) as (outbound, asked):
        await failure_of(ask(outbound, f"https://{host}/v1"))
    assert asked == []


async def test_a_number_that_a_proxy_may_read_as_a_private_address_is_not_public():
    """No connection is made."""

    class Octal(InnerNames):
        async def resolve(self, host, port=0, family=0):
            return [{"host": "8.0.0.1"}]

    async with aclosing(PolicedSession(AddressPolicy(), Octal())) as session:
        assert [await session._is_public(host) for host in (OUTSIDE, "010.0.0.1")] == [True, False]


async def test_a_known_host_does_not_wait_for_a_silent_name_server(secure_port, certificate, monkeypatch):
    monkeypatch.setattr("runjury_models.http.session._NAME_SECONDS", 0)
    async with through_a_proxy(secure_port, ca_file=certificate) as (outbound, _):
        await ask(outbound, f"https://{OUTSIDE}/v1")
        monkeypatch.setattr(InnerNames, "resolve", lambda *_: asyncio.Future())
        assert (await asyncio.wait_for(ask(outbound, f"https://{OUTSIDE}/v1"), 30)).text == "Hello."


async def test_an_allowed_inner_host_is_called_directly(secure_port, certificate):
    async with through_a_proxy(secure_port, allow_private=True, ca_file=certificate) as (outbound, asked):
        assert (await ask(outbound, f"https://127.0.0.1:{secure_port}/v1")).text == "Hello."
    assert asked == []


@pytest.mark.parametrize(("password", "cause"), [("hunter2", "RUNJURY_CA_FILE"), ("hunter3", "proxy answered 407")])
async def test_a_failure_names_its_cause_and_not_the_password(secure_port, password, cause):
    async with through_a_proxy(secure_port, password) as (outbound, _):
        words = str(await failure_of(ask(outbound, f"https://{OUTSIDE}/v1")))
    assert cause in words
    assert "hunter" not in words


def test_settings_that_cannot_work_are_named(monkeypatch, tmp_path):
    monkeypatch.setenv("RUNJURY_PROXY_URL", "socks5://me:hunter2@proxy:1080")
    with pytest.raises(SetupError, match="RUNJURY_PROXY_URL: must be http") as refusal:
        load_settings()
    assert "hunter2" not in str(refusal.value)
    with pytest.raises(SetupError, match="RUNJURY_CA_FILE cannot be read"):
        trusting(tmp_path / "absent.pem")
