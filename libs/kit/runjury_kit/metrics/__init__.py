# ruff: noqa
# fmt: off
from runjury_kit.telemetry.metrics import Readings as Readings  # SHIM
from runjury_kit.telemetry.metrics import consumer_lag as consumer_lag  # SHIM
from runjury_kit.telemetry.metrics import dead_letters as dead_letters  # SHIM
from runjury_kit.telemetry.metrics import events_handled as events_handled  # SHIM
from runjury_kit.telemetry.metrics import guard_overhead as guard_overhead  # SHIM
from runjury_kit.telemetry.metrics import guarded_turns as guarded_turns  # SHIM
from runjury_kit.telemetry.metrics import jobs_waiting as jobs_waiting  # SHIM
from runjury_kit.telemetry.metrics import judge_calls as judge_calls  # SHIM
from runjury_kit.telemetry.metrics import outbox_age as outbox_age  # SHIM
from runjury_kit.telemetry.metrics import outbox_events as outbox_events  # SHIM
from runjury_kit.telemetry.metrics import overload_refusals as overload_refusals  # SHIM
from runjury_kit.telemetry.metrics import request_duration as request_duration  # SHIM
