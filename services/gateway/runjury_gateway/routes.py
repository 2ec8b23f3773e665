"""The gateway's own routes, and the one that passes on all others."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from runjury_base.documents import JsonObject
from runjury_contracts.generate import asyncapi, suite_schema
from runjury_gateway.chat.models import describe_agents, is_from_openai_client
from runjury_gateway.door import Door
from runjury_kit.web.routing import TheContext, service_state

router = APIRouter(include_in_schema=False)
routers = [router]
TheDoor = Annotated[Door, Depends(service_state)]


@router.get("/openapi.json")
async def api_description(door: TheDoor) -> JsonObject:
    return await door.openapi()


@router.get("/asyncapi.json")
async def event_description(context: TheContext) -> JsonObject:
    return asyncapi(context.settings.topic_prefix)


@router.get("/suite.schema.json")
async def suite_file_schema() -> JsonObject:
    return suite_schema()


@router.get("/v1/models")
@router.get("/v1/models/{model}")
async def models_or_agents(request: Request, door: TheDoor) -> Response:
    """OpenAI's API and ours both have this path, and mean different things by it."""
    if is_from_openai_client(request):
        return await describe_agents(request, door, request.path_params.get("model"))
    return await door.pass_on(request)


@router.api_route("/v1/{path:path}", methods=["GET", "POST", "PUT", "PATCH", "DELETE"])
async def pass_on(request: Request, door: TheDoor) -> Response:
    return await door.pass_on(request)
