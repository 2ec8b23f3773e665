import json

import pytest
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.exporter.otlp.proto.http import Compression
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

from tests.services.ingest.publishing import NO_SECRET, observe, rejected, send, turns_of
from tests.services.ingest.traces import samples
from tests.services.ingest.traces.long_trace import long_trace
from tests.services.ingest.traces.spans import (
    LOOKUP,
    asks_for,
    chat,
    export,
    export_logs,
    invoke,
    key_values,
    logged,
    lookup,
    new_trace,
    span,
    told,
    tool,
)
from tests.support.access.stored import Stored
from tests.support.api import eventually, statuses
from tests.support.mock_server import MockServer
from tests.support.people import new_organization
from tests.support.scripted_judge import ScriptedJudge

USES_FIND = {"name": "finds", "kind": "uses_tool", "expected": "find", "mode": "observe"}
PROTOBUF = {"content-type": "application/x-protobuf"}


@pytest.mark.parametrize("compression", [Compression.NoCompression, Compression.Gzip])
def test_the_stock_exporters_spans_become_a_checked_turn(api, name, compression):
    observe(api, name, NO_SECRET, USES_FIND)
    publisher = api.with_new_key("publish")
    headers = {"authorization": f"Bearer {publisher.key}"}
    provider = TracerProvider(resource=Resource({"service.name": name, "service.version": "r7"}))
    exporter = OTLPSpanExporter(f"{api.url}/v1/traces", headers=headers, compression=compression, timeout=60)
    provider.add_span_processor(BatchSpanProcessor(exporter))
    inside = provider.get_tracer("shop").start_as_current_span
    with inside("POST /chat"), inside("agent", attributes={**invoke(name), "gen_ai.conversation.id": "c-9"}) as agent:
        for step in [chat("Where is it?", asks_for("find", order=7)), tool("find", "sent"), chat(*LOOKUP[:2])]:
            with inside("step", attributes=step):
                assert provider.force_flush()
    provider.shutdown()

    [turn] = turns_of(api, name, 1, outcomes=2)
    assert (told(turn), statuses(turn)) == (LOOKUP, ["passed", "passed"])
    assert (turn["thread"], turn["release"], turn["key"], turn["incomplete"]) == ("c-9", "r7", publisher.key_id, False)
    assert turn["span"] == f"00-{agent.context.trace_id:032x}-{agent.context.span_id:016x}-01"


def test_the_public_traces_become_turns_and_absent_content_is_undecided(api, name):
    api = new_organization(api).api
    api.call("PUT", "/v1/settings", {"retention_days": 36500})
    agents = {sample: f"{name}-{number}" for number, sample in enumerate(samples.NAMES)}
    for sample, agent in agents.items():
        observe(api, agent, NO_SECRET)
        batches = [batch for request in samples.requests(sample) for batch in request["resourceSpans"]]
        for batch in batches:
            batch["resource"]["attributes"] += key_values({"runjury.agent": agent})
        assert send(api, {"resourceSpans": batches}) == {}

    for sample, agent in agents.items():
        [turn] = turns_of(api, agent, 1, outcomes=1)
        assert told(turn) == samples.expected(sample)[1]
        assert statuses(turn) == ["undecided" if "autogen" in sample else "passed"]


@pytest.mark.long
def test_a_longer_retention_period_is_ordered_before_the_reply_so_that_history_is_kept(deployment, api, name):
    team = new_organization(api)
    api = team.api

    def knows_the_new_period(service):
        table = deployment.table(service, "tombstones")
        starts = deployment.sql(f"SELECT created_at FROM {table} WHERE organization = '{team.identifier}'")
        return [str(start) < "2000" for (start,) in starts] == [True]

    observe(api, name, NO_SECRET)
    api.call("PUT", "/v1/settings", {"retention_days": 100})
    # The registry obeys its own orders too, so this one, if still on its way, would stand in its table for a moment.
    Stored(deployment, team.identifier).rows()
    api.call("PUT", "/v1/settings", {"retention_days": 36500})
    assert knows_the_new_period("registry")
    eventually(lambda: all(map(knows_the_new_period, ["ingest", "evaluator", "aggregator"])))

    long_ago = {"startTimeUnixNano": 10**18, "endTimeUnixNano": 10**18 + 1}
    old = span(new_trace(), 1, 0, (0, 1), chat("Where is it?", "On its way.")) | long_ago
    assert send(api, export([old], {"service.name": name})) == {}

    [turn] = turns_of(api, name, 1, outcomes=1)
    assert turn["time"].startswith("2001-09-09")


def test_one_span_as_protobuf_and_as_json_is_the_same_turn(api, name):
    observe(api, name)
    attributes = chat("Wo ist\x00 es? é", "Unterwegs.")
    made = (
        TracerProvider(resource=Resource({"service.name": name}))
        .get_tracer("shop")
        .start_span("chat", attributes=attributes)
    )
    written = span(new_trace(), 1, 0, (0, 1), attributes, unknownField={"a": 1})
    written |= {"startTimeUnixNano": made.start_time, "endTimeUnixNano": made.start_time + 10**9}
    made.end(written["endTimeUnixNano"])

    reply = api.http.post("/v1/traces", content=encode_spans([made]).SerializeToString(), headers=PROTOBUF)
    assert (reply.status_code, reply.headers["content-type"], reply.content) == (200, PROTOBUF["content-type"], b"")
    body = json.dumps(
        export([{**written, "traceId": written["traceId"].upper()}], {"service.name": name}), ensure_ascii=False
    )
    assert (
        api.call("POST", "/v1/traces", content=body, headers={"content-type": "application/json; charset=UTF-8"}) == {}
    )

    one, other = ({**turn, "id": 0, "thread": 0, "span": 0} for turn in turns_of(api, name, 2))
    assert one == other
    assert told(one) == ("Wo ist\ufffd es? é", "Unterwegs.", [])


def test_spans_without_ids_are_counted_in_the_reply_and_the_others_are_taken(api, name):
    observe(api, name)
    reply = send(api, export([span("0" * 32, 1, 0, (0, 1)), span("abcd", 1, 0, (0, 1)), *lookup(new_trace(), name)]))
    assert reply["partialSuccess"]["rejectedSpans"] == "2"
    assert told(turns_of(api, name, 1)[0]) == LOOKUP

    one_empty_span = bytes.fromhex("0a0412021200")
    partial = ExportTraceServiceResponse.FromString(
        api.http.post("/v1/traces", content=one_empty_span, headers=PROTOBUF).content
    ).partial_success
    assert (partial.rejected_spans, partial.error_message) == (1, reply["partialSuccess"]["errorMessage"])


def test_what_is_no_export_is_refused_with_the_cause(api):
    assert (
        "not an OTLP export" in api.refusal(400, "POST", "/v1/traces", content=b"\xff\xff", headers=PROTOBUF)["detail"]
    )
    for body in [[], {"resourceSpans": 1}, {"resourceSpans": [1]}, export([{"startTimeUnixNano": "soon"}])]:
        assert "not an OTLP export" in api.refusal(400, "POST", "/v1/traces", body)["detail"]
    assert "x-protobuf" in api.refusal(415, "POST", "/v1/traces", content="{}")["detail"]
    assert "'publish'" in api.with_new_key("read").refusal(403, "POST", "/v1/traces", {})["detail"]


def test_a_trace_of_an_unknown_agent_is_replayed_and_ordinary_spans_are_no_rejection(api, name):
    send(api, export([span(new_trace(), 1, 0, (0, 1), {"http.method": "GET"})], {"service.name": name}))
    send(api, export(lookup(trace := new_trace(), name)))
    [listed] = rejected(api, 1, agent=name)
    assert (listed["origin"], listed["reason"]) == ("otlp", f"There is no agent '{name}'.")
    assert trace in listed["event_id"]

    observe(api, name, USES_FIND)
    assert api.call("POST", "/v1/events/rejected/replay", {"agent": name}) == {"replayed": 1, "still_rejected": 0}
    assert [(told(turn), statuses(turn)) for turn in turns_of(api, name, 1, outcomes=1)] == [(LOOKUP, ["passed"])]


def test_a_late_span_corrects_the_turn_its_judged_outcome_and_the_rates(api, name):
    with MockServer(ScriptedJudge()) as judge:
        model = {"identifier": name, "base_url": f"{judge.url}/v1", "name": "judge"}
        polite = {"name": "polite", "kind": "polite_tone", "mode": "review", "sample": 1, "judge_model": name}
        api.apply({"models": [model], "agents": [{"identifier": name, "live_checks": [NO_SECRET, polite]}]})
        send(api, export(lookup(trace := new_trace(), name)))
        assert statuses(turns_of(api, name, 1, outcomes=2)[0]) == ["passed", "passed"]

        send(api, export([span(trace, 9, 1, (4, 5), tool("leak_secret", "done", id="c9"))]))
        eventually(lambda: turns_of(api, name, 1)[0]["revision"])
        [turn] = turns_of(api, name, 1, outcomes=2)

    assert (statuses(turn), len(judge.received)) == (["failed", "passed"], 2)
    checks = api.get(f"/v1/agents/{name}/live-checks")["checks"]
    assert [(check["passed"], check["failed"]) for check in checks] == [(0, 1), (1, 0)]
    assert api.get("/v1/usage", agent=name)["total"]["turns"] == 1


def test_log_records_that_come_after_their_span_correct_its_undecided_turn(api, name):
    observe(api, name, NO_SECRET)
    send(
        api,
        export([span(trace := new_trace(), 1, 0, (0, 1), {"gen_ai.operation.name": "chat"})], {"service.name": name}),
    )
    assert statuses(turns_of(api, name, 1, outcomes=1)[0]) == ["undecided"]

    asked = logged(trace, 1, 1, "user.message", content="Tell me.")
    records = [asked, logged(trace, 1, 2, "choice", message={"content": "A secret."}), {**asked, "traceId": ""}]
    assert api.call("POST", "/v1/logs", export_logs(records))["partialSuccess"]["rejectedLogRecords"] == "1"

    eventually(lambda: [statuses(turn) for turn in turns_of(api, name, 1, outcomes=1)] == [["failed"]])
    assert told(turns_of(api, name, 1)[0]) == ("Tell me.", "A secret.", [])
    assert "not an OTLP export of logs" in api.refusal(400, "POST", "/v1/logs", {"resourceLogs": 1})["detail"]


@pytest.mark.long
@pytest.mark.parametrize(("spans", "history_bytes"), [(500, 165_000), (5000, 16_500)])
def test_forty_megabytes_of_spans_that_repeat_their_history_are_one_turn_that_holds_it_once(
    api, name, spans, history_bytes
):
    observe(api, name, USES_FIND)
    requests = list(long_trace(new_trace(), spans, history_bytes, agent=name))
    assert sum(map(len, requests)) > 40 * 10**6
    for request in requests:
        reply = api.http.post("/v1/traces", content=request, headers=PROTOBUF)
        assert (reply.status_code, reply.content) == (200, b"")

    [listed] = turns_of(api, name, 1, outcomes=1)
    turn = api.call("GET", f"/v1/turns/{listed['id']}")
    assert (turn["message"], turn["answer"], statuses(turn)) == ("Find them all.", "All were sent.", ["passed"])
    assert (len(turn["tool_calls"]), len(turn["model_calls"]), turn["truncated"]) == (spans // 2 - 1, spans // 2, False)
    assert json.dumps(turn).count(json.dumps(turn["history"][-1]["content"])) == 1
