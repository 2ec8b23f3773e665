"""How live checks fare on real traffic."""

from datetime import datetime, timedelta
from typing import Literal, Self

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


class CheckRates(Record):
    agent: str
    window: Window
    checks: list[CheckRate]
    feedback: FeedbackRate = FeedbackRate()


class TrendPoint(CheckRate):
    start: datetime
    """Of the hour or the day, in UTC."""
    agent_version: int
    release: str | None
    mean_score: float | None
    """Over the outcomes that have a score."""


class AgentTraffic(Record):
    agent: str
    turns: int
    live_checks: list[str]
    """The names of the newest version's."""


class Traffic(Record):
    window: Window
    agents: list[AgentTraffic]
    """Busiest first."""
    unchecked: list[str]
    """The agents that have turns in the window, and no live check."""


class AgentRates(AgentTraffic):
    checks: list[CheckRate]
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
    check: str
    failed: int
    """This and `undecided` are counted among the last `over_last` outcomes."""
    undecided: int
    over_last: int
    failure_share: float
