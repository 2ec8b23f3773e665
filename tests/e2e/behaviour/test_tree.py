import asyncio
import json
import re

import pytest
from confluent_kafka.admin import AdminClient

from tests.services.ingest.publishing import event, observe, producer, topic_of, turns_of
from tests.support.api import eventually, scenario, step, suite, unique
from tests.support.deployments import Embedded
from tests.support.mock_server import verdict
from tests.support.people import ADMIN, PASSWORD, new_organization, sign_in, stranger

FIRST = {"email": ADMIN, "password": PASSWORD}


@pytest.fixture(scope="module")
def family(deployment):
    parent = new_organization(deployment.api)
    return parent, new_organization(deployment.api, parent, capabilities=["agents", "threads"])


def off(organization):
    capabilities = organization.api.get("/v1/me")["capabilities"]
    return {name: state["switched_on_by"] for name, state in capabilities.items() if not state["on"]}


def test_narrowing_reaches_all_below_and_widening_restores_what_each_was_given(family):
    parent, child = family
    by_parent, by_root = (f"an admin of the organization '{name}'" for name in (parent.identifier, "default"))
    assert off(child) == {"evaluations": by_parent}

    parent.switch_off("threads", "evaluations")
    assert off(child) == off(parent) == {"threads": by_root, "evaluations": by_root}
    for client in (child.api, child.admin):
        refusal = client.refusal(403, "GET", "/v1/turns")["detail"]
        assert refusal == f"The capability 'threads' is off for this organization. Ask {by_root}."
    wider = {"capabilities": ["evaluations"]}
    assert (
        by_root
        in parent.admin.errors("PUT", f"/v1/organizations/{child.identifier}/capabilities", wider)["capabilities"]
    )
    assert list(parent.admin.errors("POST", "/v1/organizations", {"name": "a", "admin": FIRST, **wider})) == [
        "capabilities"
    ]

    parent.switch_off()
    assert (off(parent), off(child)) == ({}, {"evaluations": by_parent})
    assert child.api.items("/v1/turns") == []


def test_narrowing_stops_a_run_and_a_backtest_that_are_under_way_below(deployment, api, agent, judge, name):
    parent = new_organization(api)
    below = new_organization(api, parent).api
    # Each would go on for several times as long as a service remembers the ceiling.
    agent.respond = lambda received: asyncio.sleep(0.5, "Hello.")
    judge.respond = lambda received: asyncio.sleep(0.5, verdict(1))
    below.apply(suite(name, agent.url, scenario("Long", *[step("a")] * 32), judge=judge.url))
    below.call("POST", "/v1/events/turns", [event(name) | {"id": str(number)} for number in range(200)])
    eventually(lambda: len(below.items("/v1/turns", limit=500)) == 200)
    polite = {"name": "polite", "kind": "polite_tone", "mode": "block", "judge_model": f"{name}-judge"}
    backtest = below.call("POST", f"/v1/agents/{name}/backtests", {"live_checks": [polite], "sample_size": 200})
    run = below.start(name)
    parent.switch_off("evaluations", "threads")

    [stopped] = eventually(lambda: [one for one in below.items("/v1/backtests") if one["finished_at"]])
    assert (stopped["id"], stopped["status"]) == (backtest["id"], "failed")
    assert "'threads' is off" in stopped["reason"]
    runs = deployment.table("orchestrator", "runs")
    eventually(lambda: deployment.sql(f"SELECT 1 FROM {runs} WHERE run_id = '{run}' AND finished_at IS NOT NULL"))
    parent.switch_off()
    report = below.finished(run)
    assert (report["status"], "'evaluations' is off" in report["reason"]) == ("failed", True)


def test_the_chat_route_needs_agents_and_says_so_in_openais_shape(family):
    parent, _ = family
    parent.switch_off("agents")
    asked = {"model": "any", "messages": [{"role": "user", "content": "Hello"}]}
    reply = parent.api.http.post("/v1/chat/completions", json=asked)
    parent.switch_off()
    assert (reply.status_code, "'agents' is off" in reply.json()["error"]["message"]) == (403, True)


def test_every_operation_names_its_capabilities_and_only_signing_in_takes_no_credentials(api):
    paths = api.get("/openapi.json")["paths"]
    operations = {(method, path): one for path, methods in paths.items() for method, one in methods.items()}
    assert [name for name, one in operations.items() if one["x-needs"]["capabilities"] is None] == []
    assert {name for name, one in operations.items() if one.get("security") == []} == {
        ("post", f"/v1/sessions{rest}") for rest in ("", "/openid/start", "/openid/finish")
    }


def test_an_admin_reaches_only_the_ceilings_of_the_organizations_directly_below(family, name):
    parent, child = family
    observe(child.api, name)
    assert parent.admin.items("/v1/agents") == []
    assert [person["id"] for person in parent.admin.items("/v1/people")] == [parent.admin.person["id"]]
    parent.admin.refusal(404, "PUT", f"/v1/people/{child.admin.person['id']}/password", {"password": PASSWORD})

    assert child.identifier in [below["identifier"] for below in parent.admin.items("/v1/organizations", limit=1)]
    assert child.admin.items("/v1/organizations") == []
    for admin, other in [(child.admin, child), (child.admin, parent), (parent.parent, child)]:
        admin.refusal(404, "PUT", f"/v1/organizations/{other.identifier}/capabilities", {"capabilities": []})


def test_a_name_or_an_address_that_is_in_use_elsewhere_is_free(api, family):
    parent, child = family
    spec = {"name": child.identifier.rpartition("--")[2], "admin": FIRST}
    assert parent.admin.refusal(409, "POST", "/v1/organizations", spec)["errors"][0]["field"] == "name"
    made = parent.parent.call("POST", "/v1/organizations", spec)
    assert (made["identifier"], made["parent"]) == (f"default--{spec['name']}", "default")
    assert parent.parent.get(f"/v1/organizations/{spec['name']}") == made

    parent.admin.refusal(409, "POST", "/v1/people", {"email": ADMIN.upper()})
    for name in ("a--b", "a-", "a_b", "a.b", "A", "a" * 41):
        assert list(parent.admin.errors("POST", "/v1/organizations", spec | {"name": name})) == ["name"]


def test_saving_settings_without_the_retention_keeps_it(family):
    api = family[0].api
    api.call("PUT", "/v1/settings", {"retention_days": 400, "publish_outcomes": True})
    api.call("PUT", "/v1/settings", {})
    assert api.get("/v1/settings") == {"retention_days": 400, "publish_outcomes": False, "default_judge": None}
    api.with_new_key("manage", agents=["shop"]).refusal(403, "PUT", "/v1/settings", {})


@pytest.mark.long
def test_the_operator_makes_a_root_sets_its_ceiling_and_lets_its_admin_back_in(deployment, api):
    def operate(*arguments):
        done = deployment.command("organizations", *arguments, *deployment.database_flags)
        assert done.returncode == 0, done.stderr
        return done.stdout

    root = unique("root")
    password = operate("create", root, "--admin", ADMIN).split()[-1]
    admin = sign_in(api, ADMIN, password, root)
    assert operate("allow", root, "--capabilities", "agents") == f"{root}  agents\n"
    eventually(lambda: "Ask the operator" in admin.http.get("/v1/turns").text)

    new = operate("reset-password", ADMIN, "--organization", root).split()[-1]
    stranger(api).refusal(401, "POST", "/v1/sessions", {"email": ADMIN, "password": password, "organization": root})
    admin = sign_in(api, ADMIN, new, root)
    entries = eventually(lambda: len(found := admin.items("/v1/audit", actor="operator")) == 3 and found)
    assert [entry["action"] for entry in entries] == ["set_password", "set_capabilities", "create_organization"]
    if isinstance(deployment, Embedded):
        assert re.search(rf"^default  agents,evaluations,threads\n(.*\n)*{root}  agents$", operate("list"), re.M)
    else:
        # The command spoke to no broker, so these come from the row alone, as they do after an outage.
        eventually(lambda: topics(deployment) >= {f"ingest.{root}", f"outcomes.{root}"})


def topics(deployment):
    client = AdminClient({"bootstrap.servers": deployment.kafka_bootstrap, "enable.metrics.push": False})
    return {topic.removeprefix(f"{deployment.topic_prefix}.") for topic in client.list_topics(timeout=30).topics}


def test_a_new_organization_has_its_topics_and_is_read_from_without_a_restart(deployment, family, name):
    if isinstance(deployment, Embedded):
        pytest.skip("Embedded, there is no Kafka.")
    _, child = family
    eventually(lambda: topics(deployment) >= {f"ingest.{child.identifier}", f"outcomes.{child.identifier}"})
    observe(child.api, name)
    kafka = producer(deployment)
    kafka.produce(topic_of(deployment, child.identifier), json.dumps(event(name)))
    assert kafka.flush(30) == 0
    assert [turn["message"] for turn in turns_of(child.api, name, 1)] == ["Where is it?"]
