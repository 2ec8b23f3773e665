"""What a process reports about itself: logs, metrics and traces."""

# ruff: noqa
# fmt: off
from runjury_kit.telemetry.traces import Tracing  # SHIM
Spans = Tracing  # SHIM
from runjury_kit.telemetry.traces import has_collector as has_collector  # SHIM
from runjury_kit.telemetry.traces import traceparent as traceparent  # SHIM
from runjury_kit.telemetry.traces import tracing as tracing  # SHIM
