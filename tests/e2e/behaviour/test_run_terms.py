"""What a run says that it measured, and the key that it is held to."""

import pytest

from tests.support.api import contains, eventually, scenario, statuses, step, steps_of, suite
from tests.support.people import admin_of

pytestmark = pytest.mark.long


def test_runs_follow_a_renamed_evaluation_and_a_new_one_of_the_old_name_gets_none(api, agent, name):
    document = suite(name, agent.url, scenario("One", step("a")))
    run = api.evaluate(document)
    renamed = f"{name}-new"

    api.call("PUT", f"/v1/evaluations/{name}", {"identifier": renamed, "agents": [name]})
    api.apply(document)

    path = f"/v1/runs/{run['id']}"
    comparison = api.get(f"{path}/comparison", baseline=run["id"])
    seen = [api.get(f"{path}{part}") for part in ("", "/report", "/summary", "/leaderboard")]
    seen += [comparison["before"], *api.items("/v1/runs", evaluation=run["evaluation_id"])]
    assert [one["evaluation"] for one in seen] == [renamed] * 6
    assert api.items("/v1/runs", evaluation=name) == []


def test_a_drafts_run_is_graded_again_by_that_draft_as_it_is_now(api, agent, name):
    admin = admin_of(api)
    api.apply(suite(name, agent.url, scenario("One", step("a")), run_as=api.with_new_key("turns").key_id))
    drafts = f"/v1/evaluations/{name}/drafts"
    admin.call("POST", drafts, {"scenarios": [scenario("One", step("a", contains("absent")))]})
    admin.call("POST", f"/v1/agents/{name}/drafts", {"identifier": name, "model": name, "prompt": "New."})
    run = admin.finished(admin.start(name, version=2, agent=f"{name}@2"))
    admin.call("DELETE", f"/v1/agents/{name}/drafts/2")

    def regraded(**request):
        [again] = admin.call("POST", f"/v1/runs/{run['id']}/regrade", request)["runs"]
        return [again[field] for field in ("evaluation_version", "evaluation_draft", "agent_draft")]

    assert regraded() == [2, True, True]
    admin.call("PUT", f"{drafts}/2", {"scenarios": [scenario("One", step("a", contains("a")))]})
    assert (regraded(), regraded(version=1)) == ([3, True, True], [1, False, True])
    admin.call("DELETE", f"{drafts}/3")
    assert regraded() == [1, False, True]


def test_a_key_that_may_not_take_turns_pays_for_none(api, agent, name):
    admin = admin_of(api)
    reader = api.with_new_key("read").key_id
    document = suite(name, agent.url, scenario("One", step("a")), run_as=reader)
    api.apply(document)

    refused = [
        admin.errors("POST", f"/v1/evaluations/{name}/runs", {}),
        admin.errors("POST", "/v1/runs/private", {"suite": document, "key": reader}),
        admin.errors("POST", "/v1/schedules", {"evaluation": name, "cron": "@daily"}),
    ]

    assert all("may not take turns" in message for errors in refused for message in errors.values())
    assert agent.received == []


def test_a_run_that_a_key_starts_is_one_request_of_its_rate_limit(api, agent, name):
    limited = api.with_new_key("turns", rate_limit=1)
    api.apply(suite(name, agent.url, *(scenario(title, step(title)) for title in "abc")))

    assert api.finished(limited.start(name))["score"] == 100


def test_a_persons_run_without_an_evaluation_is_only_charged_to_its_key(api, agent, name):
    api.apply(suite(name, agent.url, scenario("One", step("a"))))
    key = api.with_new_key("read", rate_limit=1).key_id
    request = {"agent": name, "key": key, "cases": [{"question": "a"}, {"question": "b"}]}
    request["methods"] = [{"kind": "not_contains", "expected": "absent"}]

    [run] = admin_of(api).call("POST", "/v1/runs", request)["runs"]

    assert api.finished(run["id"])["score"] == 100


@pytest.mark.parametrize("way", ["replace", "apply", "rehearse", "publish"])
def test_removing_an_agent_names_the_schedules_that_it_stops(api, agent, name, way):
    document = suite(name, agent.url, scenario("One", step("a")))
    other = f"{name}-other"
    document["agents"].append(document["agents"][0] | {"identifier": other})
    document["evaluations"][0]["agents"] = [name, other]
    api.apply(document)
    stopped, *_ = (
        api.call("POST", "/v1/schedules", {"evaluation": name, "cron": "@yearly", "agents": agents})["id"]
        for agents in ([other], [name], None)
    )
    document["evaluations"][0]["agents"] = [name]
    path = f"/v1/evaluations/{name}"

    if way == "publish":
        admin = admin_of(api)
        admin.call("POST", f"{path}/drafts", {"agents": [name]})
        saved = admin.call("POST", f"{path}/drafts/2/publish")
    elif way == "replace":
        saved = api.call("PUT", path, document["evaluations"][0])
    else:
        saved = api.call("POST", f"/v1/apply?dry_run={way == 'rehearse'}", document)

    [warning] = saved["warnings"]
    assert warning["message"].startswith(f"The schedule {stopped} names {other}, and starts no runs")


def test_a_runs_turns_wait_for_its_keys_rate_limit_and_leave_it_its_requests(api, agent, name):
    paced = api.with_new_key("turns", "read", rate_limit=2)
    api.apply(suite(name, agent.url, *(scenario(title, step(title)) for title in "abcde"), run_as=paced.key_id))
    run = admin_of(api).start(name)

    eventually(lambda: (now := api.get(f"/v1/runs/{run}"))["steps_done"] >= 2 and now["waiting"])
    assert (len(agent.received), paced.get(f"/v1/runs/{run}")["waiting"]) == (2, "its key has reached its rate limit")

    api.call("PATCH", f"/v1/keys/{paced.key_id}", {"rate_limit": None})
    assert api.finished(run)["score"] == 100


def test_a_value_that_one_agent_disallows_is_saved_with_a_warning_and_fails_only_that_agent(api, agent, name):
    document = suite(name, agent.url, scenario("One", step("a", contains("a")), values={"size": 2.5}))
    document["agents"] = [
        {
            "identifier": f"{name}-{sort}",
            "model": name,
            "prompt": "{{ size }}",
            "variables": [{"name": "size", "type": sort}],
        }
        for sort in ("number", "integer")
    ]
    document["evaluations"][0]["agents"] = [one["identifier"] for one in document["agents"]]

    [warning] = api.apply(document)["warnings"]
    runs = api.call("POST", f"/v1/evaluations/{name}/runs", {})["runs"]
    [allowed], [refused] = (steps_of(api.finished(run["id"])) for run in runs)

    assert f"must be a whole number for the agent '{name}-integer'" in warning["message"]
    assert (statuses(allowed), "'size' must be a whole number" in refused["error"]) == (["passed"], True)
