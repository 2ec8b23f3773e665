"""What is found out about a document before it is parsed, or validated."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runjury_base import json_size
from runjury_base.field_errors import limit_at, long_lists, repeated_errors
from runjury_base.limits import Limits
from runjury_base.text import read_json
from runjury_contracts.evaluations.suites import Suite

AWKWARD = st.text('\\",[]{}a')
DOCUMENTS = st.recursive(AWKWARD | st.integers(), lambda inner: st.lists(inner) | st.dictionaries(AWKWARD, inner))


def values_in(value):
    members = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return 1 + sum(map(values_in, members))


@pytest.mark.long
@given(DOCUMENTS)
def test_values_are_counted_exactly_whatever_their_text_holds(document):
    text, count = json.dumps([document]), values_in([document])
    assert (json_size.holds_more(text, count - 1), json_size.holds_more(text, count)) == (True, False)


@pytest.mark.parametrize("shift", range(7))
def test_an_escape_is_read_wherever_a_long_text_is_divided(shift):
    text = json.dumps(["a" * shift + '\\",[,' * 100_000, 1, 2])
    assert (json_size.holds_more(text, 3), json_size.holds_more(text, 4)) == (True, False)


def test_a_document_with_too_many_values_is_refused_with_its_beginning():
    with pytest.raises(json_size.TooManyValues, match="more than 100 values") as refusal:
        read_json(json.dumps({"a": [1] * 10**6}).encode("utf-16"), 64, most_values=100)
    assert 100 <= len(refusal.value.beginning["a"]) < 100_000


def test_a_list_is_limited_only_where_its_name_is_runjurys():
    long = [{}] * 33
    document = {
        "agents": [{"tools": [{"parameters": {"steps": long}}], "endpoint": {"body": {"scenarios": long}}}],
        "evaluations": [{"scenarios": [{"steps": long[1:]}, {"steps": long, "tool_results": {"steps": long}}]}],
    }
    assert [error.field for error in long_lists(document, Limits())] == ["evaluations[0].scenarios[1].steps"]
    assert limit_at(["evaluations", 0, "test_set", "cases"]) == ("max_cases", "cases")
    assert limit_at(["agents", 0, "endpoint", "body", "cases"]) is None


def test_a_repeated_mistake_is_found_without_reading_on_and_a_sound_document_has_none():
    class Unread(dict):
        def items(self):
            raise AssertionError

    def with_cases(*cases):
        return {"evaluations": [{"test_set": {"cases": list(cases)}, "identifier": "a", "agents": ["a"]}]}

    errors = repeated_errors(with_cases(*[{"questoin": "a"}] * 5000, Unread()), Suite)
    assert str(errors[1]) == "evaluations[0].test_set.cases[0].questoin: unknown field; did you mean 'question'?"
    assert repeated_errors(with_cases(*[{"question": "a"}] * 5000), Suite) == []
