"""What keeps a deployment's tenants from each other, and from its own network."""

import signal
from contextlib import aclosing

import pytest

from runjury_contracts.access.callers import ALL_SCOPES
from runjury_contracts.access.keys import KeySpec
from runjury_kit.database.postgres import PostgresDatabase
from runjury_kit.database.sqlite import SqliteDatabase
from runjury_kit.settings import Settings
from runjury_registry.keys import store as keys
from runjury_registry.organizations import store as organizations
from runjury_registry.tables import schema
from runjury_registry.tenant import Registry
from tests.libs.kit.sample import context_for
from tests.support.api import Api, contains, eventually, scenario, step, steps_of, suite, unique
from tests.support.deployments import WAYS, Embedded, deploy


@pytest.fixture(scope="module", params=WAYS)
def deployment(request, tmp_path_factory):
    with deploy(request.param, request, tmp_path_factory.mktemp(request.param)) as running:
        yield running


@pytest.fixture
async def other(deployment):
    """A client of a new organization."""
    if isinstance(deployment, Embedded):
        db = SqliteDatabase(deployment.data / "runjury.db")
    else:
        db = PostgresDatabase(Settings(database_url=deployment.database_url), "registry")

    def found(tenant):
        organizations.create(tenant)
        return keys.create(tenant, KeySpec(name="theirs", scopes=ALL_SCOPES), keys.new_token())

    async with aclosing(db):
        return Api(deployment.url, (await Registry(context_for(db, schema)).change(unique("other"), found)).key)


def test_two_organizations_use_the_same_names_without_meeting(deployment, other, agent, name):
    runs = {}
    for client, secret in ((deployment.api, "our-secret"), (other, "their-secret")):
        document = suite(name, agent.url, scenario("One", step("a", contains("a"))), model={"api_key": secret})
        applied = client.call("POST", "/v1/apply", document, headers={"Idempotency-Key": name})
        assert applied["models"][0]["change"] == "created"
        runs[client] = client.finished(client.start(name))["id"]
        client.turns_of(runs[client], 1, outcomes=1)
    assert [one.headers["Authorization"] for one in agent.received] == ["Bearer our-secret", "Bearer their-secret"]

    borrowed = deployment.api.get(f"/v1/models/{name}")["id"]
    other.apply({"agents": [{"identifier": name, "prompt": "Be brief."}]})
    assert "model" in other.errors("POST", f"/v1/evaluations/{name}/runs", {"model": borrowed})

    other.call("DELETE", f"/v1/evaluations/{name}")
    eventually(lambda: other.items("/v1/runs") == other.items("/v1/turns") == [])
    assert [run["id"] for run in deployment.api.items("/v1/runs", agent=name)] == [runs[deployment.api]]
    assert [turn["run"] for turn in deployment.api.items("/v1/turns", agent=name)] == [runs[deployment.api]]


def test_a_deployment_calls_loopback_only_where_the_operator_lists_it_and_one_process_always(deployment, agent, name):
    document = suite(name, agent.url, scenario("One", step("a")))
    assert deployment.api.evaluate(document)["verdict"] == "ok"
    listed = deployment.environment.pop("RUNJURY_ALLOWED_NETWORKS", "")
    deployment.kill("orchestrator", signal.SIGTERM)
    deployment.start("orchestrator")

    [played] = steps_of(deployment.api.evaluate(document))

    deployment.environment["RUNJURY_ALLOWED_NETWORKS"] = listed
    deployment.kill("orchestrator", signal.SIGTERM)
    deployment.start("orchestrator")
    if isinstance(deployment, Embedded):
        assert (played["passed"], len(agent.received)) == (True, 2)
    else:
        assert (played["passed"], len(agent.received)) == (False, 1)
        assert "RUNJURY_ALLOWED_NETWORKS does not list it" in played["error"]
