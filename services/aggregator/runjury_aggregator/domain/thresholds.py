"""Whether too many of a check's last outcomes did not pass."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from fractions import Fraction
from functools import lru_cache

from runjury_contracts.live import Alert
from runjury_contracts.outcomes import Outcome, Subject
from runjury_contracts.rates import Breach

FRESH = timedelta(hours=1)
"""An older turn is neither tested nor remembered, so a backfill cannot make the next fresh turn alert."""
QUIET = timedelta(minutes=1)
"""Between two announcements for a check. The once-a-day rule is alerting's: it alone knows when people were told."""
LONGEST = 1000
"""The largest `over_last`."""

_PASSED, _FAILED, _UNDECIDED = "p", "f", "u"
_LETTERS = {"passed": _PASSED, "failed": _FAILED}


@lru_cache(maxsize=1024)
def failures_needed(share: float, over_last: int) -> int:
    # The share as it was written: in binary floating point, 0.07 * 100 is more than 7.
    return math.ceil(Fraction(repr(share)) * over_last)


@dataclass
class History:
    """One check of one agent, across versions. It is kept even without an alert, since a later version may add one."""

    recent: str = ""
    """A letter for each outcome, oldest first."""
    announced_at: datetime | None = None

    def observe(self, subject: Subject, outcome: Outcome, now: datetime) -> Breach | None:
        """Remember the outcome, and return the breach if there is one to announce."""
        self.recent = self.recent[1 - LONGEST :] + _LETTERS.get(outcome.status, _UNDECIDED)
        alert = outcome.alert
        if alert is None or (self.announced_at and now - self.announced_at < QUIET) or not self._breaches(alert):
            return None
        self.announced_at = now
        return Breach(
            agent=subject.agent,
            agent_version=subject.agent_version,
            check=outcome.name,
            failed=self.recent.count(_FAILED, -alert.over_last),
            undecided=self.recent.count(_UNDECIDED, -alert.over_last),
            over_last=alert.over_last,
            failure_share=alert.failure_share,
        )

    def _breaches(self, alert: Alert) -> bool:
        last = alert.over_last
        not_passed = last - self.recent.count(_PASSED, -last)
        return len(self.recent) >= last and not_passed >= failures_needed(alert.failure_share, last)
