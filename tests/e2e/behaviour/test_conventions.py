import gzip
import json
import re
from concurrent.futures import ThreadPoolExecutor

import httpx
import jsonschema
import pytest

from tests.support.api import contains, scenario, step, suite

MIB = 1024 * 1024


def test_an_invalid_document_names_every_field_and_suggests_the_nearest_name(api, agent, name):
    document = suite(name, agent.url, scenario("One", step("a", {"kind": "contain"})), agent={"promt": "Hi"})
    assert api.errors("POST", "/v1/apply", document) == {
        "agents[0].promt": "unknown field; did you mean 'prompt'?",
        "evaluations[0].scenarios[0].steps[0].checks[0].kind": "unknown kind; did you mean 'contains'?",
    }


def test_a_pattern_is_refused_under_its_field_with_its_real_length(api, agent, name):
    check = {"kind": "no_pattern", "pattern": r"NL\d{2}[A-Z]{4}\d{10}", "max_match": 10}
    errors = api.errors("POST", "/v1/apply", suite(name, agent.url, scenario("One", step("a", check))))
    assert "18" in errors["evaluations[0].scenarios[0].steps[0].checks[0].pattern"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "needs a JSON body"),
        (b'{"models": [', "line 1 column 13"),
        (b'{"models": [], "models": []}', "'models' is given twice"),
        (b'{"models": NaN}', "not finite"),
        (b"\xff\xfe\xfd", "not JSON"),
        (b"[]", "must be a mapping"),
        (b"[" * 65 + b"]" * 65, "limit of 64 levels"),
        (b"[" * 1_000_000, "limit of 64 levels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_body_that_cannot_be_read_is_refused_with_the_cause(api, body, cause):
    assert cause in api.refusal(422, "POST", "/v1/apply", content=body)["detail"]


def test_a_body_may_be_compressed_and_its_limit_holds_after_decompression(api, name):
    gzipped = {"Content-Encoding": "gzip"}
    body = gzip.compress(json.dumps({"identifier": name}).encode())
    assert api.call("POST", "/v1/agents", content=body, headers=gzipped)["identifier"] == name

    bomb = gzip.compress(b" " * (32 * MIB + 1))
    assert "RUNJURY_MAX_BODY_BYTES" in api.refusal(413, "POST", "/v1/apply", content=bomb, headers=gzipped)["detail"]
    api.refusal(413, "POST", "/v1/apply", content=b" " * (32 * MIB + 1))
    api.refusal(400, "POST", "/v1/apply", content=body[:-9], headers=gzipped)


@pytest.mark.parametrize(
    ("build", "limit", "field"),
    [
        (lambda n: [scenario(f"S{i}", step("a")) for i in range(n)], 32, "scenarios"),
        (lambda n: [scenario("One", *[step("a")] * n)], 32, "scenarios[0].steps"),
        (lambda n: [scenario("One", step("a", *[contains("a")] * n))], 16, "scenarios[0].steps[0].checks"),
        (lambda n: [scenario("One", step("é" * n))], 200_000, "scenarios[0].steps[0].message"),
    ],
)
def test_a_limit_is_inclusive_and_a_refusal_names_it(api, agent, name, build, limit, field):
    errors = api.errors("POST", "/v1/apply", suite(name, agent.url, *build(limit + 1)))
    assert f"limit of {limit:,}" in errors[f"evaluations[0].{field}"]
    api.refusal(404, "GET", f"/v1/models/{name}")
    api.apply(suite(name, agent.url, *build(limit)))


def test_a_list_pages_by_cursor_without_gaps_while_it_grows(api, name):
    made = [api.call("POST", "/v1/agents", {"identifier": f"{name}-{n}"})["identifier"] for n in range(5)]
    first = api.get("/v1/agents", limit=2)
    api.call("POST", "/v1/agents", {"identifier": f"{name}-late"})
    rest = api.items("/v1/agents", limit=100, cursor=first["next"])

    assert [found["identifier"] for found in first["items"] + rest][:5] == made[::-1]
    assert list(api.errors("GET", "/v1/agents?cursor=nonsense")) == ["cursor"]
    assert list(api.errors("GET", f"/v1/turns?cursor={first['next']}")) == ["cursor"]
    assert list(api.errors("GET", "/v1/agents?limit=0")) == ["limit"]


def test_turns_page_by_cursor(api, agent, name):
    report = api.evaluate(suite(name, agent.url, scenario("One", *(step(text) for text in "abcde"))))
    api.turns_of(report["id"], 5)
    assert [turn["message"] for turn in api.items("/v1/turns", agent=name, limit=2)] == list("edcba")


def test_a_creating_call_that_is_sent_again_creates_once(api, agent, name):
    api.apply(suite(name, agent.url, scenario("One", step("a"))))
    runs, once = f"/v1/evaluations/{name}/runs", {"Idempotency-Key": name}

    with ThreadPoolExecutor(6) as threads:
        replies = list(threads.map(lambda _: api.call("POST", runs, {}, headers=once), range(6)))

    assert replies == [replies[0]] * 6
    assert len(api.items(runs)) == 1
    assert list(api.errors("POST", runs, {"repeats": 2}, headers=once)) == ["Idempotency-Key"]
    assert api.with_new_key("turns").call("POST", runs, {}, headers=once) != replies[0]


def test_a_refused_call_does_not_use_up_its_idempotency_key(api, name):
    once = {"Idempotency-Key": name}
    api.errors("POST", "/v1/agents", {"identifier": name, "model": "absent"}, headers=once)
    made = api.call("POST", "/v1/agents", {"identifier": name}, headers=once)
    assert api.call("POST", "/v1/agents", {"identifier": name}, headers=once) == made
    api.refusal(409, "POST", "/v1/agents", {"identifier": name})


def test_concurrent_saves_get_one_version_each(api, name):
    api.call("POST", "/v1/agents", {"identifier": name})
    with ThreadPoolExecutor(8) as threads:
        saved = threads.map(
            lambda n: api.call("PUT", f"/v1/agents/{name}", {"identifier": name, "prompt": f"P{n}"}), range(8)
        )
        assert sorted(version["version"] for version in saved) == list(range(2, 10))


def test_a_path_takes_the_identifier_or_the_permanent_id_which_never_looks_like_one(api, agent, name):
    applied = api.apply(suite(name, agent.url))
    for kind in ("models", "agents", "evaluations"):
        permanent = applied[kind][0]["id"]
        assert api.get(f"/v1/{kind}/{permanent}") == api.get(f"/v1/{kind}/{name}")
        assert not re.fullmatch("[a-z0-9_-]+", permanent)


def test_unknown_routes_and_methods_are_problems_too(api):
    api.refusal(404, "GET", "/v1/nothing")
    api.refusal(404, "GET", "/nothing")
    api.refusal(404, "GET", "/v1/runs/RUN-0")
    api.refusal(405, "PATCH", "/v1/agents")


@pytest.mark.long
def test_the_descriptions_need_no_key_and_fit_what_the_api_does(deployment, api, agent, name):
    described = {
        path: httpx.get(deployment.url + path, timeout=60).json() for path in ("/openapi.json", "/suite.schema.json")
    }
    openapi, document = described["/openapi.json"], suite(name, agent.url, scenario("One", step("a", contains(14))))
    jsonschema.validate(document, described["/suite.schema.json"])

    reply = openapi["paths"]["/v1/runs/{run}/report"]["get"]["responses"]["200"]["content"]["application/json"]
    jsonschema.validate(api.evaluate(document), {**reply["schema"], "components": openapi["components"]})
    assert set(re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(openapi))) <= set(
        openapi["components"]["schemas"]
    )
    assert all(path.startswith("/v1/") for path in openapi["paths"])
    assert httpx.get(f"{deployment.url}/asyncapi.json").json()["asyncapi"] == "3.0.0"
    assert httpx.get(f"{deployment.url}/healthz").is_success


def test_every_described_route_reaches_the_service_that_has_it(deployment, api):
    for path, operations in httpx.get(f"{deployment.url}/openapi.json").json()["paths"].items():
        for method in operations:
            reply = api.http.request(method, re.sub(r"\{\w+}", "1", path))
            assert reply.status_code not in (405, 500), (method, path)
            assert reply.status_code != 404 or re.match("There is no [a-z ]+ '1", reply.json()["detail"]), (
                method,
                path,
            )


def test_metrics_are_not_on_the_public_port_of_a_deployment(deployment):
    assert "runjury_outbox_age_seconds" in httpx.get(f"{deployment.url_of('orchestrator')}/metrics").text
    embedded = deployment.url_of("orchestrator") == deployment.url
    assert httpx.get(f"{deployment.url}/metrics").is_success == embedded
