import json

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from runjury.suite.document import as_typed
from runjury_checks.kinds.contains import Contains

TYPED = ["no", "1.50", "007", "12:30", "2026-01-01", "True", "~", "1e3", "-0", "+31", "0x1F", "1_000", ".5", "1e999"]
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=12,
)
reusing_one_file = settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])


@pytest.mark.parametrize("text", [*TYPED, pytest.param("9" * 5000, id="huge")])
def test_a_value_that_json_would_respell_is_sent_as_typed(read, text):
    assert read(f"expected: {text}").document == {"expected": text}


def test_a_value_that_spells_back_keeps_its_type(read):
    document = read("a: 14\nb: 0.7\nc: true\nd: null\ne:\nf: '14'\ng: !!str true\n7: key").document
    assert json.dumps(document) == (
        '{"a": 14, "b": 0.7, "c": true, "d": null, "e": null, "f": "14", "g": "true", "7": "key"}'
    )


@given(st.text("0123456789+-.eE_x", min_size=1) | st.sampled_from(["true", "false"]))
def test_a_check_expects_exactly_what_was_typed(text):
    assert Contains(expected=json.loads(json.dumps(as_typed(text)))).expected == text


def test_numbers_in_a_json_file_are_sent_as_typed_too(read):
    text = '{"expected": [1.50, 14, 1E3], "models": [{"parameters": {"top_p": 0.50}}]}'
    assert read(text, "suite.json").document == {
        "expected": ["1.50", 14, "1E3"],
        "models": [{"parameters": {"top_p": 0.5}}],
    }


def test_free_form_json_follows_the_core_schema(read):
    values = "[0.50, 1e3, 007, 0x1F, 0o17, True, NULL, ~, no, 12:30, '1', 2026-01-01]"
    document = read(f"models: [{{parameters: {{x: {values}}}}}]\nagents: [{{endpoint: {{body: {values}}}}}]").document
    expected = '[0.5, 1000.0, 7, 31, 15, true, null, null, "no", "12:30", "1", "2026-01-01"]'
    assert json.dumps(document["models"][0]["parameters"]["x"]) == expected
    assert json.dumps(document["agents"][0]["endpoint"]["body"]) == expected


@pytest.mark.parametrize("number", [".inf", ".nan", "1e999", pytest.param("0x" + "f" * 9000, id="huge")])
def test_a_number_that_json_cannot_hold_is_refused(errors, number):
    assert "suite.yaml:1:27: models[0].parameters.x: is a number that JSON cannot hold" in errors(
        f"models: [{{parameters: {{x: {number}}}}}]"
    )


@reusing_one_file
@given(ANY_JSON, st.booleans(), st.sampled_from([None, 2, "\t"]))
def test_any_json_body_arrives_unchanged(read, body, ensure_ascii, indent):
    document = {"agents": [{"endpoint": {"body": body}}]}
    text = json.dumps(document, ensure_ascii=ensure_ascii, indent=indent)
    assert json.dumps(read(text, "suite.json").document) == json.dumps(document)


@reusing_one_file
@given(st.dictionaries(st.text(), st.lists(st.text())))
def test_any_text_that_a_yaml_library_writes_arrives_unchanged(read, values):
    assert read(yaml.safe_dump({"values": values}, default_style='"')).document == {"values": values}


def test_a_merge_yields_to_own_keys_and_then_to_the_earlier_source(read):
    document = read("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 3, <<: [*a, *b]}\nd: *b").document
    assert (document["c"], document["d"]) == ({"x": 3, "y": 1, "z": 2}, {"y": 2, "z": 2})


def test_an_alias_is_read_by_the_rules_of_where_it_is_used(read):
    document = read("models: [{parameters: &p {n: 1.50, k: '${K}'}}]\nvalues: *p", environment={"K": "secret"}).document
    assert document == {"models": [{"parameters": {"n": 1.5, "k": "secret"}}], "values": {"n": "1.50", "k": "${K}"}}
