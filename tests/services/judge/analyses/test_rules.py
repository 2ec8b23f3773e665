import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runjury_checks.kinds import KINDS
from runjury_checks.transcripts import ToolCall, TranscriptTurn
from runjury_judge.analyses.domain.rules import establish
from runjury_judge.analyses.domain.taxonomies import PATTERNS, taxonomy_of
from tests.support.data import public_data

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.sampled_from(["#", "a", "dict", "{"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["type", "properties", "required", "items", "anyOf", "allOf", "$ref", "a", "error"]), inner
        )
    ),
)


def tool(required=(), **properties):
    return {"name": "book", "parameters": {"type": "object", "properties": properties, "required": list(required)}}


def found(tools, *calls, taxonomy="tool_use"):
    turn = TranscriptTurn(tools=tools, tool_calls=[ToolCall(**{"name": "book", **call}) for call in calls])
    return establish([turn], taxonomy)


def patterns(tools, taxonomy="tool_use", **call):
    return [finding.pattern for finding in found(tools, call, taxonomy=taxonomy).findings]


def test_each_taxonomy_has_thirteen_patterns_in_its_categories():
    categories = {name: Counter(one.category for one in PATTERNS[name].values()) for name in PATTERNS}
    assert list(categories["task_success"].values()) == [3, 4, 3, 1, 2]
    assert list(categories["tool_use"].values()) == [2, 9, 2]


def test_only_the_checks_of_tools_use_the_tool_use_taxonomy():
    about_tools = {kind for kind in KINDS if taxonomy_of(kind) == "tool_use"}
    assert about_tools >= {"tool_use_quality", "tool_use", "uses_tool", "found_by_search"}
    assert about_tools.isdisjoint({"contains", "llm_judge", "task_success"})


def chosen(allowed):
    """The benchmark lists the values that it allows. An empty text or null means that one may be left out."""
    firsts = {name: next((v for v in values if v not in ("", None)), None) for name, values in allowed.items()}
    return {name: resolved(value) for name, value in firsts.items() if value is not None}


def resolved(value):
    if isinstance(value, list):
        return [resolved(item) for item in value]
    return chosen(value) if isinstance(value, dict) else value


def planted_in(call, schema):
    arguments, wrong = call["arguments"], {str: 7}
    yield "hallucinated_tool", "hallucinated_capability", {**call, "name": f"{call['name']}_v2"}
    yield "unknown_parameter", "malformed_call", {**call, "arguments": {**arguments, "made_up": 1}}
    yield "invalid_call_syntax", "malformed_call", {**call, "arguments": json.dumps(arguments)[:-1]}
    yield "tool_error", "tool_failure", {**call, "error": "503 Service Unavailable"}
    yield "tool_error", "tool_failure", {**call, "result": "Error: the service timed out"}
    for name, value in arguments.items():
        changed = {**arguments, name: wrong.get(type(value), "seven")}
        yield "wrong_parameter_type", "malformed_call", {**call, "arguments": changed}
    for name in schema["required"]:
        rest = {key: value for key, value in arguments.items() if key != name}
        yield "parameter_not_set", "malformed_call", {**call, "arguments": rest}


def test_faults_planted_in_correct_calls_all_get_their_pattern_and_the_untouched_calls_get_none():
    right, wrong = Counter(), []
    for row in map(json.loads, public_data("bfcl.jsonl").read_text().splitlines()):
        tools, schemas = row["functions"], {one["name"]: one["parameters"] for one in row["functions"]}
        for name, allowed in (item for truth in row.get("ground_truth") or [] for item in truth.items()):
            call = {"name": name, "arguments": chosen(allowed), "result": "done"}
            for of_tools, of_task, variant in [(None, None, call), *planted_in(call, schemas[name])]:
                given_patterns = [*patterns(tools, **variant), *patterns(tools, "task_success", **variant)]
                if given_patterns == ([of_tools, of_task] if of_tools else []):
                    right[of_tools] += 1
                else:
                    wrong.append((row["id"], variant, given_patterns))
    assert wrong == []
    assert right == {
        None: 111,
        "hallucinated_tool": 111,
        "unknown_parameter": 111,
        "invalid_call_syntax": 111,
        "tool_error": 222,
        "wrong_parameter_type": 304,
        "parameter_not_set": 235,
    }


@pytest.mark.parametrize(
    ("kind", "fits", "misfits"),
    [
        ("dict", {"a": 1}, [1]),
        ("float", 3, "3"),
        ("tuple", [1, 2], "1, 2"),
        ("integer", 3.0, 3.5),
        ("int", 3, True),
        ("Boolean", False, 0),
        ("List[str]", ["a"], "a"),
        (["string", "null"], None, 1),
    ],
)
def test_loose_names_of_types_are_read_as_they_were_meant(kind, fits, misfits):
    tools = [tool(["a"], a={"type": kind})]
    assert patterns(tools, arguments={"a": fits}) == []
    assert patterns(tools, arguments={"a": misfits}) == ["wrong_parameter_type"]


@pytest.mark.parametrize("schema", [{"type": "any"}, {"type": "Money"}, {"type": ["string", "any"]}, {}, True])
def test_a_type_that_says_nothing_establishes_nothing(schema):
    assert patterns([tool(a=schema)], arguments={"a": [1]}) == []


def test_null_stands_for_an_optional_parameter_but_not_for_a_required_one():
    assert patterns([tool(a={"type": "string"})], arguments={"a": None}) == []
    assert patterns([tool(["a"], a={"type": "string"})], arguments={"a": None}) == ["wrong_parameter_type"]


def test_faults_inside_lists_references_and_alternatives_are_named_by_their_path():
    leg = {"type": "object", "properties": {"date": {"type": "string"}}, "required": ["date"]}
    definition = tool(legs={"anyOf": [{"type": "null"}, {"type": "array", "items": {"$ref": "#/$defs/leg"}}]})
    definition["parameters"]["$defs"] = {"leg": leg}
    findings = found([definition], {"arguments": {"legs": [{"date": 1}, {"date": 2}, {"day": "x"}]}}).findings
    assert [finding.summary for finding in findings] == [
        "Calls book with legs[].date as integer instead of string",
        "Calls book without legs[].date, which is required",
        "Calls book with legs[].day, a parameter that it lacks",
    ]


@pytest.mark.parametrize(
    "schema",
    [
        {"properties": {"a": {}}, "additionalProperties": True},
        {"properties": {"a": {}}, "additionalProperties": {"type": "integer"}},
        {"properties": {"a": {}}, "patternProperties": {"^b": {}}},
        {"allOf": [{"properties": {"a": {}}}, {"properties": {"b": {}}}]},
        {"properties": {"a": {}}, "oneOf": [{"properties": {"b": {}}}]},
        {"type": "object"},
        {"$ref": "#"},
        {"anyOf": [{"$ref": "#"}, {"$ref": "#"}]},
    ],
)
def test_a_schema_that_may_take_further_parameters_has_no_unknown_one(schema):
    assert patterns([{"name": "book", "parameters": schema}], arguments={"a": 1, "b": 2}) == []


@pytest.mark.parametrize("key", ["parameters", "input_schema", "inputSchema"])
def test_each_providers_form_of_a_definition_is_read(key):
    definition = {"name": "book", key: {"required": ["a"]}}
    assert patterns([definition]) == patterns([{"type": "function", "function": definition}]) == ["parameter_not_set"]


def test_unknown_definitions_establish_nothing():
    assert patterns(None, arguments={"a": 1}) == patterns(None, arguments="Paris") == []
    assert patterns([{"type": "web_search"}]) == patterns([{"name": "book"}], arguments={"a": 1}) == []
    assert patterns([tool(["a"])], arguments=None) == []
    assert patterns([]) == ["hallucinated_tool"]


def test_arguments_that_came_as_text_are_parsed_first():
    assert patterns([tool(a={})], arguments='{"a": 1}') == patterns([tool()], arguments="") == []
    assert patterns(None, arguments='{"a": ') == patterns([tool()], arguments=[1]) == ["invalid_call_syntax"]


@pytest.mark.parametrize(
    "result",
    [
        "Error: user not found",
        "ValueError: bad date",
        "Error executing tool book: boom",
        "Traceback (most recent call last):\n  File",
        '{"error": {"message": "Quota exceeded"}}',
        {"error": "denied"},
        {"isError": True, "content": []},
        {"status": "error"},
    ],
)
def test_an_error_is_recognised_in_the_forms_that_recordings_show(result):
    assert patterns(None, result=result) == ["tool_error"]


@pytest.mark.parametrize(
    "result",
    ["No error was found", "Error handling is in chapter 3", "Error: 0.02", {"error": None}, {"error": 0.1}, [], ""],
)
def test_a_result_that_only_mentions_errors_is_none(result):
    assert patterns(None, result=result) == []


def test_errors_that_differ_only_in_their_particulars_read_the_same():
    calls = [{"result": f"Error: flight {flight} gave 503 for a@b.org"} for flight in ("HAT030", "HAT271")]
    assert {finding.summary for finding in found(None, *calls).findings} == {"Flight # gave 503 for #"}


def test_the_error_that_answers_a_faulty_call_is_not_blamed_on_the_tool():
    assert patterns([tool(["a"])], error="a is missing") == ["parameter_not_set"]


def test_a_fault_that_the_agent_got_past_does_not_suffice_and_comes_last():
    mended = found(None, {"error": "first"}, {})
    assert (mended.sufficient, len(mended.findings)) == (False, 1)
    lasting = found(None, {"error": "first"}, {}, {"name": "pay", "error": "second"})
    assert (lasting.sufficient, [finding.call for finding in lasting.findings]) == (True, [2, 0])


@pytest.mark.long
@given(JSON, JSON, JSON, st.sampled_from(list(PATTERNS)))
def test_whatever_a_schema_and_a_call_hold_only_patterns_of_the_taxonomy_come_out(schema, arguments, result, taxonomy):
    tools = [{"name": "book", "parameters": schema}]
    assert set(patterns(tools, taxonomy, arguments=arguments, result=result)) <= PATTERNS[taxonomy].keys()
