"""`schema` is the one field whose name in documents is not its name in Python."""

import pytest
from pydantic import TypeAdapter

from runjury_checks.kinds.json_schema import JsonSchema
from runjury_contracts.agents.agents import AgentContent
from runjury_contracts.evaluations.test_sets import TestSet
from runjury_contracts.turns.outcomes import PlannedCheck
from runjury_grading.methods import checks_for

SCHEMA = {"properties": {"a": {"const": None}}, "additionalProperties": False}
CHECK = {"kind": "json_schema", "name": "shape", "schema": SCHEMA}

pytestmark = pytest.mark.parametrize("options", [{}, {"exclude_none": True}, {"exclude_unset": True}])


def stored(model, document, options):
    adapter = TypeAdapter(model)
    return adapter.validate_json(adapter.dump_json(adapter.validate_python(document), **options))


def test_the_schema_survives_in_an_event(options):
    assert stored(PlannedCheck, {"position": 0, "check": CHECK}, options).check == JsonSchema(**CHECK)


def test_the_schema_survives_as_a_live_check(options):
    [check] = stored(AgentContent, {"live_checks": [{**CHECK, "mode": "block"}]}, options).live_checks

    assert check.plain() == JsonSchema(**CHECK)


def test_the_schema_survives_as_a_method(options):
    test_set = stored(TestSet, {"methods": [CHECK], "cases": [{"question": "Why?"}]}, options)

    assert checks_for(test_set.cases[0], test_set.methods, last=True) == [JsonSchema(**CHECK)]
