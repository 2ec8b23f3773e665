import signal
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from runjury_kit.service import SERVICES
from tests.support.api import contains, scenario, step, suite
from tests.support.chat import Chat, guarded_suite, live
from tests.support.deployments import WAYS, deploy
from tests.support.mock_server import verdict

PRIVATE = "a-customers-own-words"


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.exports[self.path].append(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *arguments):
        """A test's output is no place for it."""


@pytest.fixture
def collector():
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.exports = {"/v1/traces": [], "/v1/metrics": []}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def spans_in(exports):
    for export in exports:
        for group in ExportTraceServiceRequest.FromString(export).resource_spans:
            [service] = [one.value.string_value for one in group.resource.attributes if one.key == "service.name"]
            yield from ((service.removeprefix("runjury-"), span) for scope in group.scope_spans for span in scope.spans)


def metrics_in(exports):
    """The last that was sent of each."""
    groups = [group for export in exports for group in ExportMetricsServiceRequest.FromString(export).resource_metrics]
    metrics = [metric for group in groups for scope in group.scope_metrics for metric in scope.metrics]
    return {metric.name.removeprefix("runjury."): metric for metric in metrics}


@pytest.mark.long
@pytest.mark.parametrize("way", WAYS)
def test_one_trace_follows_a_turn_through_the_services_and_no_telemetry_holds_its_text(
    request, tmp_path, collector, agent, judge, way
):
    judge.respond = lambda received: verdict(1, PRIVATE)
    document = suite(
        "traced",
        agent.url,
        scenario(PRIVATE, step(PRIVATE, contains(PRIVATE), {"kind": "polite_tone"})),
        judge=judge.url,
    )
    endpoint = f"http://127.0.0.1:{collector.server_port}"
    with deploy(way, request, tmp_path, OTEL_EXPORTER_OTLP_ENDPOINT=endpoint) as deployment:
        deployment.api.refusal(422, "POST", "/v1/apply", {PRIVATE: PRIVATE})
        [turn] = deployment.api.turns_of(deployment.api.evaluate(document)["id"], 1, outcomes=2)
        deployment.api.apply(
            guarded_suite("guarded", agent.url, live("polite", "polite_tone", "review", sample=1), judge=judge.url)
        )
        chat = Chat(deployment.api, "guarded")
        chat.turn(chat.say(PRIVATE).turn_id, outcomes=1)
        # Stopping in good order sends the spans that are still held.
        processes = SERVICES if way == "distributed" else ["gateway"]
        for name in processes:
            deployment.send(name, signal.SIGTERM)
        assert {deployment.wait(name) for name in processes} == {0}

    parent, guarded = (received.headers["traceparent"].split("-")[2] for received in agent.received)
    spans = {span.span_id.hex(): (name, span) for name, span in spans_in(collector.exports["/v1/traces"])}

    def path_to(span_id):
        service, span = spans[span_id]
        return (*(path_to(span.parent_span_id.hex()) if span.parent_span_id else ()), service)

    assert (path_to(parent), spans[parent][1].name) == (("orchestrator",), "take turn")
    assert (path_to(guarded), spans[guarded][1].name) == (("gateway",), "take turn")
    assert {one.key: one.value.string_value for one in spans[parent][1].attributes} == {"runjury.turn": turn["id"]}
    assert set(map(path_to, spans)) >= {
        ("orchestrator", "evaluator", "aggregator"),
        ("orchestrator", "evaluator", "judge", "judge", "aggregator"),
        ("orchestrator", "evaluator", "judge", "judge", "orchestrator"),
        ("gateway", "evaluator", "judge", "judge", "aggregator"),
    }
    metrics = metrics_in(collector.exports["/v1/metrics"])
    assert {
        point.attributes[0].value.string_value: point.as_int for point in metrics["judge.calls"].sum.data_points
    } == {"ok": 2}
    assert [point.count for point in metrics["guard.overhead"].histogram.data_points] == [1]
    assert {point.as_int for point in metrics["dead_letters"].gauge.data_points} == {0}
    sent = b"".join(export for exports in collector.exports.values() for export in exports) + deployment.logs().encode()
    assert [secret for secret in (PRIVATE, deployment.api.key) if secret.encode() in sent] == []
