"""Private runs: a suite is played as it stands, and nothing of it is published."""

from typing import Literal

from pydantic import SkipValidation

from runjury_base.documents import Identifier, Label, Record
from runjury_base.problems import FieldError
from runjury_contracts.agents.models import Connection, PinnedModel
from runjury_contracts.evaluations.suites import Suite
from runjury_contracts.runs.runs import RunPlan, RunRequest, StartedRuns


class PrivateRunRequest(RunRequest):
    suite: SkipValidation[Suite]
    """As for `POST /v1/apply`. An evaluation that has the `filter` in its identifier is played whole."""
    key: Label | None = None
    """For a person: the id of the key to charge. By default, each evaluation's `run_as`."""
    by_evaluation: dict[Identifier, RunRequest] = {}
    """What one evaluation's runs get instead of the fields above, such as its `baseline` and `rubrics`."""
    only: dict[Identifier, dict[Identifier, list[int]]] | None = None
    """By evaluation and agent, the conversations to play, counted from 0: the scenarios, and then the test set's."""


class PrivateRuns(StartedRuns):
    warnings: list[FieldError] = []
    """Those that applying the suite would give."""


class PrivateCopy(Record):
    """A private run's models, addresses and secrets. It is stored sealed, and travels only on signed routes."""

    models: dict[str, PinnedModel] = {}
    """The suite's, by identifier."""
    connections: dict[str, Connection] = {}
    """By the id of a model or an endpoint agent, or by `address_key`. Any other is the published one."""


def address_key(owner: Literal["agent", "evaluation"], url: str) -> str:
    return f"{owner} {url}"


class SuiteToPlan(Record):
    """What the registry reads of a request with a suite."""

    suite: Suite


class PrivatePlan(Record):
    plan: RunPlan
    copies: list[PrivateCopy]
    """One for each cast."""
    own_agents: list[str]
    """The identifiers of the suite's agents. Any other is played as it is published."""


class PlannedSuite(Record):
    plans: list[PrivatePlan]
    models: PrivateCopy
    """The suite's models alone."""
    warnings: list[FieldError]
