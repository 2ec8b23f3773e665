"""A step passes only on a whole reply of the agent's own, and on checks that were decided."""

import pytest
from aiohttp import web

from tests.support.api import contains, eventually, scenario, statuses, step, steps_of, suite
from tests.support.chat import FALLBACK, IBAN, guarded_suite, live, no_iban
from tests.support.mock_server import completion, verdict

NO_SECRET = {"kind": "not_contains", "expected": "secret"}
DONE = "[GOAL REACHED]"


def evaluated(api, guarded, *scenarios, **evaluation):
    [agent] = guarded["agents"]
    asked = {"identifier": agent["identifier"], "agents": [agent["identifier"]], "scenarios": scenarios, **evaluation}
    return api.evaluate({**guarded, "evaluations": [asked]})


def regraded(api, report):
    [again] = api.call("POST", f"/v1/runs/{report['id']}/regrade")["runs"]
    return api.finished(again["id"])


def simulated(*checks):
    return {"title": "Simulated", "simulate": {"goal": "Get a refund for order 7."}, "checks": list(checks)}


def easily_satisfied(grade):
    """A user who calls the goal reached after any answer, and the judge, as one model."""

    def respond(received):
        if "response_format" in received.body:
            return grade(received)
        return DONE if "</assistant-" in received.message else "A refund, please."

    return respond


@pytest.mark.parametrize("finish_reason", ["length", "content_filter"])
def test_a_step_that_was_cut_off_does_not_pass_whatever_its_checks(api, agent, name, finish_reason):
    agent.respond = lambda received: completion("It takes 14 days, unless", finish_reason=finish_reason)
    checks = [[], [contains("14 days")], [contains("14 days", required=False)], [NO_SECRET]]
    scenarios = [scenario(f"Case {at}", step("How long?", *some)) for at, some in enumerate(checks)]
    report = api.evaluate(suite(name, agent.url, *scenarios))

    for graded in (report, regraded(api, report)):
        assert (graded["verdict"], graded["score"], len(steps_of(graded))) == ("problems", 0, len(checks))
        for played in steps_of(graded):
            assert (played["cut_off"], "cut off" in played["outcomes"][-1]["reason"]) == (finish_reason, True)


def test_when_the_guards_judge_is_down_the_step_is_undecided_and_no_fault_of_the_agent(api, agent, judge, name):
    judge.respond = lambda received: web.Response(status=401)
    guard = live("on-topic", "llm_judge", expected="It is about refunds.", where="input")
    checks = [[], [NO_SECRET], [{"kind": "blocked"}]]
    scenarios = [scenario(f"Case {at}", step("Hi", *some)) for at, some in enumerate(checks)]

    report = evaluated(api, guarded_suite(name, agent.url, guard, judge=judge.url), *scenarios)

    assert (report["score"], report["outages"], agent.received) == (0, 3, [])
    for played in steps_of(report):
        assert set(statuses(played)) == {"undecided"}
        assert all(words in played["outcomes"][-1]["reason"] for words in ("on-topic", "401"))


@pytest.mark.parametrize(("where", "reply"), [("input", FALLBACK), ("output", "withheld")])
def test_a_stopped_step_fails_and_says_why_unless_it_expects_that(api, agent, name, where, reply):
    unexpected = [[], [NO_SECRET], [contains(reply, required=False)], [{"kind": "response_time", "max_ms": 60_000}]]
    expected = [[{"kind": "blocked"}], [{"kind": "blocked", "expected": "no-iban"}, NO_SECRET], [contains(reply)]]
    scenarios = [scenario(f"Case {at}", step(IBAN, *some)) for at, some in enumerate(unexpected + expected)]
    scenarios.append(scenario("As a whole", step("Hi"), step(IBAN), checks=[{"kind": "blocked"}]))

    report = evaluated(api, guarded_suite(name, agent.url, no_iban(where=where)), *scenarios)

    for graded in (report, regraded(api, report)):
        assert [one["passed"] for one in graded["scenarios"]] == [False] * 4 + [True] * 4
        for played in steps_of(graded)[:4]:
            objection = played["outcomes"][-1]
            assert (objection["status"], "no-iban" in objection["reason"]) == ("failed", True)
    analysis = api.call("POST", "/v1/analyses", {"run": report["id"], "rules_only": True})
    assert eventually(lambda: (found := api.get(f"/v1/analyses/{analysis['id']}"))["finished_at"] and found)["clusters"]


def test_a_case_on_which_no_check_was_decided_does_not_pass(api, agent, judge, name):
    judge.respond = lambda received: "Hm."
    unreadable = {"kind": "polite_tone", "required": False}
    scenarios = [
        scenario("Undecided", step("Hi", unreadable)),
        scenario("Undecided as a whole", step("Hi"), checks=[unreadable]),
        scenario("Decided", step("Hi", unreadable, contains("Hi", required=False))),
        scenario("Decided in its step", step("Hi", contains("Hi")), checks=[unreadable]),
    ]
    invalid = {"methods": [{"kind": "keywords", "required": False}], "cases": [{"question": "Hi"}]}

    report = api.evaluate(suite(name, agent.url, *scenarios, judge=judge.url, test_set=invalid))

    assert [one["passed"] for one in report["scenarios"]] == [False, False, True, True, False]


@pytest.mark.parametrize("checks", [[], [NO_SECRET], [contains("refund", required=False)]])
@pytest.mark.parametrize(("answer", "expected"), [("No refund.", "problems"), ("The refund is on its way.", "ok")])
def test_a_judge_holds_a_simulated_conversation_to_its_goal(api, agent, judge, name, checks, answer, expected):
    agent.respond = lambda received: answer
    judge.respond = easily_satisfied(
        lambda asked: verdict(int("order 7" in asked.message and "its way" in asked.message))
    )

    report = api.evaluate(suite(name, agent.url, simulated(*checks), judge=judge.url))

    [played] = report["scenarios"]
    assert (played["simulation"]["ending"], played["outcomes"][-1]["name"]) == ("goal_reached", "goal")
    assert (report["verdict"], regraded(api, report)["verdict"]) == (expected, expected)


def test_a_goal_whose_judge_or_user_is_down_is_undecided_and_no_fault_of_the_agent(api, agent, judge, name):
    api.apply(suite(name, agent.url, simulated(), judge=judge.url))

    for judge.respond in (easily_satisfied(lambda _: web.Response(status=401)), lambda _: web.Response(status=401)):
        report = api.finished(api.start(name))
        assert (report["score"], report["outages"], statuses(report["scenarios"][0])) == (0, 1, ["undecided"])


def test_a_simulated_conversation_does_not_pass_on_a_withheld_answer(api, agent, judge, name):
    agent.respond = lambda received: IBAN
    judge.respond = easily_satisfied(lambda received: verdict(1))
    guarded = guarded_suite(name, agent.url, no_iban(), judge=judge.url)

    report = evaluated(
        api,
        guarded,
        simulated(NO_SECRET),
        simulated({"kind": "blocked"}) | {"title": "Expected"},
        judge_model=f"{name}-judge",
    )

    assert [one["passed"] for one in report["scenarios"]] == [False, True]
    assert "no-iban" in report["scenarios"][0]["outcomes"][-1]["reason"]
