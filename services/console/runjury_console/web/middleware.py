"""What holds for every reply: the security headers, and a page in place of any failure."""

from fastapi.exceptions import RequestValidationError
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from runjury_base.problems import Refused
from runjury_console.web.context import PageContext, SwitchedOff
from runjury_console.web.links import url
from runjury_console.web.missing import what_is_missing
from runjury_console.web.wording import explained
from runjury_kit.web.errors import as_refusal, problem_reply

HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}
_ENDED = "Your session has ended. Sign in again in another tab, then send this once more."


async def answer_with_page(request: Request, error: Exception) -> Response:
    ctx: PageContext = getattr(request.state, "ctx", None) or PageContext(request)
    if isinstance(error, SwitchedOff):
        return ctx.page("off.html", needs=error.needs)
    if isinstance(error, RequestValidationError):
        wrong = error.errors()[0]["loc"][-1]
        error = Refused(400, f"This address cannot be read: its “{wrong}” is missing or mistyped.")
    elif isinstance(error, HTTPException):
        # Beside the gateway, a program that mistypes a route of the API ends up here.
        if not ctx.scripted and "text/html" not in request.headers.get("accept", ""):
            reply = problem_reply(Refused(error.status_code, error.detail))
            return Response(reply.body, reply.status, {**reply.headers, **(error.headers or {})})
        error = Refused(error.status_code, "There is no page at this address.")
    problem = as_refusal(error).problem
    # A page that refreshes itself, and whose subject was deleted, gives way to one that says so.
    is_gone = problem.status == 404 and request.method == "GET"
    if ctx.scripted and not is_gone:
        # A browser logs any other status as an error, and a refusal is no fault of the page.
        status = 200 if problem.status < 500 else problem.status
        return PlainTextResponse(_ENDED if problem.status == 401 else explained(problem), status)
    if problem.status == 401:
        back = ctx.here() if request.method == "GET" else "/"
        return ctx.redirect(url("sign-in", next=None if back == "/" else back))
    missing = await what_is_missing(ctx, problem) if problem.status == 404 and ctx.me else None
    response = ctx.page("missing.html", missing=missing) if missing else ctx.page("problem.html", problem=problem)
    response.status_code = 200 if ctx.scripted else problem.status
    return response


class PageMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            await self._app(scope, receive, send_guarded)
        except Exception as error:
            response = await answer_with_page(Request(scope), error)
            await response(scope, receive, send_guarded)
