"""A refused list tells a limited key nothing about the agents beyond it, whatever else is wrong with the request."""

import pytest

from tests.services.ingest.publishing import observe
from tests.support.deployments import deploy

LISTS = ["/v1/turns", "/v1/threads", "/v1/labels", "/v1/agreement", "/v1/usage"]
FAULTS = [{"limit": 0}, {"cursor": "?"}, {"since": "never"}, {"since": "2026-02-02", "until": "2026-02-01"}, {"x": 1}]


@pytest.fixture(scope="module")
def api(request, tmp_path_factory):
    with deploy("embedded", request, tmp_path_factory.mktemp("embedded")) as running:
        for agent in ("support", "sales"):
            observe(running.api, agent)
        yield running.api


@pytest.mark.parametrize("path", LISTS)
def test_a_hidden_agent_and_one_that_does_not_exist_are_refused_alike(api, path):
    limited = api.with_new_key("read", agents=["support"])
    hidden = api.get("/v1/agents/sales")["id"]
    assert list(limited.errors("GET", path, params={"agent": "sales"})) == ["agent"]
    for fault in [{}, *FAULTS]:
        agents = ("sales", hidden, "nobody", f"AGT-{'0' * len(hidden[4:])}")
        first, *others = (limited.refusal(422, "GET", path, params={"agent": one, **fault}) for one in agents)
        assert others == [first] * 3
