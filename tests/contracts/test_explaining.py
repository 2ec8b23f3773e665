"""A refusal names its place as the user wrote it."""

import pytest
from pydantic import ValidationError

from runjury_base.field_errors import explain
from runjury_contracts.agents import agents
from runjury_contracts.evaluations import test_sets

ONE_LABEL = {"kind": "custom_labels", "name": "a", "instructions": "a", "labels": []}


@pytest.mark.parametrize(
    ("shape", "document", "expected"),
    [
        (test_sets.Case, {"question": "a", "tools": ["a" * 300]}, "tools[0]: must have at most 200 characters"),
        (test_sets.Case, {"question": "a", "tools": [{"name": ""}]}, "tools[0].name: must not be empty"),
        (test_sets.Case, {"question": "a", "method": ONE_LABEL}, "method.labels: must have at least 2 entries"),
        (
            agents.AgentContent,
            {"tool_router": {"result": 1}},
            "tool_router.result: unknown field; did you mean 'results'?",
        ),
    ],
)
def test_the_branches_of_a_union_are_no_part_of_a_place(shape, document, expected):
    with pytest.raises(ValidationError) as failure:
        shape.model_validate(document)
    assert expected in [str(explain(error, shape)) for error in failure.value.errors()]
