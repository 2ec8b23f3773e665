"""Drafts: versions that only people see, until an admin publishes or discards them."""

from datetime import datetime

from pydantic import Field

from runjury_base.documents import Count, Description, Identifier, Label, Record, Spec, Value
from runjury_contracts.checks import Check
from runjury_contracts.evaluations.evaluations import ScenarioSpec, TestSetSpec


class DraftSummary(Record):
    version: int
    based_on: int | None
    """The published version that it changes. Null if the agent had none."""
    overtaken: bool
    """Another version has been published since. Publishing this one then merges the two."""
    author: str
    """The id of the person who saved it."""
    created_at: datetime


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
