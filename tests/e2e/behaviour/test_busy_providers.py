"""Providers that limit, queue or refuse calls, with their seconds scaled down. None of it is held against the agent."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest
from aiohttp import web

from tests.services.ingest.publishing import NO_SECRET, event, observe, publish, turns_of
from tests.support.api import contains, eventually, scenario, statuses, step, steps_of, suite, unique
from tests.support.chat import guarded_suite
from tests.support.limiters import LIMITERS, behind
from tests.support.mock_server import verdict

POLITE = {"kind": "polite_tone"}


def cases(count, *checks):
    return [scenario(f"S{number}", step(f"Case {number}", *checks)) for number in range(count)]


def refusing(status, headers=None, **error):
    return lambda received: web.json_response({"error": {"message": "No", **error}}, status=status, headers=headers)


@pytest.mark.parametrize(
    ("kind", "retry_after"),
    [("fixed window", True), ("sliding window that counts refusals", False), ("token bucket", False)],
)
def test_no_case_is_lost_to_a_rate_limit(api, agent, name, kind, retry_after):
    limiter = LIMITERS[kind](20, 1) if retry_after else LIMITERS[kind](10, 0.2)
    agent.respond = behind(limiter, lambda received: "Hello.", retry_after=retry_after)
    report = api.evaluate(suite(name, agent.url, *cases(32, contains("Hello"))))
    assert (report["verdict"], report["steps_passed"]) == ("ok", 32)


@pytest.mark.long
def test_three_hundred_cases_complete_when_agent_and_judge_share_one_limit(api, agent, name):
    def respond(received):
        return verdict(1) if received.body["model"] == "mock-judge" else "Hello."

    agent.respond = behind(LIMITERS["sliding window"](10, 0.1), respond)
    rows = [{"question": f"Question {number}", "expected": "Hello"} for number in range(280)]
    test_set = {"cases": rows, "methods": [{"kind": "contains"}]}
    report = api.evaluate(suite(name, agent.url, *cases(20, POLITE), test_set=test_set, judge=agent.url))
    assert (report["verdict"], report["steps_passed"]) == ("ok", 300)


@pytest.mark.long
def test_no_case_is_lost_to_a_server_that_answers_one_call_at_a_time(api, agent, name):
    one_at_a_time = asyncio.Lock()

    async def respond(received):
        async with one_at_a_time:
            await asyncio.sleep(0.1)
        return "Hello."

    agent.respond = respond
    report = api.evaluate(suite(name, agent.url, *cases(32, contains("Hello")), model={"timeout_ms": 2000}))
    assert (report["verdict"], len(agent.received)) == ("ok", 32)


@pytest.mark.parametrize("limited", ["agent", "judge"])
def test_a_run_says_why_it_waits(api, agent, judge, name, limited):
    judge.respond = lambda received: verdict(1)
    server = {"agent": agent, "judge": judge}[limited]
    answer = server.respond
    server.respond = refusing(429, {"Retry-After": "1"})
    api.apply(suite(name, agent.url, *cases(2, POLITE), judge=judge.url))
    run = api.start(name)

    waiting = eventually(lambda: api.get(f"/v1/runs/{run}")["waiting"])
    assert waiting.startswith(server.url.removeprefix("http://"))
    assert "rate limit" in waiting
    server.respond = answer
    report = api.finished(run)
    assert (report["verdict"], report["waiting"]) == ("ok", None)


@pytest.mark.parametrize("respond", [refusing(401), refusing(429, code="insufficient_quota")], ids=["key", "quota"])
def test_a_provider_that_refuses_the_account_is_asked_once_for_each_case(api, agent, name, respond):
    agent.respond = respond
    report = api.evaluate(suite(name, agent.url, *cases(5, contains("Hello"))))
    assert (report["outages"], report["steps_passed"], len(agent.received)) == (5, 0, 5)


def test_a_judge_an_embedding_model_and_a_checks_service_that_refuse_the_key_are_outages(api, agent, judge, name):
    judge.respond = refusing(401)
    checks = [
        POLITE,
        {"kind": "final_response_quality"},
        {"kind": "text_similarity", "expected": "Hi.", "model": f"{name}-judge"},
        {"kind": "http", "url": f"{judge.url}/check"},
    ]
    report = api.evaluate(suite(name, agent.url, *cases(1, *checks), judge=judge.url))
    [played] = steps_of(report)
    assert [(one["status"], one["outage"]) for one in played["outcomes"]] == [("undecided", True)] * 4


@pytest.mark.parametrize("status", [500, 503, 504])
def test_an_endpoint_that_may_have_acted_is_called_once_and_its_failure_is_the_agents(api, agent, name, status):
    agent.respond = refusing(status)
    report = api.evaluate(suite(name, agent.url, *cases(1, contains("Hello")), agent={"endpoint": {"url": agent.url}}))
    [played] = steps_of(report)
    assert (len(agent.received), report["outages"], statuses(played)) == (1, 0, ["undecided"])
    assert f"HTTP {status}" in played["error"]


def test_a_chat_caller_is_told_of_a_long_limit_and_the_next_does_not_add_to_it(api, agent, name):
    agent.respond = refusing(429, {"Retry-After": "100"})
    api.apply(guarded_suite(name, agent.url))
    request = {"model": name, "messages": [{"role": "user", "content": "Hi"}]}
    replies = [api.http.post("/v1/chat/completions", json=request) for _ in range(2)]
    assert ([reply.status_code for reply in replies], len(agent.received)) == ([429, 429], 1)
    assert all(0 < int(reply.headers["Retry-After"]) <= 100 for reply in replies)


def test_an_agents_newest_turns_alert_however_late_and_a_backfill_behind_them_does_not(api, name):
    def arrive(agent, count, answer, **age):
        time = (datetime.now(UTC) - timedelta(**age)).isoformat()
        publish(api, [event(agent, time=time, answer=answer) for _ in range(count)])

    backfilled = unique("backfilled")
    for agent in (name, backfilled):
        observe(api, agent, {**NO_SECRET, "alert": {"failure_share": 0.3, "over_last": 50}})
    arrive(backfilled, 1, "Fine.", minutes=65)
    turns_of(api, backfilled, 1, outcomes=1)
    arrive(backfilled, 60, "A secret.", days=2)
    turns_of(api, backfilled, 61, outcomes=61)
    arrive(name, 60, "A secret.", minutes=65)

    [alert] = eventually(lambda: api.items("/v1/alerts", agent=name))
    assert (alert["kind"], api.items("/v1/alerts", agent=backfilled)) == ("live_check_failing", [])
