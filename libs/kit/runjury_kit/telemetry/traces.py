"""Traces that follow a turn from service to service. The context travels inside events and jobs."""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TypeVar

from opentelemetry import propagate, trace
from opentelemetry.context import Context
from opentelemetry.trace import Span, SpanKind, TracerProvider

from runjury_contracts.events.events import Event

SomeEvent = TypeVar("SomeEvent", bound=Event)


def has_collector(signal: str) -> bool:
    return bool(os.getenv("OTEL_EXPORTER_OTLP_ENDPOINT") or os.getenv(f"OTEL_EXPORTER_OTLP_{signal}_ENDPOINT")) and (
        os.getenv(f"OTEL_{signal}_EXPORTER") != "none"
    )


@contextmanager
def tracing(service: str) -> Iterator[TracerProvider]:
    """Export spans if the standard `OTEL_EXPORTER_OTLP_*` variables name an endpoint, and otherwise nowhere."""
    if not has_collector("TRACES"):
        yield trace.NoOpTracerProvider()
        return
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk import trace as sdk
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    provider = sdk.TracerProvider(resource=Resource.create({"service.name": f"runjury-{service}"}))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    try:
        yield provider
    finally:
        provider.shutdown()


def traceparent(span: Span | None = None) -> str | None:
    """The W3C header for the span, or for the current one."""
    context = (span or trace.get_current_span()).get_span_context()
    return f"00-{context.trace_id:032x}-{context.span_id:016x}-{context.trace_flags:02x}" if context.is_valid else None


class Tracing:
    def __init__(self, provider: TracerProvider) -> None:
        self.provider = provider
        self._tracer = provider.get_tracer("runjury")
        self.exporting = not isinstance(provider, trace.NoOpTracerProvider)

    def under(self, parent: str | None, name: str, **attributes: str) -> AbstractContextManager[object]:
        if not (self.exporting or parent):
            return nullcontext()
        # An exception's message may quote a conversation, so none is recorded.
        return self._tracer.start_as_current_span(
            name,
            _context(parent),
            attributes={f"runjury.{key}": value for key, value in attributes.items()},
            record_exception=False,
            set_status_on_exception=False,
        )

    @contextmanager
    def handling(self, events: Sequence[SomeEvent]) -> Iterator[Sequence[SomeEvent]]:
        """Give each event of a batch a span in its own trace, and yield copies whose `traceparent` is that span."""
        if not self.exporting:
            yield events
            return
        spans = [
            self._tracer.start_span(f"process {event.type}", _context(event.traceparent), SpanKind.CONSUMER)
            for event in events
        ]
        try:
            yield [e.model_copy(update={"traceparent": traceparent(s)}) for e, s in zip(events, spans, strict=True)]
        finally:
            for span in spans:
                span.end()


def _context(parent: str | None) -> Context:
    return propagate.extract({"traceparent": parent}, Context()) if parent else Context()
