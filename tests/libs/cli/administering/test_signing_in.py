import socket
import webbrowser

import httpx
import pytest

import runjury
from tests.support import provider
from tests.support.mock_server import MockServer
from tests.support.people import ADMIN, PASSWORD


def test_a_login_is_kept_for_its_server_alone_until_logout_revokes_it(terminal, team, server, tmp_path):
    login = f"login --organization {team.identifier} --email {ADMIN}"
    assert "runjury login --server" in terminal.refusal("whoami")
    assert "RUNJURY_API_KEY" not in terminal.refusal(login, "not the password\n")
    assert "no line for it on standard input" in terminal.refusal(login)

    shown = terminal(f"{login} --json", f"{PASSWORD}\n").output
    [file] = (tmp_path / "config/runjury/tokens").iterdir()
    first = file.read_text().strip()
    assert (file.stat().st_mode & 0o777, first in shown, PASSWORD in shown) == (0o600, False, False)
    assert terminal.json("whoami")["role"] == "admin"
    assert terminal.json("whoami", RUNJURY_API_KEY=team.api.key)["key"] == team.api.key_id
    assert len(team.admin.items("/v1/sessions")) == 1
    with runjury.Client(f"{server.url}/v1/") as client:
        assert client.runs() == []
    with MockServer() as other:
        assert "needs a key" in terminal.refusal(f"whoami --server {other.url}")
        assert not other.received

    terminal.login(team.identifier)
    assert "refused the key in RUNJURY_API_KEY" in terminal.refusal("whoami", RUNJURY_API_KEY=first)
    assert "Signed out" in terminal("logout", RUNJURY_API_KEY=team.api.key).stdout
    assert (file.exists(), team.admin.items("/v1/tokens")) == (False, [])
    assert "not signed in" in terminal("logout").stdout


def test_a_person_makes_and_revokes_tokens_and_changes_their_password(admin, team):
    made = admin.json("tokens create notebook --expires 2h")
    assert admin.json("whoami", RUNJURY_API_KEY=made["token"])["name"] == ADMIN
    assert "--expires: a token cannot outlive" in admin.refusal("tokens create forever --expires none")
    assert made["token"] not in admin.refusal(f"tokens revoke {made['token']}")
    assert "notebook" in admin("tokens list").stdout
    assert "Not confirmed" in admin.refusal(f"tokens revoke {made['id']}")
    admin(f"tokens revoke {made['id']} --yes")
    [own] = admin.json("tokens list")["items"]
    [session] = admin.json("sessions list")["items"]
    admin(f"sessions end {session['id']}")
    assert admin("sessions list").stdout == "There are none.\n"

    assert "current_password: is wrong" in admin.refusal("password", "a wrong one\nanother password\n")
    admin("password", f"{PASSWORD}\n a new password \n")
    admin(f"tokens revoke {own['id']} --yes")
    assert "refused the token of `runjury login`" in admin.refusal("whoami")
    admin.login(team.identifier, password=" a new password ")


@pytest.fixture
def port(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    monkeypatch.setattr(provider, "CALLBACK", f"http://127.0.0.1:{port}/callback")
    return port


def test_a_person_signs_in_at_the_provider_that_an_admin_has_set(admin, team, port, monkeypatch):
    def browse(url):
        query = issuer.authorize(url, "ada", email="ada@example.com", email_verified=True)
        assert httpx.get(provider.CALLBACK, params={"code": "stray", "state": "another"}).status_code == 404
        httpx.get(provider.CALLBACK, params=answer(query)).raise_for_status()

    def answer(query):
        return {"state": query["state"], "error": "access_denied"} if denying else query

    monkeypatch.setattr(webbrowser, "open", browse)
    login = f"login --openid --organization {team.identifier} --port {port}"
    with provider.Provider() as issuer:
        setting = "identity-provider set --issuer {issuer} --client-id {client_id} --client-secret"
        admin(setting.format(**issuer.spec), issuer.spec["client_secret"])
        assert admin.json("identity-provider set --viewer-domains example.com")["has_client_secret"]
        assert issuer.url in admin("identity-provider show").stdout
        assert "did not refuse the client" in admin("identity-provider test").stdout
        denying = True
        assert "refused: access_denied" in admin.refusal(login)
        denying = False
        assert "Signed in as ada@example.com, viewer" in admin(login).stdout
    admin.refusal("identity-provider remove --yes")
    admin("identity-provider remove --yes", RUNJURY_API_KEY=team.admin.key)
    team.admin.refusal(404, "GET", "/v1/identity-provider")
