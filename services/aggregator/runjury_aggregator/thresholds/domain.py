"""Whether too many of a check's last outcomes did not pass."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from fractions import Fraction
from functools import lru_cache

from runjury_contracts.live.checks import Alert
from runjury_contracts.live.notifications import JudgeOutage
from runjury_contracts.live.rates import Breach
from runjury_contracts.turns.outcomes import Outcome, Subject
from runjury_contracts.turns.packed import PassedRule
from runjury_contracts.turns.turns import Turn

FRESH = timedelta(hours=1)
"""A published turn that is more than this behind its agent's newest is a backfill, and is left out."""
QUIET = timedelta(minutes=1)
"""The least time between two events about a check. Alerting, which knows when people were told, makes it a day."""
LONGEST = 1000
"""How many outcomes a history keeps, which is the largest `over_last` of an alert."""

_PASSED = "p"
_FAILED = "f"
_UNDECIDED = "u"
_OUTAGE = "o"
_LETTERS = {"passed": _PASSED, "failed": _FAILED}


@lru_cache(maxsize=1024)
def failures_needed(share: float, over_last: int) -> int:
    # The share as it was written: in binary floating point, 0.07 * 100 is more than 7.
    return math.ceil(Fraction(repr(share)) * over_last)


@dataclass
class CheckHistory:
    """The last outcomes of one agent's check. Kept even without an alert, since a later version may add one."""

    recent: str = ""
    """A letter for each outcome, oldest first."""
    announced_at: datetime | None = None
    first_version: int = 1
    """Lower versions are a deleted agent's, whose late outcomes do not belong here."""
    highest_version: int = 0
    """Of those that are known to be this agent's."""

    def meet(self, version: int, first_version: int) -> None:
        """The history begins afresh if the version is of a new agent with the same identifier."""
        if 0 < self.highest_version < first_version:
            self.recent = ""
            self.announced_at = None
        self.first_version = max(self.first_version, first_version)
        self.highest_version = max(self.highest_version, version)

    def forget(self, outcome: Outcome | PassedRule) -> None:
        """Makes room for its correction. Outcomes have no names here, so the latest that is like it goes."""
        before, _, after = self.recent.rpartition(_letter_of(outcome))
        self.recent = before + after

    def observe(
        self, turn: Turn | Subject, outcome: Outcome | PassedRule, now: datetime
    ) -> Breach | JudgeOutage | None:
        """Remember the outcome, and return what there is to announce.

        Outcomes that a judge's outage left undecided do not count against the agent. If they make up the share,
        it is the outage that is announced.
        """
        letter = _letter_of(outcome)
        self.recent = self.recent[1 - LONGEST :] + letter
        alert = outcome.alert
        if alert is None or (self.announced_at and now - self.announced_at < QUIET):
            return None
        counted = self.recent if letter == _OUTAGE else self.recent.replace(_OUTAGE, "")
        if not _breaches(counted, alert):
            return None
        self.announced_at = now
        if isinstance(outcome, Outcome) and outcome.outage:
            judge = outcome.judge.model if outcome.judge else None
            return JudgeOutage(judge=judge, agent=turn.agent, check=outcome.name)
        return Breach(
            agent=turn.agent,
            agent_version=turn.agent_version,
            first_version=self.first_version,
            check=outcome.name,
            failed=counted.count(_FAILED, -alert.over_last),
            undecided=counted.count(_UNDECIDED, -alert.over_last),
            over_last=alert.over_last,
            failure_share=alert.failure_share,
        )


def _letter_of(outcome: Outcome | PassedRule) -> str:
    if isinstance(outcome, PassedRule):
        return _PASSED
    return _OUTAGE if outcome.outage else _LETTERS.get(outcome.status, _UNDECIDED)


def _breaches(letters: str, alert: Alert) -> bool:
    last = alert.over_last
    not_passed = last - letters.count(_PASSED, -last)
    return len(letters) >= last and not_passed >= failures_needed(alert.failure_share, last)
