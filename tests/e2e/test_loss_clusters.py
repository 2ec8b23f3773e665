"""Loss analysis with real embeddings, on public conversations, and through a crash."""

import json
from collections import Counter

import pytest

from tests.benchmarks.losses import PLANTED, Planting
from tests.benchmarks.root_causes import tau_recordings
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
from tests.support import local_models
from tests.support.api import eventually
from tests.support.data import public_data
from tests.support.deployments import Embedded
from tests.support.mock_server import Gate


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    with Embedded(tmp_path_factory.mktemp("losses")) as running:
        yield running
        assert "Traceback" not in running.logs()


@pytest.fixture(scope="module")
def with_model(tmp_path_factory):
    model = local_models.downloaded(local_models.SMALL_MODEL)
    settings = {"RUNJURY_EMBEDDING_MODEL": model, "PYTHONPATH": local_models.packages()}
    with Embedded(tmp_path_factory.mktemp("losses"), forked=False, **settings) as running:
        yield running.api
        assert "Traceback" not in running.logs()


@pytest.fixture
def api(deployment):
    return deployment.api


@pytest.mark.long
@pytest.mark.timeout(900)
def test_groups_planted_in_varied_words_are_recovered(with_model, name, judge):
    api = with_model
    planting = Planting(200)
    judge.respond = planting.judge
    found = planting.recovery(api, analysed(api, run=planting.run(api, name, judge.url), within=150))
    assert found.wordings > 190
    assert found.recovered >= len(PLANTED) - 2
    assert min(found.precision, found.recall) > 0.9


@pytest.mark.long
@pytest.mark.timeout(900)
def test_recorded_conversations_are_graded_and_clustered_and_every_member_points_at_what_exists(
    with_model, name, judge
):
    api = with_model
    files = [public_data(f"tau_{domain}.jsonl") for domain in ("airline", "retail")]
    rows = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    # Every conversation fails, so that all of them go through the analysis.
    judge.respond = Explainer(lambda asked: [finding(place=max(offered(asked, "place"), key=lambda at: "call" in at))])
    api.apply({"models": [{"identifier": name, "base_url": judge.url, "name": "mock"}]})
    report = graded(api, name, tau_recordings(rows), {"kind": "task_success"}, judge_model=name, within=150)
    analysis = ended(api, f"/v1/runs/{report['id']}/loss-clusters", within=150)
    assert (len(rows), analysis["failures"], analysis["unclassified"]) == (151, 151, 0)
    assert analysis["grouped_by"] == "meaning"

    members = members_of(api, analysis)
    for cluster, member in members:
        played, messages = (
            report["scenarios"][member["scenario"]]["steps"][member["step"]],
            rows[member["scenario"]]["messages"],
        )
        assert member["turn_id"] == played["turn_id"]
        if member["call"] is not None:
            made = messages[played["indexes"]["calls"][member["call"]]]["tool_calls"]
            assert member["tool"] in [call["function"]["name"] for call in made]
        if cluster["pattern"] == "tool_failure":
            assert messages[played["indexes"]["results"][member["call"]]]["content"].startswith("Error: ")
    erring = {
        at for at, row in enumerate(rows) if any(str(m.get("content")).startswith("Error: ") for m in row["messages"])
    }
    assert {member["scenario"] for cluster, member in members if cluster["pattern"] == "tool_failure"} == erring
    assert Counter(member["scenario"] for _, member in members if member["main"]) == Counter(range(151))
    assert sum(cluster["count"] for cluster in analysis["clusters"]) == len(members)


def test_after_a_crash_only_the_calls_that_were_in_flight_are_paid_for_again(deployment, api, name, judge):
    script, gate = Explainer(), Gate()
    judge.respond = lambda received: gate.passed(script(received)) if "Slow" in received.message else script(received)
    api.apply({"models": [{"identifier": name, "base_url": judge.url, "name": "mock"}]})
    run = graded(api, name, [recording("Quick")] * 10 + [recording("Slow")] * 2, judge_model=name)["id"]
    path = f"/v1/analyses/{api.call('POST', '/v1/analyses', {'run': run})['id']}"
    eventually(lambda: api.get(path)["examined"] == 10 and len(script.asked) == 12)

    deployment.kill("judge")
    gate.open()
    deployment.revive()
    assert [cluster["count"] for cluster in ended(api, path)["clusters"]] == [12]
    assert Counter("Slow" in asked.text for asked in script.asked) == {False: 10, True: 4}
