"""Whether the JSON that a page shows is something that Runjury sends."""

import json

from jsonschema import Draft202012Validator

from tests.docs.pages import ROOT

EVENTS = [json.loads(path.read_text()) for path in (ROOT / "contracts/runjury_contracts/schemas").glob("runjury.*")]


def is_sent(document, openapi):
    """It fits a body of the API or an event. It may leave fields out, but not have one that the schema lacks."""
    components = openapi["components"]
    bodies = [{**schema, "components": components} for schema in components["schemas"].values()]
    likely = (schema for schema in bodies + EVENTS if set(document) <= set(schema.get("properties", ())))
    return any(Draft202012Validator(_for_excerpts(schema)).is_valid(document) for schema in likely)


def _for_excerpts(schema):
    if isinstance(schema, list):
        return [_for_excerpts(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    # A field may be called `required` too, and then holds a schema and not a list.
    kept = {key: part for key, part in schema.items() if not (key == "required" and isinstance(part, list))}
    closed = {"additionalProperties": False} if schema.get("type") == "object" and "properties" in schema else {}
    return closed | {"anyOf" if key == "oneOf" else key: _for_excerpts(part) for key, part in kept.items()}
