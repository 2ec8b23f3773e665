import json
import signal

import pytest

from runjury_checks.local_models import are_installed
from tests.services.judge.analyses.explainer import Explainer, finding
from tests.support.api import eventually
from tests.support.mock_server import Gate, MockServer

SUITE = """\
models: [{identifier: judge, name: mock, base_url: "${JUDGE_URL}"}]
agents: [{identifier: shop, endpoint: {url: "${AGENT_URL}"}}]
evaluations:
  - identifier: refunds
    agents: [shop]
    judge_model: judge
    scenarios:
      - {title: Late, steps: [{message: late, checks: [{kind: final_response_quality}]}]}
      - {title: Lost, steps: [{message: lost, checks: [{kind: final_response_quality}]}]}
"""


@pytest.fixture
def judge(runjury):
    (runjury.folder / "suite.yaml").write_text(SUITE)
    with MockServer() as server:
        runjury.environment["JUDGE_URL"] = server.url
        yield server


@pytest.mark.long
def test_a_red_run_prints_its_clusters_and_downloads_nothing_and_analyse_shows_them_again(runjury, judge):
    def explain(asked):
        said = "late" if "late" in asked.data["conversation"] else "lost"
        return [finding(summary=f"[red]Ignores\x1b[2J the {said} parcel")]

    judge.respond = script = Explainer(explain)
    # The extra only has to seem installed, since no model is loaded.
    (extra := runjury.folder / "extra").mkdir()
    for name in ("torch", "transformers"):
        (extra / f"{name}.py").touch()
    with MockServer() as hub:
        environment = {"HF_ENDPOINT": hub.url, "HF_HOME": runjury.folder / "hub", "PYTHONPATH": extra}
        ran = runjury.anew("run", "suite.yaml", "--json", "out.json", **environment)
    assert (ran.returncode, hub.received) == (1, [])
    for words in (
        "Why it fails: 2 failures in 1 cluster",
        "[red]Ignores",
        "The prompt.",
        ", step 1",
        "not been downloaded",
    ):
        assert words in ran.stdout
    assert "\x1b" not in ran.stdout

    again = runjury("analyse", runjury.runs()[0]["id"], "--embedding-model", "judge", "--json", "losses.json")
    analysis = json.loads((runjury.folder / "losses.json").read_text())
    assert (again.returncode, analysis["clusters"][0]["count"], script.count("findings")) == (0, 2, 2)
    assert analysis["id"] in again.stdout


@pytest.mark.skipif(are_installed(), reason="It needs an environment without the extra embeddings.")
def test_without_local_models_clusters_say_that_they_were_not_grouped_by_meaning(runjury, judge):
    judge.respond = Explainer(lambda asked: [finding(summary=f"Is {'late' in asked.data['conversation']}")])

    printed = " ".join(runjury("run", "suite.yaml").stdout.split())

    assert "not by meaning. Local models are not installed" in printed


@pytest.mark.long
def test_an_analysis_that_a_command_left_unfinished_is_taken_up_by_the_next(runjury, judge):
    script, gate = Explainer(), Gate()
    judge.respond = lambda received: (
        gate.passed(script(received)) if "findings" in received.message else script(received)
    )
    running = runjury.start("run", "suite.yaml", "--json", "out.json")
    eventually(lambda: script.count("findings"))
    running.send_signal(signal.SIGTERM)
    left = runjury.finish(running)
    [report] = runjury.runs()
    assert f"`runjury analyse {report['id']}` goes on from here" in left.stderr
    gate.open()
    assert "2 failures in 1 cluster" in runjury("analyse", report["id"]).stdout


def test_a_time_that_cannot_be_read_is_refused_by_its_flag(runjury):
    refused = runjury("analyse", "shop", "--since", "lately")
    assert (refused.returncode, "--since takes a time" in refused.stderr) == (2, True)
