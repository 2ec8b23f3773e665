"""The suite file, and what applying one did."""

from typing import Literal, get_args

from pydantic import Field, model_validator

from runjury_base.documents import Record, Spec
from runjury_base.problems import FieldError
from runjury_contracts.agents.agents import AgentSpec
from runjury_contracts.agents.models import ModelSpec
from runjury_contracts.evaluations import promptfoo
from runjury_contracts.evaluations.evaluations import EvaluationSpec

Change = Literal["created", "updated", "unchanged"]
Section = Literal["models", "agents", "evaluations"]
SECTIONS: tuple[Section, ...] = get_args(Section)
WOULD_UNDO = "Applying would undo"
"""Starts the refusal of a suite that needs `force`."""


class Suite(Spec):
    """Models, agents and evaluations, applied all or nothing."""

    schema_url: str | None = Field(None, alias="$schema")
    """For editors. Runjury does not read it."""
    models: list[ModelSpec] = []
    agents: list[AgentSpec] = []
    evaluations: list[EvaluationSpec] = []

    @model_validator(mode="before")
    @classmethod
    def _is_not_promptfoos(cls, document: object) -> object:
        if isinstance(document, dict) and promptfoo.is_a_config(document):
            raise ValueError(promptfoo.IS_A_CONFIG)
        return document


class AppliedItem(Record):
    id: str
    identifier: str
    change: Change
    version: int | None = None
    """The newest version. Models have none."""


class Difference(Record):
    """One change to a model, an agent or an evaluation that is already there."""

    section: Section
    identifier: str
    part: str
    """A field, or a member of a list: `prompt`, `the scenario 'Late refund'`."""
    change: Literal["added", "changed", "removed"]
    undoes: bool
    """What is there now did not come from a suite, so the change needs `force`."""


class Applied(Record):
    models: list[AppliedItem]
    agents: list[AppliedItem]
    evaluations: list[AppliedItem]
    warnings: list[FieldError] = []
    differences: list[Difference] = []
    """Only of a dry run."""
