"""Routes of the services behind the gateway."""

import warnings
from collections.abc import Callable, Coroutine
from inspect import unwrap
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic.warnings import UnsupportedFieldAttributeWarning
from starlette.datastructures import MutableHeaders

from runjury_base.field_errors import explain, naming_the_check
from runjury_base.problems import FieldError, invalid
from runjury_contracts.access.callers import Caller
from runjury_kit.database.pagination import Paging
from runjury_kit.keyring import CALLER_HEADER
from runjury_kit.service import Context
from runjury_kit.web.addresses import handling_addresses, hiding_addresses
from runjury_kit.web.audit import auditing, is_exempt
from runjury_kit.web.bodies import parse_body, read_body
from runjury_kit.web.errors import PROBLEM_TYPE
from runjury_kit.web.lazy import LazyRoute
from runjury_kit.web.needs import Need, describe_needs
from runjury_kit.web.needs import require_scope as require_scope
from runjury_kit.web.queries import require_known_query

# FastAPI silences this itself, but not for a body whose model is built at first use, as ours are to start sooner.
warnings.filterwarnings("ignore", "The 'alias' attribute", UnsupportedFieldAttributeWarning)

PROBLEMS: dict[int | str, dict[str, Any]] = {
    "default": {
        "description": "A problem document that says what is wrong, and for invalid input in which field.",
        "content": {PROBLEM_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
    }
}


class _ParsedRequest(Request):
    """A request whose body has been read already, by our rules rather than the framework's."""

    def __init__(self, request: Request, body: bytes, document: Any) -> None:
        super().__init__(request.scope, request.receive)
        self._body, self._json = body, document


class SignedRoute(LazyRoute):
    """Checks the gateway's signature before anything is read, and words validation errors for people."""

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        super().__init__(path, hiding_addresses(endpoint) if path.startswith("/v1/") else endpoint, **options)

    @property
    def audited(self) -> bool:
        return self.path.startswith("/v1/") and self.methods != {"GET"} and not is_exempt(unwrap(self.endpoint))

    def describe(self) -> None:
        """Have the operation say what it needs, and whether it is audited."""
        stated = {"x-needs": describe_needs(self.dependant), "x-audited": self.audited}
        self.openapi_extra = stated | (self.openapi_extra or {})

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        body_type = self.body_field.field_info.annotation if self.body_field else None

        async def handle_signed(request: Request) -> Response:
            context: Context = request.app.state.context
            signature = request.headers.get(CALLER_HEADER, "")
            caller = context.keyring.verify(signature, request.method, request.scope["raw_path"].decode())
            request.state.caller = caller
            require_known_query(request, self.path, self.dependant)
            body = await read_body(request, context.settings.limits)
            document = parse_body(body, context.settings.limits, body_type) if body and body_type else None
            if body_type:
                # Whatever the caller called it, it is JSON: `curl -d` calls it a form.
                MutableHeaders(scope=request.scope)["content-type"] = "application/json"
            parsed, service = _ParsedRequest(request, body, document), request.app.state.schema.service
            try:
                async with handling_addresses(request, caller, body):
                    # Whoever signs in is nobody yet, so that route writes its own entry.
                    if not (self.audited and caller.actor):
                        return await handle(parsed)
                    async with auditing(context, service, caller, self.name, request.path_params):
                        return await handle(parsed)
            except RequestValidationError as failure:
                raise invalid(*(_explain(error, body_type, document) for error in failure.errors())) from None

        return handle_signed


def _explain(error: dict[str, Any], body_type: Any, document: Any) -> FieldError:
    part, *location = error["loc"]
    if not location and error["type"] == "missing":
        error = {**error, "type": "value_error", "ctx": {"error": "The request needs a JSON body."}}
    return naming_the_check(explain({**error, "loc": location}, body_type if part == "body" else Any), document)


def public_router(tag: str) -> APIRouter:
    return APIRouter(
        prefix="/v1",
        tags=[tag],
        route_class=SignedRoute,
        responses=PROBLEMS,
        generate_unique_id_function=lambda route: route.name,
    )


def internal_router() -> APIRouter:
    """For other services. The gateway signs nothing under this prefix for a caller."""
    return APIRouter(prefix="/internal", route_class=SignedRoute, include_in_schema=False)


async def service_state(request: Request) -> Any:
    return request.app.state.service


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


async def _paging(cursor: str | None = None, limit: Annotated[int, Query(ge=1, le=500)] = 50) -> Paging:
    return Paging(cursor, limit)


TheContext = Annotated[Context, Depends(_context)]
AnyCaller = Annotated[Caller, Depends(Need())]
MayRead = Annotated[Caller, Depends(Need("read"))]
MayManage = Annotated[Caller, Depends(Need("manage"))]
MayManageAll = Annotated[Caller, Depends(Need("manage", whole_organization=True))]
APerson = Annotated[Caller, Depends(Need(person=True))]
AnAdmin = Annotated[Caller, Depends(Need(person=True, admin=True))]
MayTakeTurns = Annotated[Caller, Depends(Need("turns"))]
MayPublish = Annotated[Caller, Depends(Need("publish"))]
Paged = Annotated[Paging, Depends(_paging)]
VersionNumber = Annotated[int, Path(ge=1, lt=2**31)]
