import httpx
import pytest

from tests.support.api import Api, eventually, scenario, step, suite


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer"}, {"Authorization": "Bearer wrong"}])
def test_a_call_without_a_good_key_is_refused(deployment, headers):
    reply = httpx.get(f"{deployment.url}/v1/agents", headers=headers)
    assert (reply.status_code, reply.headers["www-authenticate"], reply.json()["status"]) == (401, "Bearer", 401)


def test_a_key_does_only_what_its_scopes_allow_and_grants_no_more(api, agent, name):
    api.apply(suite(name, agent.url, scenario("One", step("a"))))
    reader, admin = api.with_new_key("read"), api.with_new_key("manage")

    assert reader.get(f"/v1/agents/{name}")["version"] == 1
    assert "'manage'" in reader.refusal(403, "POST", "/v1/apply", {})["detail"]
    assert "'turns'" in reader.refusal(403, "POST", f"/v1/evaluations/{name}/runs")["detail"]
    assert list(admin.errors("POST", "/v1/keys", {"name": "wider", "scopes": ["manage", "turns"]})) == ["scopes"]


def test_a_revoked_or_expired_key_stops_working(api):
    revoked = api.with_new_key("read")
    revoked.get("/v1/agents")
    api.call("DELETE", f"/v1/keys/{revoked.key_id}")
    eventually(lambda: revoked.http.get("/v1/agents").status_code == 401)

    expired = api.with_new_key("read", expires_at="2020-01-01T00:00:00+02:00")
    assert "expired" in expired.refusal(401, "GET", "/v1/agents")["detail"]
    assert revoked.key not in str(api.items("/v1/keys"))


def test_a_runs_turns_are_charged_to_the_key_that_started_it(api, agent, name):
    api.apply(suite(name, agent.url, scenario("One", step("a"))))
    other = api.with_new_key("turns")
    [turn] = api.turns_of(other.start(name), 1)
    assert (turn["key"], turn["origin"]) == (other.key_id, "run")
    assert api.get(f"/v1/turns/{turn['id']}") == turn


@pytest.mark.parametrize(
    "path", ["/internal/keys/lookup", "/v1/%2E%2E/internal/keys/lookup", "/v1/keys/..%2F..%2Finternal"]
)
def test_no_internal_route_is_reached_through_the_gateway(api, path):
    assert api.http.post(path, json={"token_hash": "x"}).status_code == 404


def test_a_key_is_no_signature_to_the_service_behind_the_gateway(deployment, api):
    if deployment.url_of("registry") == deployment.url:
        assert api.refusal(401, "GET", "/internal/openapi.json")
    else:
        assert "signed" in Api(deployment.url_of("registry"), api.key).refusal(401, "GET", "/v1/agents")["detail"]
