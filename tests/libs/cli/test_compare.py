"""`--baseline`, `compare` and `regrade`."""

import json

import pytest

from runjury import to_json
from tests.libs.cli.conftest import SUITE
from tests.libs.statistics.plays import run_of
from tests.support.mock_server import MockServer
from tests.support.scripted_judge import ScriptedJudge


@pytest.mark.long
def test_a_known_failure_passes_the_gate_and_a_new_one_does_not(runjury, agent):
    assert runjury.anew("run", "suite.yaml", "--json", "base.json", "--release", "old").returncode == 1
    gate = "--baseline", "base.json", "--fail-on", "regression"
    same = runjury("run", "suite.yaml", *gate, "--data", "elsewhere")
    assert (same.returncode, same.stdout.count(": nothing broke\n")) == (0, 1)
    assert ": nothing broke; 1 scenario failed in the baseline too\n" in same.stdout

    agent.answers = {"1.50": "2.00"}
    worse = runjury("run", "suite.yaml", *gate, "--release", "new", "--json", "out.json", "--markdown", "out.md")
    assert worse.returncode == 1
    assert "FAIL  refunds on shop: 1 scenario broke and stayed broken" in worse.stdout
    assert "| answer: `1.50` | answer: `2.00`" in (runjury.folder / "out.md").read_text()
    refunds, _ = json.loads((runjury.folder / "out.json").read_text())["comparisons"]
    assert (refunds["before"]["release"], refunds["after"]["release"]) == ("old", "new")

    by_id = runjury.anew("compare", refunds["before"]["id"], refunds["after"]["id"], "--json", "again.json")
    assert (by_id.returncode, "BROKE       Price, step 1" in by_id.stdout) == (1, True)
    assert json.loads((runjury.folder / "again.json").read_text())["comparisons"] == [refunds]


def test_files_are_compared_without_a_server_or_a_data_folder(runjury):
    (runjury.folder / "a.json").write_text(to_json([run_of("P " * 40)]), encoding="utf-16")
    (runjury.folder / "b.json").write_text(to_json([run_of("F " + "P " * 39)]))
    unconfirmed = runjury("compare", "a.json", "b.json")
    assert (unconfirmed.returncode, "1 scenario broke, unconfirmed" in unconfirmed.stdout) == (1, True)
    assert runjury("compare", "a.json", "b.json", "--fail-on", "worse").returncode == 0
    assert runjury("compare", "a.json", "b.json", "--fail-on", "broken").returncode == 1
    assert "no data folder .runjury" in runjury("compare", "a.json", "RUN-1").stderr
    assert not (runjury.folder / ".runjury").exists()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--fail-on", "regression"], "needs --baseline"),
        (["--baseline", "suite.yaml"], "suite.yaml is not a report"),
        (["--baseline", "RUN-0"], "no run 'RUN-0'"),
        (["--baseline", "other.json"], "none that answers to refunds on shop, greetings on shop"),
        (["--baseline", "other.json", "--json", "other.json"], "would overwrite the baseline"),
    ],
)
def test_a_bad_baseline_exits_2_before_the_agent_is_called(runjury, agent, flags, cause):
    (runjury.folder / "other.json").write_text(to_json([run_of("P", evaluation="other")]))
    result = runjury("run", "suite.yaml", *flags)
    [line] = result.stderr.splitlines()
    assert (result.returncode, agent.messages) == (2, [])
    assert cause in line


@pytest.mark.long
def test_a_run_is_regraded_with_a_changed_file_without_calling_the_agent(runjury, agent):
    assert runjury("run", "suite.yaml", "--filter", "refunds", "--json", "out.json").returncode == 1
    [first], asked = runjury.runs(), list(agent.messages)
    (runjury.folder / "suite.yaml").write_text(SUITE.replace("expected: yes", "expected: no"))
    result = runjury.anew("regrade", first["id"], "suite.yaml", "--json", "out.json")
    assert (result.returncode, agent.messages) == (0, asked)
    assert [(run["regraded_from"], run["evaluation_version"]) for run in runjury.runs()] == [(first["id"], 1)]


@pytest.mark.long
def test_a_baselines_rubrics_are_used_in_a_data_folder_that_never_saw_them(runjury):
    script = ScriptedJudge()
    with MockServer(script) as judge:
        (runjury.folder / "suite.yaml").write_text(
            f"models: [{{identifier: judge, name: j, base_url: '{judge.url}'}}]\n"
            + SUITE.partition("    scenarios:")[0]
            + "    judge_model: judge\n"
            + "    test_set: {methods: [{kind: final_response_quality}], cases: [{question: hi}]}\n"
        )
        assert runjury("run", "suite.yaml", "--json", "base.json").returncode == 0
        assert runjury("run", "suite.yaml", "--baseline", "base.json", "--data", "new", "--json", "out.json").stdout
    assert script.count("rubrics") == 1
    assert runjury.runs()[0]["rubrics"] == runjury.runs("base.json")[0]["rubrics"] != {}
