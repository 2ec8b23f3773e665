"""A server refuses every document that names a Python function."""

import pytest

import runjury
from tests.support.api import contains, scenario, step, suite
from tests.support.people import admin_of

FUNCTION = "shop.agent:answer"
CHECK = {"kind": "python", "function": FUNCTION}
LIVE = {**CHECK, "name": "mine", "mode": "observe"}


def test_no_route_takes_a_function(api, name, agent):
    plain = scenario("Plain", step("Hi", contains("Hi")))
    run = api.evaluate(suite(name, agent.url, plain, test_set={"methods": [contains("Hi")], "cases": []}))["id"]
    other = f"{name}-2"
    checked = scenario("Checked", step("Hi", CHECK))
    evaluation = {"identifier": name, "agents": [name], "scenarios": [checked]}
    of_agent = suite(other, agent.url, plain, agent={"function": FUNCTION})
    of_check = suite(name, agent.url, scenario("Whole", step("Hi"), checks=[CHECK]))
    cases = [{"question": "Hi"}]
    recorded = [{"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello."}]}]
    requests = [
        ("POST", "apply", of_agent),
        ("POST", "apply", of_check),
        ("POST", "runs/private", {"suite": of_agent}),
        ("POST", "runs/private", {"suite": of_check}),
        ("POST", "runs", {"agent": FUNCTION, "cases": cases, "methods": [contains("Hi")]}),
        ("POST", "runs", {"agent": name, "cases": [{"question": "Hi", "checks": [CHECK]}], "methods": []}),
        ("POST", "runs", {"conversations": recorded, "methods": [CHECK]}),
        ("POST", f"runs/{run}/regrade", {"checks": [CHECK]}),
        ("POST", f"runs/{run}/regrade", {"suite": of_check}),
        ("POST", "agents", {"identifier": other, "function": FUNCTION}),
        ("PUT", f"agents/{name}", {"identifier": name, "function": FUNCTION}),
        ("PUT", f"agents/{name}", {"identifier": name, "model": name, "live_checks": [LIVE]}),
        ("POST", f"agents/{name}/backtests", {"live_checks": [LIVE]}),
        ("POST", "evaluations", {**evaluation, "identifier": other}),
        ("PUT", f"evaluations/{name}", evaluation),
        ("POST", f"evaluations/{name}/scenarios", checked),
        ("PUT", f"evaluations/{name}/test-set", {"methods": [CHECK], "cases": cases}),
        ("POST", f"evaluations/{name}/test-set/cases", {"question": "Hi", "method": CHECK}),
    ]
    drafts = [
        ("POST", f"agents/{name}/drafts", {"identifier": name, "function": FUNCTION}),
        ("POST", f"evaluations/{name}/drafts", {"scenarios": [checked]}),
    ]

    for caller, own in ((api, requests), (admin_of(api), drafts)):
        for method, path, body in own:
            messages = caller.errors(method, f"/v1/{path}", body).values()
            assert any("A server never runs one" in message for message in messages), (path, messages)


def test_the_sdk_imports_nothing_for_a_server(api, name, agent):
    document = suite(name, agent.url, scenario("Plain", step("Hi")), agent={"function": "absent.module:answer"})
    with runjury.Client(api.url, api.key) as client:
        with pytest.raises(runjury.Refused, match="A server never runs one"):
            client.start_private_runs(document)
        with pytest.raises(runjury.SetupError, match="talks to a server"):
            client.evals.evaluate(["Hi"], agent=lambda message: message, metrics=[lambda: True])
