"""Back-pressure at the port: what a process has no room for gets 503 at once, instead of a place in a queue."""

import time
from collections.abc import Mapping

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from runjury_base.problems import Refused
from runjury_kit.service import DirectEndpoint
from runjury_kit.settings import Settings
from runjury_kit.telemetry import metrics
from runjury_kit.web.errors import answer_with_problem

_FOR_OPERATORS = ("/healthz", "/readyz", "/metrics")


def overloaded(what: str, setting: str) -> Refused:
    """The refusal, which is counted. It is not logged: a flood of requests would become a flood of lines."""
    metrics.overload_refusals.add(1, {"reason": setting.removeprefix("max_")})
    return Refused(503, f"Runjury is overloaded: {what} (RUNJURY_{setting.upper()}). Try again shortly.")


class Admission:
    """It also times the requests that it lets in. Probes always pass, so that a busy process is not taken for dead."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._most_requests = app, settings.max_open_requests
        # A body that is too large by itself has to get as far as the refusal that says so.
        self._most_bytes = max(settings.max_open_bytes, 2 * settings.max_body_bytes)
        self._direct: Mapping[str, DirectEndpoint] = getattr(app, "direct", {})
        self._requests = self._bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] in _FOR_OPERATORS:
            await self._app(scope, receive, send)
        elif self._requests < self._most_requests:
            await self._serve(scope, receive, send)
        else:
            refusal = overloaded("too many requests are open", "max_open_requests")
            if direct := self._direct.get(scope["path"]):
                await direct.refuse(send, refusal)
            else:
                await (await answer_with_problem(Request(scope), refusal))(scope, receive, send)

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        began, held = time.monotonic(), 0

        async def weighed() -> Message:
            nonlocal held
            message = await receive()
            size = len(message.get("body", b""))
            if self._bytes + size > self._most_bytes:
                raise overloaded("the open requests are too large together", "max_open_bytes")
            held, self._bytes = held + size, self._bytes + size
            return message

        async def timed(message: Message) -> None:
            await send(message)
            if message["type"] == "http.response.start":
                metrics.request_duration.record(time.monotonic() - began, {"status": f"{message['status'] // 100}xx"})

        self._requests += 1
        try:
            await self._app(scope, weighed, timed)
        finally:
            self._requests, self._bytes = self._requests - 1, self._bytes - held
