"""Which model judges."""

from collections.abc import Mapping
from dataclasses import dataclass

from runjury_contracts.explain import suggest
from runjury_contracts.models import ModelView, PinnedModel


def pin(model: ModelView) -> PinnedModel:
    return PinnedModel.model_validate(model, from_attributes=True)


@dataclass(frozen=True)
class Bench:
    """An organization's models, by identifier, as candidates for judging."""

    models: Mapping[str, ModelView]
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

    def choose(self, evaluations_judge: str | None, turns_model: PinnedModel | None) -> PinnedModel | None:
        """The judge of a check that names none."""
        if evaluations_judge:
            return self.named(evaluations_judge)
        if turns_model and not turns_model.router and self.named(turns_model.identifier):
            return turns_model
        return self.named(self.default_judge)
