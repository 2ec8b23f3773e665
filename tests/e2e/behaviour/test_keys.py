import httpx
import pytest

from tests.support.api import Api, eventually, scenario, step, suite
from tests.support.people import admin_of, new_person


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
    assert "'turns'" in admin.refusal(403, "POST", "/v1/runs", {"agent": name, "cases": [{"question": "a"}]})["detail"]
    assert list(admin.errors("POST", "/v1/keys", {"name": "wider", "scopes": ["manage", "turns"]})) == ["scopes"]


def test_a_scope_that_is_named_again_and_again_is_held_once(api):
    assert api.with_new_key(*["read", "turns"] * 20_000).get("/v1/me")["scopes"] == ["read", "turns"]


def test_who_has_just_lost_access_makes_no_key_though_the_gateway_still_knows_them(deployment, api):
    key, person = api.with_new_key("manage"), new_person(admin_of(api), "admin")
    keys, people = (deployment.table("registry", table) for table in ("keys", "people"))
    for client, behind_the_gateway in [
        (key, f"UPDATE {keys} SET revoked_at = created_at WHERE id = '{key.key_id}'"),
        (person, f"UPDATE {people} SET role = 'viewer' WHERE id = '{person.person['id']}'"),
    ]:
        client.get("/v1/keys")
        deployment.sql(behind_the_gateway)
        assert client.http.post("/v1/keys", json={"name": "spare", "scopes": ["manage"]}).status_code in (401, 403)


def test_a_revoked_or_expired_key_stops_working(api):
    revoked = api.with_new_key("read")
    revoked.get("/v1/agents")
    api.call("DELETE", f"/v1/keys/{revoked.key_id}")
    eventually(lambda: revoked.http.get("/v1/agents").status_code == 401)

    expired = api.with_new_key("read", expires_at="2020-01-01T00:00:00+02:00")
    assert "expired" in expired.refusal(401, "GET", "/v1/agents")["detail"]
    assert revoked.key not in str(api.items("/v1/keys"))


def test_a_secret_that_is_given_in_place_of_its_id_is_not_repeated(api):
    admin = admin_of(api)
    for kind, secret in {"keys": api.with_new_key("read").key, "sessions": admin.key, "tokens": admin.key}.items():
        detail = admin.refusal(404, "DELETE", f"/v1/{kind}/{secret}")["detail"]
        assert (secret in detail, "by its id" in detail) == (False, True)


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
        assert api.refusal(404, "GET", "/internal/agents")
    else:
        assert "signed" in Api(deployment.url_of("registry"), api.key).refusal(401, "GET", "/v1/agents")["detail"]


def test_a_key_passes_on_its_bounds_and_grants_nothing_beyond_them(api):
    bounds = {"agents": ["a", "b"], "expires_at": "2099-01-01T00:00:00Z", "rate_limit": 500}
    maker = api.with_new_key("manage", "turns", **bounds, monthly_limit={"turns": 10})
    made = maker.call("POST", "/v1/keys", {"name": "made", "scopes": ["turns"], "monthly_limit": {"cost": 1}})
    assert made | bounds == made
    assert (made["monthly_limit"], made["draws_on"]) == ({"turns": 10, "tokens": None, "cost": 1}, [maker.key_id])

    wider = {"agents": ["c"], "expires_at": "2099-01-02T00:00:00Z", "rate_limit": 501, "monthly_limit": {"turns": 11}}
    refused = maker.errors("POST", "/v1/keys", {"name": "wider", "scopes": ["read"], **wider})
    assert list(refused) == ["scopes", "agents", "expires_at", "rate_limit", "monthly_limit.turns"]
    for key in (maker.key_id, made["id"]):
        for lifting in ({"monthly_limit": None}, {"monthly_limit": {"cost": 1}}, {"monthly_limit": {"turns": 11}}):
            assert list(maker.errors("PATCH", f"/v1/keys/{key}", lifting)) == ["monthly_limit.turns"]
        assert list(maker.errors("PATCH", f"/v1/keys/{key}", {"rate_limit": None})) == ["rate_limit"]
    changed = maker.call("PATCH", f"/v1/keys/{made['id']}", {"name": "renamed", "rate_limit": 7})
    assert (changed["name"], changed["rate_limit"], changed["monthly_limit"]["turns"]) == ("renamed", 7, 10)
    assert api.get(f"/v1/keys/{made['id']}") == changed


def test_a_key_neither_sees_nor_touches_a_wider_one_nor_with_limits_one_that_it_did_not_make(api, name):
    own, limited = (api.with_new_key("manage", agents=[name], **more) for more in ({}, {"monthly_limit": {"turns": 9}}))
    small, wide = api.with_new_key("manage", agents=[name], monthly_limit={"turns": 1}), api.with_new_key("manage")

    assert {key["id"] for key in own.items("/v1/keys", limit=2)} == {own.key_id, limited.key_id, small.key_id}
    assert [key["id"] for key in limited.items("/v1/keys")] == [limited.key_id]
    for caller, hidden in [(own, wide), (limited, own), (limited, small)]:
        for method, body in [("GET", None), ("PATCH", {"monthly_limit": {"turns": 5}}), ("DELETE", None)]:
            caller.refusal(404, method, f"/v1/keys/{hidden.key_id}", body)
    assert own.call("DELETE", f"/v1/keys/{small.key_id}")["revoked_at"]


def test_an_admin_grants_any_scope(api):
    assert admin_of(api).call("POST", "/v1/keys", {"name": "app", "scopes": ["publish"]})["scopes"] == ["publish"]


def test_past_its_rate_a_key_is_told_how_long_to_wait_and_so_is_one_that_it_made(api):
    paced = api.with_new_key("manage", "read", "turns", rate_limit=3)
    made = paced.with_new_key("read")
    replies = [one.http.get("/v1/models") for one in (paced, made, paced, made)]
    replies.append(paced.http.post("/v1/chat/completions", json={}))
    assert [reply.status_code for reply in replies] == [200, 200, 429, 429, 429]
    assert all(1 <= int(reply.headers["retry-after"]) <= 60 for reply in replies[2:])
    assert replies[-1].json()["error"]["code"] == "rate_limit_exceeded"
