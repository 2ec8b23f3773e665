"""Runs on several models, and the table that puts runs side by side."""

import pytest

import runjury
from runjury_contracts.runs.runs import MOST_MODELS
from tests.e2e.behaviour.test_erasure import erase
from tests.support import three_models
from tests.support.api import scenario, step, steps_of
from tests.support.mock_server import MockServer
from tests.support.scripted_judge import ScriptedJudge
from tests.support.three_models import models_of, suite_of


@pytest.fixture(scope="module")
def provider():
    with MockServer(three_models.respond) as server:
        yield server


def play(api, name, **request):
    runs = api.call("POST", f"/v1/evaluations/{name}/runs", request)["runs"]
    return [api.finished(run["id"]) for run in runs]


def test_models_are_compared_on_quality_time_and_cost_as_their_reports_would_be(api, provider, name):
    api.apply(suite_of(name, provider.url, {"model": f"{name}-large"}))

    reports = play(api, name, models=models_of(name))

    board = api.get(f"/v1/runs/{reports[0]['id']}/leaderboard")
    large, free, small = board["rows"]
    assert [(row["model"], row["pass_rate"], row["behind"]) for row in board["rows"]] == [
        (f"{name}-large", 1, False),
        (f"{name}-free", 7 / 8, False),
        (f"{name}-small", 0, True),
    ]
    assert large["usage"] == {"input_tokens": 800, "output_tokens": 80, "cost": pytest.approx(0.012)}
    assert free["usage"] == {"input_tokens": None, "output_tokens": None, "cost": None}
    assert small["p95_ms"] == max(played["duration_ms"] for played in steps_of(reports[0]))
    assert board["differing_count"] == 8
    assert [result["passed"] for result in board["differing"][7]["results"]] == [1, 0, 0]
    [offline] = runjury.leaderboards(runjury.Report(**report) for report in reports)
    assert offline.model_dump(mode="json") == board
    assert len(api.get(f"/v1/runs/{reports[0]['id']}/leaderboard", limit=2)["differing"]) == 2


def test_the_figures_are_kept_as_the_runs_complete_so_they_outlast_the_answers(api, provider, name):
    api.apply(suite_of(name, provider.url))
    reports = play(api, name, models=models_of(name), filter="Question 1", on_behalf_of=name)

    erase(api, user=name)

    [offline] = runjury.leaderboards(runjury.Report(**report) for report in reports)
    assert api.get(f"/v1/runs/{reports[0]['id']}/leaderboard")["rows"] == offline.model_dump(mode="json")["rows"]


def test_a_run_on_another_model_than_its_agents_is_graded_again_as_that(api, provider, name):
    api.apply(suite_of(name, provider.url, {"model": f"{name}-large"}))
    [report] = play(api, name, models=[f"{name}-free"], filter="Question 8")

    again = api.finished(api.call("POST", f"/v1/runs/{report['id']}/regrade", {})["runs"][0]["id"])

    assert (again["model"], again["score"]) == (f"{name}-free", 0)
    assert api.get(f"/v1/runs/{again['id']}/leaderboard")["rows"] == []


def test_an_agent_with_its_own_model_keeps_it_beside_one_without_and_a_key_sees_only_its_own(api, provider, name):
    document = suite_of(name, provider.url)
    document["agents"].append({"identifier": f"{name}-own", "model": f"{name}-large"})
    document["evaluations"][0]["agents"].append(f"{name}-own")
    api.apply(document)

    reports = play(api, name, models=models_of(name)[:2], filter="Question 1")

    played = [(report["agent"], report["model"]) for report in reports]
    assert played == [(name, f"{name}-small"), (name, f"{name}-free"), (f"{name}-own", None)]
    path = f"/v1/runs/{reports[0]['id']}/leaderboard"
    assert len(api.get(path)["rows"]) == 3
    assert {row["agent"] for row in api.with_new_key("read", agents=[name]).get(path)["rows"]} == {name}


@pytest.mark.parametrize("field", ["model", "models"])
def test_a_suites_evaluation_that_has_no_use_for_the_models_is_played_once_beside_the_others(
    api, provider, name, field
):
    document = suite_of(name, provider.url)
    document["agents"].append({"identifier": f"{name}-own", "endpoint": {"url": provider.url}})
    own = {"identifier": f"{name}-own", "agents": [f"{name}-own"], "scenarios": [scenario("Question 1", step("1"))]}
    document["evaluations"].append(own)
    models = models_of(name)[: 1 if field == "model" else 2]
    request = {"suite": document, "filter": "Question 1", field: models[0] if field == "model" else models}

    runs = api.call("POST", "/v1/runs/private", request)["runs"]

    assert [api.finished(run["id"])["model"] for run in runs] == [*models, None]


def test_no_model_is_its_own_judge_when_several_are_compared(api, name):
    judge = ScriptedJudge()
    with MockServer(lambda received: "Hello." if received.message == "Hi" else judge(received)) as provider:
        document = suite_of(name, provider.url)
        document["evaluations"][0]["scenarios"] = [scenario("Tone", step("Hi", {"kind": "polite_tone"}))]
        api.apply(document)
        reports = play(api, name, models=models_of(name))

    rows = api.get(f"/v1/runs/{reports[0]['id']}/leaderboard")["rows"]
    assert [row["judges"] for row in rows] == [[f"{name}-small"]] * 3


def test_models_that_cannot_be_played_are_refused_by_name(api, provider, name):
    api.apply(suite_of(name, provider.url))
    path = f"/v1/evaluations/{name}/runs"
    small = f"{name}-small"

    assert "no model 'huge'" in api.errors("POST", path, {"models": [small, "huge"]})["model"]
    assert list(api.errors("POST", path, {"models": [small], "model": small})) == ["models"]
    assert list(api.errors("POST", path, {"models": [small] * (MOST_MODELS + 1)})) == ["models"]
    assert len(play(api, name, models=[small] * MOST_MODELS, filter="Question 1")) == 1
