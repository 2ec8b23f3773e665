import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runjury_contracts.agents import Endpoint
from runjury_contracts.turns import ToolCall, ToolSearch
from runjury_models.failures import AttemptFailed
from runjury_turns.endpoint_reply import read_reply

FIELDS = ["tool_calls", "tool_searches", "topics", "context"]
KEYS = ["role", "type", "content", "text", "name", "function", "args", "id", "tool_calls", "data", "query", "tools"]
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["", "user", "ai", "tool", "text", "\x00"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
    max_leaves=8,
)


def read(reply, **paths):
    return read_reply(json.dumps(reply), Endpoint(url="http://agent.test", **paths), [], 64)


@pytest.mark.parametrize(
    ("found", "answer"),
    [
        ("a\x00", "a\ufffd"),
        (0, "0"),
        (False, "false"),
        ({"city": "Liège"}, '{"city": "Liège"}'),
        (["a", "b"], '["a", "b"]'),
        ([{"type": "thinking", "thinking": "Hmm"}, {"type": "text", "text": "Yes"}], "Yes"),
    ],
)
def test_an_answer_that_is_not_text_becomes_text(found, answer):
    assert read({"answer": found}) == {"answer": answer}


@pytest.mark.parametrize("reply", [{"output": "Hi"}, {"answer": " "}, {"answer": []}, "Hi"])
def test_no_answer_is_an_error_that_names_the_path_and_shows_the_reply(reply):
    with pytest.raises(AttemptFailed, match="the answer path `answer`") as raised:
        read(reply, tool_calls="calls")
    assert raised.value.quoted == json.dumps(reply)


def test_calls_without_text_are_an_empty_answer():
    result = read({"answer": None, "calls": [{"name": "f"}]}, tool_calls="calls")
    assert result == {"answer": "", "tool_calls": [ToolCall(name="f")]}


@pytest.mark.parametrize("text", ["<html>", "", "[" * 100_000])
def test_a_reply_that_is_not_json_is_an_error(text):
    with pytest.raises(AttemptFailed, match="cannot be read as JSON"):
        read_reply(text, Endpoint(url="http://agent.test"), [], 64)


def test_a_path_that_finds_nothing_means_none_were_made():
    assert read({"answer": "Hi"}, **dict.fromkeys(FIELDS, "absent")) == {"answer": "Hi"} | {name: [] for name in FIELDS}


def test_topics_passages_and_searches_are_read_alone_or_as_lists():
    reply = {
        "answer": "Hi",
        "t": "Refunds",
        "c": ["One", {"page_content": "Two"}],
        "s": [{"query": "q", "tools": ["f"]}],
    }
    assert read(reply, topics="t", context="c", tool_searches="s") == {
        "answer": "Hi",
        "topics": ["Refunds"],
        "context": ["One", "Two"],
        "tool_searches": [ToolSearch(query="q", tools=["f"])],
    }


@pytest.mark.parametrize("field", FIELDS)
@pytest.mark.parametrize("path", ["odd", "abs(answer)", "odd[?n > 'a']", "to_number('nan')", "odd[::0]"])
def test_a_shape_that_cannot_be_read_is_an_error_that_names_the_path(field, path):
    with pytest.raises(AttemptFailed) as raised:
        read({"answer": "Hi", "odd": [{"n": 1}]}, **{field: path})
    assert raised.value.reason == f"the {field} path `{path}` cannot be read"


@settings(max_examples=300)
@given(st.sampled_from(["answer", *FIELDS]), ANYTHING)
def test_any_reply_gives_a_clean_result_or_a_refusal(field, found):
    try:
        result = read({"answer": "Hi", "found": found}, **{field: "found"})
    except AttemptFailed:
        return
    assert "\\x00" not in repr(result[field])
