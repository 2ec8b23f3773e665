"""Who pays for a run, a backtest or an analysis, and who sees it."""

import pytest

from tests.services.judge.analyses.explainer import Explainer, analysed, ended, graded, recording
from tests.support.api import contains, eventually, scenario, step, suite, unique
from tests.support.chat import Chat
from tests.support.people import admin_of, new_organization, viewer_of

SUCCESS = {"kind": "task_success"}
NO_SECRET = {"name": "no-secret", "kind": "not_contains", "expected": "secret", "mode": "observe"}


@pytest.fixture
def admin(api):
    return admin_of(api)


@pytest.fixture
def payer(api):
    return api.with_new_key("turns", "read")


def ids(api, path, **params):
    return [item["id"] for item in api.items(path, **params)]


def test_a_persons_run_counts_against_run_as_and_a_key_acts_as_itself(api, admin, payer, agent, name):
    document, runs = suite(name, agent.url, scenario("One", step("a"))), f"/v1/evaluations/{name}/runs"
    api.apply(document)
    assert "is not set" in admin.errors("POST", runs)["run_as"]

    document["evaluations"][0]["run_as"] = payer.key_id
    admin.apply(document)
    other = api.with_new_key("turns", "read")
    by_person, by_key = (api.finished(client.start(name)) for client in (admin, other))

    assert (by_person["key"], by_person["person"]) == (payer.key_id, admin.person["id"])
    assert (by_key["key"], by_key["person"]) == (other.key_id, None)
    assert [turn["key"] for turn in api.turns_of(by_person["id"], 1)] == [payer.key_id]
    again = f"/v1/runs/{by_key['id']}/regrade"
    assert admin.call("POST", again)["runs"][0]["key"] == payer.key_id
    assert admin.call("POST", again, {"key": other.key_id})["runs"][0]["key"] == other.key_id
    assert "acts as itself" in other.errors("POST", again, {"key": payer.key_id})["key"]
    assert admin.call("POST", "/v1/analyses", {"run": by_key["id"]})["key"] == payer.key_id
    viewer_of(api).refusal(403, "POST", runs)


def test_a_run_as_that_is_revoked_or_does_not_reach_the_agent_is_refused(api, admin, agent, name):
    api.apply(suite(other := unique("t"), agent.url))
    runs, limited = f"/v1/evaluations/{name}/runs", api.with_new_key("turns", agents=[name])
    document = suite(name, agent.url, scenario("One", step("a")), run_as=limited.key_id)
    admin.apply(document)
    draft = admin.call("POST", f"/v1/evaluations/{name}/drafts", {"agents": [other]})

    assert "may not use the agent" in admin.errors("POST", runs, {"version": draft["version"]})["run_as"]
    api.call("DELETE", f"/v1/keys/{limited.key_id}")
    eventually(lambda: admin.http.post(runs).status_code == 422)
    assert "revoked" in admin.errors("POST", runs)["run_as"]


def test_a_person_names_the_key_for_what_has_no_run_as(api, admin, payer, agent, name):
    api.apply(suite(name, agent.url))
    asked = {
        "/v1/runs": {"agent": name, "cases": [{"question": "a"}], "methods": [contains("a")]},
        f"/v1/agents/{name}/backtests": {"live_checks": [NO_SECRET]},
        "/v1/analyses": {"agent": name},
    }
    for path, body in asked.items():
        assert "is required" in admin.errors("POST", path, body)["key"]
        assert "acts as itself" in api.errors("POST", path, {**body, "key": payer.key_id})["key"]
        started = admin.call("POST", path, {**body, "key": payer.key_id})
        assert started.get("runs", [started])[0]["key"] == payer.key_id


@pytest.mark.parametrize("drafted", ["evaluation", "agent"])
def test_to_a_key_a_drafts_run_and_all_that_it_leaves_do_not_exist(api, admin, payer, agent, judge, name, drafted):
    judge.respond = Explainer()
    scenarios, rubrics = [scenario("One", step("a", SUCCESS))], f"/v1/evaluations/{name}/rubrics"
    admin.apply(suite(name, agent.url, *scenarios, judge=judge.url, run_as=payer.key_id))
    if drafted == "evaluation":
        body = {"scenarios": [*scenarios, scenario("Two", step("b"))]}
        asked = {"version": admin.call("POST", f"/v1/evaluations/{name}/drafts", body)["version"]}
    else:
        body = {"identifier": name, "model": name, "prompt": "New."}
        asked = {"agent": f"{name}@{admin.call('POST', f'/v1/agents/{name}/drafts', body)['version']}"}
    assert api.http.post(f"/v1/evaluations/{name}/runs", json=asked).status_code in (404, 422)

    run = admin.finished(admin.start(name, **asked))["id"]
    [again] = admin.call("POST", f"/v1/runs/{run}/regrade")["runs"]
    analysis = ended(viewer_of(api), f"/v1/runs/{run}/loss-clusters")
    assert (admin.finished(again["id"])["draft"], analysis["draft"], analysis["failures"]) == (True, True, 1)
    assert [case["draft"] for case in admin.items(rubrics)] == [True]

    api.call("DELETE", rubrics)
    assert ids(api, f"/v1/evaluations/{name}/runs") == ids(api, "/v1/analyses", agent=name) == api.items(rubrics) == []
    published = api.finished(api.start(name))["id"]
    # The published version takes over the draft's rubrics, unless they were written for another prompt.
    writer, writings = (None, 1) if drafted == "evaluation" else (published, 2)
    assert [(case["draft"], case["run"]) for case in api.items(rubrics)] == [(False, writer)]
    assert judge.respond.count("rubrics") == writings
    for hidden in (run, again["id"]):
        assert_unknown(api, hidden, published)
    assert_analysis_unknown(api, analysis["id"])
    assert viewer_of(api).get(f"/v1/runs/{published}/comparison", baseline=run)


def assert_unknown(api, run, visible):
    for tail in ("", "/report", "/export", "/loss-clusters", f"/comparison?baseline={visible}"):
        api.refusal(404, "GET", f"/v1/runs/{run}{tail}")
    for tail in ("cancel", "regrade", "loss-clusters"):
        api.refusal(404, "POST", f"/v1/runs/{run}/{tail}")
    api.refusal(404, "GET", f"/v1/runs/{visible}/comparison?baseline={run}")
    api.refusal(404, "POST", "/v1/analyses", {"run": run})
    api.refusal(404, "DELETE", f"/v1/runs/{run}")


def assert_analysis_unknown(api, analysis):
    reads = [("GET", tail) for tail in ("", "/clusters", "/clusters/1/members")]
    for method, tail in [*reads, ("POST", "/cancel"), ("DELETE", "")]:
        api.refusal(404, method, f"/v1/analyses/{analysis}{tail}")


def test_only_people_see_the_backtest_of_a_draft(api, admin, payer, agent, name):
    api.apply(suite(name, agent.url))
    body = {"identifier": name, "model": name, "live_checks": [NO_SECRET]}
    asked = {"version": admin.call("POST", f"/v1/agents/{name}/drafts", body)["version"]}
    backtests = f"/v1/agents/{name}/backtests"

    backtest = admin.call("POST", backtests, {**asked, "key": payer.key_id})

    assert (backtest["draft"], ids(admin, backtests), ids(api, backtests)) == (True, [backtest["id"]], [])
    api.refusal(404, "POST", f"{backtests}/preview", asked)
    for method, tail in [("GET", ""), ("POST", "/cancel"), ("DELETE", "")]:
        api.refusal(404, method, f"/v1/backtests/{backtest['id']}{tail}")


def test_a_key_with_a_list_of_agents_has_only_theirs_and_its_own_recordings(api, agent, name):
    other = unique("t")
    mine, theirs = (
        api.evaluate(suite(one, agent.url, scenario("One", step("a", contains("b"))))) for one in (name, other)
    )
    analysis = analysed(api, run=theirs["id"], rules_only=True)
    backtest = api.call("POST", f"/v1/agents/{other}/backtests", {"live_checks": [NO_SECRET]})
    limited = api.with_new_key("turns", "read", "manage", agents=[name])
    own, recorded = (graded(client, name + "-log", [recording("Hi")]) for client in (limited, api))
    own_analysis = analysed(limited, run=own["id"], rules_only=True)

    assert ids(limited, "/v1/runs") == [own["id"], mine["id"]]
    assert (ids(limited, "/v1/analyses"), ids(limited, "/v1/backtests")) == ([own_analysis["id"]], [])
    for hidden in (theirs, recorded):
        assert_unknown(limited, hidden["id"], mine["id"])
    assert_analysis_unknown(limited, analysis["id"])
    limited.refusal(404, "GET", f"/v1/backtests/{backtest['id']}")
    limited.refusal(404, "GET", f"/v1/evaluations/{other}/rubrics")
    for named in (other, api.get(f"/v1/agents/{other}")["id"], "nobody"):
        refusals = [
            *(limited.errors("GET", f"/v1/{things}?agent={named}") for things in ("runs", "backtests", "analyses")),
            limited.errors("GET", f"/v1/agents/{named}/backtests"),
            limited.errors("POST", f"/v1/agents/{named}/backtests", {"live_checks": [NO_SECRET]}),
            limited.errors("POST", "/v1/analyses", {"agent": named}),
            limited.errors("POST", "/v1/runs", {"agent": named, "cases": [{"question": "a"}]}),
        ]
        assert refusals == [{"agent": "is not among the agents that this key may use"}] * 7


def test_what_quotes_real_traffic_needs_the_capability_threads(api, agent, name):
    team = new_organization(api)
    api, backtests = team.api, f"/v1/agents/{name}/backtests"
    run = api.evaluate(suite(name, agent.url, scenario("One", step("a", contains("b")))))
    Chat(api, name).turn(Chat(api, name).say("A secret.").turn_id)
    backtest = ended(api, f"/v1/backtests/{api.call('POST', backtests, {'live_checks': [NO_SECRET]})['id']}")
    live, of_run = analysed(api, agent=name), analysed(api, run=run["id"], rules_only=True)
    assert backtest["checks"][0]["examples"]

    team.switch_off("threads")

    for path in (
        f"/v1/backtests/{backtest['id']}",
        f"/v1/analyses/{live['id']}",
        f"/v1/analyses/{live['id']}/clusters",
    ):
        assert "'threads'" in api.refusal(403, "GET", path)["detail"]
    api.refusal(403, "POST", "/v1/analyses", {"agent": name})
    api.refusal(403, "POST", backtests, {"live_checks": [NO_SECRET]})
    assert api.call("POST", f"/v1/backtests/{backtest['id']}/cancel")["checks"][0]["examples"] == []
    assert api.get(f"/v1/analyses/{of_run['id']}")["clusters"]
