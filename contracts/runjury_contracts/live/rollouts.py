"""Publishing a version to a share of the chat traffic, and the verdict on a candidate."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from runjury_base.documents import Count, Record, Share, Spec
from runjury_contracts.agents.agents import AgentSpec

Unit = Literal["thread", "user"]
Compared = Literal["version", "release"]
Verdict = Literal["promote", "roll_back", "wait"]
Ending = Literal["promoted", "rolled_back"]
Margin = Annotated[float, Field(gt=0, le=0.5)]
TrafficShare = Annotated[Share, Field(gt=0, lt=1)]

DEFAULT_MARGIN = 0.02


class RolloutSpec(Spec):
    version: Count | None = None
    """The candidate: a published version, or for an admin a draft."""
    content: AgentSpec | None = None
    """In place of `version`: the agent as it is to be, which is saved as a new version."""
    share: TrafficShare = 0.1
    """Of the threads or users, those that get the candidate."""
    sticky: Unit = "thread"
    """What keeps its version. A request that names only the other goes by that."""
    automatic: bool = False
    """Whether the verdict promotes or rolls back the candidate."""
    margin: Margin = DEFAULT_MARGIN
    """How much lower a pass rate may be for `promote`. 0.02 is 2 points."""

    @model_validator(mode="after")
    def _one_candidate(self) -> Self:
        if (self.version is None) == (self.content is None):
            raise ValueError("give either `version` or `content`")
        return self


class RolloutChange(Spec):
    share: TrafficShare
    """Raising it keeps the candidate's threads or users, and adds some of the stable version's."""


class Rollout(Record):
    id: str
    agent: str
    stable: int
    candidate: int
    share: float
    sticky: Unit
    automatic: bool
    margin: float
    status: Literal["under_way"] | Ending = "under_way"
    started_at: datetime
    ended_at: datetime | None = None
    reason: str | None = None
    """The verdict's, if that ended it. Null if it was ended by hand."""


class Counts(Record):
    passed: int
    failed: int
    undecided: int
    pass_rate: float | None


class Measure(Record):
    """A live check, or all turns held to having no error or no thumbs-down."""

    name: str
    kind: Literal["check", "errors", "feedback"]
    change: Literal["added", "changed", "dropped"] | None = None
    """What the candidate did to the check."""
    standing: Literal["worse", "no_worse", "unknown"]
    """`no_worse` is within the margin."""
    stable: Counts
    candidate: Counts
    difference: float | None = None
    """The candidate's pass rate less the stable one's, with each thread or user weighing the same."""
    low: float | None = None
    """The difference is at least this, even if all undecided outcomes go against the candidate."""
    high: float | None = None
    """The difference is at most this."""


class Side(Record):
    name: str
    """The version's number, or the release."""
    turns: int
    units: int
    """Its threads or users."""


class RolloutVerdict(Record):
    verdict: Verdict
    reason: str
    agent: str
    by: Compared
    unit: Unit
    margin: float
    rollout: str | None = None
    """The id of the rollout whose turns were compared, if the two versions have had one."""
    since: datetime | None = None
    """With `until`, the time that was compared. Null if the two have not served together."""
    until: datetime | None = None
    stable: Side
    candidate: Side
    measures: list[Measure]
