"""How live checks fare on real traffic."""

from datetime import datetime, timedelta
from operator import not_
from typing import Literal, Self

from pydantic import Field

from runjury_base.documents import Record

Window = Literal["24h", "7d", "30d"]
WINDOWS: dict[Window, timedelta] = {"24h": timedelta(hours=24), "7d": timedelta(days=7), "30d": timedelta(days=30)}
Interval = Literal["hour", "day"]


class CheckRate(Record):
    name: str
    passed: int
    failed: int
    undecided: int
    pass_rate: float | None
    """passed ÷ (passed + failed), from 0 to 1. Null while nothing has been decided."""


class FeedbackRate(Record):
    """How many real turns have each rating."""

    up: int = 0
    down: int = 0
    up_rate: float | None = None
    """up ÷ (up + down), from 0 to 1. Null while no turn has feedback."""

    @classmethod
    def of(cls, up: int, down: int) -> Self:
        return cls(up=up, down=down, up_rate=up / (up + down) if up + down else None)


class FeedbackPoint(FeedbackRate):
    start: datetime
    """Of the hour or the day in which the turns were taken, in UTC."""
    agent_version: int
    release: str | None


class CorrectedRate(Record):
    """The share of a review's turns that people would pass, from their marks and the judge's verdicts on all."""

    review: str
    since: datetime
    """With `until` and `agent_versions`, the turns that it is about."""
    until: datetime
    agent_versions: list[int]
    rate: float
    interval: tuple[float, float]
    """At 95%."""
    judge_rate: float
    """The share of the same turns that the judge passed."""
    marks: int
    skipped: int
    marks_to_halve: int | None
    """About how many more would halve the interval. Null if marking all that is left would not."""


class WindowRate(CheckRate):
    removed: bool = Field(False, exclude_if=not_)
    """The newest version has no such check, so these figures say nothing of the turns that it takes."""


class ReviewedRate(WindowRate):
    corrected: CorrectedRate | None = Field(None, exclude_if=lambda corrected: corrected is None)
    """From the newest review with enough marks that ends in the window, of the check as it is now worded."""


class TrendPoint(CheckRate):
    start: datetime
    """Of the hour or the day, in UTC."""
    agent_version: int
    release: str | None
    mean_score: float | None
    """Over the outcomes that have a score."""


class CheckRates(Record):
    agent: str
    window: Window
    turns: int = 0
    erred: int = 0
    """Of the turns, those that ended in an error, so that no check read an answer."""
    checks: list[ReviewedRate]
    feedback: FeedbackRate = FeedbackRate()
    trend: list[TrendPoint] = Field([], exclude_if=not_)
    """If it was asked for: what `checks` sums, by version and by the hour for 24 hours, or else by the day."""
    feedback_trend: list[FeedbackPoint] = Field([], exclude_if=not_)
    """Likewise for `feedback`."""


class AgentTraffic(Record):
    agent: str
    turns: int
    erred: int = 0
    """Of the turns, those that ended in an error."""
    live_checks: list[str]
    """The names of the newest version's."""


class Traffic(Record):
    window: Window
    agents: list[AgentTraffic]
    """Busiest first."""
    unchecked: list[str]
    """The agents that have turns in the window, and no live check."""


class AgentRates(AgentTraffic):
    checks: list[WindowRate]
    """The newest version's in its order, then any others that have outcomes."""
    feedback: FeedbackRate = FeedbackRate()


class LiveRates(Record):
    window: Window
    agents: list[AgentRates]
    """Busiest first."""


class TurnCount(Record):
    turns: int


class Breach(Record):
    """It holds no conversation text, since it ends up in mail and chat."""

    agent: str
    agent_version: int
    first_version: int = Field(1, exclude_if=lambda number: number == 1)
    """Tells the agent from a deleted one that had its identifier."""
    check: str
    failed: int
    """This and `undecided` are counted among the last `over_last` outcomes."""
    undecided: int
    over_last: int
    failure_share: float
