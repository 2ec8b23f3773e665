"""Finds the rate at which a provider takes calls, from which of them it refuses."""

import math
from bisect import bisect_left, bisect_right
from contextlib import suppress

REMEMBERED_SECONDS = 120
"""Twice the longest window over which providers count, other than a day."""
_REMEMBERED_STARTS = 2048
_SHORTEST_PAUSE = 0.05
_LONGEST_PAUSE = 20
_FASTEST_DOUBLING = 14
_SLOWEST_DOUBLING = 150
_CUT = 0.93
_CALLS_AFTER_A_GOOD_CUT = 15
_MOST_FUTILE_CUTS = 5


class RateLimit:
    """One provider's rate limit. Calls go unhindered until one is refused. Then all pause, and go on evenly spaced.

    Providers count in fixed windows, sliding windows or buckets, and some count the calls that they refuse. What
    all of them show is how many calls they took in the time until they took the next, so the rate starts from
    that. It then rises, slowly at first, until there is another refusal or it no longer holds anything back.

    A closure is a series of refusals with no call taken between them. Times are seconds on any one clock.
    """

    def __init__(self) -> None:
        self.resumes_at = -math.inf
        self._taken: list[float] = []
        """When each call started that has not been refused."""
        self._last_start = -math.inf
        self._rate = math.inf
        self._doubling = 1.0
        self._refused_at = -math.inf
        self._closed_at = -math.inf
        self._refused_rate = math.inf
        self._futile_cuts = 0
        self._is_blind = False
        """Whether the provider had taken no call to measure it by."""

    @property
    def due(self) -> float:
        """When the next call may start."""
        return max(self.resumes_at, self._last_start + 1 / self.rate_at(self._last_start))

    def rate_at(self, moment: float) -> float:
        """Calls a second. Infinite if there is no limit to keep to."""
        doublings = (max(0, moment - self.resumes_at) / self._doubling) ** 4
        return self._rate * 2**doublings if doublings < 10 else math.inf

    def start(self, moment: float) -> None:
        self._last_start = moment
        self._taken.append(moment)
        if len(self._taken) > 2 * _REMEMBERED_STARTS:
            del self._taken[:_REMEMBERED_STARTS]

    def accept(self, started: float) -> None:
        if self._is_blind and started >= self.resumes_at:
            self._is_blind = False
            self._rate = math.inf

    def refuse(self, started: float, now: float, retry_after: float | None) -> None:
        with suppress(ValueError):
            self._taken.remove(started)
        del self._taken[: bisect_left(self._taken, now - REMEMBERED_SECONDS)]
        if started > self._refused_at:
            self._note_closure(started, now)
            self._refused_at = now
        # Otherwise it was under way when another was refused, and only corrects the count.
        pause = retry_after or self._guessed_pause(now)
        self.resumes_at = max(self.resumes_at, now + pause)
        self._slow_down(pause)

    def _note_closure(self, started: float, now: float) -> None:
        taken_since = bisect_left(self._taken, started) - bisect_right(self._taken, self._refused_at)
        rate = self.rate_at(started)
        if taken_since or rate == math.inf:
            helped = taken_since >= _CALLS_AFTER_A_GOOD_CUT
            self._futile_cuts = 0 if helped else self._futile_cuts % _MOST_FUTILE_CUTS + 1
            self._closed_at = now
            self._refused_rate = rate

    def _guessed_pause(self, now: float) -> float:
        """It grows with the closure, so that refused calls alone cannot keep a window full."""
        closed_for = now - self._closed_at
        return min(max(_SHORTEST_PAUSE, 1 / self._refused_rate, 0.3 * closed_for), _LONGEST_PAUSE)

    def _slow_down(self, pause: float) -> None:
        self._is_blind = not self._taken
        if self._is_blind:
            self._rate = 1 / pause
            self._doubling = _SLOWEST_DOUBLING
            return
        shown, seconds = self._best_stretch()
        if self._refused_rate == math.inf:
            self._rate = shown
            # A first measure may be far too low, as when a burst has met a provider that wants its calls spaced.
            self._doubling = min(4 * seconds, _SLOWEST_DOUBLING)
            return
        if self._futile_cuts == _MOST_FUTILE_CUTS:
            # These refusals may have nothing to do with our rate, or be the work of another process.
            self._rate = 3 * shown
        elif self._futile_cuts:
            self._rate = min(_CUT * self._refused_rate, 1.5 * shown, math.sqrt(self._refused_rate * shown))
        else:
            self._rate = min(_CUT * self._refused_rate, 1.25 * shown)
        # The more a refusal costs, the longer until the next is risked.
        self._doubling = min(max(60 * pause, _FASTEST_DOUBLING), _SLOWEST_DOUBLING)

    def _best_stretch(self) -> tuple[float, float]:
        """The highest rate of taken calls from any moment until calls resume, and the seconds that it lasted."""
        spans = (max(self.resumes_at - moment, 1e-3) for moment in reversed(self._taken))
        return max((calls / span, span) for calls, span in enumerate(spans, 1))
