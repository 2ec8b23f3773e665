"""Notices when a judge of live traffic has been unavailable for long."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from runjury_contracts.events.events import JudgementRequested, JudgeUnavailable
from runjury_contracts.live.notifications import JudgeOutage
from runjury_contracts.turns.outcomes import Outcome

QUIET = timedelta(minutes=1)
"""The least time between two events about one outage. Alerting decides how often people are told."""


@dataclass
class _Outage:
    since: datetime
    announce_at: datetime


class OutageTracker:
    """Times the outages that this process sees. After a restart, an outage is timed anew."""

    def __init__(self, announce_after: timedelta) -> None:
        self._announce_after = announce_after
        self._ongoing: dict[tuple[str, str], _Outage] = {}

    def observe(
        self, request: JudgementRequested, outcomes: Sequence[Outcome], asked_at: datetime, now: datetime
    ) -> list[JudgeUnavailable]:
        """Take in an attempt at the request, and return what is to be announced."""
        announced = []
        for planned, outcome in zip(request.data.checks, outcomes, strict=True):
            judge = planned.judge.identifier if planned.judge else None
            about = JudgeOutage(judge=judge, agent=request.about.agent, check=outcome.name)
            key = (request.organization, about.culprit)
            if outcome.status in ("passed", "failed"):
                self._ongoing.pop(key, None)
            elif outcome.outage:
                outage = self._ongoing.setdefault(key, _Outage(asked_at, asked_at + self._announce_after))
                if now >= outage.announce_at:
                    outage.announce_at = now + QUIET
                    timed = about.model_copy(update={"since": outage.since})
                    announced.append(JudgeUnavailable.after(request, "judge", timed))
        return announced
