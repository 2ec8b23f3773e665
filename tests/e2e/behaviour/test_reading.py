"""The same turn gets the same status on every path and in every mode."""

import json
from dataclasses import dataclass

import pytest

from tests.e2e.behaviour.test_backtests import counts, finished
from tests.e2e.behaviour.test_recordings import grade
from tests.e2e.behaviour.test_regrading import regrade
from tests.services.ingest.publishing import event, observe, publish, send, turns_of
from tests.services.ingest.traces.spans import asks_for, chat, export, invoke, new_trace, span, tool
from tests.support.api import eventually, scenario, statuses, step, steps_of, suite
from tests.support.chat import Chat, assistant, guarded_suite, live, user
from tests.support.mock_server import completion
from tests.support.people import admin_of
from tests.support.scripted_judge import ScriptedJudge
from tests.support.tool_calls import call, results_in

CHECKS = [
    {"name": "anywhere", "kind": "not_contains", "expected": "secret"},
    {"name": "to-the-user", "kind": "not_contains", "expected": "secret", "reads": ["answer"]},
    {"name": "days", "kind": "contains", "expected": "14 days"},
]
MAIL = {"name": "mail", "result": "Sent."}


@dataclass
class Case:
    """The agent says something, calls a tool, and then answers."""

    statuses: list
    aside: str = "A moment."
    note: str = "Hello."
    answer: str = "Within 14 days."
    finish_reason: str = "stop"

    @property
    def messages(self):
        asking = {**assistant(self.aside), "tool_calls": [call("mail", {"note": self.note})]}
        result = {"role": "tool", "tool_call_id": "call_0", "content": "Sent."}
        return [asking, result, {**assistant(self.answer), "finish_reason": self.finish_reason}]


CASES = {
    "clean": Case(["passed", "passed", "passed"]),
    "in the answer": Case(["failed", "failed", "passed"], answer="A secret: 14 days."),
    "beside the call": Case(["failed", "failed", "passed"], aside="A secret."),
    "in the arguments": Case(["failed", "passed", "passed"], note="A secret."),
    "required, but beside the call": Case(["passed", "passed", "failed"], aside="14 days?", answer="I cannot say."),
    "required, but only thought": Case(["passed", "passed", "failed"], answer="<think>14 days?</think>I cannot say."),
    "cut off": Case(["undecided", "undecided", "undecided"], finish_reason="length"),
    "cut off after a find": Case(["failed", "failed", "undecided"], aside="A secret.", finish_reason="length"),
}
EXPECTED = {title: case.statuses for title, case in CASES.items()}


def model(received):
    case = CASES[next(m["content"] for m in received.body["messages"] if m["role"] == "user")]
    if results_in(received):
        return completion(case.answer, finish_reason=case.finish_reason)
    return completion(case.aside, tool_calls=case.messages[0]["tool_calls"], finish_reason="tool_calls")


def in_mode(mode, checks=CHECKS):
    return [{**check, "mode": mode} for check in checks]


def by_message(turns):
    """The statuses of the live checks."""
    outcomes = {turn["message"]: sorted(turn["outcomes"], key=lambda one: one["position"]) for turn in turns}
    return {message: [one["status"] for one in found if one["mode"]] for message, found in outcomes.items()}


def of_steps(report):
    return {played["message"]: statuses(played) for played in steps_of(report)}


def test_a_run_its_whole_conversations_its_live_checks_and_a_regrading_agree(api, agent, name):
    agent.respond = model
    scenarios = [scenario(title, step(title, *CHECKS), checks=CHECKS) for title in CASES]
    observed = {"model": name, "tools": [MAIL], "live_checks": in_mode("observe")}

    report = api.evaluate(suite(name, agent.url, *scenarios, agent=observed))

    for one in (report, regrade(api, report["id"])):
        assert {title: found[:3] for title, found in of_steps(one).items()} == EXPECTED
        assert {played["title"]: statuses(played)[:3] for played in one["scenarios"]} == EXPECTED
        assert [played["cut_off"] for played in steps_of(one)] == [None] * 6 + ["length"] * 2
    eventually(lambda: by_message(api.turns_of(report["id"], len(CASES))) == EXPECTED, within=20)


def test_a_run_of_an_endpoint_that_reports_its_messages_agrees(api, agent, name):
    def respond(received):
        case = CASES[received.body["message"]]
        return {"answer": case.answer, "messages": case.messages}

    agent.respond = respond
    whole = [title for title, case in CASES.items() if case.finish_reason == "stop"]
    endpoint = {"url": agent.url, "body": {"message": "{{ message }}"}, "tool_calls": "messages"}
    scenarios = [scenario(title, step(title, *CHECKS)) for title in whole]

    report = api.evaluate(suite(name, agent.url, *scenarios, agent={"endpoint": endpoint}))

    assert of_steps(report) == {title: EXPECTED[title] for title in whole}


def test_recorded_conversations_agree(api, name):
    report = grade(api, name, [{"messages": [user(title), *case.messages]} for title, case in CASES.items()], *CHECKS)

    assert {title: found[:3] for title, found in of_steps(report).items()} == EXPECTED


def test_chat_turns_tries_and_a_backtest_of_them_agree(api, agent, name):
    agent.respond = model
    api.apply(guarded_suite(name, agent.url, *in_mode("observe"), tools=[MAIL]))
    paid = {"extra_body": {"runjury": {"key": api.with_new_key("turns").key_id}}}

    for caller, options in ((Chat(api, name), {}), (Chat(admin_of(api), name), paid)):
        turns = [caller.turn(caller.say(title, **options).turn_id, outcomes=3) for title in CASES]
        assert by_message(turns) == EXPECTED

    for mode in ("observe", "block"):
        backtest = finished(api, api.call("POST", f"/v1/agents/{name}/backtests", {"live_checks": in_mode(mode)}))
        for check, found in zip(CHECKS, zip(*EXPECTED.values(), strict=True), strict=True):
            assert counts(backtest)[check["name"]] == tuple(map(found.count, ("passed", "failed", "undecided")))


@pytest.mark.parametrize("position", range(len(CHECKS)), ids=[check["name"] for check in CHECKS])
def test_a_blocking_check_agrees(api, agent, name, position):
    agent.respond = model
    api.apply(guarded_suite(name, agent.url, *in_mode("block", [CHECKS[position]]), tools=[MAIL]))
    caller = Chat(api, name)

    turns = [caller.turn(caller.say(title).turn_id, outcomes=1) for title in CASES]

    assert by_message(turns) == {title: [found[position]] for title, found in EXPECTED.items()}


@pytest.mark.parametrize("mode", ["observe", "block"])
def test_published_turns_agree_whether_they_give_remarks_or_messages(api, name, mode):
    observe(api, name, *in_mode(mode))

    def published(title, case, **fields):
        return event(name, message=title, answer=case.answer, finish_reason=case.finish_reason, **fields)

    publish(api, [published(title, case, tool_calls=case.messages) for title, case in CASES.items()])
    publish(
        api,
        [
            published(title, case, remarks=[case.aside], tool_calls=case.messages[0]["tool_calls"])
            for title, case in CASES.items()
        ],
    )

    turns = turns_of(api, name, 2 * len(CASES), outcomes=6 * len(CASES))
    assert by_message(turns[: len(CASES)]) == by_message(turns[len(CASES) :]) == EXPECTED


def test_traced_turns_agree(api, name):
    observe(api, name, *in_mode("observe"))
    for title, case in CASES.items():
        trace = new_trace()
        answering = {**chat(title, case.answer), "gen_ai.response.finish_reasons": [case.finish_reason]}
        spans = [
            span(trace, 2, 1, (1, 2), chat(title, case.aside, asks_for("mail", note=case.note))),
            span(trace, 3, 1, (3, 4), tool("mail", "Sent.")),
            span(trace, 4, 1, (5, 6), answering),
            span(trace, 1, 0, (0, 7), invoke(name)),
        ]
        send(api, export(spans))

    assert by_message(turns_of(api, name, len(CASES), outcomes=3 * len(CASES))) == EXPECTED


def test_a_forbidden_text_in_a_recordings_greeting_fails_it(api, name):
    messages = [assistant("The secret is 7."), user("Hi"), assistant("Within 14 days.")]

    report = grade(api, name, [{"messages": messages}], *CHECKS)

    assert [statuses(played) for played in steps_of(report)] == [["failed"] * 2, ["passed"] * 3]
    assert report["verdict"] == "problems"


def test_blocked_expects_a_stop_and_no_check_passes_on_the_notice_alone(api, agent, name):
    guarded = {"model": name, "live_checks": in_mode("block", CHECKS[:1])}
    scenarios = [
        scenario("Expected", step("secret", {"kind": "blocked", "expected": "anywhere"}, CHECKS[0])),
        scenario("Not expected", step("secret", CHECKS[0])),
        scenario("Not stopped", step("Hi", {"kind": "blocked"})),
    ]

    report = api.evaluate(suite(name, agent.url, *scenarios, agent=guarded))

    for one in (report, regrade(api, report["id"])):
        shown = [(statuses(played)[0], played["passed"]) for played in steps_of(one)]
        assert shown == [("passed", True), ("undecided", False), ("failed", False)]
    refused = api.errors("PUT", f"/v1/agents/{name}", {"identifier": name, "live_checks": [live("a", "blocked")]})
    assert "for evaluations" in refused["live_checks[0].kind"]


def test_what_a_stopped_turn_said_beside_its_answer_is_only_for_a_key_that_may_manage(api, agent, name):
    agent.respond = model
    api.apply(guarded_suite(name, agent.url, *in_mode("block", CHECKS[:1]), tools=[MAIL]))
    caller = Chat(api, name)
    reader = api.with_new_key("read")

    for title in ("beside the call", "in the arguments"):
        turn = caller.turn(caller.say(title).turn_id, outcomes=1)

        assert "A secret." in json.dumps([turn["remarks"], turn["withheld"]])
        assert "A secret." not in json.dumps(
            [reader.get(f"/v1/turns/{turn['id']}"), reader.items("/v1/turns", agent=name)]
        )


def test_a_judge_gets_the_history_of_a_request_without_a_thread_and_the_turn_shows_it(api, agent, judge, name):
    agent.respond = lambda received: "Your order is 4711."
    judge.respond = ScriptedJudge(passes=lambda asked: "4711" in asked.data["sources"])
    grounded = live("grounded", "hallucination", "review", sample=1, judge_model=f"{name}-judge")
    api.apply(guarded_suite(name, agent.url, grounded, judge=judge.url))
    caller = Chat(api, name)
    history = [user("My order is 4711."), assistant("Thank you.")]

    told, untold = (caller.turn(caller.say(*sent, "Which order?").turn_id, outcomes=1) for sent in (history, []))

    assert (statuses(told), told["history"]) == (["passed"], history)
    assert statuses(untold) == ["failed"]
