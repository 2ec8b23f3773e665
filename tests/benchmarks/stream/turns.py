"""The same numbered turns as CloudEvents and as OTLP requests. They are encoded before anything is timed."""

import json
import time
from datetime import UTC, datetime

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.benchmarks.product import AGENT
from tests.benchmarks.workloads import ANSWER, CHECKS

BATCH = 200
WARM_UP = range(BATCH)
"""The turns that go first and are not timed, so that connections, consumer groups and caches are ready."""
DURATION_MS = 840
OBSERVED_AGENT = {
    "identifier": AGENT,
    "live_checks": [{"name": kind, "kind": kind, "mode": "observe", **fields} for kind, fields in CHECKS.items()],
}


def following(earlier, count):
    return range(earlier.stop, earlier.stop + count)


def message(number):
    return f"Order {number:09}: I sent it back, so where is my refund now?!"


def cloud_event(number, moment=None):
    data = {"agent": AGENT, "message": message(number), "answer": ANSWER, "duration_ms": DURATION_MS}
    attributes = {"specversion": "1.0", "type": "runjury.turn.completed.v1", "source": "bench", "id": str(number)}
    return json.dumps({**attributes, "time": (moment or datetime.now(UTC)).isoformat(), "data": data}).encode()


def otlp_requests(numbers):
    """A trace of one span for each turn, in the GenAI conventions."""
    return [_request(numbers[start : start + BATCH]) for start in range(0, len(numbers), BATCH)]


def _request(numbers):
    request, now = ExportTraceServiceRequest(), time.time_ns()
    resource_spans = request.resource_spans.add()
    resource_spans.resource.attributes.add(key="service.name", value={"string_value": AGENT})
    spans = resource_spans.scope_spans.add().spans
    for number in numbers:
        ids = {"trace_id": (number + 1).to_bytes(16), "span_id": (number + 1).to_bytes(8)}
        times = {"start_time_unix_nano": now - DURATION_MS * 10**6, "end_time_unix_nano": now}
        span = spans.add(name=f"invoke_agent {AGENT}", **ids, **times)
        attributes = {
            "gen_ai.operation.name": "invoke_agent",
            "gen_ai.agent.name": AGENT,
            "gen_ai.input.messages": _messages("user", message(number)),
            "gen_ai.output.messages": _messages("assistant", ANSWER),
        }
        for key, text in attributes.items():
            span.attributes.add(key=key, value={"string_value": text})
    return request.SerializeToString()


def _messages(role, text):
    return json.dumps([{"role": role, "parts": [{"type": "text", "content": text}]}])
