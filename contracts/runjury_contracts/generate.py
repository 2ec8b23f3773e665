"""The JSON Schemas and the AsyncAPI document, generated from the models. `make contracts` writes them."""

import json
from pathlib import Path

from runjury_base.documents import JsonObject
from runjury_contracts.evaluations.suites import Suite
from runjury_contracts.events.topics import CATALOGUE, Channel

FOLDER = Path(__file__).parent
_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


def event_schema(channel: Channel, ref_template: str = "#/$defs/{model}") -> JsonObject:
    schema = channel.event.model_json_schema(ref_template=ref_template)
    schema["required"] = sorted({"specversion", "type", "id", *schema["required"]})
    # A check is strict where a user writes it. In an event it may have gained fields since the reader was built.
    for definition in schema["$defs"].values():
        definition.pop("additionalProperties", None)
    return schema


def example(channel: Channel) -> JsonObject:
    document: JsonObject = json.loads((FOLDER / "examples" / f"{channel.event_type}.json").read_bytes())
    return document


def asyncapi() -> JsonObject:
    channels: JsonObject = {}
    operations: JsonObject = {}
    schemas: JsonObject = {}
    for channel in CATALOGUE:
        name = channel.event.__name__
        schema = event_schema(channel, "#/components/schemas/{model}")
        schemas |= {**schema.pop("$defs"), name: schema}
        message = {
            "name": channel.event_type,
            "summary": channel.event.__doc__,
            "payload": {"$ref": f"#/components/schemas/{name}"},
            "examples": [{"payload": example(channel)}],
        }
        channels[name] = {"address": f"runjury.{channel.event.topic}", "messages": {name: message}}
        if "{organization}" in channel.event.topic:
            channels[name]["parameters"] = {"organization": {"description": "The organization's identifier."}}
        for action, services in (("send", channel.producers), ("receive", channel.consumers)):
            for service in services:
                operations[f"{service}-{action}-{name}"] = {"action": action, "channel": {"$ref": f"#/channels/{name}"}}
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "Runjury's events", "version": "1"},
        "defaultContentType": "application/cloudevents+json",
        "channels": channels,
        "operations": operations,
        "components": {"schemas": schemas},
    }


def model_schemas() -> dict[str, JsonObject]:
    """By the names of their files."""
    events = {f"{channel.event_type}.json": {**_DIALECT, **event_schema(channel)} for channel in CATALOGUE}
    return {**events, "suite.schema.json": {**_DIALECT, **Suite.model_json_schema()}, "asyncapi.json": asyncapi()}
