"""Writes the generated files of `contracts`, into the folder that is given or in their place. See `make contracts`.

Run it as a process of its own. Pydantic reads a field's docstring only if it is told to before the model is defined,
and that would add half a second to every start.
"""

# ruff: noqa: E402
from runjury_base.documents import JsonObject, Record, Spec

Spec.model_config["use_attribute_docstrings"] = True
Record.model_config["use_attribute_docstrings"] = True

import json
import sys
from importlib.metadata import version
from operator import attrgetter
from pathlib import Path

from fastapi import FastAPI
from pydantic.json_schema import models_json_schema

from runjury_base.problems import Problem
from runjury_contracts.generate import model_schemas
from runjury_contracts.turns.chat import ChatRequest, MessagesRequest, ResponsesRequest
from runjury_gateway import chat
from runjury_kit.service import SERVICES, modules_named
from runjury_kit.web.catalogue import SCHEMAS, ListedRoute
from runjury_kit.web.openapi import describe_route
from runjury_kit.web.router import routes_in

_REFERENCE = "#/components/schemas/{model}"
_ANY_JSON = {"application/json": {"schema": {"type": "object"}}}
_NEEDS: JsonObject = {
    "scopes": ["turns"],
    "person": False,
    "admin": False,
    "whole_organization": False,
    "capabilities": chat.CAPABILITIES,
}


def _guarded(operation: str, request: type[Spec], vendor: str, reply: str) -> JsonObject:
    schema = {"$ref": _REFERENCE.format(model=request.__name__)}
    return {
        "tags": ["Turns"],
        "operationId": operation,
        "summary": f"Take a turn that is held to the agent's live checks, and get {vendor}'s {reply}",
        "x-needs": _NEEDS,
        "x-audited": False,
        "requestBody": {"required": True, "content": {"application/json": {"schema": schema}}},
        "responses": {
            "200": {
                "description": f"{vendor}'s {reply} or stream, with `runjury.turn_id` and `runjury.blocked_by`.",
                "content": {**_ANY_JSON, "text/event-stream": {}},
            },
            "default": {"description": f"An error in {vendor}'s shape.", "content": _ANY_JSON},
        },
    }


_GUARDED = {
    chat.PATHS["chat"]: _guarded("create_chat_completion", ChatRequest, "OpenAI", "chat completion"),
    chat.PATHS["responses"]: _guarded("create_response", ResponsesRequest, "OpenAI", "response"),
    chat.PATHS["anthropic"]: _guarded("create_message", MessagesRequest, "Anthropic", "message"),
}


def catalogue() -> list[JsonObject]:
    listed = [ListedRoute("POST", path, "gateway", f"{chat.__name__}.routes", False, _NEEDS) for path in _GUARDED]
    for service in SERVICES:
        for module in modules_named("routes", service):
            listed += [
                ListedRoute(route.method, route.path, service, module, route.anonymous, route.needs)
                for route in routes_in(module)
            ]
    return [route._asdict() for route in sorted(listed, key=attrgetter("path", "method"))]


def openapi() -> JsonObject:
    shapes = (Problem, ChatRequest, ResponsesRequest, MessagesRequest)
    _, own = models_json_schema([(shape, "validation") for shape in shapes], ref_template=_REFERENCE)
    schemas: JsonObject = {}
    paths: dict[str, JsonObject] = {path: {"post": operation} for path, operation in _GUARDED.items()}
    for service in SERVICES:
        app = FastAPI()
        for module in modules_named("routes", service):
            for route in routes_in(module):
                if route.is_public:
                    describe_route(app, route)
        document = app.openapi()
        for name, schema in document.get("components", {}).get("schemas", {}).items():
            if schemas.setdefault(name, schema) != schema:
                sys.exit(f"The {service} means something else by {name} than another service does.")
        for path, operations in document["paths"].items():
            paths.setdefault(path, {}).update(operations)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Runjury", "version": version("runjury")},
        "paths": dict(sorted(paths.items())),
        "components": {
            "schemas": dict(sorted((own["$defs"] | schemas).items())),
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
        },
        "security": [{"key": []}],
    }


def in_lines(value: object, depth: int) -> str:
    """JSON with a line for each member down to `depth`. That is far smaller than indented JSON, and still diffs."""
    if depth and isinstance(value, dict):
        members = (f"{json.dumps(name)}: {in_lines(member, depth - 1)}" for name, member in value.items())
        return "{\n" + ",\n".join(members) + "\n}"
    if depth and isinstance(value, list):
        return "[\n" + ",\n".join(in_lines(member, depth - 1) for member in value) + "\n]"
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def main(folder: Path) -> None:
    texts = {name: json.dumps(schema, indent=2, ensure_ascii=False) for name, schema in model_schemas().items()}
    texts["routes.json"] = in_lines(catalogue(), depth=1)
    texts["openapi.json"] = in_lines(openapi(), depth=3)
    for name, text in texts.items():
        (folder / name).write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else SCHEMAS)
