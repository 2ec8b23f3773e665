"""What keys, drafts and capabilities mean for published turns."""

import json

import pytest

from tests.services.ingest.publishing import (
    NO_SECRET,
    event,
    observe,
    producer,
    publish,
    rejected,
    send,
    topic_of,
    turns_of,
)
from tests.services.ingest.traces.spans import export, lookup, new_trace
from tests.support.api import eventually, unique
from tests.support.people import admin_of, new_organization

REJECTED, BEYOND = "/v1/events/rejected", "agent: is not among the agents that this key may use."


@pytest.fixture
def narrow(api, name):
    return api.with_new_key("publish", "read", "manage", agents=[name])


@pytest.fixture
def theirs(api):
    observe(api, agent := unique("theirs"))
    return agent


def test_a_turn_for_an_agent_beyond_the_key_is_rejected_alike_whether_or_not_it_exists(api, narrow, name, theirs):
    observe(api, name)
    own_id, their_id = (api.get(f"/v1/agents/{agent}")["id"] for agent in (name, theirs))
    receipt = publish(narrow, [event(agent) for agent in (name, own_id, theirs, f"{theirs}@9", their_id, "nobody")])
    assert (len(receipt["turn_ids"]), [one["reason"] for one in receipt["rejected"]]) == (2, [BEYOND] * 4)
    assert api.call("POST", f"{REJECTED}/replay", {"agent": theirs}) == {"replayed": 0, "still_rejected": 2}


def test_a_limited_key_neither_publishes_nor_adds_to_the_trace_of_another_agent(api, narrow, name, theirs):
    observe(api, name)
    shared = new_trace()
    reply = send(narrow, export(lookup(new_trace(), "any"), {"runjury.agent": theirs}))
    assert reply["partialSuccess"]["errorMessage"] == f"runjury.{BEYOND}"
    send(narrow, export(lookup(new_trace(), theirs)))
    send(narrow, export(lookup(shared, name)))
    send(api, export(lookup(shared, theirs)))
    assert [one["reason"] for one in rejected(api, 2, agent=theirs)] == [BEYOND] * 2
    [own], [other] = turns_of(api, name, 1), turns_of(api, theirs, 1)
    assert (own["key"] == narrow.key_id, other["key"] == narrow.key_id) == (True, False)


def test_a_limited_key_has_only_its_own_rejected_events(api, narrow, name):
    publish(api, [event(name), event(other := unique("other")), {"from": name}])
    publish(narrow, [{"from": name}])
    assert sorted(one["agent"] or "" for one in narrow.items(REJECTED)) == ["", name]
    [hidden] = api.items(REJECTED, agent=other)
    for method, rest in (("GET", ""), ("POST", "/replay"), ("DELETE", "")):
        narrow.refusal(404, method, f"{REJECTED}/{hidden['id']}{rest}")
    assert list(narrow.errors("GET", REJECTED, params={"agent": other})) == ["agent"]
    assert (narrow.call("DELETE", REJECTED), api.items(REJECTED, agent=other)) == ({"discarded": 2}, [hidden])


def test_an_event_is_replayed_as_its_own_key_and_so_not_once_that_is_revoked(api, narrow, name):
    revoked = api.with_new_key("publish")
    api.call("DELETE", f"/v1/keys/{publish(revoked, event(name)) and revoked.key_id}")
    publish(narrow, event(name))
    # Until the ingest service's copy of the key has aged.
    replay = f"{REJECTED}/replay", {"agent": name}
    eventually(lambda: api.call("POST", *replay) and "revoked" in str(api.items(REJECTED, agent=name)))
    observe(api, name)
    assert api.call("POST", *replay) == {"replayed": 1, "still_rejected": 1}
    assert [turn["key"] for turn in turns_of(api, name, 1)] == [narrow.key_id]


def test_a_draft_is_to_a_published_turn_a_version_that_does_not_exist(api, name):
    observe(api, name)
    [before] = publish(api, event(name, agent_version=2))["rejected"]
    draft = admin_of(api).call("POST", f"/v1/agents/{name}/drafts", {"identifier": name, "live_checks": [NO_SECRET]})
    receipt = publish(api, [event(name, agent_version=draft["version"]), event(name)])
    assert (draft["version"], receipt["rejected"]) == (2, [before])
    assert admin_of(api).call("POST", f"{REJECTED}/replay", {"agent": name})["replayed"] == 0
    assert [turn["agent_version"] for turn in turns_of(api, name, 1)] == [1]


def test_capabilities_hold_for_kafka_and_for_the_content_of_rejected_events(deployment, api, name):
    team = new_organization(api)
    observe(team.api, name)
    team.switch_off("agents")
    if hasattr(deployment, "kafka_bootstrap"):
        kafka = producer(deployment)
        kafka.produce(topic_of(deployment, team.identifier), json.dumps(event(name)))
        kafka.flush(60)
        query = f"SELECT reason FROM {deployment.table('ingest', 'rejected')} WHERE agent = '{name}'"
        [(reason,)] = eventually(lambda: deployment.sql(query))
        assert "'agents' is off" in reason
    team.switch_off("threads")
    publish(team.api, event("nobody"))
    [listed] = team.api.items(REJECTED, agent="nobody")
    assert "'threads' is off" in team.api.refusal(403, "GET", f"{REJECTED}/{listed['id']}")["detail"]


def test_a_key_past_its_monthly_limit_publishes_nothing(api, name):
    observe(api, name)
    key = api.with_new_key("publish", monthly_limit={"turns": 1})
    publish(key, same := event(name))
    eventually(lambda: key.http.post("/v1/events/turns", json=same).status_code == 429)
    key.refusal(429, "POST", "/v1/traces", export(lookup(new_trace(), name)))
