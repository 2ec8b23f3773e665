"""Evaluations: the conversations that an agent is held to."""

from datetime import datetime

from pydantic import Field

from runjury_contracts.base import Description, FilledText, Identifier, Label, Percent, Spec, Value
from runjury_contracts.checks import Check
from runjury_contracts.problems import FieldError


class Step(Spec):
    message: FilledText
    checks: list[Check] = []


class ScenarioSpec(Spec):
    """One conversation on one thread."""

    title: Label
    description: Description | None = None
    values: dict[str, Value | None] = {}
    """For the agents' prompt variables. An empty one is not sent, so the default applies."""
    steps: list[Step] = Field(min_length=1)


class Scenario(ScenarioSpec):
    id: str
    """Stays the same from version to version."""


class EvaluationFields(Spec):
    identifier: Identifier
    description: Description | None = None
    agents: list[Identifier] = Field(min_length=1)
    judge_model: Identifier | None = None
    """Without it, each agent's own model judges, or else the organization's default judge."""
    min_score: Percent | None = None
    """When set, the command line's exit code goes by the score instead of the verdict."""


class EvaluationSpec(EvaluationFields):
    scenarios: list[ScenarioSpec] = []


class EvaluationSummary(EvaluationFields):
    id: str
    version: int
    created_at: datetime


class EvaluationVersion(EvaluationSummary):
    scenarios: list[Scenario]
    warnings: list[FieldError] = []
    """What is kept but deserves a look, such as a value that no agent asks for."""
