import copy

from tests.support.api import contains, eventually, scenario, step, steps_of, suite
from tests.support.chat import guarded_suite
from tests.support.mock_server import Gate, MockServer


def changes(applied):
    return [(item["change"], item["version"]) for kind in ("models", "agents", "evaluations") for item in applied[kind]]


def test_applying_makes_a_new_version_only_of_what_changed(api, agent, name):
    document = suite(name, agent.url, scenario("One", step("a")), model={"api_key": "sesame"})
    assert changes(api.apply(document)) == [("created", None), ("created", 1), ("created", 1)]
    assert changes(api.apply(document)) == [("unchanged", None), ("unchanged", 1), ("unchanged", 1)]

    document["agents"][0]["prompt"] = "Be brief."
    assert changes(api.apply(document)) == [("unchanged", None), ("updated", 2), ("unchanged", 1)]
    document["models"][0]["parameters"] = {"temperature": 0}
    assert changes(api.apply(document)) == [("updated", None), ("updated", 3), ("unchanged", 1)]
    document["models"][0]["api_key"] = "rotated"
    document["evaluations"][0] |= {"description": "Words.", "min_score": 90}
    assert changes(api.apply(document)) == [("updated", None), ("unchanged", 3), ("updated", 1)]
    document["evaluations"][0]["scenarios"][0]["steps"].append(step("b"))
    assert changes(api.apply(document)) == [("unchanged", None), ("unchanged", 3), ("updated", 2)]


def test_a_refused_suite_stores_nothing(deployment, api, agent, name):
    document = suite(name, agent.url, scenario("One", step("a")), agents=[name + "x"])
    assert f"did you mean {name!r}" in api.errors("POST", "/v1/apply", document)["evaluations[0].agents[0]"]
    assert deployment.tables_holding(name) == []


def test_a_version_pins_its_models_name_and_parameters_but_not_its_address_or_secret(api, agent, name):
    api.evaluate(
        suite(name, agent.url, scenario("One", step("a")), model={"api_key": "old", "parameters": {"seed": 1}})
    )
    with MockServer() as moved:
        changed = {"identifier": name, "base_url": moved.url, "name": "newer", "api_key": "new"}
        api.call("PUT", f"/v1/models/{name}", changed)
        api.finished(api.start(name))

    [received] = moved.received
    assert (received.body["model"], received.body["seed"]) == ("mock", 1)
    assert received.headers["Authorization"] == "Bearer new"


def test_an_old_version_can_be_run_and_saving_it_again_is_a_rollback_with_a_new_number(api, agent, name):
    for prompt in ("First.", "Second."):
        api.apply(suite(name, agent.url, scenario("One", step("a")), agent={"model": name, "prompt": prompt}))

    assert api.finished(api.start(name, agent=f"{name}@1"))["agent_version"] == 1
    assert agent.received[0].body["messages"][0]["content"] == "First."
    assert "no version 9" in api.errors("POST", f"/v1/evaluations/{name}/runs", {"agent": f"{name}@9"})["agent"]
    assert (
        api.call("PUT", f"/v1/agents/{name}", {"identifier": name, "model": name, "prompt": "First."})["version"] == 3
    )
    assert [version["version"] for version in api.items(f"/v1/agents/{name}/versions", limit=2)] == [3, 2, 1]
    assert api.get(f"/v1/agents/{name}/versions/2")["prompt"] == "Second."


def test_a_version_number_is_not_reused_after_the_agent_was_deleted(api, name):
    api.call("POST", "/v1/agents", {"identifier": name, "prompt": "One."})
    api.call("DELETE", f"/v1/agents/{name}")
    api.refusal(404, "GET", f"/v1/agents/{name}")
    assert api.call("POST", "/v1/agents", {"identifier": name, "prompt": "One."})["version"] == 2


def test_an_agents_turns_outlive_it(api, agent, name, plain):
    api.apply(guarded_suite(name, agent.url))
    turn = plain.turn(plain.say("Hi").turn_id)
    api.call("DELETE", f"/v1/agents/{name}")
    assert api.items("/v1/turns", agent=name) == [turn]


def test_a_caller_gets_a_new_version_as_soon_as_it_is_saved_through_the_same_gateway(api, agent, name, plain):
    for prompt in ("First.", "Second."):
        api.apply(guarded_suite(name, agent.url, prompt=prompt))
        plain.say("Hi")
        assert agent.received[-1].body["messages"][0]["content"] == prompt


def test_what_is_in_use_cannot_be_deleted(api, agent, name):
    api.apply(suite(name, agent.url))
    assert "the agent" in api.refusal(409, "DELETE", f"/v1/models/{name}")["detail"]
    assert "the evaluation" in api.refusal(409, "DELETE", f"/v1/agents/{name}")["detail"]
    for kind in ("evaluations", "agents", "models"):
        api.call("DELETE", f"/v1/{kind}/{name}")
        api.refusal(404, "GET", f"/v1/{kind}/{name}")


def test_no_later_edit_changes_a_run(api, agent, name):
    gate = Gate()
    agent.respond = lambda received: gate.passed(received.body["messages"][0]["content"])
    steps = [step(text, contains("before")) for text in "ab"]
    api.apply(suite(name, agent.url, scenario("Old", *steps), agent={"model": name, "prompt": "Before."}))
    run = api.start(name)
    eventually(lambda: agent.received)

    api.apply(suite(name, agent.url, scenario("New", step("z")), agent={"model": name, "prompt": "After."}))
    gate.open()

    report = api.finished(run)
    assert (report["verdict"], report["agent_version"], report["evaluation_version"]) == ("ok", 1, 1)
    assert [played["message"] for played in steps_of(report)] == ["a", "b"]


def test_renaming_an_evaluation_keeps_its_scenarios_version_and_runs(api, agent, name):
    run = api.evaluate(suite(name, agent.url, scenario("One", step("a"))))["id"]
    before = api.get(f"/v1/evaluations/{name}")

    after = api.call("PUT", f"/v1/evaluations/{before['id']}", {"identifier": f"{name}-new", "agents": [name]})

    assert after == {**before, "identifier": f"{name}-new"}
    assert [found["id"] for found in api.items(f"/v1/evaluations/{name}-new/runs")] == [run]
    api.refusal(404, "GET", f"/v1/evaluations/{name}")
    api.call("POST", "/v1/evaluations", {"identifier": name, "agents": [name]})
    api.refusal(409, "PUT", f"/v1/evaluations/{name}", {"identifier": f"{name}-new", "agents": [name]})


def test_a_scenario_is_saved_whole_and_a_save_based_on_an_old_version_overwrites_nothing(api, agent, name):
    api.apply(suite(name, agent.url, scenario("One", step("a"))))
    scenarios = f"/v1/evaluations/{name}/scenarios"
    first, second = (one["id"] for one in api.call("POST", scenarios, scenario("Two", step("b")))["scenarios"])
    api.call("PUT", f"{scenarios}/{first}?based_on=2", scenario("Mine", step("c")))

    api.refusal(409, "PUT", f"{scenarios}/{first}?based_on=2", scenario("Theirs", step("d")))
    api.refusal(409, "DELETE", f"{scenarios}/{second}?based_on=2")

    assert api.get(f"{scenarios}/{first}")["title"] == "Mine"
    newest = api.call("DELETE", f"{scenarios}/{second}?based_on=3")
    assert (newest["version"], [one["id"] for one in newest["scenarios"]]) == (4, [first])
    assert [one["title"] for one in api.get(f"/v1/evaluations/{name}/versions/2")["scenarios"]] == ["One", "Two"]


def test_a_scenario_is_flagged_once_its_agent_requires_a_value_that_it_lacks(api, agent, name):
    api.apply(suite(name, agent.url, scenario("One", step("a"))))
    api.call("PUT", f"/v1/agents/{name}", {"identifier": name, "model": name, "variables": [{"name": "plan"}]})

    [warning] = api.get(f"/v1/evaluations/{name}")["warnings"]
    assert (warning["field"], warning["message"]) == ("scenarios[0].values.plan", f"is required by the agent {name!r}")


def test_one_scenario_serves_agents_with_different_variables(api, agent, name):
    plan = {"name": "plan", "type": "choice", "choices": ["free"]}
    company, seats = {"name": "company", "default": "Acme"}, {"name": "seats", "type": "integer"}
    asked = scenario("One", step("a"), step("b"), values={"company": "", "seats": 3, "plan": "gold", "old": "x"})
    document = suite(name, agent.url, asked, agents=[name, f"{name}-b"])
    document["agents"] = [
        {"identifier": name, "model": name, "prompt": "{{ company }}, {{ seats }}", "variables": [company, seats]},
        {"identifier": f"{name}-b", "model": name, "prompt": "{{ plan }}", "variables": [plan]},
    ]
    missing = copy.deepcopy(document)
    del missing["evaluations"][0]["scenarios"][0]["values"]["seats"]
    assert list(api.errors("POST", "/v1/apply", missing)) == ["evaluations[0].scenarios[0].values.seats"]

    warned = [warning["field"] for warning in api.apply(document)["warnings"]]
    assert warned == [f"evaluations[0].scenarios[0].values.{value}" for value in ("old", "plan")]
    assert api.get(f"/v1/evaluations/{name}")["scenarios"][0]["values"] == asked["values"]
    allowed, refused = (api.finished(run["id"]) for run in api.call("POST", f"/v1/evaluations/{name}/runs")["runs"])

    assert {received.body["messages"][0]["content"] for received in agent.received} == {"Acme, 3"}
    assert api.turns_of(allowed["id"], 2)[0]["values"] == {"company": "Acme", "seats": 3}
    assert [(played["passed"], "'plan'" in played["error"]) for played in steps_of(refused)] == [(False, True)] * 2
