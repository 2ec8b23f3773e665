"""The suite file, and what applying one did."""

from typing import Literal

from pydantic import Field

from runjury_contracts.agents import AgentSpec
from runjury_contracts.base import Record, Spec
from runjury_contracts.evaluations import EvaluationSpec
from runjury_contracts.models import ModelSpec
from runjury_contracts.problems import FieldError

Change = Literal["created", "updated", "unchanged"]


class Suite(Spec):
    """Models, agents and evaluations, applied all or nothing."""

    schema_url: str | None = Field(None, alias="$schema")
    """For editors. Runjury does not read it."""
    models: list[ModelSpec] = []
    agents: list[AgentSpec] = []
    evaluations: list[EvaluationSpec] = []


class AppliedItem(Record):
    id: str
    identifier: str
    change: Change
    version: int | None = None
    """The newest version. Models have none."""


class Applied(Record):
    models: list[AppliedItem]
    agents: list[AppliedItem]
    evaluations: list[AppliedItem]
    warnings: list[FieldError] = []
