"""What calls have shown of a server: whether it is worth waiting for, and how many calls it takes at once."""

import math
from dataclasses import dataclass

from runjury_models.failures import ProviderFault

_LOST_WHEN_DOWN = 3
_TIMEOUTS_WHEN_SILENT = 8
_STALE_SECONDS = 2


@dataclass
class Health:
    """What has come of a connection's calls since the last one that was answered."""

    has_answered: bool = False
    fault: ProviderFault | None = None
    failing_since: float = math.inf
    lost: int = 0
    """Calls that used up their attempts."""
    timeouts: int = 0
    timed_out_at: float = -math.inf

    @property
    def is_down(self) -> bool:
        """Its calls then get one attempt each and wait for nothing, so that a run ends."""
        return self.lost >= _LOST_WHEN_DOWN

    def is_silent(self, now: float, timeout: float) -> bool:
        """Even one attempt each would take a whole timeout, so for that long no call is made."""
        return self.timeouts >= _TIMEOUTS_WHEN_SILENT and now < self.timed_out_at + timeout

    def answer(self) -> None:
        self.has_answered = True
        self._clear()

    def fail(self, fault: ProviderFault, now: float) -> None:
        self.fault = fault
        self.failing_since = min(self.failing_since, now)
        if fault == "timeout":
            self.timeouts += 1
            self.timed_out_at = now

    def give_up(self) -> None:
        self.lost = _LOST_WHEN_DOWN

    def rest(self, seconds: float) -> None:
        """Nobody has called for that long. The next run must find out for itself."""
        if seconds > _STALE_SECONDS:
            self._clear()

    def _clear(self) -> None:
        self.fault = None
        self.failing_since = math.inf
        self.lost = 0
        self.timeouts = 0


@dataclass(eq=False)
class SentRequest:
    """A request to the server, from being sent to its end."""

    started: float
    answers_before: int
    served_from: float | None = None


class ServerLoad:
    """The requests in flight to one server.

    A server that works on a few requests at a time queues the others, and answers in about the order of arrival.
    So a request is taken to be in that queue for as long as answers come and none is to a later request.
    """

    def __init__(self) -> None:
        self.places = math.inf
        self.size = 0
        self._answers = 0
        self._answered_at = -math.inf
        self._fastest = math.inf
        self._queued: dict[SentRequest, None] = {}
        """Oldest first."""

    def join(self, now: float) -> SentRequest:
        request = SentRequest(now, self._answers)
        self._queued[request] = None
        return request

    def leave(self, request: SentRequest) -> None:
        self._queued.pop(request, None)

    def served_from(self, request: SentRequest) -> float:
        """The latest moment at which the server may have begun on it."""
        return max(request.started, self._answered_at) if request.served_from is None else request.served_from

    def answer(self, request: SentRequest, now: float, timeout: float) -> None:
        self._adapt(request, now - request.started, timeout)
        while (oldest := next(iter(self._queued), None)) and oldest.answers_before < request.answers_before:
            oldest.served_from = self.served_from(oldest)
            del self._queued[oldest]
        self._answers += 1
        self._answered_at = now

    def overflow(self) -> None:
        """The server has turned one of them away, so it has room for the others at most."""
        self.places = max(1, min(self.places, self.size - 1))

    def _adapt(self, request: SentRequest, took: float, timeout: float) -> None:
        comfortable = timeout / 4
        self._fastest = min(self._fastest, took)
        if took > timeout and self.served_from(request) - request.started > timeout / 2:
            answered_meanwhile = self._answers - request.answers_before
            self.places = max(1, min(self.places, math.floor(answered_meanwhile * comfortable / took)))
        elif self.size >= self.places and took < max(comfortable, 1.5 * self._fastest):
            self.places += 1
