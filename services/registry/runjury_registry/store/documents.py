"""The published models, agents and evaluations as a suite."""

from runjury_base.documents import JsonObject
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.evaluations import EvaluationVersion
from runjury_contracts.evaluations.suites import Section
from runjury_registry.domain import documents
from runjury_registry.store import agents, evaluations, models, test_sets
from runjury_registry.tenant import Tenant


def suite_for(tenant: Tenant, caller: Caller) -> JsonObject:
    """All that the caller reaches."""
    sections = {"models": [documents.of_model(model) for model in models.by_identifier(tenant).values()]}
    if "agents" not in caller.off:
        sections["agents"] = [documents.of_agent(agent) for agent in agents.newest(tenant, caller)]
    if not caller.off.keys() & {"agents", "evaluations"}:
        reached = (one for one in evaluations.newest(tenant) if caller.reaches(*one.agents))
        sections["evaluations"] = [_of_evaluation(tenant, evaluation) for evaluation in reached]
    return {section: sorted(items, key=lambda item: item["identifier"]) for section, items in sections.items()}


def find(tenant: Tenant, section: Section, identifier: str) -> JsonObject | None:
    if section == "models":
        return documents.of_model(models.get(tenant, identifier)) if models.exists(tenant, identifier) else None
    if section == "agents":
        agent = agents.find(tenant, identifier)
        return documents.of_agent(agent) if agent else None
    evaluation = evaluations.find(tenant, identifier)
    return _of_evaluation(tenant, evaluation) if evaluation else None


def _of_evaluation(tenant: Tenant, evaluation: EvaluationVersion) -> JsonObject:
    """Without `run_as`, which stays as it is when it is left out, and which not every key may name."""
    return documents.of_evaluation(evaluation.model_copy(update={"run_as": None}), test_sets.get(tenant, evaluation))
