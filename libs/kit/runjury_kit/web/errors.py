"""Every failure of a request, as an RFC 9457 problem document."""

import logging
from collections.abc import Mapping

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from runjury_base.problems import Refused, Unavailable

log = logging.getLogger(__name__)
PROBLEM_TYPE = "application/problem+json"


def as_refusal(error: Exception) -> Refused:
    if isinstance(error, Refused):
        return error
    if isinstance(error, Unavailable):
        log.warning("%s", error)
        return Refused(503, str(error))
    if isinstance(error, HTTPException):
        return Refused(error.status_code, error.detail)
    log.error("A request failed.", exc_info=error)
    return Refused(500, "Runjury failed unexpectedly; see its log.")


def headers_for(status: int) -> Mapping[str, str]:
    return {401: {"www-authenticate": "Bearer"}, 503: {"retry-after": "2"}}.get(status, {})


def problem_response(error: Exception) -> Response:
    refusal = as_refusal(error)
    problem = refusal.problem
    headers = {**headers_for(problem.status), **(getattr(error, "headers", None) or {})}
    if refusal.retry_after:
        headers["retry-after"] = str(refusal.retry_after)
    return Response(problem.model_dump_json(), problem.status, headers, PROBLEM_TYPE)


async def answer_with_problem(_request: Request, error: Exception) -> Response:
    return problem_response(error)


class ProblemMiddleware:
    """Answers any exception. Starlette's own handler raises it again, which a caller in this process would see."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = False

        async def watch(message: Message) -> None:
            nonlocal started
            started = True
            await send(message)

        try:
            await self._app(scope, receive, watch)
        except Exception as error:
            if started or scope["type"] != "http":
                raise
            await problem_response(error)(scope, receive, send)
