"""What a notice says, and when one is due."""

from datetime import datetime, timedelta

from runjury_contracts.ids import new_id
from runjury_contracts.notifications import Notice
from runjury_contracts.rates import Breach

ONCE_IN = timedelta(hours=24)
PAUSES = (2, 5, 15, 60, 300, 900, 1800, 3600, 7200)
"""The seconds before each further attempt at a delivery: close to four hours in all."""


class NotDelivered(Exception):
    """The message is in our own words, so it holds no secret and may be shown to the organization."""

    def __init__(self, reason: str, *, may_pass: bool) -> None:
        super().__init__(reason)
        self.may_pass = may_pass


def is_due(told_at: datetime | None, breached_at: datetime, now: datetime) -> bool:
    """The breach itself must be a day later too, so that an old event that is delivered again tells nobody twice."""
    return told_at is None or min(breached_at, now) - told_at >= ONCE_IN


def pause_after(attempts: int, failure: NotDelivered) -> float | None:
    """None if there is to be no further attempt."""
    return PAUSES[attempts - 1] if failure.may_pass and attempts <= len(PAUSES) else None


def failing_check(organization: str, breach: Breach, public_url: str | None) -> Notice:
    text = (
        f"The live check {breach.check} of the agent {breach.agent} (version {breach.agent_version})"
        f" did not pass in {breach.failed + breach.undecided} of its last {breach.over_last} outcomes:"
        f" {breach.failed} failed and {breach.undecided} undecided."
        f" It is set to alert at {breach.failure_share * 100:g}%.\n\n"
        f"Organization: {organization}\n"
        f"Console: {(public_url or '').rstrip('/')}/agents/{breach.agent}\n\n"
        "There will be no other notice about this check for 24 hours."
    )
    title = f"Live check failing: {breach.check} on {breach.agent}"
    return Notice(
        id=new_id("NTC"), kind="live_check_failing", title=title, text=text, agent=breach.agent, check=breach.check
    )


def trial(organization: str) -> Notice:
    text = f"Runjury's notices for the organization {organization} reach this destination. Nothing is wrong."
    return Notice(id=new_id("NTC"), kind="test", title="Test notice", text=text)
