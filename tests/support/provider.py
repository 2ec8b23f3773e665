"""An OpenID provider on loopback: oidc-provider-mock, which is built on Authlib."""

import threading
from urllib.parse import parse_qsl, urlsplit

import flask
import httpx
import oidc_provider_mock
from authlib.oauth2.rfc7636 import create_s256_code_challenge
from werkzeug.serving import make_server

from tests.support.api import NO_TLS

CALLBACK = "http://127.0.0.1:53682/callback"
"""Nothing listens there. The tests read the redirect, and do not follow it."""


class Provider:
    """`edits` maps a path to a function that changes its JSON reply. `spec` is a registered client's."""

    def __init__(self, checks_pkce=True):
        """That check comes before the mock's own of the client, and so hides its answer."""
        self._checks_pkce = checks_pkce

    def __enter__(self):
        self.edits, self._challenges = {}, {}
        app = oidc_provider_mock.app(require_client_registration=True, require_nonce=True)
        if self._checks_pkce:
            app.before_request(self._check_pkce)
        app.after_request(self._after)
        self._server = make_server("127.0.0.1", 0, app, threaded=True)
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.02,))
        self._thread.start()
        self.url = f"http://localhost:{self._server.server_port}"
        self.http = httpx.Client(base_url=self.url, verify=NO_TLS)
        self.spec = self.register()
        return self

    def __exit__(self, *exception):
        self.http.close()
        self._server.shutdown()
        self._thread.join()
        self._server.server_close()

    def register(self, method="client_secret_basic"):
        body = {"redirect_uris": [CALLBACK], "token_endpoint_auth_method": method}
        client = self.http.post("/oauth2/clients", json=body).json()
        return {"issuer": self.url, "client_id": client["client_id"], "client_secret": client["client_secret"]}

    def authorize(self, url, subject, **claims):
        """What a browser does. Returns the query with which it is sent back."""
        self.http.put(f"/users/{subject}", json=claims).raise_for_status()
        back = self.http.post(url, data={"sub": subject}).headers["location"]
        assert back.startswith(CALLBACK)
        return dict(parse_qsl(urlsplit(back).query))

    def _check_pkce(self):
        """The mock itself ignores PKCE."""
        form = flask.request.form
        if "code" in form and self._challenges.get(form["code"]) != create_s256_code_challenge(form["code_verifier"]):
            return {"error": "invalid_grant"}, 400
        return None

    def _after(self, response):
        request = flask.request
        if request.args.get("code_challenge_method") == "S256":
            code = dict(parse_qsl(urlsplit(response.location).query))["code"]
            self._challenges[code] = request.args["code_challenge"]
        edit = self.edits.get(request.path)
        return flask.make_response(edit(response.json)) if edit else response
