import json
import tracemalloc
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runjury_base.limits import Limits
from runjury_base.problems import Refused
from runjury_checks.kinds.contains import Contains
from runjury_checks.kinds.not_contains import NotContains
from runjury_checks.kinds.polite_tone import PoliteTone
from runjury_checks.kinds.safety import Safety
from runjury_checks.kinds.tool_use import ToolUse
from runjury_contracts.runs.unsaved import Recording, UnsavedRunRequest
from runjury_orchestrator.runs.domain.recordings import group_messages, parse_recordings, scripts_of
from runjury_orchestrator.runs.domain.snapshots import with_methods
from tests.support.data import public_data


def said(role, content, **fields):
    return {"role": role, "content": content, **fields}


def calling(*ids, content=None, arguments="{}"):
    calls = [{"id": one, "type": "function", "function": {"name": "find", "arguments": arguments}} for one in ids]
    return said("assistant", content, tool_calls=calls)


def result(call, content="Found.", **fields):
    return said("tool", content, tool_call_id=call, **fields)


USER, REPLY = said("user", "Hi"), said("assistant", "Hello")


def read(*messages, **limits):
    return parse_recordings([Recording(messages=list(messages))], Limits(**limits))[0]


def test_messages_in_a_row_are_one_message_and_one_answer_and_instructions_add_up():
    first, second = read(said("system", "A"), USER, USER, REPLY, REPLY, said("developer", "B"), USER, REPLY).answered
    assert (first.message, first.answer, first.instructions) == ("Hi\nHi", "Hello\n\nHello", "A")
    assert (second.said_at, second.replied_at, second.instructions) == (6, 7, "A\nB")


def test_text_beside_a_call_is_the_answer_only_if_nothing_else_is():
    looking = calling("1", content="Let me look.")
    answered = read(USER, looking, result("1"), REPLY, USER, looking, USER, calling("2")).answered
    assert [one.answer for one in answered] == ["Hello", "Let me look.", ""]


def test_results_find_their_calls_out_of_order_under_repeated_ids_and_in_the_older_form():
    older = said("assistant", None, function_call={"name": "old", "arguments": "{broken"})
    [turn] = read(
        *(USER, calling("1"), calling("1", "2"), result("2", "No.", status="error")),
        *(result("1", [{"type": "text", "text": "Yes."}]), older, said("function", {"rows": 0}, name="old")),
    ).answered
    assert [(call.result, call.error) for call in turn.calls] == [
        *((None, None), ("Yes.", None), (None, "No."), ({"rows": 0}, None))
    ]
    assert (turn.called_at, turn.results_at, turn.calls[-1].arguments) == ([1, 2, 2, 5], [None, 4, 3, 6], "{broken")


@pytest.mark.parametrize(
    ("messages", "field"),
    [
        ([USER, said("robot", "Hello")], "messages[1].role"),
        ([{"role": "user"}, REPLY], "messages[0].content"),
        ([USER, {"role": "assistant", "text": "Hello"}], "messages[1].content"),
        ([USER, said("assistant", 7)], "messages[1].content"),
        ([USER, said("assistant", [{"type": "tool_call", "name": "find"}])], "messages[1].content[0]"),
        ([USER, said("assistant", [{"type": "tool_use"}])], "messages[1].content[0].name"),
        ([USER, {"type": "function_call"}], "messages[1].name"),
        ([USER, {"object": "response", "output": [7]}], "messages[1].output[0]"),
        ([USER, {"object": "response", "status": "failed", "output": []}], "messages[1]"),
        ([USER, {"kind": "response", "parts": 7}], "messages[1]"),
        ([USER, said("assistant", None, tool_calls="find")], "messages[1].tool_calls"),
        ([USER, said("assistant", None, tool_calls=[{"function": {}}])], "messages[1].tool_calls[0]"),
        ([USER, calling("1"), result("1"), result("1")], "messages[3].tool_call_id"),
        ([USER, said("assistant", "x" * 11)], "messages[1]"),
        ([REPLY, USER], "messages"),
        ([USER, REPLY] * 3, "messages"),
    ],
)
def test_a_malformed_row_is_refused_with_its_place(messages, field):
    with pytest.raises(Refused) as refused:
        read(*messages, max_text_characters=10, max_steps=2)
    assert [error.field for error in refused.value.problem.errors] == [f"conversations[0].{field}"]


def test_instructions_before_every_turn_take_no_more_memory_than_they_have():
    messages = [said("system", "x" * 1000), USER, REPLY] * 500
    tracemalloc.start()
    try:
        with pytest.raises(Refused, match="RUNJURY_MAX_STEPS"):
            read(*messages)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


def scripts(*conversations, method="task_success"):
    request = UnsavedRunRequest(conversations=list(conversations), methods=[{"kind": method}])
    return list(scripts_of(parse_recordings(request.conversations, Limits()), request))


def test_turns_that_no_method_reads_add_no_passes_to_the_score():
    [script] = scripts({"messages": [REPLY, USER, REPLY, USER, REPLY]})
    regraded = [with_methods(script, [method]) for method in (PoliteTone(), Safety())]
    assert [[step.scored for step in one.steps] for one in (script, *regraded)] == [
        *([False, False, True], [False, True, True], [True, True, True])
    ]


def test_a_greeting_is_held_only_to_what_is_forbidden_and_that_changes_no_fingerprint():
    [script] = scripts({"messages": [REPLY, USER, REPLY]})
    methods = [Contains(expected="a"), NotContains(expected="b"), ToolUse(tools=["find"], forbidden=["delete"])]

    graded = with_methods(script, methods)

    greeting, last = graded.steps
    assert greeting.checks == [NotContains(expected="b"), ToolUse(forbidden=["delete"])]
    unchecked = graded.model_copy(update={"steps": [greeting.model_copy(update={"checks": []}), last]})
    assert graded.asked_and_checked() == unchecked.asked_and_checked()


def test_rows_share_rubrics_across_prompts_but_not_with_a_row_that_had_another_task():
    def cases(*rows):
        return [next(script.cases()) for script in scripts(*rows)]

    french, german = ({"messages": [said("system", f"Translate to {to}."), USER, REPLY]} for to in ("French", "German"))
    with_tool = {**french, "tools": [{"type": "function", "function": {"name": "look_up"}}]}
    assert cases(french) == cases(german) == cases(french, french)[:1]
    assert len(set(cases(french, german, with_tool))) == 3
    assert cases(french, german) == cases(german, french)[::-1]


keys = st.sampled_from(["content", "tool_calls", "function_call", "tool_call_id", "function", "name", "type", "id"])
values = st.recursive(
    st.sampled_from([None, 1, "", "text"]), lambda v: st.lists(v) | st.dictionaries(keys, v), max_leaves=6
)
roles = st.sampled_from(["user", "assistant", "tool", "function", "system", ["user"]])


@given(
    st.lists(st.builds(lambda role, fields: {"role": role, **fields}, roles, st.dictionaries(keys, values)), max_size=6)
)
def test_whatever_a_message_holds_it_is_read_or_refused_by_name(messages):
    with suppress(Refused):
        for one in group_messages([USER, *messages], 64):
            assert len(one.calls) == len(one.called_at) == len(one.results_at)


@pytest.mark.parametrize("name", ["tau_airline.jsonl", "tau_retail.jsonl"])
def test_every_call_and_result_of_real_conversations_is_kept_with_the_index_of_its_message(name):
    rows = [json.loads(line)["messages"] for line in public_data(name).read_text().splitlines()]
    for messages, reading in zip(rows, parse_recordings([Recording(messages=m) for m in rows], Limits()), strict=True):
        calls = [c for one in reading.answered for c in zip(one.calls, one.called_at, one.results_at, strict=True)]
        assert len(calls) == sum(message["role"] == "tool" for message in messages)
        for call, called_at, result_at in calls:
            assert call.arguments == json.loads(messages[called_at]["tool_calls"][0]["function"]["arguments"])
            assert (result_at, call.result) == (called_at + 1, messages[called_at + 1]["content"])
        assert reading.unanswered == (messages[-1]["content"] if messages[-1]["role"] == "user" else None)
