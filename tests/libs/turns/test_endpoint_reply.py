import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runjury_checks.transcripts import ToolCall, ToolSearch
from runjury_contracts.agents.agents import Endpoint
from runjury_models.failures import AttemptFailed
from runjury_turns.agents.endpoint_reply import read_reply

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


def test_a_path_to_chat_messages_gives_their_answer_and_not_the_question_too():
    thread = [{"type": "human", "content": "In 14 days?"}, {"type": "ai", "content": "No idea.", "tool_calls": []}]

    assert read({"state": {"log": thread}}, answer="state.log") == {"answer": "No idea.", "tool_calls": []}


def test_members_that_end_in_different_answers_take_a_path():
    greeting, reply = ({"role": "assistant", "content": text} for text in ("Welcome!", "No idea."))
    calling = {"role": "assistant", "tool_calls": [{"name": "find"}]}

    with pytest.raises(AttemptFailed, match="cannot be read"):
        read({"history": [greeting], "reply": reply})
    assert read({"reply": reply, "history": [calling, reply]})["tool_calls"] == [ToolCall(name="find")]


def test_calls_without_text_are_an_empty_answer():
    result = read({"answer": None, "calls": [{"name": "f"}]}, tool_calls="calls")
    assert result == {"answer": "", "tool_calls": [ToolCall(name="f")]}


@pytest.mark.parametrize("text", ["<html>", "", "[" * 100_000])
def test_a_reply_that_is_not_json_is_an_error(text):
    with pytest.raises(AttemptFailed, match="cannot be read as JSON"):
        read_reply(text, Endpoint(url="http://agent.test"), [], 64)


CALL = {"name": "refund", "arguments": {}}
ASKING = {"role": "user", "content": "Hi"}


@pytest.mark.parametrize("field", FIELDS)
@pytest.mark.parametrize(
    ("path", "rest"),
    [
        ("found", {"found": []}),
        ("found", {"found": None}),
        ("steps[].found[]", {"steps": []}),
        ("steps[].found[]", {"steps": [{"found": []}, {}]}),
        ("steps[?kind == 'tool'].found", {"steps": [{"kind": "text", "found": "x"}]}),
        ("found || `[]`", {}),
    ],
)
def test_a_reply_may_say_that_there_were_none(field, path, rest):
    assert read({"answer": "Hi", **rest}, **{field: path}) == {"answer": "Hi", field: []}


@pytest.mark.parametrize(
    ("field", "path", "rest", "advice", "elsewhere"),
    [
        ("tool_calls", "tool_calls", {}, "tool_calls || `[]`", False),
        ("tool_calls", "tool_calls", {"toolCalls": []}, "`toolCalls`?", False),
        ("tool_calls", "tool_calls", {"toolCalls": [CALL]}, "`toolCalls`?", True),
        ("tool_calls", "tool_calls", {"data": {"my actions": [CALL]}}, '`data."my actions"`?', False),
        ("tool_calls", "steps[].tool_calls[]", {"steps": [{"toolCalls": [CALL]}]}, "`steps[].toolCalls`?", True),
        ("tool_calls", "log", {"log": [ASKING, {"role": "ai", "content": "", "uses": [CALL]}]}, "`log[].uses`?", True),
        ("context", "context", {"reply": {"sources": ["One"]}}, "`reply.sources`?", False),
        ("context", "sources[].text", {"sources": [{"body": "One"}]}, "`sources`?", False),
        ("topics", "meta.topics", {"topics": ["Refunds"], "meta": {}}, "`topics`?", True),
        ("tool_searches", "searches", {}, "searches || `[]`", False),
    ],
)
def test_a_path_that_leads_to_nothing_leaves_its_part_unknown(field, path, rest, advice, elsewhere):
    result = read({"answer": "Hi", **rest}, **{field: path})

    assert field not in result
    assert advice in result["unfound"][field].reason
    assert result["unfound"][field].elsewhere == elsewhere


def test_an_earlier_turns_calls_are_no_sign_that_this_turns_are_elsewhere():
    thread = [ASKING, {"role": "ai", "content": "", "tool_calls": [CALL]}, ASKING, {"role": "ai", "content": "Hi"}]

    assert read({"answer": "Hi", "log": thread}, tool_calls="log") == {"answer": "Hi", "tool_calls": []}


def test_thinking_is_no_part_of_the_answer_and_text_beside_a_call_is_a_remark():
    log = [
        ASKING,
        {"role": "ai", "content": "Wait.", "tool_calls": [CALL]},
        {"role": "ai", "content": "<think>a</think>b"},
    ]

    result = read({"log": log}, answer="log[-1].content", tool_calls="log")

    assert result["answer"] == "b"
    assert [remark.text for remark in result["remarks"] if remark.kind == "aside"] == ["Wait."]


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
    assert "\\x00" not in repr(result)
