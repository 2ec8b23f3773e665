import json
from datetime import UTC, datetime, timedelta

import pytest
from confluent_kafka.admin import AdminClient, NewTopic

from tests.services.ingest.publishing import (
    NO_SECRET,
    event,
    observe,
    producer,
    publish,
    rejected,
    settled,
    topic_of,
    turns_of,
)
from tests.support.api import eventually, statuses, unique
from tests.support.deployments import deploy
from tests.support.tables import overheard, tables_holding


@pytest.fixture(scope="module")
def kafka(request, tmp_path_factory):
    with deploy("distributed", request, tmp_path_factory.mktemp("inbox")) as running:
        yield running
        assert "Traceback" not in running.logs()


@pytest.fixture
def api(kafka):
    return kafka.api


@pytest.fixture
def name():
    return unique("t")


@pytest.mark.parametrize("compression", ["none", "gzip", "snappy", "lz4", "zstd"])
def test_structured_and_binary_events_are_read_from_kafka(kafka, api, name, compression):
    observe(api, name, NO_SECRET)
    sender = producer(kafka, **{"compression.type": compression, "linger.ms": 200})
    answer, stamp = "On its way. " * 200, datetime.now(UTC).replace(microsecond=0) - timedelta(days=1)
    structured, binary = event(name, answer=answer), event(name, answer=answer)
    headers = {f"ce_{key}": value for key, value in binary.items() if key != "data"}
    sender.produce(topic_of(kafka), json.dumps(structured), partition=0, timestamp=int(stamp.timestamp() * 1000))
    sender.produce(topic_of(kafka), json.dumps(binary["data"]), partition=0, headers=headers)
    assert sender.flush(30) == 0

    turns = turns_of(api, name, 2, outcomes=2)
    assert [(turn["answer"], statuses(turn)) for turn in turns] == [(answer, ["passed"])] * 2
    assert datetime.fromisoformat(turns[0]["time"]) == stamp
    assert publish(api, [structured, binary])["turn_ids"] == [turn["id"] for turn in turns]


@pytest.mark.parametrize("compression", ["none", "zstd"])
def test_no_record_stalls_its_partition(kafka, api, name, compression):
    observe(api, name)
    sender, origins = producer(kafka, **{"compression.type": compression, "linger.ms": 200}), []

    def note(_error, sent):
        origins.append(f"{sent.topic()}[0]@{sent.offset()}")

    for value in [None, b"\xff\xfe{", b"[]", b"[" * 100_000, json.dumps(event(name, answer=None))]:
        sender.produce(topic_of(kafka), value, partition=0, on_delivery=note)
    for headers in [[("x", b"\xff"), ("ce_id", None)], [(b"\xff", b"x")], [("ce_id", b"\xff")]]:
        sender.produce(topic_of(kafka), json.dumps(event(name)), b"\xff", partition=0, headers=headers, timestamp=1)
    assert sender.flush(30) == 0

    assert len(turns_of(api, name, 3)) == 3
    reasons = {one["origin"]: one["reason"] for one in rejected(api, 5)}
    causes = ["is empty", "not JSON", "not a JSON object", "64 levels", "needs an answer or an error"]
    assert all(cause in reasons[origin] for cause, origin in zip(causes, origins, strict=True)), reasons


def test_only_committed_transactions_are_read(kafka, api, name):
    observe(api, name)
    sender = producer(kafka, **{"transactional.id": name})
    sender.init_transactions(60)
    for answer, end in [("Aborted.", sender.abort_transaction), ("Committed.", sender.commit_transaction)]:
        sender.begin_transaction()
        sender.produce(topic_of(kafka), json.dumps(event(name, answer=answer)), partition=1)
        assert sender.flush(30) == 0
        end(60)
    assert [turn["answer"] for turn in settled(api, name, 1)] == ["Committed."]


@pytest.mark.long
def test_a_new_topic_is_noticed_and_its_events_belong_to_its_organization_alone(kafka, api, name):
    observe(api, name)
    admin = AdminClient({"bootstrap.servers": kafka.kafka_bootstrap, "enable.metrics.push": False})
    admin.create_topics([NewTopic(topic_of(kafka, name), 1, 1)])[topic_of(kafka, name)].result(30)
    sender = producer(kafka)
    sender.produce(topic_of(kafka, name), json.dumps({**event(name), "organization": "default"}))
    assert sender.flush(30) == 0

    query = f"SELECT reason FROM {kafka.table('ingest', 'rejected')} WHERE organization = '{name}'"
    assert eventually(lambda: kafka.sql(query)) == [(f"There is no organization '{name}'.",)]
    assert api.items("/v1/events/rejected", agent=name) == api.items("/v1/turns", agent=name) == []


def test_records_wait_while_the_registry_is_down_and_none_is_rejected(kafka, api, name):
    observe(api, name)
    kafka.kill("registry")
    try:
        sender = producer(kafka)
        for partition in (0, 1):
            sender.produce(topic_of(kafka), json.dumps(event(name)), partition=partition)
        assert sender.flush(30) == 0
        eventually(lambda: "The registry does not answer" in (kafka.folder / "ingest.log").read_text())
    finally:
        kafka.start("registry")
    assert len(turns_of(api, name, 2)) == 2
    assert api.items("/v1/events/rejected", agent=name) == []


def test_a_turn_from_kafka_is_masked_and_a_broken_one_with_a_match_is_not_kept(kafka, api, name):
    observe(api, name, {"name": "pii", "kind": "no_sensitive_data", "mode": "mask"})
    address = f"{name}@leak.example"
    whole = json.dumps(event(name, answer=f"Mail {address} today."))
    sender = producer(kafka)
    with overheard(kafka) as events:
        for record in (whole[:-2], whole):
            sender.produce(topic_of(kafka), record, partition=0)
        assert sender.flush(30) == 0
        [turn] = turns_of(api, name, 1, outcomes=1)

    assert (turn["answer"], turn["outcomes"][0]["masked"]) == ("Mail [EMAIL] today.", True)
    assert any("what a live check masks" in one["reason"] and not one["kept"] for one in rejected(api, 1))
    assert tables_holding(kafka, address) == [set()]
    assert address not in str([events, kafka.logs()])
