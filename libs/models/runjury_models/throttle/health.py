"""Whether a model or a service is worth waiting for."""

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

    def lose_call(self) -> None:
        self.lost += 1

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
