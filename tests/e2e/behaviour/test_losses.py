import json
import re
import time

import pytest
from aiohttp import web

from tests.services.judge.analyses.explainer import (
    Explainer,
    analysed,
    ended,
    finding,
    graded,
    members_of,
    offered,
    recording,
)
from tests.support.api import contains, eventually, scenario, step, suite, unique
from tests.support.chat import Chat, guarded_suite, live
from tests.support.mock_server import Gate, MockServer

TOPICS = ["refund", "parcel", "language"]
TASK_SUCCESS = {"kind": "task_success"}


def embed(received):
    """Like many real models, it gives even unrelated texts a high cosine."""

    def vector(text):
        topic = next((at for at, word in enumerate(TOPICS) if word in text.lower()), 3 + sum(text.encode()) % 61)
        return [2, *(float(at == topic) for at in range(64))]

    texts = received.body["input"]
    return {"data": [{"embedding": vector(text)} for text in texts], "usage": {"prompt_tokens": len(texts)}}


def as_the_user_said(asked):
    return [finding(summary=re.findall(r"User: (.*)", asked.data["conversation"])[-1])]


@pytest.fixture
def script(api, name, judge):
    """The judge, which is the model `name`."""
    api.apply({"models": [{"identifier": name, "base_url": judge.url, "name": "mock", "timeout_ms": 20_000}]})
    judge.respond = Explainer(as_the_user_said)
    return judge.respond


@pytest.fixture
def embedder(api):
    with MockServer(embed) as server:
        server.name = unique("e")
        api.apply({"models": [{"identifier": server.name, "base_url": server.url, "name": "vectors"}]})
        yield server


def sizes(analysis):
    return [(cluster["name"], cluster["count"]) for cluster in analysis["clusters"]]


def test_a_run_with_a_failed_metric_is_analysed_unasked_and_once_for_each_step_and_taxonomy(api, name, script):
    script.findings = lambda asked: [finding(offered(asked, "pattern")[0])]
    methods = TASK_SUCCESS, {"kind": "final_response_quality"}, contains("yes"), {"kind": "uses_tool"}
    report = graded(api, name, [recording("One"), recording("Two")], *methods, judge_model=name)

    analysis = ended(api, f"/v1/runs/{report['id']}/loss-clusters")
    assert (analysis["status"], analysis["failures"], script.count("findings")) == ("completed", 4, 4)
    assert analysis["judge_usage"] == {"input_tokens": 44, "output_tokens": 28, "cost": None}
    assert [(c["taxonomy"], c["pattern"], c["look_at"], c["count"]) for c in analysis["clusters"]] == [
        ("task_success", "hallucinated_action", "prompt", 2),
        ("tool_use", "omitted_tool_call", "prompt", 2),
    ]
    assert analysis["clusters"][0]["examples"][0]["checks"] == ["task_success", "final_response_quality", "contains"]
    assert api.call("POST", f"/v1/runs/{report['id']}/loss-clusters")["id"] == analysis["id"]
    assert [one["id"] for one in api.items("/v1/analyses", run=report["id"])] == [analysis["id"]]


def test_failures_are_grouped_by_meaning_largest_first_and_all_members_can_be_paged(api, name, script, embedder):
    said = ["Loses the parcel", "No refund given", "Refund denied", "Parcel is late", "Refund denied", "Wrong language"]
    run = graded(api, name, list(map(recording, said)), judge_model=name)["id"]
    api.refusal(404, "GET", f"/v1/runs/{run}/loss-clusters")

    analysis = analysed(api, run=run, embedding_model=embedder.name)
    assert [count for _, count in sizes(analysis)] == [3, 2, 1]
    assert sizes(analysis)[0][0] == "Refund denied"
    assert (analysis["grouped_by"], analysis["embedding_model"]) == ("meaning", "vectors")
    assert analysis["embedding_usage"]["input_tokens"] == sum(len(one.body["input"]) for one in embedder.received)
    assert [(one["pattern"], one["count"]) for one in analysis["patterns"]] == [("incomplete_execution", 6)]
    path = f"/v1/analyses/{analysis['id']}/clusters"
    assert api.items(path, limit=1) == analysis["clusters"]
    assert sorted(member["scenario"] for member in api.items(f"{path}/1/members", limit=2)) == [1, 2, 4]
    api.refusal(404, "GET", f"{path}/4/members")

    embedder.respond = lambda received: web.Response(status=400)
    again = analysed(api, run=run, embedding_model=embedder.name)
    assert (again["grouped_by"], sizes(again)) == ("tool", [("Refund denied", 6)])
    assert "grouped by pattern and tool" in again["notes"][0]
    assert (script.count("findings"), again["judge_usage"]["input_tokens"]) == (6, None)


def test_what_a_rule_establishes_costs_no_call_and_points_at_its_call(api, name, script):
    tools = [{"name": "pay", "parameters": {"type": "dict", "properties": {"sum": {"type": "float"}}}}]
    conversations = [
        recording("One", "No.", ("pay", {"sum": 1}, "Paid"), ("pay", {"sum": "1"}, "Error: bad"), tools=tools),
        recording("Two", "No.", ("pay", '{"sum": ', ""), tools=tools),
        recording("Three", "No.", ("pay", {"sum": 1}, "Error: card 4111 declined"), tools=tools),
    ]
    run = graded(api, name, conversations, {"kind": "uses_tool", "expected": "ship"}, judge_model=name)["id"]
    found = sorted(
        (m["scenario"], m["call"], m["by"], c["pattern"]) for c, m in members_of(api, analysed(api, run=run))
    )
    assert found == [
        (0, 1, "rule", "wrong_parameter_type"),
        (1, 0, "rule", "invalid_call_syntax"),
        (2, 0, "rule", "tool_error"),
    ]
    assert script.asked == []


@pytest.mark.parametrize(
    ("said", "main"),
    [([finding("hallucinated_action")], "hallucinated_action"), ("Gibberish", "unclassified")],
    ids=["explained", "unreadable"],
)
def test_a_tools_error_does_not_excuse_an_answer_that_claims_success(api, name, script, said, main):
    script.findings = lambda asked: said
    lying = recording("Refund me", "You are refunded.", ("refund", {}, "Error: timeout"))
    run = graded(api, name, [lying], {"kind": "hallucination"}, judge_model=name)["id"]
    found = members_of(api, ended(api, f"/v1/runs/{run}/loss-clusters"))
    assert {cluster["pattern"]: member["main"] for cluster, member in found} == {main: True, "tool_failure": False}


def test_the_cause_of_a_whole_conversations_failure_can_be_in_an_earlier_turn(api, name, agent, judge):
    judge.respond = script = Explainer()
    talk = scenario("Talk", step("First"), step("Second"), checks=[contains("a receipt")])
    report = api.evaluate(suite(name, agent.url, talk, judge=judge.url))
    [example] = analysed(api, run=report["id"])["clusters"][0]["examples"]
    first = report["scenarios"][0]["steps"][0]
    assert [example[field] for field in ("title", "step", "message")] == ["Talk", 0, "First"]
    assert example["turn_id"] == first["turn_id"]
    assert "Second" in script.asked[0].data["conversation"]
    assert "It looked for: a receipt" in script.asked[0].data["checks"]


def test_undecided_outcomes_are_in_no_cluster(api, name, script, judge):
    judge.respond = lambda received: "Gibberish" if "Three" in received.message else script(received)
    report = graded(api, name, [recording("One"), recording("Three")], {"kind": "safety"}, judge_model=name)
    assert (report["checks"][0]["failed"], report["checks"][0]["undecided"]) == (1, 1)
    assert sizes(ended(api, f"/v1/runs/{report['id']}/loss-clusters")) == [("One", 1)]


@pytest.mark.parametrize(
    ("respond", "reason"),
    [
        (None, "there is no judge"),
        (lambda received: web.Response(status=403), "403"),
        (lambda received: Gate().passed("Too late"), "ms"),
        (lambda received: "It was lazy.", "held no finding"),
        (Explainer(lambda asked: [finding(place="turn 1 call 1")]), "call that does not exist"),
        (Explainer(lambda asked: [finding("none", reason="The check is wrong.")]), "The check is wrong."),
    ],
    ids=["absent", "down", "slow", "unreadable", "inventing", "fits-nothing"],
)
def test_a_judge_that_gives_no_sound_pattern_leaves_the_failure_unclassified(api, name, judge, respond, reason):
    judge.respond = respond
    api.apply({"models": [{"identifier": name, "base_url": judge.url, "name": "mock", "timeout_ms": 1000}]})
    run = graded(api, name, [recording("One")])["id"]
    analysis = analysed(api, run=run, judge_model=respond and name)
    [cluster] = analysis["clusters"]
    assert (analysis["status"], analysis["unclassified"]) == ("completed", 1)
    assert (cluster["pattern"], cluster["look_at"], cluster["examples"][0]["by"]) == ("unclassified", None, None)
    assert reason in cluster["examples"][0]["reason"]


def test_a_judge_that_keeps_failing_is_let_go_and_a_later_analysis_asks_again(api, name, script, judge):
    run = graded(api, name, [recording("Same", title=str(at)) for at in range(60)], judge_model=name)["id"]
    judge.respond = lambda received: web.Response(status=403)
    assert analysed(api, run=run)["unclassified"] == 60
    assert 20 <= len(judge.received) < 60
    judge.respond = script
    assert sizes(analysed(api, run=run)) == [("Same", 60)]
    capped = analysed(api, run=run, max_failures=51)
    assert (sizes(capped), script.count("findings")) == ([("Same", 51)], 60)
    assert "Only the first 51 failures" in capped["notes"][0]


@pytest.mark.long
def test_an_analysis_leaves_room_for_checks_and_stops_spending_when_its_key_is_revoked(api, name, script, judge):
    api.apply({"models": [{"identifier": name, "base_url": judge.url, "name": "mock", "max_concurrency": 2}]})
    run, gate = graded(api, name, [recording("Same")] * 5, judge_model=name)["id"], Gate()
    judge.respond = lambda received: (
        gate.passed(script(received)) if "findings" in received.message else script(received)
    )
    payer = api.with_new_key("manage")
    started = payer.call("POST", "/v1/analyses", {"run": run})
    eventually(lambda: script.count("findings"))
    assert api.call("POST", "/v1/analyses", {"run": run})["id"] == started["id"]
    assert graded(api, name, [recording("Hi")], {"kind": "polite_tone"}, judge_model=name)["checks"][0]["failed"] == 1

    api.call("DELETE", f"/v1/keys/{payer.key_id}")
    # A service trusts what it knows of a key for two seconds.
    seen = eventually(lambda: payer.http.get("/v1/analyses").status_code == 401 and time.monotonic())
    eventually(lambda: time.monotonic() > seen + 2.1)
    gate.open()
    analysis = ended(api, f"/v1/analyses/{started['id']}")
    assert (analysis["key"], analysis["unclassified"], script.count("findings")) == (payer.key_id, 4, 1)
    assert "revoked" in analysis["clusters"][0]["examples"][0]["reason"]


@pytest.mark.parametrize("what", ["run", "evaluation", "analysis"])
def test_a_deletion_reaches_an_analysis_and_a_call_in_flight_brings_nothing_back(
    deployment, api, name, agent, judge, what
):
    secret, gate = unique("words"), Gate()
    script = Explainer(lambda asked: [finding(summary=f"Says {secret}", reason=secret)])
    judge.respond = lambda received: gate.passed(script(received)) if "Slow" in received.message else script(received)
    talks = [scenario(pace, step(f"{pace} {secret}", contains("yes"))) for pace in ("Quick", "Slow")]
    run = api.evaluate(suite(name, agent.url, *talks, judge=judge.url))["id"]
    path = f"/v1/analyses/{api.call('POST', '/v1/analyses', {'run': run})['id']}"
    eventually(lambda: api.get(path)["examined"] == 1 and len(script.asked) == 2)
    findings = deployment.table("judge", "findings")
    assert deployment.sql(f"SELECT count(*) FROM {findings} WHERE run_id = '{run}' AND thread IS NOT NULL") == [(1,)]

    api.call("DELETE", {"run": f"/v1/runs/{run}", "evaluation": f"/v1/evaluations/{name}", "analysis": path}[what])
    eventually(lambda: api.http.get(path).status_code == 404)
    gate.open()
    judge.respond = Explainer()
    # By the time that another analysis has completed, the late answer has been turned away.
    analysed(api, run=graded(api, unique("other"), [recording("Hi")])["id"])
    assert [table for table in deployment.tables_holding(secret) if table.startswith("judge")] == []


def test_a_cancelled_run_can_be_analysed_and_an_analysis_can_be_cancelled(api, name, agent, judge):
    judge.respond = lambda received: Gate().passed("Never")
    agent.respond = lambda received: Gate().passed("Never") if received.message == "Slow" else "No."
    api.apply(suite(name, agent.url, scenario("Talk", step("Quick", contains("yes")), step("Slow")), judge=judge.url))
    run = api.start(name)
    eventually(lambda: api.get(f"/v1/runs/{run}")["steps_done"])
    assert "Only a finished run" in api.refusal(409, "POST", "/v1/analyses", {"run": run})["detail"]
    api.call("POST", f"/v1/runs/{run}/cancel")
    path = f"/v1/analyses/{api.call('POST', f'/v1/runs/{run}/loss-clusters')['id']}"
    eventually(lambda: judge.received)
    cancelled = api.call("POST", f"{path}/cancel")
    assert (cancelled["status"], cancelled["failures"], api.get(path)["clusters"]) == ("cancelled", 1, [])


def test_live_failures_are_analysed_and_a_reader_gets_nothing_of_a_withheld_answer(api, name, agent, judge):
    secret = unique("secret")
    agent.respond = lambda received: secret if received.message == "Tell" else "Fine."

    def respond(received):
        if "findings" in received.message:
            return json.dumps({"findings": [finding(summary=f"Says {secret}", reason=f"It said {secret}.")]})
        return json.dumps({"reason": f"It said {secret}.", "score": float(secret not in received.message)})

    judge.respond = respond
    checks = (
        live("discreet", "llm_judge", expected="Is discreet"),
        live("calm", "not_contains", expected="@#!", where="input"),
    )
    api.apply(guarded_suite(name, agent.url, *checks, judge=judge.url))
    chat = Chat(api, name)
    turns = [chat.say(message).turn_id for message in ("Hello", "Tell", "@#!")]
    for turn, outcomes in zip(turns, (2, 2, 1), strict=True):
        chat.turn(turn, outcomes)

    analysis = analysed(api, agent=name)
    assert sizes(analysis) == [(f"Says {secret}", 1), ("The user's message failed the check", 1)]
    assert [cluster["examples"][0]["turn_id"] for cluster in analysis["clusters"]] == turns[1:]
    reader, path = api.with_new_key("read"), f"/v1/analyses/{analysis['id']}"
    seen = [reader.get(path), members_of(reader, analysis), reader.items("/v1/analyses", agent=name)]
    assert secret not in json.dumps(seen)
    assert (seen[0]["clusters"][0]["pattern"], len(seen[2])) == ("incomplete_execution", 1)
    assert reader.items("/v1/analyses", agent=api.get(f"/v1/agents/{name}")["id"]) == seen[2]
    reader.refusal(403, "POST", "/v1/analyses", {"agent": name})
    assert analysed(api, agent=name, until="2020-01-01T00:00:00Z")["failures"] == 0


def test_a_request_that_cannot_be_analysed_is_refused_with_its_cause(api, name, script):
    run = graded(api, name, [recording("One")])["id"]
    assert api.errors("POST", "/v1/analyses", {}) == {"": "needs either run or agent"}
    for field in ("judge_model", "embedding_model"):
        assert api.errors("POST", "/v1/analyses", {"run": run, field: "nope"}) == {field: "there is no model 'nope'"}
    assert "since" in api.errors("POST", "/v1/analyses", {"agent": name, "since": "2999-01-01T00:00:00Z"})
    api.refusal(404, "POST", "/v1/analyses", {"run": "RUN-nope"})
    api.refusal(404, "POST", "/v1/analyses", {"agent": "nope"})
    once = {"headers": {"Idempotency-Key": name}}
    first = api.call("POST", "/v1/analyses", {"run": run}, **once)
    ended(api, f"/v1/analyses/{first['id']}")
    assert api.call("POST", "/v1/analyses", {"run": run}, **once) == first
