"""A streamed chat completion, read as its bytes arrive."""

from runjury_base.limits import Limits
from runjury_contracts.agents.models import Connection
from runjury_models.completion import Completion, CompletionBuilder, Delta
from runjury_models.failures import AttemptFailed
from runjury_models.sse import Event, EventReader


class CompletionStream:
    """Each method raises AttemptFailed: a stream that reports an error or stops early never gives a completion."""

    def __init__(self, limits: Limits) -> None:
        self.done = False
        self._events = EventReader()
        self._builder = CompletionBuilder(limits)

    def feed(self, chunk: bytes) -> list[Delta]:
        """The text that this chunk completes."""
        return [delta for event in self._events.feed(chunk) if (delta := self._read(event))]

    def flush(self) -> list[Delta]:
        """At the end: the text of a last event that the server did not close."""
        return [delta for event in self._events.close() if (delta := self._read(event))]

    def close(self, connection: Connection) -> Completion:
        self.flush()
        if not (self.done or self._builder.finish_reason):
            raise AttemptFailed("the stream ended before the answer was complete", repeat="if_repeatable")
        return self._builder.build(connection)

    def _read(self, event: Event) -> Delta | None:
        data = event.data.strip()
        self.done = self.done or data == "[DONE]"
        if self.done or event.name == "ping":
            return None
        if event.name == "error":
            if data.startswith("{"):
                self._builder.add(data, streamed=True)
            raise AttemptFailed("the model reported an error", data, repeat="if_repeatable")
        return self._builder.add(data, streamed=True) if data else None
