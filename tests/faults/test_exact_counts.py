"""Turns from a Kafka client that shares no code with Runjury are counted exactly, whatever is killed meanwhile."""

import json
import os
import random
from collections import Counter
from contextlib import closing

import pytest
from confluent_kafka import Consumer, TopicPartition

from tests.services.ingest.publishing import NO_SECRET, event, observe, producer, topic_of
from tests.support.api import eventually
from tests.support.deployments import deploy

TURNS = int(os.environ.get("RUNJURY_TEST_TURNS", "5000"))
PATIENCE = 120 + TURNS // 100
VICTIMS = ["evaluator", "aggregator", "ingest", "aggregator", "evaluator"]
CHECKS = [
    NO_SECRET,
    {
        "name": "no-card",
        "kind": "no_pattern",
        "pattern": r"\d{16}",
        "max_match": 16,
        "where": "input",
        "mode": "observe",
    },
    {"name": "finds", "kind": "uses_tool", "expected": "find", "mode": "observe"},
    {"name": "quick", "kind": "response_time", "max_ms": 1000, "mode": "observe"},
]
BAD = [None, b"\xff\xfe", b'{"specversion": "1.0"', b"[]", event("support", answer=None), event("nobody")]


def turn(number, draw):
    """An event, and the status that each check must give it."""
    leaks, pastes, slow, erred = (draw.random() < share for share in (0.1, 0.05, 0.2, 0.02))
    calls = draw.choice([None, [], [{"name": "find"}]])
    ending = (
        {"answer": None, "error": "timed out"} if erred else {"answer": "A secret." if leaks else "On its\x00 way."}
    )
    message = "Card 4111111111111111" if pastes else "Where is it?"
    published = event(
        "support", f"t-{number}", message=message, tool_calls=calls, duration_ms=1500 if slow else 500, **ending
    )
    failed = {"no-secret": leaks, "finds": None if calls is None else not calls, "quick": slow}
    failed = {name: None if erred else result for name, result in failed.items()} | {"no-card": pastes}
    return published, [
        (name, {True: "failed", False: "passed", None: "undecided"}[result]) for name, result in failed.items()
    ]


class Publisher:
    """Knows what it has published, and so what must be counted."""

    def __init__(self, deployment):
        self._topic, self._draw = topic_of(deployment), random.Random(3)
        self._producer = producer(deployment, **{"enable.idempotence": True, "compression.type": "lz4"})
        self.events, self.statuses, self.bad, self.errors = [], Counter(), set(), []

    def publish(self, count):
        for _ in range(count):
            published, statuses = turn(len(self.events), self._draw)
            self.events.append(published)
            self.statuses.update(statuses)
            self._send(published, binary=self._draw.random() < 0.3)
            if self._draw.random() < 0.05:
                self._send(self._draw.choice(self.events), binary=False)
            if self._draw.random() < 0.01:
                self._send(self._draw.choice(BAD), binary=False, bad=True)
        assert (self._producer.flush(120), self.errors) == (0, [])

    def _send(self, value, binary, bad=False):
        def delivered(error, record):
            if error:
                self.errors.append(error)
            elif bad:
                self.bad.add(f"{record.topic()}[{record.partition()}]@{record.offset()}")

        headers = {f"ce_{name}": text for name, text in value.items() if name != "data"} if binary else {}
        body = json.dumps(value["data"] if binary else value) if isinstance(value, dict) else value
        # A random key, so that a duplicate need not be in the partition of its original.
        self._producer.produce(self._topic, body, self._draw.randbytes(4), headers=headers, on_delivery=delivered)
        self._producer.poll(0)


@pytest.mark.timeout(PATIENCE * 4)
def test_duplicates_bad_records_and_killed_consumers_leave_the_counts_exact(request, tmp_path):
    with deploy("distributed", request, tmp_path, RUNJURY_LEASE_SECONDS=6) as deployment:
        api, publisher = deployment.api, Publisher(deployment)
        observe(api, "support", *CHECKS)

        def rows(service, table):
            return deployment.sql(f"SELECT count(*) FROM {deployment.table(service, table)}")[0][0]

        def counted():
            checks = api.get("/v1/agents/support/live-checks", window="24h")["checks"]
            return +Counter({(c["name"], s): c[s] for c in checks for s in ("passed", "failed", "undecided")})

        for victim in VICTIMS:
            # It is killed in the midst of its work: once that has begun to show, with more of it waiting.
            shows_in = ("ingest", "seen") if victim == "ingest" else ("aggregator", "outcomes")
            before = rows(*shows_in)
            publisher.publish(TURNS // (len(VICTIMS) + 1))
            eventually(lambda shows_in=shows_in, before=before: rows(*shows_in) > before, PATIENCE)
            deployment.kill(victim)
            deployment.start(victim)
        publisher.publish(TURNS - len(publisher.events))

        eventually(lambda: counted().total() >= publisher.statuses.total(), PATIENCE)
        eventually(lambda: rows("ingest", "outbox") == 0 and nothing_unread(deployment), PATIENCE)
        assert counted() == publisher.statuses
        assert (rows("aggregator", "turns"), rows("aggregator", "outcomes")) == (TURNS, TURNS * len(CHECKS))
        assert sorted(one["origin"] for one in api.items("/v1/events/rejected", limit=500)) == sorted(publisher.bad)
        assert "no dead letters" in deployment.command("dead-letters").stdout


def nothing_unread(deployment):
    """Until then, a redelivery could still spoil counts that look right."""
    prefix = deployment.topic_prefix
    readers = {
        "ingest.inbox": "ingest.default",
        "evaluator.internal.turns": "internal.turns",
        "aggregator.internal.turns": "internal.turns",
        "aggregator.internal.outcomes": "internal.outcomes",
    }
    return not any(lag(deployment, f"{prefix}.{group}", f"{prefix}.{topic}") for group, topic in readers.items())


def lag(deployment, group, topic):
    options = {"bootstrap.servers": deployment.kafka_bootstrap, "group.id": group, "enable.metrics.push": False}
    with closing(Consumer(options)) as onlooker:
        partitions = [TopicPartition(topic, n) for n in onlooker.list_topics(topic, 30).topics[topic].partitions]
        return sum(
            onlooker.get_watermark_offsets(p, 30)[1] - max(p.offset, 0) for p in onlooker.committed(partitions, 30)
        )
