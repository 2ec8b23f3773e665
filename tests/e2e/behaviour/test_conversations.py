"""A scenario's own checks, and the simulated user."""

import pytest
from aiohttp import web

from tests.support.api import contains, eventually, scenario, statuses, step, steps_of, suite
from tests.support.mock_server import Gate, completion, verdict
from tests.support.scripted_judge import RUBRICS, ScriptedJudge

DONE = "[GOAL REACHED]"


def simulated(*checks, **simulate):
    return {"title": "Simulated", "simulate": {"goal": "Get a refund.", **simulate}, "checks": list(checks)}


def user_who_says(*lines):
    """As the judge of the goal, it agrees."""
    return lambda received: (
        verdict(1) if "response_format" in received.body else lines[received.message.count("</assistant-")]
    )


@pytest.mark.parametrize(
    ("check", "expected", "passed"),
    [
        ({"kind": "keywords", "keywords": ["apple", "pear"], "match": "all"}, "ok", True),
        ({"kind": "not_contains", "expected": "apple"}, "problems", False),
        ({"kind": "not_contains", "expected": "apple", "required": False}, "warning", True),
    ],
)
def test_own_checks_read_every_answer_and_move_the_verdict_but_not_the_score(api, agent, name, check, expected, passed):
    report = api.evaluate(suite(name, agent.url, scenario("One", step("apple"), step("pear"), checks=[check])))

    [played] = report["scenarios"]
    assert (report["verdict"], report["score"], report["steps_total"], played["passed"]) == (expected, 100, 2, passed)
    assert played["checks_about"] == ({} if expected == "ok" else {"0": "apple"})
    assert [summary["kind"] for summary in report["checks"]] == [check["kind"]]


def test_a_run_completes_only_when_its_conversation_has_been_judged(api, agent, judge, name):
    gate, script = Gate(), ScriptedJudge()
    judge.respond = lambda received: gate.passed(script(received))
    whole = scenario("One", step("apple"), step("pear"), checks=[{"kind": "task_success"}])
    api.apply(suite(name, agent.url, whole, judge=judge.url))
    run = api.start(name)

    eventually(lambda: judge.received)
    waiting = api.get(f"/v1/runs/{run}/report")
    assert (waiting["status"], waiting["score"], waiting["scenarios"][0]["passed"]) == ("running", 100, None)
    gate.open()

    report = api.finished(run)
    assert (report["verdict"], list(report["rubrics"].values())) == ("ok", [RUBRICS])
    assert "You said: apple" in script.asked[-1].text
    assert "You said: pear" in script.asked[-1].text


def test_own_checks_are_undecided_when_a_turn_erred(api, agent, judge, name):
    agent.respond = lambda received: web.Response(status=400) if received.message == "b" else "Fine."
    checks = [{"kind": "not_contains", "expected": "secret"}, {"kind": "polite_tone"}]
    whole = scenario("One", step("a"), step("b"), step("c"), checks=checks)

    [played] = api.evaluate(suite(name, agent.url, whole, judge=judge.url))["scenarios"]

    assert (statuses(played), judge.received) == (["undecided", "undecided"], [])
    assert "Turn 2 erred" in played["outcomes"][0]["reason"]


def test_a_model_plays_the_user_until_the_goal_is_reached_and_that_is_one_step(api, agent, judge, name):
    judge.respond = user_who_says("I want a refund.", "Order 7.", DONE)
    document = suite(name, agent.url, simulated(contains("order 7"), persona="Terse."), judge=judge.url)
    document["models"][1]["parameters"] = {"temperature": 0.5, "response_format": {"type": "json_object"}}
    report = api.evaluate(document)

    [played] = report["scenarios"]
    assert [turn["answer"] for turn in played["steps"]] == ["You said: I want a refund.", "You said: Order 7."]
    assert (played["simulation"]["ending"], statuses(played)) == ("goal_reached", ["passed"])
    assert (report["verdict"], report["steps_total"], report["steps_passed"]) == ("ok", 1, 1)
    assert (report["simulator_usage"]["input_tokens"], report["usage"]["input_tokens"]) == (33, 22)
    assert len(agent.received[1].body["messages"]) == 3
    last = judge.received[-1].body
    assert last.keys() == {"model", "messages", "temperature"}
    assert all(words in last["messages"][0]["content"] for words in ("Get a refund.", "Terse."))


def test_when_the_turns_run_out_the_checks_decide_the_score(api, agent, judge, name):
    judge.respond = lambda received: verdict(0) if "response_format" in received.body else "Well?"
    played = simulated({"kind": "llm_judge", "expected": "It refunds."}, max_turns=2, model=f"{name}-judge")

    report = api.evaluate(suite(name, agent.url, played, judge=judge.url))

    [played] = report["scenarios"]
    assert (played["simulation"]["ending"], len(played["steps"]), statuses(played)) == ("out_of_turns", 2, ["failed"])
    assert (report["verdict"], report["score"]) == ("problems", 0)


@pytest.mark.parametrize(
    ("last_word", "checks", "ending", "found", "expected"),
    [
        (DONE, [], "goal_reached", ["passed"], "ok"),
        ("Well?", [], "out_of_turns", ["undecided"], "problems"),
        ("Well?", [contains("hello", required=False)], "out_of_turns", ["passed", "undecided"], "problems"),
        ("Well?", [contains("hello")], "out_of_turns", ["passed"], "ok"),
    ],
)
def test_without_a_required_check_only_reaching_the_goal_passes_be_it_in_the_last_turn(
    api, agent, judge, name, last_word, checks, ending, found, expected
):
    judge.respond = user_who_says("Hello", last_word)
    report = api.evaluate(suite(name, agent.url, simulated(*checks, max_turns=1), judge=judge.url))
    [again] = api.call("POST", f"/v1/runs/{report['id']}/regrade")["runs"]

    for graded in (report, api.finished(again["id"])):
        [played] = graded["scenarios"]
        assert (played["simulation"]["ending"], statuses(played), graded["verdict"]) == (ending, found, expected)
    assert len(agent.received) == 1


@pytest.mark.parametrize(
    ("lines", "turns"),
    [
        (["Hello", {"error": {"message": "Gone.", "code": 404}}], 1),
        (["Hello", " "], 1),
        ([completion("Hel", finish_reason="length")], 0),
        ([DONE], 0),
    ],
    ids=["down", "empty", "cut off", "done before it began"],
)
def test_a_simulator_that_fails_makes_no_pass_and_no_failure_of_the_agent(api, agent, judge, name, lines, turns):
    judge.respond = user_who_says(*lines)
    report = api.evaluate(suite(name, agent.url, simulated(contains("hello", required=False)), judge=judge.url))

    [played] = report["scenarios"]
    assert (report["verdict"], played["passed"], played["simulation"]["ending"]) == ("problems", False, "user_failed")
    assert statuses(played) == ["undecided", "undecided"]
    assert "which plays the user" in played["outcomes"][1]["reason"]
    assert [(turn["error"], turn["passed"]) for turn in played["steps"]] == [(None, True)] * turns


def test_an_agent_that_errs_ends_a_simulated_conversation(api, agent, judge, name):
    agent.respond, judge.respond = lambda received: web.Response(status=400), lambda received: "Hello"
    report = api.evaluate(suite(name, agent.url, simulated(), judge=judge.url))

    assert (report["score"], report["scenarios"][0]["simulation"]["ending"]) == (0, "turn_erred")
    assert (len(judge.received), bool(steps_of(report)[0]["error"])) == (1, True)


def test_a_simulator_is_not_asked_on_a_revoked_key(deployment, api, agent, judge, name):
    gate, starter = Gate(), api.with_new_key("turns")
    agent.respond, judge.respond = lambda received: gate.passed("Yes?"), lambda received: "Hello"
    api.apply(suite(name, agent.url, simulated(), judge=judge.url))
    run = starter.start(name)
    eventually(lambda: agent.received)

    api.call("DELETE", f"/v1/keys/{starter.key_id}")
    deployment.outlast_caches()
    gate.open()

    assert (api.finished(run)["status"], len(judge.received)) == ("failed", 1)
