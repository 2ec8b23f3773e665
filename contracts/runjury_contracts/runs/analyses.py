"""Loss analysis: failures of runs or of real traffic, each given a pattern, and grouped into clusters."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from runjury_base.documents import Count, Identifier, Label, Record, Share, Spec
from runjury_base.usage import Usage
from runjury_checks.transcripts import TranscriptTurn
from runjury_contracts.agents.models import PinnedModel
from runjury_contracts.live.backtests import PastTime
from runjury_contracts.runs.runs import Run, RunStatus
from runjury_contracts.turns.feedback import Feedback
from runjury_contracts.turns.outcomes import Outcome, Subject

FOR_ADMINS = "This may quote a withheld answer, so only a key that may manage can read it."


class FailedTurn(Record):
    subject: Subject
    turn: TranscriptTurn
    """As the caller got it, so with no withheld answer."""
    outcomes: list[Outcome]
    """The failed ones alone. An undecided outcome is no failure."""
    withheld: bool
    """An answer was withheld. Reasons and parts may quote it, so only a key that may manage can be shown them."""
    truncated: bool = False
    """The turn was recorded cut."""
    thumbs_down: Feedback | None = None
    """A real turn that has one is a failure, even if it has no failed outcome."""


Taxonomy = Literal["task_success", "tool_use"]
Culprit = Literal["prompt", "tool_configuration", "data"]
UNCLASSIFIED = "unclassified"


class AnalysisRequest(Spec):
    run: Label | None = None
    """The id of a finished run."""
    agent: Label | None = None
    """Instead of `run`: the agent whose live failures are analysed."""
    since: PastTime | None = None
    """With `agent`. By default, 7 days before `until`."""
    until: PastTime | None = None
    """With `agent`. By default, and at the latest, now."""
    judge_model: Identifier | None = None
    """By default, the model that failed the check, or else the one that would judge the agent."""
    rules_only: bool = False
    """Ask no judge. What no rule explains is unclassified."""
    embedding_model: Identifier | None = None
    """A model with an `/embeddings` route. Without it, the embeddings are computed locally."""
    similarity: Share = 0.4
    """How alike the members of a cluster are on average, from 0 for unrelated texts to 1 for the same text."""
    max_failures: Annotated[Count, Field(le=200_000)] = 10_000
    """The most that are analysed: the first of a run, or the newest of a period."""
    key: Label | None = None
    """For a person: the id of the key to charge. For a run, by default its evaluation's `run_as`, or its own key."""

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if (self.run is None) == (self.agent is None):
            raise ValueError("needs either run or agent")
        if self.run and (self.since or self.until):
            raise ValueError("since and until go with agent, not with run")
        if self.rules_only and self.judge_model:
            raise ValueError("`rules_only` asks no judge, so it cannot have a `judge_model`")
        return self


class Member(Record):
    """A failure, and the place where one of its patterns showed. Positions count from 0, repeats from 1."""

    reason: str
    by: Literal["rule", "judge"] | None = None
    """Null when it is unclassified."""
    judge_model: str | None = None
    """The model that was asked, if any."""
    main: bool = True
    """Whether this is the failure's main cause, and not a further mistake in it."""
    checks: list[str]
    """The names of the checks that failed, and `thumbs-down` if the user gave one."""
    thread: str
    turn_id: str
    """Where it happened, which may be before the turn that failed. `/v1/turns` has the whole of it."""
    failed_turn_id: str | None = None
    """The turn that failed, if that is another one."""
    message: str | None = None
    """The start of what the user said in that turn."""
    call: int | None = None
    """The position among that turn's `tool_calls`. Null when no call is to blame."""
    tool: str | None = None
    arguments: str | None = None
    """The start of that call's, as text."""
    title: str | None = None
    """This and the following fields place the turn in a run."""
    scenario: int | None = None
    repeat: int | None = None
    step: int | None = None


class PatternCount(Record):
    taxonomy: Taxonomy
    pattern: str
    """One of the taxonomy's, or `unclassified`."""
    category: str | None = None
    """This and the following fields are null for `unclassified`."""
    description: str | None = None
    look_at: Culprit | None = None
    advice: str | None = None
    count: int
    """Failures. One that has several patterns counts under each."""


class Cluster(PatternCount):
    id: int
    """From 1, for the largest."""
    name: str
    """The words of its most typical member."""
    tools: list[str] = []
    """The few that its members point at most."""
    examples: list[Member]
    """The most typical few."""


class AnalysisSummary(Record):
    id: str
    status: RunStatus
    reason: str | None = None
    """Why it failed."""
    agent: str
    run: str | None = None
    draft: bool = False
    """Its run measured a draft, so only people see it."""
    since: datetime | None = None
    until: datetime | None = None
    key: str
    """The id of the key that its calls are charged to."""
    failures: int = 0
    """Found so far. The failed checks of one step that share a taxonomy are one failure."""
    examined: int = 0
    unclassified: int = 0
    grouped_by: Literal["meaning", "tool"] | None = None
    """Within a pattern. It is `tool` when there were no embeddings, and null until the analysis has completed."""
    embedding_model: str | None = None
    """The name of the model whose embeddings were used."""
    notes: list[str] = []
    """What a reader should know: why it was not grouped by meaning, or that failures were left out."""
    judge_usage: Usage = Usage()
    embedding_usage: Usage = Usage()
    queued_at: datetime
    finished_at: datetime | None = None


class Analysis(AnalysisSummary):
    """Only a completed one has patterns and clusters."""

    patterns: list[PatternCount] = []
    """Largest first."""
    unanswered: int = 0
    """Those of the unclassified failures on which the judge gave no usable answer. A new analysis asks again."""
    cluster_count: int = 0
    clusters: list[Cluster] = []
    """The 50 largest, largest first."""


class RunOrigins(Record):
    """What the orchestrator tells the judge about a run that is to be analysed."""

    run: Run
    evaluation_id: str
    key: str
    """The one that pays, unless another is named."""
    judge: PinnedModel | None = None
    named_judges: dict[str, PinnedModel] = {}
    private_models: dict[str, PinnedModel] | None = None
    """Of a private run, by identifier, while they are kept and the caller may use them."""


class FailedStep(FailedTurn):
    """A step of a run, or with `subject.whole` a conversation. `turn` is then the last of it."""

    title: str | None = None
    about: dict[str, str] = {}
    """By the id of an outcome, what its check looked for."""
