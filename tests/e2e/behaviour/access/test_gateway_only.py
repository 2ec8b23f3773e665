"""The gateway is the only way to a service, and it signs nothing but the caller's own identity for a public route."""

import http.client
import re
from contextlib import closing

import httpx
import pytest

from runjury_contracts.access.callers import ALL_SCOPES, Caller
from runjury_embedded import folder
from runjury_kit.keyring import CALLER_HEADER, Keyring
from runjury_kit.web.catalogue import listed_routes
from tests.support.api import NO_TLS
from tests.support.deployments import Embedded

EVERYTHING = Caller(organization="default", key="KEY-1", scopes=ALL_SCOPES)


@pytest.fixture
def keyring(deployment):
    """The deployment's own, so that only the gateway's care stands between a header and a service."""
    embedded = isinstance(deployment, Embedded)
    return Keyring(folder.secret_key(deployment.data) if embedded else deployment.environment["RUNJURY_SECRET_KEY"])


def get_as_typed(deployment, path, headers):
    """Other clients would resolve the dots themselves."""
    with closing(http.client.HTTPConnection("127.0.0.1", httpx.URL(deployment.url).port, timeout=60)) as connection:
        connection.request("GET", path, headers=headers)
        reply = connection.getresponse()
        return reply.status, reply.read().decode()


def test_a_callers_own_signature_counts_for_nothing(deployment, api, keyring):
    signed = {CALLER_HEADER: keyring.sign(EVERYTHING, "GET", "/v1/keys")}

    assert get_as_typed(deployment, "/v1/keys", signed)[0] == 401
    api.with_new_key("read").refusal(403, "GET", "/v1/keys", headers=signed)


def test_no_path_leads_to_an_internal_route(deployment, api, keyring, agent, name):
    api.apply({"models": [{"identifier": name, "base_url": agent.url, "name": "mock", "api_key": f"secret-{name}"}]})
    internal = f"/internal/models/{name}/connection"
    escaped = internal.replace("/", "%2F")
    headers = {"Authorization": f"Bearer {api.key}", CALLER_HEADER: keyring.sign(EVERYTHING, "GET", internal)}
    paths = [internal, f"/{internal}", f"/v1{internal}", f"/v1/..{internal}", "/internal/agents"]
    for up in ("../..", "%2e%2e/%2E%2E", "..%2F..", "%252e%252e/%252e%252e", "..;/..;", "..%5C.."):
        paths += [f"/v1/models/{up}{internal}", f"/v1/models/{up}{escaped}"]
        # A service puts these names into the path of its own call to the registry.
        paths += [f"/v1/runs?evaluation={up}{internal}", f"/v1/evaluations/{up}{escaped}/rubrics"]

    for path in paths:
        status, body = get_as_typed(deployment, path, headers)
        assert (status, f"secret-{name}" in body) == (404, False), path


def test_no_port_answers_an_internal_route_without_a_signature(deployment):
    statuses = {}
    with httpx.Client(verify=NO_TLS) as client:
        for route in listed_routes():
            if route.path.startswith("/internal/"):
                url = deployment.url_of(route.service) + re.sub(r"\{.*?\}", "1", route.path)
                statuses[route.method, url] = client.request(route.method, url).status_code
    assert set(statuses.values()) == {404 if isinstance(deployment, Embedded) else 401}, statuses
