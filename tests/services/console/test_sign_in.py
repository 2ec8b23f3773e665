"""Who gets in, and which forms are taken."""

import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from tests.services.console.crawling import signed_in
from tests.services.console.parsing import Parsed, button_on, form_on, text_of
from tests.support.api import NO_TLS, eventually
from tests.support.deployments import free_ports
from tests.support.people import ADMIN, PASSWORD
from tests.support.provider import Provider


@pytest.fixture
def stranger(server):
    return httpx.Client(base_url=server.url, verify=NO_TLS)


def test_a_wrong_password_keeps_the_address_and_not_the_password(stranger, team):
    typed = {"email": ADMIN, "password": "not the password", "organization": team.identifier}
    reply = form_on(stranger, "/sign-in").send(typed)
    assert f'value="{ADMIN}"' in reply.text
    assert "not the password" not in reply.text
    assert stranger.get("/").headers["location"] == "/sign-in"


@pytest.mark.parametrize(("asked", "target"), [("/runs?a=b", "/runs?a=b"), ("//example.com", "/"), ("/\\a", "/")])
def test_signing_in_leads_only_to_a_page_of_the_console(stranger, team, asked, target):
    form = form_on(stranger, str(httpx.URL("/sign-in", params={"next": asked})))
    reply = form.send({"email": ADMIN, "password": PASSWORD, "organization": team.identifier})
    assert reply.headers["location"] == target
    assert "HttpOnly" in reply.headers["set-cookie"]


@pytest.mark.parametrize(
    ("headers", "secure"),
    [
        ({"Origin": "https://runjury.example.com"}, True),
        ({"X-Forwarded-Proto": "https"}, True),
        ({"Origin": "http://runjury.example.com"}, False),
    ],
)
def test_a_session_begun_over_tls_is_never_sent_without_it(stranger, team, headers, secure):
    form = form_on(stranger, "/sign-in")
    stranger.headers.update(headers)
    reply = form.send({"email": ADMIN, "password": PASSWORD, "organization": team.identifier})
    assert reply.headers["set-cookie"].startswith("runjury_session=")
    assert ("Secure" in reply.headers["set-cookie"]) is secure


@pytest.mark.filterwarnings("ignore:get_jwt_config")
def test_single_sign_on_is_set_up_in_the_console_and_lets_a_viewer_in(server, stranger, team):
    back = f"{server.url}/sign-in/openid/{team.identifier}"
    with Provider() as provider:
        client = provider.http.post("/oauth2/clients", json={"redirect_uris": [back]}).json()
        typed = {name: client[name] for name in ("client_id", "client_secret")}
        typed |= {"issuer": provider.url, "viewer_domains": "example.com"}
        assert form_on(signed_in(server, team), "/settings/sign-in").send(typed).status_code == 303

        leaving = form_on(stranger, "/sign-in?next=/runs").send({"organization": team.identifier}, intent="openid")
        provider.http.put("/users/1", json={"email": "reader@example.com", "email_verified": True})
        returning = provider.http.post(Parsed(leaving.text).values("a", "href")[0], data={"sub": "1"})
        assert "not begun in this browser" in httpx.get(returning.headers["location"]).text
        assert stranger.get(returning.headers["location"]).headers["location"] == "/runs"
    assert "reader@example.com Viewer" in text_of(stranger.get("/runs"))


def test_a_form_needs_the_token_of_this_very_browser(server, team):
    one, other = signed_in(server, team), signed_in(server, team)
    form = form_on(one, "/settings/retention")
    foreign = dict(form_on(other, "/settings/retention").fields)["csrf"]
    assert [form.send({"retention_days": "1"}, csrf=token).status_code for token in ("", foreign)] == [403, 403]
    assert team.api.get("/v1/settings")["retention_days"] == 90


def test_signing_out_ends_the_session_itself(server, team):
    client = signed_in(server, team)
    token = client.cookies["runjury_session"]
    button_on(client, "/", "/sign-out").send()
    assert httpx.get(f"{server.url}/v1/me", headers={"Authorization": f"Bearer {token}"}).status_code == 401


def test_the_theme_is_remembered(server, team):
    client = signed_in(server, team)
    assert button_on(client, "/runs", "/theme").send().headers["location"] == "/runs"
    assert 'data-theme="light"' in client.get("/").text


@pytest.mark.long
def test_as_a_process_of_its_own_it_needs_only_the_gateways_address(server, team):
    (port,) = free_ports(1)
    command = [Path(sys.executable).with_name("runjury"), "service", "console", "--port", str(port)]
    console = SimpleNamespace(url=f"http://127.0.0.1:{port}")

    def is_ready():
        try:
            return httpx.get(f"{console.url}/readyz", verify=NO_TLS).is_success
        except (httpx.ConnectError, httpx.ReadTimeout):  # It listens before its templates are compiled.
            return False

    with subprocess.Popen(command, env={"RUNJURY_GATEWAY_URL": server.url}) as process:
        try:
            eventually(is_ready)
            client = signed_in(console, team)
            assert "No agent yet" in text_of(client.get("/agents"))
            assert "There is no page" in text_of(client.get("/nowhere", headers={"Accept": "text/html"}))
        finally:
            process.kill()
