"""Rotating the secret key by the manual's steps."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import httpx
import pytest

from tests.faults.drill.cluster import Cluster
from tests.support.api import NO_TLS, contains, eventually, scenario, step, suite
from tests.support.chat import guarded_suite, user
from tests.support.deployments import KEY, Embedded
from tests.support.mock_server import MockServer
from tests.support.servers import fresh_database

pytestmark = pytest.mark.timeout(1200)
OLD, NEW = "the-old-secret-key", "the-new-secret-key"
SECRET, TOKEN = "the-model's-own-key", "t0k3n-in-an-address"
CALLERS = 4


def keys(present, other=""):
    return {"RUNJURY_SECRET_KEY": present, "RUNJURY_OTHER_SECRET_KEY": other}


@pytest.fixture
def checker():
    def respond(received):
        return {"passed": TOKEN in received.path and received.headers.get("Authorization") == SECRET}

    with MockServer(respond) as server:
        yield server


def fill(api, agent, checker):
    """Stores secrets and addresses with tokens, and returns the suite that tests them."""
    agent.respond = lambda received: "Hello." if SECRET in received.headers["Authorization"] else "Who?"
    check = {"kind": "http", "url": f"{checker.url}/check?token={TOKEN}", "headers": {"Authorization": SECRET}}
    tested = suite("tested", agent.url, scenario("One", step("a", contains("Hello"), check)), model={"api_key": SECRET})
    api.apply(tested)
    api.apply(guarded_suite("shop", f"{agent.url}/{TOKEN}", model={"api_key": SECRET}))
    api.call("PUT", "/v1/notifications", {"slack_webhook": f"{checker.url}/slack"})
    return tested


def make_key(api):
    return api.call("POST", "/v1/keys", {"name": "once", "scopes": ["read"]}, headers={"Idempotency-Key": "once"})


def test_what_is_stored_outlives_the_old_key_and_a_wrong_key_is_named(tmp_path, agent, checker):
    def restart(present, other=""):
        served.kill("serve", signal.SIGTERM)
        served.environment |= keys(present, other)
        served.start("serve")

    with Embedded(tmp_path, **keys(OLD)) as served:
        api = served.api
        tested = fill(api, agent, checker)
        first, made = api.finished(api.start("tested")), make_key(api)
        pulled = api.get("/v1/suite")

        restart(NEW)
        assert served.logs().count("RUNJURY_SECRET_KEY does not open") == 1
        assert served.command("reseal", *served.database_flags).returncode == 1

        restart(NEW, OLD)
        assert make_key(api) == made
        api.apply(pulled)
        resealed, again = (served.command("reseal", *served.database_flags) for _ in range(2))
        assert (resealed.returncode, again.returncode) == (0, 0)
        assert [": 0 resealed" in one.stdout for one in (resealed, again)] == [False, True]

        restart(NEW)
        assert served.logs().count("RUNJURY_SECRET_KEY does not open") == 1
        regraded = api.call("POST", f"/v1/runs/{first['id']}/regrade", {})["runs"][0]["id"]
        assert [api.finished(run)["verdict"] for run in (first["id"], regraded, api.start("tested"))] == ["ok"] * 3
        reply = api.call("POST", "/v1/chat/completions", {"model": "shop", "messages": [user("Hi")]})
        assert (reply["choices"][0]["message"]["content"], TOKEN in agent.received[-1].path) == ("Hello.", True)
        api.call("POST", "/v1/notifications/test", {})
        eventually(lambda: checker.received[-1].path == "/slack")

        [model] = tested["models"]
        api.call("PUT", f"/v1/models/{model['identifier']}", {**model, "name": "edited"})
        assert "edited on the server" in str(api.refusal(409, "POST", "/v1/apply", tested))


@pytest.mark.full_form
def test_under_load_no_call_fails(tmp_path, postgres, kafka, agent, checker):
    is_over, replies, runs = threading.Event(), [], []

    def call(method, path, body=None, **headers):
        """On a connection of its own, which is never one that a stopping gateway is closing."""
        headers |= {"Authorization": f"Bearer {KEY}"}
        reply = httpx.request(method, f"{cluster.url}{path}", json=body, headers=headers, timeout=120, verify=NO_TLS)
        replies.append(reply)
        assert reply.is_success, f"{method} {path}: {reply.text}"
        return reply.json()

    def load():
        for number in count():
            reply = call("POST", "/v1/chat/completions", {"model": "shop", "messages": [user("Hi")]})
            assert reply["choices"][0]["message"]["content"] == "Hello."
            call("GET", "/v1/turns?limit=1")
            call("POST", "/v1/keys", {"name": "once", "scopes": ["read"]}, **{"Idempotency-Key": "once"})
            if number % 10 == 0:
                runs.extend(run["id"] for run in call("POST", "/v1/evaluations/tested/runs", {})["runs"])
                runs.extend(run["id"] for run in call("POST", "/v1/runs/private", {"suite": tested})["runs"])
            if is_over.wait(0.1):
                return

    with (
        fresh_database(postgres.url) as url,
        Cluster(tmp_path, url, kafka.bootstrap, **keys(OLD)) as cluster,
        ThreadPoolExecutor(CALLERS) as threads,
    ):
        tested = fill(cluster.api, agent, checker)
        make_key(cluster.api)
        callers = [threads.submit(load) for _ in range(CALLERS)]
        try:
            for present, other in ((OLD, NEW), (NEW, OLD)):
                cluster.environment |= keys(present, other)
                cluster.roll()
            assert cluster.command("reseal").returncode == 0
            assert ": 0 resealed" in cluster.command("reseal").stdout
        finally:
            is_over.set()
        for caller in callers:
            caller.result()
        cluster.environment |= keys(NEW)
        cluster.roll()
        runs.append(cluster.api.start("tested"))

        print(f"\n{len(replies):,} calls and {len(runs)} runs while the key was rotated.")
        assert {cluster.api.finished(run)["verdict"] for run in runs} == {"ok"}
        assert "RUNJURY_SECRET_KEY" not in cluster.logs()

        cluster.environment |= keys("a-wrong-key")
        cluster.kill("judge", signal.SIGTERM)
        cluster.start("judge")
        eventually(lambda: "another RUNJURY_SECRET_KEY" in (tmp_path / "judge.log").read_text())
