import signal
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from runjury_kit.service import SERVICES
from tests.support.api import contains, scenario, step, suite
from tests.support.chat import Chat, guarded_suite, live
from tests.support.deployments import WAYS, deploy
from tests.support.mock_server import verdict

PRIVATE = "a-customers-own-words"


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.exports.append(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *arguments):
        """A test's output is no place for it."""


@pytest.fixture
def collector():
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.exports = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def spans_in(exports):
    for export in exports:
        for group in ExportTraceServiceRequest.FromString(export).resource_spans:
            [service] = [one.value.string_value for one in group.resource.attributes if one.key == "service.name"]
            yield from ((service.removeprefix("runjury-"), span) for scope in group.scope_spans for span in scope.spans)


@pytest.mark.parametrize("way", WAYS)
def test_one_trace_follows_a_turn_through_the_services_without_its_text(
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
    spans = {span.span_id.hex(): (name, span) for name, span in spans_in(collector.exports)}

    def path_to(span_id):
        service, span = spans[span_id]
        return (*(path_to(span.parent_span_id.hex()) if span.parent_span_id else ()), service)

    assert (path_to(parent), spans[parent][1].name) == (("orchestrator",), "take turn")
    assert (path_to(guarded), spans[guarded][1].name) == (("gateway",), "take turn")
    assert {one.key: one.value.string_value for one in spans[parent][1].attributes} == {"runjury.turn": turn["id"]}
    assert set(map(path_to, spans)) >= {
        ("orchestrator", "aggregator"),
        ("orchestrator", "evaluator", "aggregator"),
        ("orchestrator", "evaluator", "orchestrator"),
        ("orchestrator", "evaluator", "judge", "judge", "aggregator"),
        ("orchestrator", "evaluator", "judge", "judge", "orchestrator"),
        ("gateway", "evaluator", "judge", "judge", "aggregator"),
    }
    assert not [
        export for export in collector.exports if PRIVATE.encode() in export or deployment.api.key.encode() in export
    ]
