"""Backtests: what live checks would have made of an agent's stored turns."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from runjury_base.documents import Count, Label, Record, Spec
from runjury_base.problems import FieldError
from runjury_base.usage import Usage
from runjury_contracts.live.checks import LiveCheck, Mode, Where
from runjury_contracts.runs.runs import RunStatus

PastTime = Annotated[AwareDatetime, Field(ge=datetime(1970, 1, 1, tzinfo=UTC))]


class BacktestRequest(Spec):
    live_checks: list[LiveCheck] | None = None
    """By default, the version's own."""
    version: Count | None = None
    """Whose checks and model are used; by default the newest, and for a person perhaps a draft."""
    model: Label | None = None
    """The model of an agent that names none. It judges the checks that name no judge."""
    since: PastTime | None = None
    """By default, 7 days before `until`."""
    until: PastTime | None = None
    """By default, and at the latest, now."""
    sample_size: Annotated[Count, Field(le=5000)] = 200
    """The most turns that judged and `http` checks read. Other rules read every turn."""
    key: Label | None = None
    """For a person: the id of the key to charge."""


class BacktestPreview(Record):
    agent: str
    agent_version: int
    draft: bool = False
    """That version is a draft, so only people see this."""
    model: str | None = None
    """The one that the request gave, for an agent that names none."""
    tried: bool = False
    """The agent has only drafts and so no real turns. It is the turns that people tried which are read."""
    since: datetime
    until: datetime
    turns: int
    """How many the period held when they were counted."""
    sample_size: int
    """How many of them judged and `http` checks read. 0 without such checks."""
    judge_calls: int
    """One for each sampled turn and judged check, or two if that writes rubrics or claims. Retries are extra."""
    warnings: list[FieldError] = []


class Blocks(Record):
    of: int = 0
    """The turns that these checks read."""
    failed: int = 0
    """Those in which one of them failed."""
    undecided: int = 0
    """Those in which none failed, but one was undecided and did not have `on_error: allow`. They are blocked too."""


class Blocked(Record):
    share: float | None = None
    """Of the turns read, from 0 to 1. Null while nothing can be said."""
    interval: tuple[float, float] | None = None
    """Given when the share is estimated from a sample: where the true share lies, with 95% confidence."""
    by_rules: Blocks = Blocks()
    """Among all turns."""
    by_judges: Blocks = Blocks()
    """Among the sampled turns that the rules let through."""
    unreadable: int = 0
    """Turns whose message or answer is missing or was cut. Checks of that text are undecided, and block nothing."""


class Example(Record):
    turn: str
    """The id under which `/v1/turns` has its text."""
    time: datetime
    status: Literal["failed", "undecided"]
    reason: str | None
    score: float | None = None


class CheckResult(Record):
    name: str
    kind: str
    where: Where
    mode: Mode
    sampled: bool
    """Whether it read only the sample."""
    passed: int = 0
    failed: int = 0
    undecided: int = 0
    examples: list[Example] = []
    """The newest few of each status."""


class BacktestSummary(BacktestPreview):
    id: str
    status: RunStatus
    reason: str | None = None
    """Why it failed."""
    key: str
    """The id of the key that its judge calls are charged to."""
    queued_at: datetime
    finished_at: datetime | None = None
    blocked: Blocked
    """So far. Only a completed backtest has read the whole period."""
    judge_usage: Usage


class Backtest(BacktestSummary):
    checks: list[CheckResult]
