import json

import jmespath
import pytest

from runjury_checks.transcripts import ToolCall
from runjury_turns.agents.reported import this_turns_calls
from tests.support.data import public_data

USER = {"role": "user", "content": "Hi"}


def calls_at(path, reply, earlier=()):
    return this_turns_calls(jmespath.compile(path).search, reply, earlier, 64)


def call(id, name="find", **arguments):
    return {"id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}


def calling(*calls):
    return {"role": "assistant", "content": None, "tool_calls": list(calls)}


def result(id, content):
    return {"role": "tool", "tool_call_id": id, "content": content}


def test_a_flat_list_may_mix_shapes_and_carry_results():
    reported = [call("a", n=1), {"id": 2, "name": "f", "args": {"n": 2}, "result": [3]}, {"name": "g", "error": "Down"}]
    assert calls_at("@", reported) == [
        ToolCall(id="a", name="find", arguments={"n": 1}),
        ToolCall(id="2", name="f", arguments={"n": 2}, result=[3]),
        ToolCall(name="g", error="Down"),
    ]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda message: message,
        lambda message: {"type": message["type"], "data": message},
        lambda message: {"lc": 1, "type": "constructor", "id": ["langchain"], "kwargs": message},
    ],
    ids=["model_dump", "messages_to_dict", "dumpd"],
)
def test_langchain_messages_give_this_turns_calls_with_results_and_errors(wrap):
    messages = [
        {"type": "ai", "content": "", "tool_calls": [{"id": "old", "name": "old", "args": {}}]},
        {"type": "human", "content": "Again"},
        {
            "type": "ai",
            "content": "",
            "tool_calls": [{"id": "a", "name": "f", "args": {"n": 1}}, {"id": "b", "name": "g", "args": {}}],
            "invalid_tool_calls": [{"id": "c", "name": "h", "args": "{bad", "error": "Not JSON"}],
        },
        {"type": "tool", "name": "g", "tool_call_id": "b", "content": "Down", "status": "error"},
        {"type": "tool", "name": "f", "tool_call_id": "a", "content": "Found", "status": "success"},
        {"type": "ai", "content": "Done", "tool_calls": []},
    ]
    assert calls_at("output.messages", {"output": {"messages": [wrap(message) for message in messages]}}) == [
        ToolCall(id="a", name="f", arguments={"n": 1}, result="Found"),
        ToolCall(id="b", name="g", error="Down"),
        ToolCall(id="c", name="h", arguments="{bad", error="Not JSON"),
    ]


def test_a_repeated_id_gets_the_result_that_follows_it():
    messages = [calling(call("a")), calling(call("a"), call("a")), result("a", "1"), result("a", "2"), result("z", "3")]
    assert [found.result for found in calls_at("@", messages)] == [None, "1", "2"]


@pytest.mark.parametrize("path", ["messages", "messages[].tool_calls[]", "messages[*].tool_calls"])
@pytest.mark.parametrize("whole_thread", [True, False])
def test_a_call_after_the_last_user_message_counts_even_if_it_repeats_an_earlier_one(path, whole_thread):
    turn = [USER, calling(call("a"))]
    earlier = [ToolCall(id="a", name="find")]
    assert calls_at(path, {"messages": turn * (2 if whole_thread else 1)}, earlier) == earlier


def test_a_cumulative_list_beside_the_messages_still_loses_its_prefix():
    reply = {"messages": [USER], "calls": [call("a"), call("b")]}
    assert calls_at("calls", reply, [ToolCall(id="a", name="find")]) == [ToolCall(id="b", name="find")]


@pytest.mark.parametrize(
    ("earlier", "now"),
    [
        ([call(None)], [call(None)]),
        ([call("a", n=1)], [call("a", n=2)]),
        ([call("a", "find")], [call("a", "refund")]),
        ([call("a"), call("b")], [call("a")]),
    ],
)
def test_only_an_exact_prefix_with_ids_is_dropped(earlier, now):
    assert calls_at("@", now, calls_at("@", earlier)) == calls_at("@", now) != []


def test_messages_inside_a_calls_arguments_or_result_are_not_cut():
    data = {"messages": [USER, USER]}
    [found] = calls_at("calls", {"calls": [{"name": "summarize", "args": data, "result": data}]})
    assert found.arguments == found.result == data


def recorded_turns(messages):
    """Each turn's first and last position, and its calls as the recording pairs them with results."""
    starts = [position for position, message in enumerate(messages) if message["role"] == "user"]
    for start, end in zip(starts, [*starts[1:], len(messages)], strict=True):
        calls = [made for message in messages[start:end] for made in message.get("tool_calls") or []]
        results = [message["content"] for message in messages[start:end] if message["role"] == "tool"]
        yield start, end, calls, results


def test_recorded_conversations_come_out_exact_however_the_service_reports_them():
    threads_with_repeated_ids = 0
    for line in public_data("tau_airline.jsonl").read_text().splitlines():
        messages, earlier, cumulative = json.loads(line)["messages"], [], []
        for start, end, own, results in recorded_turns(messages):
            cumulative += own
            expected = [
                ToolCall(
                    id=made["id"], name=made["function"]["name"], arguments=json.loads(made["function"]["arguments"])
                )
                for made in own
            ]
            assert calls_at("@", own, earlier) == calls_at("@", cumulative, earlier) == expected
            assert calls_at("[].tool_calls[]", messages[:end], earlier) == expected
            for reported in (messages[:end], messages[start + 1 : end]):
                assert [found.result for found in calls_at("@", reported, earlier)] == results
            earlier += expected
        threads_with_repeated_ids += len({made.id for made in earlier}) < len(earlier)
    assert threads_with_repeated_ids > 0
