"""What a run's scenarios say taken together, and how two runs differ. Rates are from 0 to 1."""

from typing import Annotated, Literal

from pydantic import AfterValidator

from runjury_base.documents import Record
from runjury_checks.transcripts import ToolCall

Conclusion = Literal["worse", "better", "no_significant_change", "too_few_cases", "nothing_paired"]
BaselineScenario = tuple[int, int] | tuple[int, int, list[str]]


def _possible(plays: BaselineScenario) -> BaselineScenario:
    passed, played = plays[:2]
    if not (0 <= passed <= played and 0 < played <= _MOST_PLAYS):
        raise ValueError(f"must be [passed, played], with 1 to {_MOST_PLAYS:,} played and no more passed")
    return plays


_MOST_PLAYS = 1000
BaselineCounts = dict[str, Annotated[BaselineScenario, AfterValidator(_possible)]]
"""By fingerprint, how many of a scenario's plays passed, and how many were decided.

For one that failed, the keys of the steps and checks that did not may follow.
"""


class Interval(Record):
    low: float
    high: float


class FlakyScenario(Record):
    id: str
    title: str
    passed: int
    played: int


class Statistics(Record):
    """A play that is undecided or unfinished counts as not passed."""

    scenarios: int
    repeats: int
    unfinished: int
    """Plays whose result is not known."""
    pass_rate: float
    """The mean over scenarios of the share of their plays that passed."""
    interval: Interval
    """95%, for `pass_rate`, with the scenario as the unit."""
    pass_hat_k: dict[int, float]
    """pass^k by k: the chance that k plays of a scenario all pass."""
    pass_at_k: dict[int, float]
    """pass@k by k: the chance that at least one of k plays passes."""
    flaky: list[FlakyScenario]
    """Those that passed in one play and did not in another."""


class Showing(Record):
    """How a scenario did in one run, with its answer from one play."""

    passed: int
    played: int
    answer: str | None = None
    tool_calls: list[ToolCall] = []
    reason: str | None = None
    """Why that play did not pass."""


class Change(Record):
    title: str
    fingerprint: str
    position: int | None = None
    """The scenario's in the later run, from 0."""
    step: int | None
    """The first step that did not pass, from 1. Null for the whole conversation: the answers are then the last."""
    message: str
    before: Showing
    after: Showing
    new_faults: list[str] = []
    """For a scenario that failed before too: the checks or steps that passed there and fail now."""
    replays: int = 0
    """How many further plays of it were decided. All failed, but for the last of a cleared one."""
    confirmed: bool = False
    """It broke, and has failed too often in a row for chance."""


class LeftOut(Record):
    """A run's scenarios that are in no pair, by cause."""

    changed: int = 0
    """The other run has one with this title that asks or checks something else."""
    unmatched: int = 0
    """The other run has none like it."""
    unfinished: int = 0
    """Both have it, and one of them finished no play of it."""
    outage: int = 0
    """Both have it, and in one of them an outage left no play of it decided."""


class ComparedRun(Record):
    id: str
    evaluation: str
    evaluation_version: int
    agent: str
    agent_version: int
    model: str | None = None
    release: str | None = None
    draft: bool = False
    """It measured a draft of the evaluation or of the agent."""
    status: str
    repeats: int
    pass_rate: float | None
    """Over the paired scenarios."""
    left_out: LeftOut


class ChangeCounts(Record):
    broke: int = 0
    fixed: int = 0
    worsened: int = 0
    improved: int = 0
    cleared: int = 0
    new_failures: int = 0


class Comparison(Record):
    before: ComparedRun
    after: ComparedRun
    conclusion: Conclusion
    p_value: float | None
    """Of the exact paired test, two-sided. Null when nothing is paired."""
    paired: int
    counts: ChangeCounts = ChangeCounts()
    """Of all changes, even where a limit has cut the lists."""
    broke: list[Change]
    """Always passed, and now never does. One that mostly passed is here once its break is confirmed.

    So is one that failed before, and has `new_faults`.
    """
    fixed: list[Change]
    """Never passed, and now always does."""
    worsened: list[Change]
    """Passes less often. Only with repeats."""
    improved: list[Change]
    """Passes more often. Only with repeats."""
    cleared: list[Change] = []
    """Seemed to have broken, and then passed a replay."""
    new_failures: list[Change] = []
    """Does not pass, and the baseline has no result for it: it is new or edited, or was not decided there."""
