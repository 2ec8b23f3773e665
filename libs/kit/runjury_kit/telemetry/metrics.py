"""What a process counts and measures, as OpenTelemetry instruments. None is read until `exporting` is entered.

No attribute names an organization, an agent or a key: those are unbounded, and the API has their figures.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from opentelemetry import metrics

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
_Attributes = Mapping[str, str] | None


class Instrument:
    """Declared without OpenTelemetry, which a process that exports nothing need not import."""

    def __init__(self, name: str, unit: str, description: str) -> None:
        self.name = name
        self.unit = unit
        self.description = description
        INSTRUMENTS.append(self)

    def register(self, meter: "metrics.Meter") -> None:
        raise NotImplementedError


INSTRUMENTS: list[Instrument] = []


class ObservedInstrument(Instrument):
    """Keeps its own values, which OpenTelemetry reads when it exports."""

    def __init__(self, name: str, unit: str, description: str) -> None:
        super().__init__(name, unit, description)
        self._values: dict[frozenset[tuple[str, str]], float] = {}

    def _observe(self, _options: object) -> list["metrics.Observation"]:
        from opentelemetry.metrics import Observation

        return [Observation(value, dict(sorted(attributes))) for attributes, value in list(self._values.items())]


class EventCounter(ObservedInstrument):
    """Far quicker than OpenTelemetry's own counter, which checks its attributes. Call it on the event loop."""

    def register(self, meter: "metrics.Meter") -> None:
        meter.create_observable_counter(self.name, [self._observe], self.unit, self.description)

    def add(self, amount: int, attributes: _Attributes = None) -> None:
        key = frozenset(attributes.items() if attributes else ())
        self._values[key] = self._values.get(key, 0) + amount


class DurationHistogram(Instrument):
    _histogram: "metrics.Histogram | None" = None

    def register(self, meter: "metrics.Meter") -> None:
        self._histogram = meter.create_histogram(
            self.name, self.unit, self.description, explicit_bucket_boundaries_advisory=_SECONDS
        )

    def record(self, seconds: float, attributes: _Attributes = None) -> None:
        if self._histogram:
            self._histogram.record(seconds, attributes)


class MeasuredGauge(ObservedInstrument):
    """A gauge that keeps its last values, because they take a query and a collector cannot wait for one."""

    def register(self, meter: "metrics.Meter") -> None:
        meter.create_observable_gauge(self.name, [self._observe], self.unit, self.description)

    def set(self, value: float | None, **attributes: str) -> None:
        """None says that it could not be measured. It is then absent, since an old value would mislead."""
        if value is None:
            self._values.pop(frozenset(attributes.items()), None)
        else:
            self._values[frozenset(attributes.items())] = value


outbox_age = MeasuredGauge("runjury.outbox.age", "s", "Age of the oldest unsent event.")
outbox_events = MeasuredGauge("runjury.outbox.events", "{event}", "Events that wait to be sent.")
dead_letters = MeasuredGauge("runjury.dead_letters", "{record}", "Records that could not be handled.")
jobs_waiting = MeasuredGauge("runjury.jobs.waiting", "{job}", "Jobs that are due and that no worker has taken.")
writes_refused = MeasuredGauge("runjury.database.writes_refused", "{state}", "1 while the database refuses writes.")
consumer_lag = MeasuredGauge("runjury.consumer.lag", "{record}", "Unhandled records in this process's partitions.")

events_handled = EventCounter("runjury.events.handled", "{event}", "Records that a consumer has handled.")
judge_calls = EventCounter("runjury.judge.calls", "{call}", "Questions to a judge model.")
guarded_turns = EventCounter("runjury.guarded_turns", "{turn}", "Turns of the chat route.")
overload_refusals = EventCounter("runjury.overload_refusals", "{refusal}", "Work turned away for lack of room.")

guard_overhead = DurationHistogram("runjury.guard.overhead", "s", "Time that a guarded turn takes beyond its agent's.")
request_duration = DurationHistogram("runjury.request.duration", "s", "Time until a reply begins.")
