"""Serves the documents that `make contracts` wrote. They need no key."""

import json

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from runjury_kit.web.catalogue import SCHEMAS
from runjury_kit.web.dependencies import TheContext

router = APIRouter()


@router.get("/openapi.json")
async def api_description() -> Response:
    return Response((SCHEMAS / "openapi.json").read_bytes(), media_type="application/json")


@router.get("/asyncapi.json")
async def event_description(context: TheContext) -> Response:
    document = json.loads((SCHEMAS / "asyncapi.json").read_bytes())
    for channel in document["channels"].values():
        channel["address"] = context.settings.topic_prefix + channel["address"].removeprefix("runjury")
    return JSONResponse(document)


@router.get("/suite.schema.json")
async def suite_file_schema() -> Response:
    return Response((SCHEMAS / "suite.schema.json").read_bytes(), media_type="application/json")
