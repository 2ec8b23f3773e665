"""Grading conversations that were recorded elsewhere."""

import json

from tests.support.api import statuses, steps_of
from tests.support.data import public_data
from tests.support.scripted_judge import ScriptedJudge

CALL = {"id": "c1", "type": "function", "function": {"name": "find_order", "arguments": '{"order": 7}'}}
MESSAGES = [
    {"role": "system", "content": "Speak of PEARS."},
    {"role": "assistant", "content": "Welcome!"},
    {"role": "user", "content": "Hello"},
    {"role": "assistant", "content": "Which order?"},
    {"role": "user", "content": [{"type": "text", "text": "Order 7"}]},
    {"role": "assistant", "content": None, "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "c1", "content": "SHIPPED"},
    {"role": "assistant", "content": "It has shipped."},
    {"role": "user", "content": "Thanks"},
]


def grade(api, name, conversations, *methods, **fields):
    request = {"name": name, "conversations": conversations, "methods": list(methods), **fields}
    return api.finished(api.call("POST", "/v1/runs", request)["runs"][0]["id"], within=180)


def test_a_recording_is_graded_turn_by_turn_and_its_expectations_hold_for_the_last(api, judge, name):
    judge.respond = script = ScriptedJudge()
    api.apply({"models": [{"identifier": name, "base_url": judge.url, "name": "mock"}]})
    tools = [{"type": "function", "function": {"name": "cancel_order"}}]
    row = {"messages": MESSAGES, "tools": tools, "expected": "shipped", "should_pass": True, "metadata": {"row": 1}}

    report = grade(api, name, [row], {"kind": "contains"}, {"kind": "task_success"}, judge_model=name)

    [played] = report["scenarios"]
    assert (report["agent"], report["verdict"], report["steps_total"]) == ("recorded", "ok", 1)
    assert (played["title"], played["unanswered"]) == ("Hello", "Thanks")
    assert [statuses(turn) for turn in played["steps"]] == [[], [], ["passed", "passed"]]
    last = played["steps"][-1]
    assert last["indexes"] == {"message": 4, "answer": 7, "calls": [5], "results": [6]}
    assert (last["tool_calls"][0]["result"], last["metadata"]) == ("SHIPPED", {"row": "1"})
    for words in ("PEARS", "cancel_order", "Welcome!", "Which order?", "SHIPPED"):
        assert words in script.asked[-1].text
    labelled = {turn["id"]: (turn["replayed"], turn["should_pass"]) for turn in api.turns_of(report["id"], 3)}
    assert [labelled[turn["turn_id"]] for turn in played["steps"]] == [(True, None), (True, None), (True, True)]

    [again] = api.call("POST", f"/v1/runs/{report['id']}/regrade")["runs"]
    assert api.finished(again["id"])["scenarios"][0]["fingerprint"] == played["fingerprint"]
    assert "cancel_order" in script.asked[-1].text
    assert (script.count("rubrics"), script.count("verdicts")) == (1, 2)
    assert [run["id"] for run in api.items("/v1/runs", evaluation=name)] == [again["id"], report["id"]]


def test_a_request_that_was_only_a_picture_is_not_judged_as_if_nothing_had_been_asked(api, judge, name):
    api.apply({"models": [{"identifier": name, "base_url": judge.url, "name": "mock"}]})
    asked = {"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:image/png;base64,"}}]}
    methods = [{"kind": kind} for kind in ("general_quality", "task_success")]

    report = grade(api, name, [{"messages": [asked, MESSAGES[3]]}], *methods, judge_model=name)

    assert (statuses(steps_of(report)[0]), judge.received) == (["undecided", "undecided"], [])


def test_a_conversation_too_long_for_the_judge_is_undecided_and_not_cut(api, judge, name):
    api.apply({"models": [{"identifier": name, "base_url": judge.url, "name": "mock"}]})
    exchange = [{"role": "user", "content": "More"}, {"role": "assistant", "content": "word " * 30_000}]

    report = grade(api, name, [{"messages": exchange * 4}], {"kind": "task_success"}, judge_model=name)

    [outcome] = steps_of(report)[-1]["outcomes"]
    assert (outcome["status"], judge.received) == ("undecided", [])
    assert "RUNJURY_MAX_JUDGED_CHARACTERS" in outcome["reason"]


def test_each_malformed_row_is_named_and_nothing_is_started(api, name):
    rows = [{"messages": MESSAGES}, {"messages": [MESSAGES[2], MESSAGES[6]]}, {"messages": MESSAGES[:3]}]
    request = {"name": name, "conversations": rows, "methods": [{"kind": "uses_tool"}]}

    errors = api.errors("POST", "/v1/runs", request)

    assert list(errors) == ["conversations[1].messages[1].tool_call_id", "conversations[2].messages"]
    assert list(api.errors("POST", "/v1/runs", {**request, "conversations": rows[:1], "repeats": 2})) == ["repeats"]
    api.refusal(404, "GET", "/v1/runs", params={"evaluation": name})


def test_the_calls_of_real_conversations_lead_back_to_their_messages(api, name):
    rows = [json.loads(line) for line in public_data("tau_retail.jsonl").read_text().splitlines()[:12]]
    conversations = [{"title": row["id"], "messages": row["messages"]} for row in rows]

    report = grade(api, name, conversations, {"kind": "uses_tool"}, filter=rows[5]["id"][:8])

    messages = {row["id"]: row["messages"] for row in rows}
    assert 0 < len(report["scenarios"]) < len(rows)
    assert {turn["passed"] for played in report["scenarios"] for turn in played["steps"]} == {True, False}
    for played in report["scenarios"]:
        for turn in played["steps"]:
            made = [messages[played["title"]][at]["tool_calls"][0]["id"] for at in turn["indexes"]["calls"]]
            assert made == [call["id"] for call in turn["tool_calls"]]
            assert turn["passed"] == bool(made)
