"""What is stored, as a suite file would have it."""

from typing import Any

from pydantic import BaseModel

from runjury_base.documents import JsonObject
from runjury_contracts.agents.agents import AgentContent, AgentVersion
from runjury_contracts.agents.models import ModelFields, ModelView
from runjury_contracts.evaluations.evaluations import EvaluationFields, EvaluationVersion
from runjury_contracts.evaluations.test_sets import TestSet


def of_model(model: ModelView) -> JsonObject:
    return _only(_lean(model), *ModelFields.model_fields)


def of_agent(agent: AgentVersion) -> JsonObject:
    return _only(_lean(agent), "identifier", "description", *AgentContent.model_fields)


def of_evaluation(evaluation: EvaluationVersion, test_set: TestSet | None) -> JsonObject:
    document = _only(_lean(evaluation), *EvaluationFields.model_fields, "scenarios")
    for scenario in document["scenarios"]:
        del scenario["id"]
    if not evaluation.scenarios:
        del document["scenarios"]
    if test_set:
        document["test_set"] = _lean(test_set)
    return document


def _only(document: JsonObject, *names: str) -> JsonObject:
    return {name: document[name] for name in names if name in document}


def _lean(model: BaseModel) -> JsonObject:
    """Without the fields that have their default. A check keeps its `kind`, which is a default too."""
    document = model.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    _name_kinds(model, document)
    return document


def _name_kinds(value: object, written: Any) -> None:
    if isinstance(value, list) and isinstance(written, list):
        for member, its_own in zip(value, written, strict=True):
            _name_kinds(member, its_own)
    elif isinstance(value, BaseModel) and isinstance(written, dict):
        fields = vars(value)
        for name in fields.keys() & written.keys():
            _name_kinds(fields[name], written[name])
        if "kind" in fields:
            rest = dict(written)
            written.clear()
            written.update({"kind": fields["kind"]} | rest)
