"""What a process counts and measures, as OpenTelemetry instruments. They do nothing until `exporting` is entered.

No attribute names an organization, an agent or a key: those are unbounded, and the API has their figures.
"""

from opentelemetry import metrics
from opentelemetry.metrics import Observation

_meter = metrics.get_meter("runjury")
_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)


class MeasuredGauge:
    """A gauge that keeps its last values, because they take a query and a collector cannot wait for one."""

    def __init__(self, name: str, unit: str, description: str) -> None:
        self._values: dict[frozenset[tuple[str, str]], Observation] = {}
        _meter.create_observable_gauge(name, [lambda _: list(self._values.values())], unit, description)

    def set(self, value: float | None, **attributes: str) -> None:
        """None says that it could not be measured. It is then absent, since an old value would mislead."""
        if value is None:
            self._values.pop(frozenset(attributes.items()), None)
        else:
            self._values[frozenset(attributes.items())] = Observation(value, attributes)


outbox_age = MeasuredGauge("runjury.outbox.age", "s", "Age of the oldest unsent event.")
outbox_events = MeasuredGauge("runjury.outbox.events", "{event}", "Events that wait to be sent.")
dead_letters = MeasuredGauge("runjury.dead_letters", "{record}", "Records that could not be handled.")
jobs_waiting = MeasuredGauge("runjury.jobs.waiting", "{job}", "Jobs that are due and that no worker has taken.")
consumer_lag = MeasuredGauge("runjury.consumer.lag", "{record}", "Unhandled records in this process's partitions.")

events_handled = _meter.create_counter("runjury.events.handled", "{event}", "Records that a consumer has handled.")
judge_calls = _meter.create_counter("runjury.judge.calls", "{call}", "Questions to a judge model.")
guarded_turns = _meter.create_counter("runjury.guarded_turns", "{turn}", "Turns of the chat route.")
overload_refusals = _meter.create_counter(
    "runjury.overload_refusals", "{refusal}", "Work turned away for lack of room."
)

guard_overhead = _meter.create_histogram(
    "runjury.guard.overhead",
    "s",
    "Time that a guarded turn takes beyond its agent's.",
    explicit_bucket_boundaries_advisory=_SECONDS,
)
request_duration = _meter.create_histogram(
    "runjury.request.duration", "s", "Time until a reply begins.", explicit_bucket_boundaries_advisory=_SECONDS
)
