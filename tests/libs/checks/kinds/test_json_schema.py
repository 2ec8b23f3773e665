import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from runjury_base.limits import Limits
from runjury_checks.kinds.json_schema import JsonSchema
from runjury_checks.schemas import validator
from runjury_grading.validation import check_errors
from tests.libs.checks.turns import decide
from tests.support.mock_server import MockServer

DRAFT_7 = "http://json-schema.org/draft-07/schema#"
BACKTRACKS, BAIT = "^(a+)+$", "a" * 5000 + "!"


def applied(schema, text):
    check = JsonSchema(schema=schema)
    assert check_errors(check, Limits()) == []
    return decide(check, text)


def fits(schema, value):
    return {"passed": True, "failed": False}[applied(schema, json.dumps(value)).status]


def test_the_reason_names_the_place_in_the_schema_and_nothing_of_the_text():
    schema = {"properties": {"ages": {"additionalProperties": {"minimum": 0}}}}

    assert applied(schema, ' {"ages": {"zebra": 7}}\n').status == "passed"
    assert applied(schema, '{"ages": {"zebra": -7}}').reason == (
        "The text is JSON, but does not fit the schema at /properties/ages/additionalProperties/minimum."
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Here: {}", "is not JSON"),
        ("{} {}", "is not JSON"),
        ("```json\n{}\n```", "Markdown"),
        ("[NaN]", "NaN"),
        ("-Infinity", "NaN"),
        ('{"a": 1, "a": 2}', "twice"),
    ],
)
def test_text_that_is_not_plain_json_fails_any_schema(text, reason):
    decision = applied({}, text)

    assert decision.status == "failed"
    assert reason in decision.reason


@pytest.mark.parametrize(
    "text", ["[" * 65 + "]" * 65, "[" * 100_000 + "]" * 100_000, "1e999", "9" * 5000], ids=range(4)
)
def test_json_that_is_too_deep_or_too_large_to_read_is_undecided(text, caplog):
    assert applied({}, text).status == "undecided"
    assert not caplog.records


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ({"pattern": BACKTRACKS}, "aa", BAIT),
        ({"pattern": r"^\p{Lu}.$"}, "É\ud800", "é!"),
        ({"patternProperties": {BACKTRACKS: {"type": "null"}}}, {BAIT: 1}, {"a": 1}),
        ({"patternProperties": {BACKTRACKS: {}}, "additionalProperties": False}, {"a": 1}, {BAIT: 1}),
        ({"$schema": DRAFT_7, "pattern": BACKTRACKS, "items": {"$ref": "#"}}, [["a"]], [[BAIT]]),
        ({"uniqueItems": True}, [{"n": n} for n in range(15_000)], [{"a": [1]}, {"a": [1.0]}]),
        ({"uniqueItems": True}, [1, True, [0], [False]], [1, 1]),
        ({"multipleOf": 0.01}, 19.99, 19.991),
        ({"$ref": "#/components/order", "components": {"order": {"required": ["id"]}}}, {"id": 1}, {}),
        ({"$id": "https://shop.test/a", "$ref": "b", "$defs": {"b": {"$id": "b", "const": None}}}, None, 0),
        ({"$schema": "http://json-schema.org/draft-04/schema#", "minimum": 1, "exclusiveMinimum": True}, 2, 1),
        ({"$schema": DRAFT_7, "items": [{"type": "string"}], "dependencies": {"a": ["b"]}}, ["a", 1], {"a": 1}),
        ({"allOf": [{"properties": {"a": {}}}], "unevaluatedProperties": False}, {"a": 1}, {"b": 1}),
        ({"properties": {"$schema": {"type": "string"}, "$ref": False}}, {"$schema": "x"}, {"$ref": 1}),
    ],
    ids=range(14),
)
def test_a_schema_tells_values_apart_also_where_a_naive_validator_would_hang_or_err(schema, good, bad):
    assert (fits(schema, good), fits(schema, bad)) == (True, False)


def test_a_schema_whose_work_doubles_with_each_level_of_the_answer_is_stopped(monkeypatch):
    monkeypatch.setattr(validator, "MOST_CPU_SECONDS", 0.05)
    twice = {"allOf": [{"items": {"$ref": "#"}}, {"items": {"$ref": "#"}}]}

    decision = applied(twice, "[" * 60 + "]" * 60)

    assert (decision.status, decision.reason) == ("undecided", "Applying the schema to this text takes too much work.")


def doubling(levels):
    definitions = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(levels)}
    return {"$ref": "#/$defs/d0", "$defs": {**definitions, f"d{levels}": {}}}


@pytest.mark.parametrize(
    ("schema", "refusal"),
    [
        ({"properties": {"a": {"type": "text"}}}, "not a valid JSON Schema at /properties/a/type"),
        ({"$ref": "#/elsewhere", "elsewhere": {"required": 1}}, "not a valid JSON Schema"),
        ({"$ref": "#/$defs/missing"}, "is not in it"),
        ({"$ref": "#/allOf/x", "allOf": [{}]}, "is not in it"),
        ({"$ref": "other.json"}, "Remote references"),
        ({"$ref": "#"}, "circle"),
        ({"$defs": {"a": {"not": {"$ref": "#/$defs/b"}}, "b": {"anyOf": [{"$ref": "#/$defs/a"}]}}}, "circle"),
        (doubling(40), "over 10,000 parts"),
        ({"$ref": "#/0", **{str(n): {"$ref": f"#/{n + 1}"} for n in range(1000)}, "1000": {}}, "too deeply"),
        ({"items": {"pattern": "a(?=b)"}}, "not valid RE2"),
        ({"$ref": "#/x", "x": {"patternProperties": {r"\pL{10}": {}}}}, "compiles to"),
        ({"$schema": "mine"}, "none of the drafts"),
        ({"items": {"$schema": DRAFT_7}}, "only at its top"),
        ({"unevaluatedItems": False}, "unevaluatedItems"),
        ({"unevaluatedProperties": False, "allOf": [{"patternProperties": {"a": {}}}]}, "additionalProperties"),
        ({"title": "x" * 200_000}, "RUNJURY_MAX_TEXT_CHARACTERS"),
    ],
    ids=range(16),
)
def test_a_schema_that_cannot_be_applied_safely_is_refused_with_the_cause(schema, refusal):
    [error] = check_errors(JsonSchema(schema=schema), Limits())

    assert error.field == "schema"
    assert refusal in error.message


@pytest.mark.parametrize("keyword", ["$ref", "$dynamicRef", "$schema"])
def test_nothing_is_fetched_on_saving_nor_by_a_check_that_was_never_saved(keyword):
    with MockServer(lambda received: {}) as server:
        check = JsonSchema(schema={keyword: f"{server.url}/schema.json"})

        assert len(check_errors(check, Limits())) == 1
        assert decide(check, "{}").status == "undecided"
        assert server.received == []


def test_saving_warns_of_a_schema_that_is_still_in_a_provider_s_wrapper():
    [warning] = list(JsonSchema(schema={"name": "order", "strict": True, "schema": {"type": "object"}}).warnings())

    assert "any JSON fits" in warning.message
    assert list(JsonSchema(schema={}).warnings()) == []


KEYS = st.sampled_from(["a", "ab", "b", "c"])
VALUES = st.recursive(
    st.none() | st.integers(-4, 4) | KEYS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner)
)
PATTERNS = st.sampled_from(["^a", "b$", "^.$"])
SCHEMAS = st.recursive(
    st.booleans(),
    lambda inner: st.fixed_dictionaries(
        {},
        optional={
            "pattern": PATTERNS,
            "multipleOf": st.integers(1, 3),
            "uniqueItems": st.booleans(),
            "items": inner,
            "properties": st.dictionaries(KEYS, inner, max_size=2),
            "patternProperties": st.dictionaries(PATTERNS, inner, max_size=2),
            "additionalProperties": inner,
        },
    ),
    max_leaves=5,
)


@given(SCHEMAS, VALUES)
def test_the_replaced_keywords_agree_with_the_librarys_own(schema, value):
    assert fits({"allOf": [schema]}, value) == jsonschema.Draft202012Validator(schema).is_valid(value)
