"""Runs: one agent version played through one evaluation version."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache
from io import BytesIO
from operator import not_
from typing import Any, Literal, Self

from pydantic import Field, SkipValidation

from runjury_base.documents import Count, FilledText, Identifier, Label, Record, Spec
from runjury_base.usage import Usage
from runjury_checks.transcripts import CutOff, ToolCall
from runjury_contracts.agents.resolved import ResolvedAgent
from runjury_contracts.evaluations.evaluations import EvaluationVersion, SavedFrom
from runjury_contracts.evaluations.suites import Suite
from runjury_contracts.evaluations.test_sets import Method, TestSet
from runjury_contracts.runs.statistics import BaselineCounts, Statistics
from runjury_contracts.runs.words import with_model
from runjury_contracts.turns.outcomes import Outcome

RunStatus = Literal["queued", "running", "completed", "failed", "cancelled"]
Verdict = Literal["ok", "warning", "problems"]
Ending = Literal["goal_reached", "out_of_turns", "turn_erred", "user_failed", "unfinished"]
Cause = Literal["changed", "added", "removed"]
Gone = Literal["erased", "expired"]
Standing = Literal["passed", "failed", "unknown"]
"""It is unknown where a run did not pass, and would have if all that an outage left undecided had passed."""
UNFINISHED: tuple[RunStatus, ...] = ("queued", "running")
RECORDED = "recorded"
"""Stands for the agent in a run of conversations that were recorded elsewhere."""
MOST_MODELS = 16
_SCENARIOS_FOLLOW = b',"scenarios":[\n'


class RunRequest(Spec):
    agent: Label | None = None
    """One of the evaluation's agents, as `support` or `support@3`. By default, a run for each."""
    version: Count | None = None
    """Of the evaluation. By default, the newest published one. A person may name a draft, of the agent too."""
    model: Label | None = None
    """The model for an agent that names none."""
    models: list[Label] = Field([], max_length=MOST_MODELS, exclude_if=not_)
    """Instead of `model`, a run for each of these. They are for the agents that name none, or else for all."""
    repeats: Count = 1
    on_behalf_of: Label | None = None
    """Passed to the agent as the user."""
    release: Label | None = None
    """Free text that tells which build of the team's own service was tested, such as a commit."""
    filter: Label | None = None
    """Play only the scenarios whose title contains this, ignoring case. No match is an error on this field."""
    concurrency: Count = 32
    """How many of the run's conversations an orchestrator plays at once."""
    rubrics: dict[str, list[FilledText]] = {}
    """The `rubrics` of a baseline's report, to grade by."""
    baseline: dict[str, BaselineCounts] = Field({}, exclude_if=not_)
    """By agent and then fingerprint, a baseline's `[passed, played]`. What seems to have broken is replayed.

    `AGENT/MODEL` as a key is for the run on that one of the `models`.
    """


class RegradeRequest(Spec):
    version: Count | None = None
    """Of the evaluation, whose checks are used. A person may name a draft.

    By default, the newest published one. For a draft's run it is that draft as it is now, while it is open.
    """
    key: Label | None = None
    """For a person: the id of the key to charge. By default, the evaluation's `run_as`, or else the run's key."""
    checks: list[Method] | None = Field(None, min_length=1)
    """For every step, as a test set's methods, instead of all other checks. By default, the evaluation's newest."""
    judge_model: Identifier | None = None
    """By default the evaluation's, or with `checks` the one that judged the run."""
    suite: SkipValidation[Suite | None] = None
    """Whose checks and models to use. It is not published, and the new run is private."""
    concurrency: Count = 32
    rubrics: dict[str, list[FilledText]] = {}
    """The `rubrics` of a baseline's report, to grade by. They go before those that the run was given."""


class Run(Record):
    id: str
    evaluation: str
    """Its present identifier. A private run keeps the one that its suite had."""
    evaluation_id: str | None = None
    """Stays through a renaming. Null in what the first release wrote."""
    evaluation_version: int
    agent: str
    agent_version: int
    model: str | None = None
    """The model that the request chose for the agent."""
    status: RunStatus
    verdict: Verdict | None = None
    """Only a completed run has one."""
    score: float
    """Passed steps over all steps, in percent, so that half-way it reads as progress."""
    strict_score: float | None = None
    """The score without the steps of conversations that did not pass their own checks. Null if there are none."""
    outages: int = 0
    """Steps and whole conversations that did not pass only because a judge or a provider was down or refused a key."""
    best_score: float | None = None
    """What the strict score would be if those had passed. Only a completed run with outages has one."""
    reason: str | None = None
    """Why a failed run could not proceed."""
    waiting: str | None = None
    """What holds its calls up just now, such as a provider's rate limit. Lists and reports leave it null."""
    min_score: float | None = None
    release: str | None = None
    on_behalf_of: str | None = None
    draft: bool = False
    """It measures a draft of the evaluation or of the agent, so only people see it."""
    evaluation_draft: bool = False
    agent_draft: bool = False
    """These two say which is the draft. With neither, a draft's answers were graded again by a published version."""
    private: bool = False
    """It played a suite that was not published. Its version numbers are those that applying would have given."""
    key: str | None = None
    """The id of the key that it counts against."""
    person: str | None = None
    """The id of the person who started it. Without one, its key or its schedule did."""
    schedule: str | None = None
    """The id of the schedule that started it."""
    regraded_from: str | None = None
    """The run whose answers this one checks again."""
    content: Literal["kept", "partly_erased", Gone] = "kept"
    """What has become of the text of its turns. Counts, score and verdict stay."""
    repeats: int
    replay_count: int = 0
    """Further plays of scenarios that seemed to have broken against a baseline. They move no other figure but usage."""
    steps_total: int
    steps_done: int
    """Steps whose checks have all been decided."""
    steps_passed: int
    queued_at: datetime
    started_at: datetime | None = None
    finished_at: datetime | None = None

    @property
    def agent_label(self) -> str:
        """Tells it from the other runs that were started with it."""
        return with_model(self.agent, self.model)

    @property
    def held_score(self) -> float:
        """What a minimum score is held to."""
        return self.score if self.strict_score is None else self.strict_score

    @property
    def result(self) -> str:
        """One word for a reader: the verdict, `outage` if nothing else kept it from passing, or else the status."""
        return "outage" if self.standing(None) == "unknown" else self.verdict or self.status

    def standing(self, min_score: float | None) -> Standing:
        """How a completed run did: by that minimum, or without one by its verdict."""
        passed = self.verdict in ("ok", "warning") if min_score is None else self.held_score >= min_score
        if passed:
            return "passed"
        needed = 100 if min_score is None else min_score
        return "unknown" if self.best_score is not None and self.best_score >= needed else "failed"


class StartedRuns(Record):
    runs: list[Run]


class Unmatched(Record):
    """A scenario that a re-grading could not pair with stored answers."""

    id: str
    title: str
    cause: Cause
    """A changed or added one is in the run, and does not pass. A removed one is left out."""


class Regrading(StartedRuns):
    unmatched: list[Unmatched] = []


class MessageIndexes(Record):
    """Where a turn of a recorded conversation stands among its messages, counted from 0."""

    message: int | None = None
    """The user's first. Null for a greeting."""
    answer: int
    """The assistant's last."""
    calls: list[int] = []
    """For each tool call, the message that made it."""
    results: list[int | None] = []
    """For each tool call, the message with its result."""


class StepReport(Record):
    message: str
    answer: str | None = None
    cut_off: CutOff | None = None
    """Why the answer is only a beginning, on which nothing passes."""
    tool_calls: list[ToolCall] = []
    duration_ms: int | None = None
    usage: Usage | None = Field(None, exclude_if=not_)
    """The agent's. Left out if nothing was reported."""
    passed: bool | None = None
    """Null while the step is not decided, and so for good when its run stopped first."""
    outage: bool = False
    """It did not pass only because a judge or a provider was down or refused a key."""
    error: str | None = None
    skipped: bool = False
    """No turn was taken, because an earlier one erred, or because a re-grading has no answer for it."""
    blocked_by: list[str] = []
    truncated: bool = False
    gone: Gone | None = None
    """Its content is no longer kept. `[erased]` or `[expired]` stands in the place of each text."""
    turn_id: str | None = None
    outcomes: list[Outcome] = []
    expected: str | None = None
    """The expected answer of a test set's case."""
    metadata: dict[str, str] = {}
    indexes: MessageIndexes | None = None
    """For a conversation that was recorded elsewhere."""
    checks_about: dict[int, str] = {}
    """By position, the start of the `expected` or `pattern` of each check that did not pass."""
    pass_scores: dict[int, float] = Field({}, exclude_if=not_)
    """By position, the lowest score that passes, for each check that has one."""


class SimulationReport(Record):
    goal: str
    ending: Ending | None = None
    """`user_failed` is a fault of the model that plays the user. `unfinished` is a re-grading's missing answers."""


class ScenarioReport(Record):
    id: str
    title: str
    repeat: int
    fingerprint: str | None = None
    """A digest of what is asked and checked, unique in its run. Two runs are compared where it is the same."""
    passed: bool | None = None
    """Whether every step and every required check of its own passed. Null while that is not known."""
    outage: bool = False
    """It did not pass, and only through an outage. A comparison leaves such a play out."""
    outcomes: list[Outcome] = []
    """Of its own checks, which read the whole conversation."""
    checks_about: dict[int, str] = {}
    pass_scores: dict[int, float] = Field({}, exclude_if=not_)
    simulation: SimulationReport | None = None
    """Its steps are then the turns that came about, and together they are one step of the score."""
    unanswered: str | None = None
    """What the user said last in a recorded conversation, if no answer followed. It is no step."""
    steps: list[StepReport]

    def slimmed(self) -> Self:
        """Pydantic gives each object its own set of the fields that were given, which is half of its size."""
        parts: list[Record] = [self, *self.steps, *self.outcomes, *(o for step in self.steps for o in step.outcomes)]
        for part in parts:
            object.__setattr__(part, "__pydantic_fields_set__", _field_names(type(part)))
        return self


@cache
def _field_names(model: type[Record]) -> set[str]:
    return set(model.model_fields)


class CheckSummary(Record):
    name: str
    kind: str
    passed: int
    failed: int
    undecided: int
    invalid: int
    mean_score: float | None
    pass_rate: float | None
    """Passed over passed and failed, from 0 to 1. Null when nothing was decided."""


class Report(Run):
    usage: Usage = Usage()
    """Of the agent's turns."""
    judge_usage: Usage = Usage()
    simulator_usage: Usage = Usage()
    """Of the models that played users."""
    checks: list[CheckSummary]
    statistics: Statistics | None = None
    """Null until a scenario has finished."""
    rubrics: dict[str, list[str]] = {}
    """By case. A run that is given them grades those cases by the same rubrics."""
    unmatched: list[Unmatched] = []
    replays: list[ScenarioReport] = []
    """By scenario. Their `repeat` counts on from the run's `repeats`."""
    scenarios: list[ScenarioReport]

    def json_around(self, scenarios: Sequence[bytes]) -> bytes:
        """Its JSON with those scenarios, each on a line of its own."""
        opening = self.model_dump_json(exclude={"scenarios"}).encode().removesuffix(b"}") + _SCENARIOS_FOLLOW
        separated = [part for scenario in scenarios for part in (b",\n", scenario)]
        return b"".join([opening, *separated[1:], b"\n]}"])

    @classmethod
    def model_validate_json(cls, json_data: str | bytes | bytearray, **options: Any) -> Self:
        """What `json_around` wrote is read line by line. The parser's tree of it all would double the memory."""
        lines = BytesIO(json_data if isinstance(json_data, bytes) and json_data.endswith(b"}\n]}") else b"")
        if not (opening := lines.readline()).endswith(_SCENARIOS_FOLLOW):
            return super().model_validate_json(json_data, **options)
        report = super().model_validate_json(opening + b"]}", **options)
        written = (line.rstrip(b",\n") for line in lines if line != b"]}")
        report.scenarios.extend(ScenarioReport.model_validate_json(line, **options).slimmed() for line in written)
        return report


class RunPlan(Record):
    """The registry's answer to a request for runs: everything pinned, at one moment."""

    evaluation: EvaluationVersion
    test_set: TestSet | None = None
    casts: list[ResolvedAgent]
    saved_from: dict[str, list[SavedFrom]] = {}
    """By scenario id, the conversations whose text it holds."""
    sealed: bool = False
    """The run seals the evaluation's addresses, as the registry has. The first release sealed none, and opens none."""


class RunDelay(Record):
    """What holds a run's calls up in the process that is asked."""

    reason: str | None = None


class JudgeQueue(Record):
    """Whether a run's missing outcomes are still to come."""

    waiting: bool
    last_moved_at: datetime | None
