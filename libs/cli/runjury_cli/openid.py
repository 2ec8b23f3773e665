"""Signing in at the identity provider, which sends the browser back to a port on loopback (RFC 8252)."""

import queue
import threading
import webbrowser
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from runjury_cli.api import BlockingApi
from runjury_cli.exits import tell
from runjury_cli.inputs import given, usage_error
from runjury_cli.output import Json

_FLOW_SECONDS = 600


def sign_in(api: BlockingApi, organization: str, port: int, *, open_browser: bool) -> Json:
    """Returns the session."""
    returned: queue.Queue[dict[str, str]] = queue.Queue()

    class Return(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            query = _query_of(self.path)
            # Any page in the browser can call this port. Only the provider knows the state.
            ours = "state" in query and query["state"] == state
            self.send_response(200 if ours else 404)
            self.send_header("Content-Type", "text/plain")
            self.end_headers()
            if ours:
                self.wfile.write(b"You can close this page. The terminal says whether you are signed in.\n")
                returned.put(query)

        def log_message(self, format: str, *arguments: object) -> None:
            """The request's line holds the code."""

    try:
        listener = ThreadingHTTPServer(("127.0.0.1", port), Return)
    except OSError as error:
        raise usage_error(f"Cannot listen on 127.0.0.1:{port}: {error.strerror}.") from None
    with listener:
        back = f"http://127.0.0.1:{listener.server_port}/callback"
        started = api.call(
            "POST", ("sessions", "openid", "start"), {"organization": organization, "redirect_uri": back}
        )
        url = started["url"]
        if not url.startswith(("https://", "http://")):
            raise usage_error("The identity provider's sign-in page is not a web address.")
        state = _query_of(url).get("state")
        threading.Thread(target=listener.serve_forever, args=[0.05], daemon=True).start()
        try:
            tell(f"Sign in at {url}")
            if open_browser:
                with suppress(webbrowser.Error):
                    webbrowser.open(url)
            query = returned.get(timeout=_FLOW_SECONDS)
        except queue.Empty:
            raise usage_error("Nobody signed in within ten minutes.") from None
        finally:
            listener.shutdown()
    if "code" not in query:
        raise usage_error(f"The identity provider refused: {query.get('error_description') or query.get('error')}")
    finishing = given(flow=started["flow"], code=query["code"], state=state, iss=query.get("iss"))
    return api.call("POST", ("sessions", "openid", "finish"), finishing)


def _query_of(url: str) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(url).query))
