"""`baseline` holds each event's schema as it was first released. Never regenerate it: a break needs a new version."""

import json
from copy import deepcopy
from pathlib import Path

import pytest

from runjury_contracts.events.topics import CATALOGUE
from runjury_contracts.generate import event_schema
from tests.contracts.compatibility import breaking_changes

BASELINE = {path.stem: json.loads(path.read_text()) for path in Path(__file__).with_name("baseline").glob("*.json")}
CHANNELS = {channel.event_type: channel for channel in CATALOGUE}
TURNS = BASELINE["runjury.turn.recorded.v1"]


def changed(model, edit):
    schema = deepcopy(TURNS)
    edit(schema["$defs"][model])
    return schema


def with_field(name, **keywords):
    return lambda model: model["properties"].setdefault(name, {}).update(keywords)


def test_every_event_has_a_baseline_and_none_has_gone():
    assert BASELINE.keys() == CHANNELS.keys()


@pytest.mark.parametrize("event_type", sorted(BASELINE))
def test_no_event_has_changed_in_a_way_that_breaks_its_version(event_type):
    assert breaking_changes(BASELINE[event_type], event_schema(CHANNELS[event_type])) == []


@pytest.mark.parametrize(
    ("model", "edit", "finding"),
    [
        ("Turn", lambda model: model["properties"].pop("release"), "event.data.turn.release: was removed"),
        ("ToolCall", lambda model: model["properties"].pop("error"), "tool_calls.*.error: was removed"),
        ("NearMatch", lambda model: model["properties"].pop("threshold"), "check.threshold: was removed"),
        ("Turn", lambda model: model["required"].append("answer"), "turn.answer: is newly required"),
        ("Turn", lambda model: model["required"].append("mood"), "turn.mood: is newly required"),
        ("Turn", lambda model: model["required"].remove("key"), "turn.key: may now be missing"),
        ("Turn", lambda model: model["properties"]["answer"]["anyOf"].pop(), "turn.answer: its type is narrower"),
        ("Turn", with_field("agent_version", type="string"), "agent_version: its type is narrower"),
        ("ToolCall", with_field("arguments", type="object"), "arguments: its type is narrower"),
        ("Turn", lambda model: model["properties"]["origin"]["enum"].pop(), "origin: its enum is narrower"),
        ("Turn", with_field("agent", enum=["support"]), "agent: its enum is narrower"),
        ("PlannedCheck", lambda model: model["properties"]["check"]["oneOf"].pop(0), "kind: its enum is narrower"),
        ("Turn", with_field("thread", maxLength=10), "thread: its maxLength is narrower"),
        ("NoPattern", with_field("max_match", maximum=100), "max_match: its maximum is narrower"),
        ("Turn", with_field("id", pattern="^TRN"), "id: its pattern is narrower"),
        ("Turn", with_field("draft", default=True), "draft: its default changed"),
        ("Turn", lambda model: model.update(additionalProperties=False), "turn.*: is now forbidden"),
    ],
)
def test_the_comparison_catches_a_break(model, edit, finding):
    assert [found for found in breaking_changes(TURNS, changed(model, edit)) if found.endswith(finding)]


@pytest.mark.parametrize(
    ("model", "edit"),
    [
        ("Turn", with_field("mood", type="string")),
        ("Turn", with_field("message", description="Reworded.")),
        ("Turn", lambda model: model["properties"]["origin"]["enum"].append("replayed")),
        ("NoPattern", with_field("max_match", maximum=500)),
        ("PlannedCheck", lambda model: model["properties"]["check"]["oneOf"].insert(0, {"$ref": "#/$defs/Usage"})),
    ],
)
def test_the_comparison_lets_an_addition_pass(model, edit):
    assert breaking_changes(TURNS, changed(model, edit)) == []
