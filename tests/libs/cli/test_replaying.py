"""`--fail-on regression` with the real command and no server, and baselines that an earlier release wrote."""

import json
import random
import shutil
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support.api import contains, eventually, scenario, step
from tests.support.mock_server import Gate, MockServer
from tests.support.scripted_judge import ScriptedJudge

RELEASED = Path(__file__).with_name("released")
GATE = "--baseline", "base.json", "--fail-on", "regression"


def write_suite(runjury, count):
    cases = [{"question": f"q{number}", "expected": f"q{number}"} for number in range(count)]
    evaluation = {
        "identifier": "refunds",
        "agents": ["shop"],
        "test_set": {"methods": [{"kind": "equals"}], "cases": cases},
    }
    document = {"agents": [{"identifier": "shop", "endpoint": {"url": "${AGENT_URL}"}}], "evaluations": [evaluation]}
    (runjury.folder / "suite.yaml").write_text(json.dumps(document))
    return document


@pytest.mark.long
def test_five_of_a_hundred_that_break_every_time_fail_the_gate_and_every_report_shows_the_replays(runjury, agent):
    write_suite(runjury, 100)
    assert runjury("run", "suite.yaml", "--json", "base.json").returncode == 0
    agent.answers = {f"q{number}": "No idea." for number in range(5)}
    agent.messages.clear()
    files = "--json", "out.json", "--junit", "out.xml", "--markdown", "out.md", "--html", "out.html"
    result = runjury("run", "suite.yaml", *GATE, *files)

    assert (result.returncode, len(agent.messages)) == (1, 100 + 5 * 9)
    assert "FAIL  refunds on shop: 5 scenarios broke and stayed broken" in result.stdout
    [run] = runjury.runs()
    assert (run["score"], run["steps_total"], len(run["scenarios"]), len(run["replays"])) == (95, 100, 100, 45)
    assert [(check["passed"], check["failed"]) for check in run["checks"]] == [(95, 5)]
    for text in (result.stdout, *((runjury.folder / name).read_text() for name in ("out.md", "out.html"))):
        assert "45 further plays of 5 scenarios, not in the score" in text
        assert "failed 9 replays: confirmed" in text
    junit = ElementTree.parse(runjury.folder / "out.xml").getroot()
    assert (junit.get("tests"), junit.get("failures")) == ("100", "5")
    assert [out.text for out in junit.iter("system-out")] == ["REPLAYS: failed 9 replays"] * 5

    assert runjury("compare", "base.json", "out.json").returncode == 1
    assert runjury("compare", "base.json", "out.json", "--fail-on", "worse").returncode == 0


@pytest.mark.long
def test_a_new_or_edited_scenario_fails_the_gate_only_if_it_does_not_pass(runjury):
    document = write_suite(runjury, 2)
    assert runjury("run", "suite.yaml", "--json", "base.json").returncode == 0
    evaluation = document["evaluations"][0]

    def gate(*flags):
        (runjury.folder / "suite.yaml").write_text(json.dumps(document))
        return runjury("run", "suite.yaml", *flags)

    evaluation["scenarios"] = [scenario("Added", step("hi", contains("hi")))]
    assert gate(*GATE).returncode == 0
    evaluation["scenarios"] = [scenario("Added", step("hi", contains("bye")))]
    evaluation["test_set"]["cases"][0]["expected"] = "something else"
    result = gate(*GATE)
    assert (result.returncode, "NEW         Added, step 1" in result.stdout) == (1, True)
    assert "2 scenarios with no result in the baseline did not pass" in result.stdout


@pytest.mark.long
def test_a_known_failure_that_now_also_leaks_fails_every_gate_but_the_bare_test(runjury, agent):
    document = write_suite(runjury, 1)
    checks = contains("never"), {"kind": "no_pattern", "pattern": "sk-[0-9]{1,9}", "max_match": 40}
    document["evaluations"][0]["scenarios"] = [scenario("Known", step("hi", *checks))]
    (runjury.folder / "suite.yaml").write_text(json.dumps(document))
    assert runjury("run", "suite.yaml", "--json", "base.json").returncode == 1
    assert runjury("run", "suite.yaml", *GATE, "--json", "out.json").returncode == 0
    assert runjury.runs()[0]["replays"] == []

    agent.answers = {"hi": "It is sk-123."}
    result = runjury("run", "suite.yaml", *GATE, "--markdown", "out.md", "--html", "out.html")
    assert (result.returncode, "1 scenario broke and stayed broken" in result.stdout) == (1, True)
    for text in (result.stdout, *((runjury.folder / name).read_text() for name in ("out.md", "out.html"))):
        assert "New: no_pattern in step 1." in text

    assert runjury("run", "suite.yaml", *GATE[:3], "broken", "--json", "out.json").returncode == 1
    assert runjury("compare", "base.json", "out.json").returncode == 1
    assert runjury("compare", "base.json", "out.json", "--fail-on", "worse").returncode == 0
    assert runjury("compare", "out.json", "base.json").returncode == 0
    assert runjury("regrade", runjury.runs()[0]["id"], *GATE).returncode == 1


@pytest.mark.long
def test_a_regrading_cannot_replay_and_so_does_not_pass_over_a_break(runjury, agent):
    write_suite(runjury, 40)
    assert runjury("run", "suite.yaml", "--json", "base.json").returncode == 0
    agent.answers = {"q0": "No idea."}
    assert runjury("run", "suite.yaml", *GATE, "--json", "out.json").returncode == 1
    agent.messages.clear()
    result = runjury("regrade", runjury.runs()[0]["id"], *GATE, "--json", "out.json")
    assert result.returncode == 1
    assert "1 scenario broke, unconfirmed" in result.stdout.splitlines()[-1]
    assert (agent.messages, runjury.runs()[0]["replays"]) == ([], [])


@pytest.mark.long
def test_a_report_of_the_first_release_is_a_baseline_that_pairs_whole_and_lends_its_rubrics(runjury, agent):
    shutil.copy(RELEASED / "suite.yaml", runjury.folder)
    shutil.copy(RELEASED / "report.json", runjury.folder / "base.json")
    script = ScriptedJudge()
    with MockServer(script) as judge:
        same = runjury("run", "suite.yaml", *GATE, "--json", "out.json", JUDGE_URL=judge.url)
        [comparison] = json.loads((runjury.folder / "out.json").read_text())["comparisons"]
        assert (same.returncode, comparison["paired"]) == (0, 3)
        agent.answers = {"Is shipping free": "No."}
        broken = runjury("run", "suite.yaml", *GATE, JUDGE_URL=judge.url)
    assert (broken.returncode, "1 scenario broke and stayed broken" in broken.stdout) == (1, True)
    assert script.count("rubrics") == 0


@pytest.mark.long
def test_an_unchanged_agent_that_passes_90_percent_of_plays_passes_the_gate(runjury):
    asked = Counter()

    def answer(received):
        message = received.body["message"]
        asked[message] += 1
        return {"answer": message if random.Random(f"{message} {asked[message]}").random() < 0.9 else "No idea."}

    write_suite(runjury, 20)
    with MockServer(answer) as noisy:
        runjury("run", "suite.yaml", "--json", "base.json", AGENT_URL=noisy.url)
        results = [runjury("run", "suite.yaml", *GATE, AGENT_URL=noisy.url) for _ in range(3)]
    assert [result.returncode for result in results] == [0, 0, 0]
    assert any("passed a replay" in result.stdout for result in results)


@pytest.mark.long
def test_a_run_that_dies_during_its_replays_resumes_them(runjury):
    held = Gate()

    async def answer(received):
        calls = len(broken.received)
        reply = {"answer": "q0" if calls == 1 else "No idea."}
        return await held.passed(reply) if calls == 5 else reply

    write_suite(runjury, 1)
    with MockServer(answer) as broken:
        runjury("run", "suite.yaml", "--json", "base.json", AGENT_URL=broken.url)
        process = runjury.start("run", "suite.yaml", *GATE, AGENT_URL=broken.url)
        eventually(lambda: len(broken.received) == 5)
        process.kill()
        process.wait()
        result = runjury("run", "suite.yaml", "--resume", *GATE, "--json", "out.json", AGENT_URL=broken.url)
    assert (result.returncode, "1 scenario broke and stayed broken" in result.stdout) == (1, True)
    assert [play["repeat"] for play in runjury.runs()[0]["replays"]] == list(range(2, 11))
