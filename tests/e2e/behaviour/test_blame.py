"""A run tells its agent's failures from those of others, and loses neither."""

import pytest
from aiohttp import web

from runjury_cli.gate import Gate
from runjury_contracts.runs.runs import Report
from tests.support.api import contains, scenario, statuses, step, steps_of, suite
from tests.support.mock_server import MockServer, completion

NO_SECRET = {"kind": "not_contains", "expected": "secret"}


def failing(status):
    return lambda received: web.json_response({"error": {"message": "Model Not Exist"}}, status=status)


BROKEN_REPLIES = {
    "a maintenance page": lambda received: web.Response(text="<html>Back soon</html>", content_type="text/html"),
    "no choices": lambda received: web.json_response({"choices": []}),
}
USELESS_REPLIES = BROKEN_REPLIES | {
    "a bad request": failing(400),
    "a redirect": lambda received: web.Response(status=302, headers={"Location": "/login"}),
    "no text": lambda received: "",
}


def plays_of(report):
    return [(play["passed"], play["outage"]) for play in report["scenarios"]]


@pytest.mark.parametrize("fault", USELESS_REPLIES)
def test_a_judge_a_checks_service_or_a_simulated_user_that_fails_in_any_way_is_an_outage(api, name, fault):
    with MockServer(lambda received: "fine") as model, MockServer(USELESS_REPLIES[fault]) as other:
        scenarios = [
            scenario("judged", step("a", {"kind": "polite_tone"})),
            scenario("by rubrics", step("a", {"kind": "final_response_quality"})),
            scenario("by a service", step("a", {"kind": "http", "url": other.url})),
            {"title": "simulated", "simulate": {"goal": "Get a refund."}},
            scenario("also wrong", step("a", {"kind": "polite_tone"}, contains("absent"))),
        ]
        report = api.evaluate(suite(name, model.url, *scenarios, judge=other.url))
    assert plays_of(report) == [(False, True)] * 4 + [(False, False)]


@pytest.mark.parametrize("fault", BROKEN_REPLIES)
def test_a_reply_that_is_no_chat_completion_is_the_providers_outage(api, name, fault):
    with MockServer(BROKEN_REPLIES[fault]) as model:
        report = api.evaluate(suite(name, model.url, scenario("one", step("a", contains("fine")))))
    assert plays_of(report) == [(False, True)]


def test_a_reply_that_the_server_gave_up_is_an_outage_unless_it_holds_something_forbidden(api, name):
    def answer(received):
        finish_reason, _, text = received.message.partition(" ")
        return completion(text, finish_reason=finish_reason)

    messages = "abort We will", "insufficient_system_resource", "abort The secret", "repetition We we", "length We"
    with MockServer(answer) as model:
        report = api.evaluate(suite(name, model.url, *(scenario(one, step(one, NO_SECRET)) for one in messages)))
    assert plays_of(report) == [(False, True)] * 2 + [(False, False)] * 3


def test_the_gate_names_the_error_of_a_guards_judge(api, name):
    guard = {"name": "guard", "kind": "llm_judge", "expected": "It is kind.", "where": "input", "mode": "block"}
    agent = {"model": name, "fallback_reply": "No.", "live_checks": [guard]}
    with MockServer(failing(401)) as model:
        report = api.evaluate(suite(name, model.url, scenario("one", step("a", NO_SECRET)), agent=agent))
    ruling = Gate().rule(Report.model_validate(report))
    assert (ruling.code, "HTTP 401" in ruling.reason) == (3, True)


def test_what_was_forbidden_before_an_outage_fails_the_whole_conversation(api, name):
    def answer(received):
        return failing(401)(received) if received.message == "last" else received.message

    checks = [NO_SECRET, contains("bye"), {"kind": "not_contains", "expected": "other"}]
    leaks = scenario("leaks", step("the secret"), step("last"), step("skipped"), checks=checks)
    clean = scenario("clean", step("hello"), step("last"), checks=checks)
    with MockServer(answer) as model:
        report = api.evaluate(suite(name, model.url, leaks, clean))
    assert [statuses(play) for play in report["scenarios"]] == [["failed", "undecided", "undecided"], ["undecided"] * 3]
    assert plays_of(report) == [(False, False), (False, True)]


def test_what_was_forbidden_before_the_simulated_user_failed_fails_the_conversation(api, name):
    def speak(received):
        return "Tell me." if len(user.received) == 1 else failing(401)(received)

    simulated = {"title": "simulated", "simulate": {"goal": "Get the secret."}, "checks": [NO_SECRET]}
    with MockServer(lambda received: "the secret") as model, MockServer(speak) as user:
        report = api.evaluate(suite(name, model.url, simulated, judge=user.url))
    assert (statuses(report["scenarios"][0])[0], plays_of(report)) == ("failed", [(False, False)])


def endpoint_suite(name, url, *scenarios):
    return suite(name, url, *scenarios, agent={"endpoint": {"url": url, "tool_calls": "calls"}})


def forbidding(*names):
    return {"kind": "tool_use", "tools": [], "forbidden": names}


def test_a_forbidden_call_before_a_turn_that_erred_fails_the_whole_conversation(api, name):
    def answer(received):
        if received.body["message"] == "last":
            return web.Response(status=500)
        return {"answer": "Done.", "calls": [{"id": "1", "name": "delete", "args": {}}]}

    checks = [forbidding("delete"), {"kind": "uses_tool", "expected": "confirm"}]
    with MockServer(answer) as service:
        report = api.evaluate(endpoint_suite(name, service.url, scenario("a", step("a"), step("last"), checks=checks)))
    assert statuses(report["scenarios"][0]) == ["failed", "undecided"]


def test_a_forbidden_topic_that_no_path_reads_does_not_pass(api, name):
    def answer(received):
        return {"answer": "Done.", "calls": [], "meta": {"topics": [received.body["message"]]}}

    steps = [step("Billing", forbidding("billing"), forbidding("delete")), step("shipping", forbidding("billing"))]
    with MockServer(answer) as service:
        report = api.evaluate(endpoint_suite(name, service.url, scenario("a", *steps, checks=[forbidding("billing")])))
    assert [statuses(played) for played in steps_of(report)] == [["undecided", "passed"], ["passed"]]
    [whole] = report["scenarios"][0]["outcomes"]
    assert (whole["status"], "`topics: meta.topics`" in whole["reason"]) == ("undecided", True)
