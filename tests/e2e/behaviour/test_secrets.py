from aiohttp import web

from tests.support.api import scenario, step, steps_of, suite, unique


def test_a_secret_is_in_no_reply_table_or_log_even_when_the_provider_echoes_it(deployment, api, agent, name):
    secret = unique("sk")
    agent.respond = lambda received: web.json_response({"error": {"message": f"Bad key {secret}"}}, status=401)
    document = suite(
        name, agent.url, scenario("One", step("a")), model={"api_key": secret, "headers": {"X-Org": secret}}
    )
    document["agents"].append({"identifier": f"{name}-b", "endpoint": {"url": agent.url, "headers": {"X-Key": secret}}})
    report = api.evaluate(document)
    broken = {**document["models"][0], "api_key": [secret], "timeout_ms": "soon"}

    model = api.get(f"/v1/models/{name}")
    replies = [report, model, api.turns_of(report["id"], 1), api.get(f"/v1/agents/{name}-b"), api.items("/v1/models")]
    assert secret not in str([*replies, api.refusal(422, "POST", "/v1/models", broken)]) + deployment.logs()
    assert deployment.tables_holding(secret) == deployment.tables_holding(api.key) == []
    assert "Bad key" in steps_of(report)[0]["error"]
    assert (model["has_api_key"], model["header_names"]) == (True, ["X-Org"])


def test_a_secret_is_kept_when_left_out_and_never_follows_a_changed_address(api, name):
    model = {"identifier": name, "base_url": "http://127.0.0.1:9/v1", "name": "m"}
    api.call("POST", "/v1/models", {**model, "api_key": "sesame"})
    assert api.call("PUT", f"/v1/models/{name}", {**model, "timeout_ms": 5})["has_api_key"]

    moved = {**model, "base_url": "http://127.0.0.1:10/v1"}
    assert "entered again" in api.errors("PUT", f"/v1/models/{name}", moved)["api_key"]
    assert not api.call("PUT", f"/v1/models/{name}", {**moved, "api_key": None})["has_api_key"]


def test_an_endpoints_secret_is_rotated_for_its_own_address_only_and_makes_no_version(api, agent, name):
    def save(path, **secret):
        return suite(
            name, agent.url, scenario("One", step("a")), agent={"endpoint": {"url": agent.url + path, **secret}}
        )

    agent.respond = lambda received: {"answer": "Fine."}
    api.apply(save("/old", headers={"X-Key": "first"}))
    assert api.apply(save("/old", headers={"X-Key": "second"}))["agents"][0]["version"] == 1
    assert list(api.errors("POST", "/v1/apply", save("/new"))) == ["agents[0].endpoint.headers"]
    api.apply(save("/new", headers={"X-Key": "third"}))

    for version in (1, 2):
        api.finished(api.start(name, agent=f"{name}@{version}"))
    assert [(r.path, r.headers["X-Key"]) for r in agent.received] == [("/old", "second"), ("/new", "third")]
