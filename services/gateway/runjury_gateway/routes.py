"""The gateway's own routes, and the one that passes on all others."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from runjury_contracts.base import JsonObject
from runjury_contracts.generate import asyncapi, suite_schema
from runjury_gateway.app import Gateway
from runjury_kit.web.routing import TheContext, service_state

router = APIRouter(include_in_schema=False)
routers = [router]
TheGateway = Annotated[Gateway, Depends(service_state)]


class _ChatEndpoint:
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await scope["app"].state.service.chat(scope, receive, send)


router.routes.append(Route("/v1/chat/completions", _ChatEndpoint(), methods=["POST"]))


@router.get("/openapi.json")
async def api_description(gateway: TheGateway) -> JsonObject:
    return await gateway.door.openapi()


@router.get("/asyncapi.json")
async def event_description(context: TheContext) -> JsonObject:
    return asyncapi(context.settings.topic_prefix)


@router.get("/suite.schema.json")
async def suite_file_schema() -> JsonObject:
    return suite_schema()


@router.api_route("/v1/{path:path}", methods=["GET", "POST", "PUT", "PATCH", "DELETE"])
async def pass_on(request: Request, gateway: TheGateway) -> Response:
    return await gateway.door.pass_on(request)
