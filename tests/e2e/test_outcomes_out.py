"""Outcomes leave Runjury for an organization's own consumer, and for the operator's collector."""

import json
from contextlib import closing

import jsonschema
import pytest
from confluent_kafka import OFFSET_BEGINNING, Consumer, TopicPartition

from runjury_contracts.generate import FOLDER
from tests.services.aggregator.collector import Collector
from tests.services.ingest.publishing import NO_SECRET, event, observe, publish, turns_of
from tests.support.api import eventually, unique
from tests.support.deployments import Embedded, deploy

TRACE, SPAN = "7c1d0e9b5a3f4c28b6d4e2f0a1c39857", "5e2b8d4a6c0f1937"
TRACEPARENT = f"00-{TRACE}-{SPAN}-01"


@pytest.mark.long
def test_a_plain_kafka_client_reads_the_outcomes_of_its_turns_once_that_is_switched_on(request, tmp_path, name):
    with deploy("distributed", request, tmp_path) as deployment:
        api = deployment.api
        observe(api, name, NO_SECRET)
        publish(api, event(name))
        turns_of(api, name, 1, outcomes=1)
        api.call("PUT", "/v1/settings", {"publish_outcomes": True})
        # Stopped, the aggregator forgets the old setting, and it comes back to a registry that is down.
        deployment.kill("aggregator")
        published = {**event(name, id="t-123", answer="A secret.", thread="c-9"), "traceparent": TRACEPARENT}
        turn, _ = publish(api, [published, published])["turn_ids"]
        deployment.kill("registry")
        before = len((tmp_path / "aggregator.log").read_text())
        deployment.start("aggregator")
        eventually(lambda: "registry does not answer" in (tmp_path / "aggregator.log").read_text()[before:])
        deployment.start("registry")

        options = {"bootstrap.servers": deployment.kafka_bootstrap, "group.id": unique("team")}
        with closing(Consumer({**options, "enable.metrics.push": False})) as consumer:
            topic = f"{deployment.topic_prefix}.outcomes.default"
            partitions = [TopicPartition(topic, number, OFFSET_BEGINNING) for number in range(2)]
            consumer.assign(partitions)
            [record] = eventually(lambda: [found for found in consumer.consume(10, 0.5) if not found.error()])
            assert sum(consumer.get_watermark_offsets(partition)[1] for partition in partitions) == 1

    checked = json.loads(record.value())
    jsonschema.validate(checked, json.loads((FOLDER / "schemas" / "runjury.turn.checked.v1.json").read_bytes()))
    data = checked["data"]
    assert (record.key().decode(), data["turn"], data["thread"], data["span"]) == (turn, turn, "c-9", TRACEPARENT)
    assert [(outcome["name"], outcome["status"]) for outcome in data["outcomes"]] == [("no-secret", "failed")]


@pytest.mark.long
def test_outcomes_reach_the_collector_as_evaluation_events_under_the_publishers_span(tmp_path, name):
    with Collector(503) as collector, Embedded(tmp_path, RUNJURY_OUTCOMES_OTLP_ENDPOINT=collector.url) as deployment:
        observe(deployment.api, name, NO_SECRET)
        traced = {**event(name, answer="A secret.", thread="c-9"), "traceparent": TRACEPARENT}
        with_span, without = publish(deployment.api, [traced, event(name)])["turn_ids"]
        eventually(lambda: len(collector.events) == 2)

    by_turn = {attributes["runjury.turn.id"]: (record, attributes) for record, attributes in collector.events}
    record, attributes = by_turn[with_span]
    assert (record.event_name, record.trace_id.hex(), record.span_id.hex()) == ("gen_ai.evaluation.result", TRACE, SPAN)
    names = ("gen_ai.evaluation.name", "gen_ai.evaluation.score.label", "gen_ai.agent.name", "gen_ai.conversation.id")
    assert [attributes[key] for key in names] == ["no-secret", "fail", name, "c-9"]
    assert by_turn[without][0].trace_id == b""
