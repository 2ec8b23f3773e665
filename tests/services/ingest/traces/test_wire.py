import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from runjury_ingest.traces.wire import holds_more

REQUEST = ExportTraceServiceRequest.DESCRIPTOR


def test_fields_of_every_wire_type_are_counted_at_every_level_and_text_is_not_read_as_fields():
    pair = {"key": "\x12\x00" * 200, "value": {"int_value": -1}}
    span = {"start_time_unix_nano": 1, "flags": 1, "attributes": [pair]}
    body = ExportTraceServiceRequest(resource_spans=[{"scope_spans": [{"spans": [span] * 3}]}] * 2).SerializeToString()
    fields = 2 * (2 + 3 * 7)
    assert (holds_more(body, REQUEST, fields - 1), holds_more(body, REQUEST, fields)) == (True, False)


@pytest.mark.parametrize("body", [b"\xff" * 100, b"\x0a\x7f\x1a\x60" + b"a" * 50])
def test_what_is_malformed_is_left_to_the_parser(body):
    assert not holds_more(body, REQUEST, 10)
