"""Serves one declared route with FastAPI, by the rules that all routes share."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.datastructures import MutableHeaders

from runjury_base.problems import invalid
from runjury_kit.keyring import CALLER_HEADER
from runjury_kit.service import Context
from runjury_kit.web.addresses import handling_addresses
from runjury_kit.web.bodies import parse_body, read_body
from runjury_kit.web.queries import require_known_query
from runjury_kit.web.routing import _explain


class _ParsedRequest(Request):
    """A request whose body has been read already, within our limits."""

    def __init__(self, request: Request, body: bytes, document: Any) -> None:
        super().__init__(request.scope, request.receive)
        self._raw = body
        self._document = document

    async def body(self) -> bytes:
        return self._raw

    async def json(self) -> Any:
        return self._document


class VerifiedRoute(APIRoute):
    """Checks the gateway's signature before anything is read, and words validation errors for people."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        body_type = self.body_field.field_info.annotation if self.body_field else None

        async def handle_signed(request: Request) -> Response:
            context: Context = request.app.state.context
            signature = request.headers.get(CALLER_HEADER, "")
            caller = context.keyring.verify(signature, request.method, request.scope["raw_path"].decode())
            request.state.caller = caller
            if not request.app.state.route.any_query:
                require_known_query(request, self.path, self.dependant)
            body = await read_body(request, context.settings.limits)
            document = parse_body(body, context.settings.limits, body_type) if body and body_type else None
            if body_type:
                # Whatever the caller called it, it is JSON: `curl -d` calls it a form.
                MutableHeaders(scope=request.scope)["content-type"] = "application/json"
            try:
                async with handling_addresses(request, caller, body):
                    return await handle(_ParsedRequest(request, body, document))
            except RequestValidationError as failure:
                raise invalid(*(_explain(error, body_type, document) for error in failure.errors())) from None

        return handle_signed
