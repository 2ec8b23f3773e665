"""What the tests of publishing send, and wait for. It shares no code with the product."""

import json
import uuid

from confluent_kafka import Producer

from tests.support.api import eventually, unique

NO_SECRET = {"name": "no-secret", "kind": "not_contains", "expected": "secret", "mode": "block"}


def event(agent, id=None, time=None, **data):
    attributes = {"specversion": "1.0", "type": "runjury.turn.completed.v1", "source": "shop"}
    data = {"agent": agent, "message": "Where is it?", "answer": "On its way.", **data}
    return {**attributes, "id": id or uuid.uuid4().hex, **({"time": time} if time else {}), "data": data}


def observe(api, agent, *checks):
    api.apply({"agents": [{"identifier": agent, "live_checks": list(checks)}]})


def publish(api, events):
    reply = api.http.post("/v1/events/turns", content=json.dumps(events))
    assert reply.status_code == 202, reply.text
    return reply.json()


def turns_of(api, agent, count, outcomes=0):
    """The agent's turns, oldest first, once that many of them and of their outcomes are stored."""

    def stored():
        turns = api.items("/v1/turns", agent=agent, limit=500)
        return len(turns) >= count and sum(len(turn["outcomes"]) for turn in turns) >= outcomes and turns

    return eventually(stored)[::-1]


def settled(api, agent, count, outcomes=0):
    """The agent's turns, once a turn that was published after them has been stored too."""
    observe(api, later := unique("later"))
    publish(api, event(later))
    turns_of(api, later, 1)
    return turns_of(api, agent, count, outcomes)


def rejected(api, count, **filters):
    return eventually(lambda: len(found := api.items("/v1/events/rejected", limit=500, **filters)) >= count and found)


def producer(deployment, **options):
    return Producer({"bootstrap.servers": deployment.kafka_bootstrap, "enable.metrics.push": False, **options})


def topic_of(deployment, organization="default"):
    return f"{deployment.topic_prefix}.ingest.{organization}"


def send(api, export):
    return api.call("POST", "/v1/traces", export)
