"""One OpenAPI document from those of the services."""

from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

from runjury_contracts.base import JsonObject
from runjury_contracts.problems import Problem


def merge(documents: Iterable[JsonObject]) -> JsonObject:
    problem = Problem.model_json_schema(ref_template="#/components/schemas/{model}")
    schemas: dict[str, Any] = {**problem.pop("$defs"), "Problem": problem}
    paths: dict[str, JsonObject] = {}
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
