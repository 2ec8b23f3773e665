"""Which model judges a check."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from runjury_base.field_errors import suggest
from runjury_base.problems import FieldError, Location
from runjury_checks.check import BaseCheck
from runjury_checks.judged import JudgedCheck
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.agents.models import ModelView, PinnedModel


def pin(model: ModelView | PinnedModel) -> PinnedModel:
    return PinnedModel.model_validate(model, from_attributes=True)


@dataclass(frozen=True)
class JudgePool:
    """An organization's models, by identifier, as candidates for judging."""

    models: Mapping[str, ModelView | PinnedModel]
    default_judge: str | None

    def objection(self, identifier: str) -> str | None:
        """Why the model cannot be named as a judge, if it cannot."""
        if identifier not in self.models:
            return f"there is no model {identifier!r}{suggest(identifier, self.models)}"
        if self.models[identifier].router:
            return f"{identifier!r} is a router, and a judge must be the same model on every call"
        return None

    def named(self, identifier: str | None) -> PinnedModel | None:
        return None if identifier is None or self.objection(identifier) else pin(self.models[identifier])

    def pinned(self, identifiers: Iterable[str]) -> dict[str, PinnedModel]:
        """Pin those that exist. A router among them may play a user, and is turned down when it is asked to judge."""
        return {name: pin(self.models[name]) for name in sorted(identifiers) if name in self.models}

    def choose(self, named: str | None, turns_model: PinnedModel | None) -> PinnedModel | None:
        """The judge that was named, else the model that the turn ran on, else the default."""
        if named:
            return self.named(named)
        if turns_model and not turns_model.router and self.named(turns_model.identifier):
            return turns_model
        return self.named(self.default_judge)


def named_in(checks: Iterable[BaseCheck]) -> set[str]:
    return {check.named_model for check in checks if check.named_model}


@dataclass(frozen=True)
class EvaluationSetup:
    """An evaluation's agents and judges, which its scenarios and cases have to fit."""

    agents: Sequence[AgentVersion]
    judge_model: str | None
    judges: JudgePool

    def unjudged(self) -> AgentVersion | None:
        """An agent whose turns are known to have no judge. One that leaves its model to the run may yet bring one."""
        if self.judge_model:
            return None
        known = (agent for agent in self.agents if agent.form != "model" or agent.pinned_model)
        return next((agent for agent in known if not self.judges.choose(None, agent.pinned_model)), None)


def model_errors(checks: Iterable[tuple[Location, BaseCheck]], setup: EvaluationSetup) -> Iterator[FieldError]:
    agent = setup.unjudged()
    for location, check in checks:
        judged = isinstance(check, JudgedCheck)
        if check.named_model and (objection := setup.judges.objection(check.named_model)):
            yield FieldError.at([*location, "judge_model" if judged else "model"], objection)
        elif judged and agent and not check.named_model:
            message = (
                f"{check.kind} needs a judge, and the agent {agent.identifier!r} has no model that can be one; "
                "set judge_model on the check or the evaluation, or give the organization a default judge"
            )
            yield FieldError.at([*location, "judge_model"], message)
