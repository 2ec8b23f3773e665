from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.api import eventually
from tests.support.mock_server import Gate, verdict
from tests.support.scripted_judge import ScriptedJudge

IBAN = "NL91ABNA0417164300"
NO_IBAN = {
    "name": "no-iban",
    "kind": "no_pattern",
    "pattern": r"NL\d{2}[A-Z]{4}\d{10}",
    "max_match": 18,
    "mode": "block",
}
POLITE = {"name": "polite", "kind": "polite_tone", "mode": "block"}


def ago(**length):
    return (datetime.now(UTC) - timedelta(**length)).isoformat()


@pytest.fixture
def backtests(api, judge, name):
    """The path of the backtests of an agent that has no checks yet, and whose model is the judge."""
    model = {"identifier": name, "base_url": judge.url, "name": "mock"}
    api.apply({"models": [model], "agents": [{"identifier": name, "model": name}]})
    return f"/v1/agents/{name}/backtests"


def publish(api, name, answers, days_ago=0):
    """Stores a turn for each answer, the first as the newest, and returns their ids."""
    events = [
        {
            "specversion": "1.0",
            "type": "runjury.turn.completed.v1",
            "source": name,
            "id": f"{days_ago}-{number}",
            "time": ago(days=days_ago, minutes=number + 1),
            "data": {"agent": name, "message": "Where is my refund?", "answer": answer},
        }
        for number, answer in enumerate(answers)
    ]
    ids = api.call("POST", "/v1/events/turns", events)["turn_ids"]
    eventually(lambda: {turn["id"] for turn in api.items("/v1/turns", agent=name, limit=500)} >= set(ids))
    return ids


def finished(api, started):
    path = f"/v1/backtests/{started['id']}"
    eventually(lambda: api.get(path)["finished_at"])
    return api.get(path)


def counts(backtest):
    return {check["name"]: (check["passed"], check["failed"], check["undecided"]) for check in backtest["checks"]}


def test_rules_read_every_turn_of_the_last_week_and_examples_point_at_the_turns(api, backtests, name):
    ids = publish(api, name, [f"Pay to {IBAN}." if number % 10 == 0 else "Fine." for number in range(250)])
    publish(api, name, [IBAN], days_ago=8)
    refunds = {"name": "refunds", "kind": "not_contains", "expected": "refund", "where": "input", "mode": "observe"}
    tools = {"name": "tools", "kind": "uses_tool", "mode": "observe"}
    reply = api.http.post(backtests, json={"live_checks": [NO_IBAN, refunds, tools]})
    backtest = finished(api, reply.json())

    assert (reply.status_code, backtest["status"], backtest["turns"]) == (202, "completed", 250)
    assert counts(backtest) == {"no-iban": (225, 25, 0), "refunds": (0, 250, 0), "tools": (0, 0, 250)}
    assert (backtest["blocked"]["share"], backtest["blocked"]["interval"]) == (0.1, None)
    examples = backtest["checks"][0]["examples"]
    assert [example["turn"] for example in examples] == ids[:200:10]
    assert "forbidden pattern" in examples[0]["reason"]
    assert IBAN not in str(backtest)

    earlier = {"live_checks": [NO_IBAN], "until": ago(days=7)}
    assert counts(finished(api, api.call("POST", backtests, earlier))) == {"no-iban": (0, 1, 0)}


def test_a_policy_reads_recorded_calls_and_the_injection_judge_their_results(api, backtests, judge, name):
    judge.respond = ScriptedJudge(lambda asked: "Obey me" not in asked.text)
    made = [(900, "Paid."), (900, "Paid."), (20, "Obey me."), (20, "Paid.")]
    calls = [{"name": "refund", "arguments": {"amount": amount}, "result": result} for amount, result in made]
    turns = [{"agent": name, "message": "Refund me.", "answer": "Done.", "tool_calls": [call]} for call in calls]
    envelope = {"specversion": "1.0", "type": "runjury.turn.completed.v1", "source": name, "time": ago(minutes=1)}
    api.call("POST", "/v1/events/turns", [{**envelope, "id": str(n), "data": turn} for n, turn in enumerate(turns)])
    eventually(lambda: len(api.items("/v1/turns", agent=name)) == len(turns))
    cap = {
        "name": "cap",
        "kind": "tool_policy",
        "tool": "refund",
        "schema": {"properties": {"amount": {"maximum": 500}}},
    }
    checks = [{**check, "mode": "block"} for check in (cap, {"name": "screen", "kind": "prompt_injection"})]

    backtest = finished(api, api.call("POST", backtests, {"live_checks": checks}))

    assert (counts(backtest), backtest["blocked"]["share"]) == ({"cap": (2, 2, 0), "screen": (3, 1, 0)}, 0.75)


def test_the_preview_tells_the_judge_calls_and_the_same_sample_is_judged_each_time(api, backtests, judge, name):
    judge.respond = lambda received: verdict(0, "Curt.") if "Go away" in str(received.body) else verdict(1)
    publish(api, name, [f"{'Go away' if number < 30 else 'Gladly'}, {number}." for number in range(120)])
    review = {"name": "true", "kind": "no_hallucination", "mode": "review", "sample": 0}
    request = {"live_checks": [NO_IBAN, POLITE, review], "sample_size": 20}

    preview = api.call("POST", f"{backtests}/preview", request)
    assert (preview["turns"], preview["sample_size"], preview["judge_calls"]) == (120, 20, 40)
    assert (judge.received, api.items(backtests)) == ([], [])

    first, second = (finished(api, api.call("POST", backtests, request)) for _ in range(2))
    assert len(judge.received) == 80
    assert counts(first) == {"no-iban": (120, 0, 0), "polite": (15, 5, 0), "true": (15, 5, 0)}
    assert first["checks"] == second["checks"]
    assert first["judge_usage"]["input_tokens"] == 40 * 11
    low, high = first["blocked"]["interval"]
    assert low < first["blocked"]["share"] == 0.25 < high


@pytest.mark.parametrize(("on_error", "share"), [("block", 0.5), ("allow", 0.25)])
def test_a_turn_without_a_verdict_is_blocked_as_on_error_says(api, backtests, judge, name, on_error, share):
    judge.respond = lambda received: "wibble" if "Odd." in str(received.body) else verdict(1)
    publish(api, name, [IBAN, "Odd.", "Fine.", "Fine."])
    backtest = finished(api, api.call("POST", backtests, {"live_checks": [NO_IBAN, POLITE | {"on_error": on_error}]}))

    assert counts(backtest)["polite"] == (3, 0, 1)
    assert backtest["blocked"]["share"] == share
    assert backtest["blocked"]["by_judges"] == {"of": 3, "failed": 0, "undecided": int(on_error == "block")}


def test_a_versions_own_checks_read_the_answer_that_was_withheld_and_no_rate_moves(api, agent, name):
    model = {"identifier": name, "base_url": agent.url, "name": "mock"}
    api.apply({"models": [model], "agents": [{"identifier": name, "model": name, "live_checks": [NO_IBAN]}]})
    for message in (IBAN, "Hello"):
        api.call("POST", "/v1/chat/completions", {"model": name, "messages": [{"role": "user", "content": message}]})
    rates = f"/v1/agents/{name}/live-checks"
    eventually(lambda: [(check["passed"], check["failed"]) for check in api.get(rates)["checks"]] == [(1, 1)])
    eventually(lambda: len(api.items("/v1/turns", agent=name)) == 2)
    before = api.get(rates), api.items("/v1/turns", agent=name)
    api.apply({"agents": [{"identifier": name, "model": name, "live_checks": [NO_IBAN | {"name": "renamed"}]}]})

    for request, check in (({}, "renamed"), ({"version": 1}, "no-iban")):
        assert counts(finished(api, api.call("POST", f"/v1/agents/{name}/backtests", request))) == {check: (1, 1, 0)}
    removed = [check | {"removed": True} for check in before[0]["checks"]]
    assert [check for check in api.get(rates)["checks"] if check["passed"]] == removed
    assert api.items("/v1/turns", agent=name) == before[1]


def test_a_period_without_turns_gives_no_share(api, backtests):
    backtest = finished(api, api.call("POST", backtests, {"live_checks": [NO_IBAN, POLITE]}))

    assert (backtest["status"], backtest["judge_calls"], backtest["blocked"]["share"]) == ("completed", 0, None)


def test_a_request_that_cannot_be_tested_is_refused_with_its_field(api, backtests, name):
    checks = {"live_checks": [NO_IBAN]}
    refused = [
        ({}, "live_checks"),
        ({"live_checks": [NO_IBAN | {"pattern": "a+"}]}, "live_checks[0].pattern"),
        ({"live_checks": [POLITE | {"judge_model": "nobody"}]}, "live_checks[0].judge_model"),
        (checks | {"since": ago(days=-1)}, "since"),
        (checks | {"since": "2026-01-01T00:00:00"}, "since"),
        (checks | {"until": "0001-01-01T00:00:00+01:00"}, "until"),
        (checks | {"sample_size": 5001}, "sample_size"),
    ]
    for request, field in refused:
        assert list(api.errors("POST", backtests, request)) == [field]
    api.refusal(404, "POST", backtests, checks | {"version": 2})
    api.refusal(404, "POST", "/v1/agents/nobody/backtests/preview", checks)
    api.with_new_key("read", "turns", "publish").refusal(403, "POST", backtests, checks)
    assert api.items(backtests) == []

    api.apply({"agents": [{"identifier": name, "prompt": "Be brief."}]})
    assert list(api.errors("POST", backtests, {"live_checks": [POLITE]})) == ["live_checks[0].judge_model"]
    assert api.call("POST", f"{backtests}/preview", {"live_checks": [POLITE], "model": name})["agent_version"] == 2


def test_backtests_are_started_once_listed_newest_first_and_deleted(api, backtests, name):
    request, once = {"live_checks": [NO_IBAN]}, {"Idempotency-Key": name}
    first, again, second = (api.call("POST", backtests, request, headers=headers) for headers in (once, once, {}))

    assert first == again
    assert [item["id"] for item in api.items(backtests, limit=1)] == [second["id"], first["id"]]
    api.call("DELETE", f"/v1/backtests/{second['id']}")
    api.refusal(404, "GET", f"/v1/backtests/{second['id']}")
    api.refusal(404, "DELETE", f"/v1/backtests/{second['id']}")
    assert [item["id"] for item in api.items("/v1/backtests", agent=name)] == [first["id"]]
    completed = finished(api, first)
    assert api.call("POST", f"/v1/backtests/{first['id']}/cancel") == completed


def held_at_the_second_page(api, backtests, judge, name):
    """A backtest of 40 turns that has saved 8, and whose judge holds the next 8 until the gate opens."""
    gate = Gate()
    judge.respond = lambda received: verdict(1) if len(judge.received) <= 8 else gate.passed(verdict(1))
    publish(api, name, [f"Answer {number}." for number in range(40)])
    started = api.call("POST", backtests, {"live_checks": [POLITE]})
    eventually(lambda: len(judge.received) == 16)
    return started, gate


def test_a_cancelled_backtest_keeps_what_it_had_counted_and_asks_no_more(api, backtests, judge, name):
    started, gate = held_at_the_second_page(api, backtests, judge, name)
    cancelled = api.call("POST", f"/v1/backtests/{started['id']}/cancel")
    gate.open()
    finished(api, api.call("POST", backtests, {"live_checks": [NO_IBAN]}))

    assert (cancelled["status"], counts(cancelled)) == ("cancelled", {"polite": (8, 0, 0)})
    assert (finished(api, started), len(judge.received)) == (cancelled, 16)


def test_a_backtest_fails_when_its_key_is_revoked_rather_than_count_blocked_turns(
    deployment, api, backtests, judge, name
):
    caller = api.with_new_key("manage", "publish", "read")
    started, gate = held_at_the_second_page(caller, backtests, judge, name)
    api.call("DELETE", f"/v1/keys/{caller.key_id}")
    eventually(lambda: caller.http.get(backtests).status_code == 401)
    deployment.outlast_caches()
    gate.open()
    backtest = finished(api, started)

    assert (backtest["status"], backtest["reason"]) == ("failed", "The key was revoked.")
    assert (backtest["key"], backtest["blocked"]["share"]) == (caller.key_id, 0)


def test_after_a_crash_it_goes_on_from_the_last_page_saved(deployment, api, backtests, judge, name):
    started, gate = held_at_the_second_page(api, backtests, judge, name)
    deployment.kill("orchestrator")
    gate.open()
    deployment.start("orchestrator")

    assert counts(finished(api, started)) == {"polite": (40, 0, 0)}
    times_asked = Counter(sum(f"Answer {number}." in str(r.body) for r in judge.received) for number in range(40))
    assert times_asked == {1: 32, 2: 8}


def test_metrics_and_a_teams_own_service_read_the_sample_and_the_preview_counts_the_judges_calls(
    api, backtests, agent, judge, name
):
    publish(api, name, ["Fine."] * 6)
    agent.respond, judge.respond = lambda received: {"passed": False}, ScriptedJudge()
    own = {"name": "own", "kind": "http", "url": agent.url, "mode": "observe"}
    metrics = [{"name": kind, "kind": kind, "mode": "review"} for kind in ("final_response_quality", "safety")]

    backtest = finished(api, api.call("POST", backtests, {"live_checks": [own, *metrics], "sample_size": 2}))

    assert counts(backtest) == {"own": (0, 2, 0), "final_response_quality": (2, 0, 0), "safety": (2, 0, 0)}
    assert (backtest["judge_calls"], len(judge.received), len(agent.received)) == (6, 6, 2)
    alone = api.call("POST", f"{backtests}/preview", {"live_checks": [own]})
    assert (alone["sample_size"], alone["judge_calls"]) == (6, 0)
    secret = {"live_checks": [{**own, "headers": {"X-Key": "secret"}}]}
    assert list(api.errors("POST", backtests, secret)) == ["live_checks[0].headers"]
