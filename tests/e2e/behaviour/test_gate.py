"""The gate on a server: replays, outages, and the score that a minimum is held to."""

import json
import os
from collections import Counter

import pytest
from aiohttp import web

from runjury import compare
from runjury_contracts.runs.runs import Report
from tests.support.api import contains, eventually, scenario, step, suite
from tests.support.mock_server import Gate, MockServer
from tests.support.processes import complete
from tests.support.scripted_judge import ScriptedJudge

JUDGED = {"kind": "final_response_quality"}


class Agent:
    """A model that says "fine", but for the next `failures[message]` times that it gets a message."""

    def __init__(self):
        self.failures = Counter()
        self.asked = Counter()

    def __call__(self, received):
        self.asked[received.message] += 1
        self.failures[received.message] -= 1
        return "wrong" if self.failures[received.message] >= 0 else "fine"

    def will_fail(self, **failures):
        self.failures = Counter(failures)
        self.asked.clear()


@pytest.fixture
def agent():
    script = Agent()
    with MockServer(script) as server:
        script.url = server.url
        script.server = server
        yield script


@pytest.fixture
def run_file(api, tmp_path):
    """The real command, with `--server`. It returns the result and what `--json` wrote."""

    def run(document, *flags, to="out.json"):
        (tmp_path / "suite.json").write_text(json.dumps(document))
        arguments = ["run", str(tmp_path / "suite.json"), "--server", api.url, "--json", str(tmp_path / to), *flags]
        result = complete(arguments, {**os.environ, "RUNJURY_API_KEY": api.key})
        assert result.returncode != 2, result.stderr
        return result, json.loads((tmp_path / to).read_text())

    run.gate = "--baseline", str(tmp_path / "base.json"), "--fail-on", "regression"
    return run


def asking(*messages, check=None):
    return [scenario(message, step(message, check or contains("fine"))) for message in messages]


def counts_of(report):
    return {report["agent"]: {play["fingerprint"]: [int(play["passed"]), 1] for play in report["scenarios"]}}


def refuse(received):
    return web.json_response({"error": {"message": "Incorrect API key."}}, status=401)


@pytest.mark.long
def test_a_flaky_scenario_is_replayed_until_it_passes_and_a_broken_one_until_that_is_sure(api, agent, run_file, name):
    script = ScriptedJudge(lambda asked: "wrong" not in asked.text)
    with MockServer(script) as judge:
        document = suite(name, agent.url, *asking("a", "b", "c", check=JUDGED), judge=judge.url)
        _, base = run_file(document, to="base.json")
        agent.will_fail(a=3)
        flaky, written = run_file(document, *run_file.gate)
        assert (flaky.returncode, agent.asked) == (0, {"a": 4, "b": 1, "c": 1})
        assert "nothing broke; 1 flaky scenario failed, and then passed a replay" in flaky.stdout
        agent.will_fail(b=1000)
        broken, _ = run_file(document, *run_file.gate)
        assert (broken.returncode, agent.asked) == (1, {"a": 1, "b": 10, "c": 1})
    assert script.count("rubrics") == 3

    [run], [comparison] = written["runs"], written["comparisons"]
    assert (run["steps_passed"], run["steps_total"], run["replay_count"]) == (2, 3, 3)
    assert [(play["repeat"], play["passed"]) for play in run["replays"]] == [(2, False), (3, False), (4, True)]
    assert (comparison["broke"], [change["replays"] for change in comparison["cleared"]]) == ([], [3])
    assert api.get(f"/v1/runs/{run['id']}/comparison", baseline=base["runs"][0]["id"]) == comparison
    assert len(api.items("/v1/runs", evaluation=name)) == 3

    summary = api.get(f"/v1/runs/{run['id']}/summary")
    assert all(summary[part] == run[part] for part in ("checks", "usage", "judge_usage", "statistics"))
    assert run["usage"]["output_tokens"] == 7 * (3 + 3)
    listed = api.items(f"/v1/runs/{run['id']}/scenarios", replays=True, limit=2)
    assert [play["result"] for play in listed] == ["failed", "failed", "passed"]
    assert api.items(f"/v1/runs/{run['id']}/scenarios", turn=listed[1]["steps"][0]["turn_id"]) == [listed[1]]


@pytest.mark.long
def test_a_known_failure_that_fails_a_further_check_is_replayed_like_a_break(api, agent, run_file, name):
    with MockServer(ScriptedJudge(lambda asked: "wrong" not in asked.text)) as judge:
        known = scenario("known", step("hello", contains("never")), step("a", contains("never"), JUDGED))
        document = suite(name, agent.url, known, judge=judge.url)
        _, base = run_file(document, to="base.json")

        def gate(failures):
            agent.will_fail(a=failures)
            result, written = run_file(document, *run_file.gate)
            [run], [comparison] = written["runs"], written["comparisons"]
            assert api.get(f"/v1/runs/{run['id']}/comparison", baseline=base["runs"][0]["id"]) == comparison
            return result.returncode, run["replay_count"], comparison

        code, replays, comparison = gate(2)
        assert (code, replays, len(comparison["cleared"])) == (0, 2, 1)
        code, replays, comparison = gate(1000)
        [change] = comparison["broke"]
        assert (code, replays, change["confirmed"], change["step"]) == (1, 17, True, 2)
        assert change["new_faults"] == ["final_response_quality in step 2"]

        judging = judge.respond
        judge.respond = lambda received: judging(received) if agent.asked["a"] < 3 else refuse(received)
        assert gate(1000)[:2] == (3, 2)
        judge.respond = refuse
        code, replays, comparison = gate(1000)
        assert (code, replays, comparison["broke"]) == (3, 0, [])


def test_replays_play_what_the_run_pinned_and_count_in_no_baseline(api, agent, name):
    whole = scenario("talk", step("hello"), step("a"), checks=[{"kind": "not_contains", "expected": "wrong"}])
    document = suite(name, agent.url, whole, agent={"model": name, "prompt": "Pinned."})
    base = api.evaluate(document)
    agent.will_fail(a=2)
    held = Gate()

    async def respond(received):
        await held.passed(None)
        return agent(received)

    agent.server.respond = respond
    run = api.start(name, baseline=counts_of(base))
    document["agents"][0]["prompt"] = "Published later."
    api.apply(document)
    held.open()
    report = api.finished(run)
    assert [play["passed"] for play in report["replays"]] == [False, True]
    assert {received.body["messages"][0]["content"] for received in agent.server.received} == {"Pinned."}
    as_baseline = compare(Report.model_validate(report), Report.model_validate(base))
    assert [(change.before.passed, change.before.played) for change in as_baseline.fixed] == [(0, 1)]
    assert f"baseline.{name}.x" in api.errors(
        "POST", f"/v1/evaluations/{name}/runs", {"baseline": {name: {"x": [2, 1]}}}
    )


def test_erasing_a_replays_thread_blanks_it_and_the_run_still_ends(api, agent, name):
    base = api.evaluate(suite(name, agent.url, *asking("a")))
    agent.will_fail(a=1000)
    held = Gate()

    async def respond(received):
        if agent.asked["a"] == 2:
            await held.passed(None)
        return agent(received)

    agent.server.respond = respond
    run = api.start(name, baseline=counts_of(base))
    first_replay = api.turns_of(run, 2)[1]
    api.call("POST", "/v1/erasures", {"thread": first_replay["thread"]})
    eventually(lambda: api.get(f"/v1/runs/{run}")["content"] == "partly_erased")
    held.open()
    report = api.finished(run)
    assert (report["status"], report["steps_done"]) == ("completed", 1)
    assert [play["steps"][0]["answer"] for play in report["replays"]] == ["[erased]", "wrong"]


@pytest.mark.long
def test_a_judge_that_refuses_the_key_exits_3_with_the_cause_and_breaks_and_fixes_nothing(api, agent, run_file, name):
    with MockServer(ScriptedJudge()) as judge:
        document = suite(
            name, agent.url, *asking(*"abcdefg", check={"kind": "polite_tone"}), *asking("h"), judge=judge.url
        )
        _, base = run_file(document, to="base.json")
        judge.respond = refuse
        down, written = run_file(document, *run_file.gate)
        agent.will_fail(h=1000)
        also_failed, _ = run_file(document)

    [run], [comparison] = written["runs"], written["comparisons"]
    assert (down.returncode, also_failed.returncode) == (3, 1)
    assert "Incorrect API key." in down.stdout.splitlines()[-1]
    assert (run["steps_passed"], run["outages"], run["replay_count"]) == (1, 7, 0)
    assert (comparison["paired"], comparison["after"]["left_out"]["outage"]) == (1, 7)
    assert not any(comparison["counts"].values())
    assert api.get(f"/v1/runs/{run['id']}/comparison", baseline=base["runs"][0]["id"]) == comparison
    assert not any(api.get(f"/v1/runs/{base['runs'][0]['id']}/comparison", baseline=run["id"])["counts"].values())
    assert api.get(f"/v1/runs/{run['id']}/summary")["plays"]["outage"] == 7


@pytest.mark.long
def test_a_provider_that_refuses_the_key_is_an_outage_for_every_kind_of_scenario(api, agent, run_file, name):
    steps = scenario("steps", step("a", contains("fine")), step("b"), checks=[contains("fine")])
    simulated = {"title": "simulated", "simulate": {"goal": "Get a refund."}}
    agent.server.respond = refuse
    result, written = run_file(suite(name, agent.url, steps, simulated))
    assert (result.returncode, "Incorrect API key." in result.stdout.splitlines()[-1]) == (3, True)
    assert [(play["passed"], play["outage"]) for play in written["runs"][0]["scenarios"]] == [(False, True)] * 2


def test_an_outage_during_a_replay_confirms_nothing(agent, run_file, name):
    document = suite(name, agent.url, *asking("a"))
    run_file(document, to="base.json")
    agent.will_fail(a=1000)
    agent.server.respond = lambda received: agent(received) if agent.asked["a"] < 2 else refuse(received)
    result, written = run_file(document, *run_file.gate)
    assert result.returncode == 3
    assert [play["outage"] for play in written["runs"][0]["replays"]] == [False, True]


@pytest.mark.parametrize(("min_score", "code"), [(100, 1), (51, 1), (50, 0)])
def test_a_minimum_is_held_to_the_conversations_that_passed_as_a_whole(agent, run_file, name, min_score, code):
    whole = scenario("whole", step("a"), step("b"), checks=[contains("absent")])
    result, written = run_file(suite(name, agent.url, whole, *asking("c", "d"), min_score=min_score))
    assert (result.returncode, written["runs"][0]["score"], written["runs"][0]["strict_score"]) == (code, 100, 50)
