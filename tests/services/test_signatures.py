"""Every route of every service behind the gateway, `/internal` too, answers only a call that was signed for it."""

import re
import time

import pytest

from runjury_contracts.access.callers import ALL_SCOPES, Caller
from runjury_embedded.platform import open_platform
from runjury_kit.keyring import CALLER_HEADER, SIGNATURE_SECONDS, Keyring
from runjury_kit.settings import Settings
from runjury_kit.transport import AppTransport
from runjury_kit.web.catalogue import listed_routes

CALLER = Caller(organization="default", key="KEY-1", scopes=ALL_SCOPES)
OURS = Keyring("ours")


@pytest.fixture(scope="module")
async def platform(tmp_path_factory):
    async with open_platform(tmp_path_factory.mktemp("data"), Settings(secret_key="ours")) as opened:
        yield opened


def forgeries(method, path, monkeypatch):
    _, *expiry_and_signature = OURS.sign(CALLER, method, path).split(".")
    other_claim = OURS.sign(CALLER.model_copy(update={"organization": "other"}), method, path).split(".")[0]
    long_ago = time.time() - SIGNATURE_SECONDS - 2
    with monkeypatch.context() as past:
        past.setattr("runjury_kit.keyring.time.time", lambda: long_ago)
        expired = OURS.sign(CALLER, method, path)
    claim, expiry, signature = expired.split(".")
    return {
        "unsigned": None,
        "another key": Keyring("theirs").sign(CALLER, method, path),
        "another path": OURS.sign(CALLER, method, f"{path}/1"),
        "another method": OURS.sign(CALLER, "POST" if method == "GET" else "GET", path),
        "another caller": ".".join([other_claim, *expiry_and_signature]),
        "expired": expired,
        "prolonged": f"{claim}.{int(expiry) + 3600}.{signature}",
        "garbage": "é.é.é",
    }


@pytest.mark.parametrize("service", sorted({route.service for route in listed_routes()} - {"gateway"}))
async def test_a_service_answers_only_a_call_that_was_signed_for_that_route_just_now(platform, service, monkeypatch):
    app = platform.app(service)
    transport = AppTransport(lambda: app)
    calls = [(one.method, re.sub(r"\{.*?\}", "1", one.path)) for one in listed_routes() if one.service == service]
    calls += [("POST", path) for path in app.direct]
    assert calls

    async def status(method, path, header):
        return (await transport.request(method, path, {CALLER_HEADER: header} if header else {})).status

    for method, path in calls:
        for kind, header in forgeries(method, path, monkeypatch).items():
            assert await status(method, path, header) == 401, f"{method} {path}: {kind}"
        assert await status(method, path, OURS.sign(CALLER, method, path)) != 401, f"{method} {path}"
