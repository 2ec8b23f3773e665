"""The descriptions need no key."""

from fastapi import APIRouter

from runjury_base.documents import JsonObject
from runjury_contracts.generate import asyncapi, suite_schema
from runjury_gateway.descriptions import service
from runjury_kit.web.catalogue import listed_routes
from runjury_kit.web.dependencies import TheContext

router = APIRouter()


@router.get("/openapi.json")
async def api_description(context: TheContext) -> JsonObject:
    owners = {route.service for route in listed_routes() if route.path.startswith("/v1/")}
    return await service.describe_api(context, sorted(owners))


@router.get("/asyncapi.json")
async def event_description(context: TheContext) -> JsonObject:
    return asyncapi(context.settings.topic_prefix)


@router.get("/suite.schema.json")
async def suite_file_schema() -> JsonObject:
    return suite_schema()
