"""A disk that takes no more. A limit on the size of files stands in for it, and under PostgreSQL a trigger does."""

import json
import os
import resource
import tempfile

import httpx
import pytest

from tests.support.api import contains, eventually, scenario, step, suite
from tests.support.chat import guarded_suite, user
from tests.support.deployments import Embedded
from tests.support.mock_server import Gate
from tests.support.processes import launch

UNLIMITED = resource.RLIM_INFINITY


def limit_files(pid, size):
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, UNLIMITED))


def chat(deployment, agent):
    return deployment.api.http.post("/v1/chat/completions", json={"model": agent, "messages": [user("Hi")]})


def probe(deployment, service, path="readyz"):
    return httpx.get(f"{deployment.url_of(service)}/{path}")


def test_a_run_ends_with_the_cause(tmp_path, agent):
    gate = Gate()
    agent.respond = lambda received: gate.passed("Hello.")
    document = suite("tested", agent.url, scenario("One", step("a", contains("Hello")), step("b", contains("Hello"))))
    (tmp_path / "suite.json").write_text(json.dumps(document))
    with tempfile.TemporaryFile("w+") as output:
        run = launch(["run", "suite.json"], os.environ, output, output, folder=tmp_path)
        eventually(lambda: agent.received)
        limit_files(run.pid, 50_000)
        gate.open()
        assert run.wait(100) == 3
        output.seek(0)
        assert "runjury: The database is not available: disk I/O error." in output.read()
    assert len(agent.received) == 1


def test_a_server_is_not_ready_and_calls_no_model_until_there_is_room(tmp_path, agent):
    with Embedded(tmp_path) as served:
        served.api.apply(guarded_suite("shop", agent.url))
        limit_files(served.pid_of("serve"), 50_000)
        served.api.refusal(503, "POST", "/v1/keys", {"name": "more", "scopes": ["read"]})

        assert (chat(served, "shop").status_code, probe(served, "serve").status_code) == (503, 503)
        assert agent.received == []

        limit_files(served.pid_of("serve"), UNLIMITED)
        eventually(lambda: probe(served, "serve").is_success)
        assert chat(served, "shop").is_success


@pytest.mark.parametrize("deployment", ["distributed"], indirect=True)
def test_postgresql_s_full_disk_shows_and_guarded_turns_go_on_and_count_once(deployment, agent, name):
    deployment.api.apply(guarded_suite(name, agent.url))
    deployment.sql("CREATE FUNCTION no_room() RETURNS trigger AS $$ BEGIN RAISE disk_full; END $$ LANGUAGE plpgsql")
    for table in (deployment.table("gateway", "outbox"), deployment.table("aggregator", "usage")):
        deployment.sql(f"CREATE TRIGGER no_room BEFORE INSERT ON {table} EXECUTE FUNCTION no_room()")
    try:
        assert [chat(deployment, name).status_code for _ in range(3)] == [200] * 3
        eventually(lambda: "Its disk is full." in probe(deployment, "aggregator").text)
        [gauge] = [
            line
            for line in probe(deployment, "aggregator", "metrics").text.splitlines()
            if line.startswith("runjury_database_writes_refused")
        ]
        assert gauge.endswith(" 1.0")
        assert probe(deployment, "gateway").is_success
    finally:
        deployment.sql("DROP FUNCTION no_room CASCADE")

    eventually(lambda: probe(deployment, "aggregator").is_success)
    eventually(lambda: len(deployment.api.items("/v1/turns", agent=name)) == 3)
