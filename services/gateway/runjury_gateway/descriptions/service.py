"""One OpenAPI document from those of the services."""

import asyncio
from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

from pydantic import RootModel
from pydantic.json_schema import models_json_schema

from runjury_base.documents import JsonObject
from runjury_base.problems import Problem
from runjury_contracts.turns.chat import ChatRequest
from runjury_gateway import chat
from runjury_kit.service import Context

_REFERENCE = "#/components/schemas/{model}"
_ANY_JSON = {"application/json": {"schema": {"type": "object"}}}
_CHAT = {
    "tags": ["Turns"],
    "operationId": "create_chat_completion",
    "summary": "Take a turn that is held to the agent's live checks",
    "x-needs": {
        "scopes": ["turns"],
        "person": False,
        "admin": False,
        "whole_organization": False,
        "capabilities": chat.CAPABILITIES,
    },
    "x-audited": False,
    "requestBody": {
        "required": True,
        "content": {"application/json": {"schema": {"$ref": _REFERENCE.format(model="ChatRequest")}}},
    },
    "responses": {
        "200": {
            "description": "OpenAI's chat completion or stream, with `runjury.turn_id` and `runjury.blocked_by`.",
            "content": {**_ANY_JSON, "text/event-stream": {}},
        },
        "default": {"description": "An error in OpenAI's shape.", "content": _ANY_JSON},
    },
}


async def describe_api(context: Context, services: Iterable[str]) -> JsonObject:
    # A service builds its description when it is first asked, which takes a busy one seconds.
    asked = (context.peer(name).ask("", "/internal/openapi.json", RootModel[JsonObject], wait=60) for name in services)
    documents = [answer.root for answer in await asyncio.gather(*asked)]
    _, own = models_json_schema([(Problem, "validation"), (ChatRequest, "validation")], ref_template=_REFERENCE)
    schemas: dict[str, Any] = own["$defs"]
    paths: dict[str, JsonObject] = {chat.PATH: {"post": _CHAT}}
    for document in documents:
        schemas |= document.get("components", {}).get("schemas", {})
        for path, operations in document["paths"].items():
            paths.setdefault(path, {}).update(operations)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Runjury", "version": version("runjury")},
        "paths": dict(sorted(paths.items())),
        "components": {"schemas": schemas, "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}}},
        "security": [{"key": []}],
    }
