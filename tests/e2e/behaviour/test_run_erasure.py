"""What erasure and retention leave of a run."""

import re
from datetime import UTC, datetime

import pytest

from runjury_contracts.events.events import DeletionOrdered
from runjury_contracts.turns.erasures import Deletion
from tests.e2e.behaviour.test_erasure import erase, once
from tests.services.ingest.publishing import event, publish
from tests.services.judge.analyses.explainer import Explainer, analysed, ended, finding, graded, offered, recording
from tests.support.api import contains, eventually, scenario, statuses, step, steps_of, suite, unique
from tests.support.chat import Chat
from tests.support.deployments import Embedded
from tests.support.mock_server import Gate, verdict
from tests.support.people import admin_of, new_organization
from tests.support.tables import redeliver, tables_holding

SUCCESS, POLITE = {"kind": "task_success"}, {"kind": "polite_tone"}
COUNTS = ("status", "verdict", "score", "steps_passed", "checks", "statistics", "usage", "judge_usage")


@pytest.fixture
def words():
    return unique("words")


@pytest.fixture
def gate():
    gate = Gate()
    yield gate
    gate.open()


def counts(report):
    return {name: report[name] for name in COUNTS}


def regraded(api, run):
    return api.finished(api.call("POST", f"/v1/runs/{run['id']}/regrade")["runs"][0]["id"])


def holding(deployment, text):
    return tables_holding(deployment, text)[0]


def test_a_run_that_loses_a_thread_finishes_and_waits_for_nothing_of_it(
    deployment, api, agent, judge, name, words, gate
):
    agent.respond = lambda asked: (
        gate.passed(words) if asked.message == "held" else {"first": words}.get(asked.message, "Fine.")
    )
    judge.respond = lambda asked: gate.passed(verdict(1, words)) if words in asked.message else verdict(1)
    lost = scenario("Lost", step("first", POLITE), step("held"), step("never", contains("x")), checks=[POLITE])
    api.apply(suite(name, agent.url, lost, scenario("Kept", step("other", POLITE)), judge=judge.url))
    run = api.start(name)
    [thread] = {turn["thread"] for turn in api.turns_of(run, 2) if turn["message"] == "first"}
    eventually(lambda: len(agent.received) == 3 and len(judge.received) == 2)

    erase(api, thread=thread)
    report = api.finished(run)
    gate.open()

    assert (report["status"], report["content"], report["steps_done"], report["score"]) == (
        "completed",
        "partly_erased",
        4,
        25,
    )
    assert [(one["answer"], one["gone"], statuses(one)) for one in steps_of(report)] == [
        ("[erased]", "erased", ["undecided"]),
        (None, "erased", []),
        (None, "erased", ["undecided"]),
        ("Fine.", None, ["passed"]),
    ]
    again = regraded(api, report)
    assert [(one["skipped"], one["passed"]) for one in steps_of(again)] == [(True, False)] * 3 + [(False, True)]
    assert (len(agent.received), holding(deployment, words)) == (3, set())


@pytest.mark.long
def test_a_recorded_conversation_goes_from_its_regradings_rubrics_and_clusters(deployment, api, judge, name, words):
    def quoting(asked):
        return words if words in asked.text else "other"

    def explain(asked):
        # Two wordings of one pattern would have the judge service load its embedding model.
        return [finding(offered(asked, "pattern")[words in asked.text], quoting(asked))]

    judge.respond = Explainer(explain, rubrics=lambda asked: [quoting(asked)])
    api.apply({"models": [{"identifier": name, "base_url": judge.url, "name": "mock"}]})
    first = graded(api, name, [recording(words, words), recording("Hi")], SUCCESS, judge_model=name)
    second = regraded(api, first)
    third = regraded(api, second)
    analysis = ended(api, f"/v1/runs/{third['id']}/loss-clusters")
    api.call("DELETE", f"/v1/runs/{second['id']}")
    [thread] = {turn["thread"] for turn in api.turns_of(first["id"], 2) if turn["message"] == words}
    assert holding(deployment, words) >= {"judge_rubrics", "judge_findings", "orchestrator_scripts"}

    erase(api, thread=thread)

    assert holding(deployment, words) == set()
    after = api.finished(third["id"])
    assert counts(after) == counts(third)
    assert [one["title"] for one in after["scenarios"]] == ["[erased]", "Hi"]
    clusters = api.get(f"/v1/analyses/{analysis['id']}")
    assert [cluster["name"] for cluster in clusters["clusters"]] == ["Other"]
    assert "1 were erased" in clusters["notes"][-1]
    assert [one["title"] for one in regraded(api, after)["scenarios"]] == ["Hi"]


@pytest.mark.long
def test_a_scenario_saved_from_a_thread_goes_from_its_runs_and_their_turns(deployment, api, agent, judge, name, words):
    judge.respond, admin, user = Explainer(passes=lambda asked: True), admin_of(api), unique("user")
    payer = api.with_new_key("turns")
    admin.apply(suite(name, agent.url, scenario("Authored", step("a")), judge=judge.url, run_as=payer.key_id))
    turn = Chat(api, name).turn(Chat(api, name).say(words, user=user).turn_id)
    saving = {"turn": turn["id"], "last_step_checks": [contains(words), SUCCESS]}
    draft = admin.call("POST", f"/v1/evaluations/{name}/drafts/from-thread", saving)
    deleted, run = (admin.finished(admin.start(name, version=draft["version"], repeats=2)) for _ in range(2))
    admin.turns_of(run["id"], 4)
    admin.call("DELETE", f"/v1/runs/{deleted['id']}")

    erase(api, user=user)

    assert tables_holding(deployment, words, user) == [set(), set()]
    if isinstance(deployment, Embedded):
        eventually(lambda: not any(words.encode() in file.read_bytes() for file in deployment.data.glob("runjury.db*")))
    after = admin.finished(run["id"])
    assert counts(after) == counts(run)
    assert [one["answer"] for one in steps_of(after)] == ["You said: a"] * 2 + ["[erased]"] * 2


def test_a_run_for_an_erased_user_stops_and_forgets_them(deployment, api, agent, judge, name, words, gate):
    agent.respond = lambda asked: gate.passed(words) if len(agent.received) > 1 else words
    judge.respond, user = lambda asked: words, unique("user")
    api.apply(suite(name, agent.url, {"title": "Simulated", "simulate": {"goal": "Ask."}}, judge=judge.url))
    [run] = api.call("POST", f"/v1/evaluations/{name}/runs", {"on_behalf_of": user}, headers=once())["runs"]
    eventually(lambda: len(agent.received) == 2)
    assert holding(deployment, user) >= {"orchestrator_replies", "orchestrator_utterances"}

    erase(api, user=user)
    gate.open()

    report = api.finished(run["id"])
    assert (report["status"], report["content"], report["on_behalf_of"]) == ("failed", "erased", None)
    assert report["simulator_usage"]["input_tokens"] == 22
    # A whole later run shows that the turn in flight has come back meanwhile.
    agent.respond = lambda asked: "Fine."
    api.turns_of(api.evaluate(suite(unique("t"), agent.url, scenario("One", step("a"))))["id"], 1)
    eventually(lambda: tables_holding(deployment, words, user) == [set(), set()])


def test_rubrics_that_were_written_for_a_user_grade_nobody_else_and_go_with_them(deployment, api, agent, judge, name):
    ann, bob = unique("user"), unique("user")
    judge.respond = Explainer(passes=lambda asked: True, rubrics=lambda asked: re.findall(r"user-\w+", asked.text))
    personal = {"model": name, "prompt": "You serve {{ who }}.", "variables": [{"name": "who", "auto": "user"}]}
    api.apply(suite(name, agent.url, scenario("One", step("a", SUCCESS)), agent=personal, judge=judge.url))
    hers, his = (api.finished(api.start(name, on_behalf_of=user)) for user in (ann, bob))
    api.finished(api.start(name, on_behalf_of=ann, rubrics=hers["rubrics"]))
    assert [list(run["rubrics"].values()) for run in (hers, his)] == [[[ann]], [[bob]]]

    erase(api, user=ann)

    assert (holding(deployment, ann), "judge_rubrics" in holding(deployment, bob)) == (set(), True)


def test_after_the_retention_period_the_text_goes_and_the_counts_stay(deployment, api, agent, judge, name, words):
    team = new_organization(api)
    api, agent.respond, judge.respond = team.api, lambda asked: words, lambda asked: verdict(0, words)
    old = api.evaluate(suite(name, agent.url, scenario("One", step("a", POLITE), step("b")), judge=judge.url))
    recorded = graded(api, "log", [recording(words)])
    analysis = analysed(api, run=recorded["id"], rules_only=True)
    Chat(api, name).turn(Chat(api, name).say("Hi").turn_id)
    checks = {"live_checks": [{"name": "tone", "mode": "review", "judge_model": f"{name}-judge", **POLITE}]}
    backtest = ended(api, f"/v1/backtests/{api.call('POST', f'/v1/agents/{name}/backtests', checks)['id']}")
    assert holding(deployment, words) >= {"orchestrator_examples", "judge_findings", "orchestrator_played_steps"}
    expiry = Deletion(kind="retention", id="", before=datetime.now(UTC))
    agent.respond, judge.respond = lambda asked: "Fresh.", lambda asked: verdict(1)
    recent = api.finished(api.start(name))

    order = DeletionOrdered(source="test", organization=team.identifier, data=expiry)
    redeliver(deployment, team.identifier, [(order.topic, order.encoded)])
    publish(api, event(name))
    eventually(lambda: api.finished(recorded["id"])["content"] == "expired" and not holding(deployment, words))

    after = eventually(lambda: (report := api.finished(old["id"]))["content"] == "expired" and report)
    assert (counts(after), api.finished(recent["id"])) == (counts(old), recent)
    assert [(one["message"], one["answer"], one["gone"]) for one in steps_of(after)] == [
        ("a", "[expired]", "expired"),
        ("b", "[expired]", "expired"),
    ]
    assert "[expired]" in api.http.get(f"/v1/runs/{old['id']}/export").text
    assert len(api.get(f"/v1/runs/{recent['id']}/comparison", baseline=old["id"])["fixed"]) == 1
    assert "expired" in api.refusal(409, "POST", f"/v1/runs/{old['id']}/regrade")["detail"]
    assert "expired" in api.refusal(409, "POST", "/v1/analyses", {"run": old["id"]})["detail"]
    [check] = api.get(f"/v1/backtests/{backtest['id']}")["checks"]
    assert (check["failed"], check["examples"], api.get(f"/v1/analyses/{analysis['id']}")["failures"]) == (1, [], 1)


def test_an_analysis_and_a_backtest_in_flight_finish_without_the_erased_turn(deployment, api, judge, name, words, gate):
    check = {"name": "tone", "mode": "review", "sample": 1, "judge_model": name, **POLITE}
    model = {"identifier": name, "base_url": judge.url, "name": "mock"}
    api.apply({"models": [model], "agents": [{"identifier": name, "model": name, "live_checks": [check]}]})
    judge.respond = lambda asked: verdict(0, words) if "response_format" in asked.body else words
    turn = Chat(api, name).turn(Chat(api, name).say(words).turn_id, outcomes=1)
    judge.received.clear()
    judge.respond = lambda asked: gate.passed(verdict(0, words))
    analysis = api.call("POST", "/v1/analyses", {"agent": name})
    backtest = api.call("POST", f"/v1/agents/{name}/backtests")
    eventually(lambda: len(judge.received) == 2)

    erase(api, thread=turn["thread"])
    analysis = ended(api, f"/v1/analyses/{analysis['id']}")
    gate.open()

    [result] = ended(api, f"/v1/backtests/{backtest['id']}")["checks"]
    assert (analysis["status"], analysis["clusters"], result["failed"], result["examples"]) == ("completed", [], 1, [])
    assert holding(deployment, words) == set()
