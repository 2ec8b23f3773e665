"""Evaluations: the conversations that an agent is held to, and drafts of them, which only people see."""

from collections.abc import Iterable
from datetime import datetime
from operator import not_
from typing import Any, Self

from pydantic import Field, model_validator

from runjury_base.documents import Count, Description, FilledText, Identifier, Label, Percent, Record, Spec, Value
from runjury_base.problems import FieldError
from runjury_checks.kinds import Check
from runjury_contracts.agents.models import PinnedModel
from runjury_contracts.evaluations.spreadsheets import FileFields
from runjury_contracts.evaluations.test_sets import TestSet, TestSetSummary


class Step(Spec):
    message: FilledText
    """What the user says."""
    checks: list[Check] = []
    """What must hold for the answer."""


class Simulation(Spec):
    """A model plays the user until the goal is reached or the turns run out."""

    goal: FilledText
    """What the user wants, with the facts that the user knows."""
    persona: Description | None = None
    """How the user behaves."""
    max_turns: Count = 10
    """The most messages that the user sends."""
    model: Identifier | None = None
    """By default, the model that judges."""


class ScenarioSpec(Spec):
    """One conversation on one thread."""

    title: Label
    """What reports call it."""
    description: Description | None = None
    """For people."""
    values: dict[str, Value | None] = {}
    """For the agents' prompt variables. An empty one is not sent, so the default applies."""
    steps: list[Step] = []
    """The user's messages, in order."""
    simulate: Simulation | None = None
    """Instead of steps."""
    checks: list[Check] = []
    """They read the whole conversation."""
    tool_results: dict[str, Any] = {}
    """By tool name, what a call returns. The tool's server is then not called."""

    @model_validator(mode="after")
    def _has_one_user(self) -> Self:
        if bool(self.steps) == bool(self.simulate):
            raise ValueError("has either steps or simulate, not both" if self.steps else "needs steps, or simulate")
        return self


class Scenario(ScenarioSpec):
    id: str
    """Stays the same from version to version."""


class SavedFrom(Record):
    """A conversation whose text a scenario holds. Erasing the thread or the user erases the scenario."""

    thread: str
    user: str | None = None
    time: datetime
    """Of the earliest of those turns. An erasure that was asked for before then does not concern it."""


class EvaluationFields(Spec):
    identifier: Identifier
    """What commands and routes name it by."""
    description: Description | None = None
    """For people."""
    agents: list[Identifier] = Field(min_length=1)
    """The identifiers of the agents to test. Each gets a run of its own."""
    judge_model: Identifier | None = None
    """Without it, each agent's own model judges, or else the organization's default judge."""
    min_score: Percent | None = None
    """When set, the command line's exit code and a schedule's notice go by the score instead of the verdict."""
    run_as: Label | None = None
    """The id of the key that the runs which people start are charged to. Left out, it stays; null removes it."""


class TestSetSpec(TestSet, FileFields):
    """Its cases stand here, or in a file."""


class EvaluationSpec(EvaluationFields):
    scenarios: list[ScenarioSpec] = []
    """The conversations to play."""
    test_set: TestSetSpec | None = None
    """A table of questions, each played as a scenario."""


class Unsaved(Spec):
    """What a run measures when it is of no stored evaluation. Runs with the same name share their rubrics."""

    name: Identifier
    agent: Label | None = None
    """As `support` or `support@3`. None for conversations that were recorded elsewhere."""
    model: Label | None = None
    judge_model: Identifier | None = None
    test_set: TestSet
    private_models: dict[str, PinnedModel] = Field({}, exclude_if=not_)
    """Of a private run, by identifier. They go before the published ones."""


class EvaluationSummary(EvaluationFields):
    id: str
    version: int
    draft: bool = False
    created_at: datetime


class EvaluationVersion(EvaluationSummary):
    scenarios: list[Scenario]
    test_set: TestSetSummary | None = None
    """Without its cases, which have a route of their own."""
    warnings: list[FieldError] = []
    """What is kept but deserves a look, such as a value that no agent asks for."""


class EvaluationNames(Record):
    identifiers: dict[str, str]
    """By permanent id."""


BOTH_CHANGED = "both the draft and a later save changed"
"""How the message of a clash begins if publishing with `overrule` would settle it."""


class DraftSummary(Record):
    version: int
    based_on: int | None
    """The published version that it changes. Null if the agent had none."""
    overtaken: bool
    """Another version has been published since. Publishing this one then merges the two."""
    author: str
    """The id of the person who saved it."""
    created_at: datetime


def draft_now(number: int, drafts: Iterable[DraftSummary], authors: Iterable[str | None]) -> int | None:
    """The open draft that draft `number` has become, since each save gives it a new number and keeps its base."""
    people = set(authors)
    later = (
        draft.version
        for draft in drafts
        if draft.version == number or ((draft.based_on or 0) < number < draft.version and draft.author in people)
    )
    return min(later, default=None)


class EvaluationDraftSpec(Spec):
    """What is left out stays as it is."""

    agents: list[Identifier] = Field(default_factory=list, min_length=1)
    judge_model: Identifier | None = None
    scenarios: list[ScenarioSpec] = []
    test_set: TestSetSpec | None = None


class ThreadToSave(Spec):
    """The user's messages become the scenario's steps."""

    turn: Label
    """The id of any turn of the thread: a real one, or a try."""
    stop_at_turn: bool = False
    """Leave out what came after that turn."""
    last: Count | None = None
    """Keep only this many turns, from the end."""
    title: Label | None = None
    """By default, the start of the first message."""
    description: Description | None = None
    values: dict[str, Value | None] = {}
    """They go before the prompt values that the thread had."""
    checks: list[Check] = []
    """They read the whole conversation."""
    last_step_checks: list[Check] = []
    """They read the last answer."""
    turn_checks: list[Check] = []
    """They read the answer to the message of `turn`, wherever in the thread that is."""
