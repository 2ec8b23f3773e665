"""What is wrong with a suite, what is stored in a suite's form, and what applying one changes or undoes."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from runjury_base.documents import JsonObject
from runjury_base.ids import digest
from runjury_base.limits import Limits
from runjury_base.problems import FieldError
from runjury_contracts.agents.agents import AgentContent, AgentVersion
from runjury_contracts.agents.models import ModelFields, ModelView
from runjury_contracts.evaluations.evaluations import EvaluationFields, EvaluationVersion
from runjury_contracts.evaluations.suites import Suite
from runjury_contracts.evaluations.test_sets import TestSet
from runjury_registry.agents.domain import version_errors
from runjury_registry.equality import canonical
from runjury_registry.evaluations.domain import evaluation_errors, repeats
from runjury_registry.refusals import in_each

_LISTS = {
    "agents": "agent",
    "cases": "case",
    "live_checks": "live check",
    "methods": "method",
    "scenarios": "scenario",
    "tools": "tool",
    "variables": "variable",
}
_NAMING_FIELDS = ("title", "question", "name", "kind")
_NAME_CHARACTERS = 80


def suite_errors(suite: Suite, limits: Limits) -> Iterator[FieldError]:
    """What is wrong whatever is stored. Compiling patterns takes time, so call this off the event loop."""
    for section in ("models", "agents", "evaluations"):
        for position in repeats([item.identifier for item in getattr(suite, section)]):
            yield FieldError.at([section, position, "identifier"], f"is already used by another of the {section}")
    yield from in_each("agents", suite.agents, version_errors, limits)
    yield from in_each("evaluations", suite.evaluations, evaluation_errors, limits)


def model_document(model: ModelView) -> JsonObject:
    return _only(model, *ModelFields.model_fields)


def agent_document(agent: AgentVersion) -> JsonObject:
    return _only(agent, "identifier", "description", *AgentContent.model_fields)


def evaluation_document(evaluation: EvaluationVersion, test_set: TestSet | None) -> JsonObject:
    """The document leaves out `run_as`, which then stays as it is, and which not every key may name."""
    document = _only(evaluation, *EvaluationFields.model_fields, "scenarios")
    document.pop("run_as", None)
    for scenario in document["scenarios"]:
        del scenario["id"]
    if not evaluation.scenarios:
        del document["scenarios"]
    if test_set:
        document["test_set"] = _lean(test_set)
    return document


def _only(model: BaseModel, *names: str) -> JsonObject:
    document = _lean(model)
    return {name: document[name] for name in names if name in document}


def _lean(model: BaseModel) -> JsonObject:
    """The model without the fields that have their default. A check keeps its `kind`, which is a default too."""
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


class SuitePart(NamedTuple):
    """A field, or one member of a list such as `scenarios`."""

    label: str
    content: str
    """A digest."""
    size: int
    """How many steps and checks it holds."""


SuiteParts = dict[str, SuitePart]
"""By a digest of what names each."""


class PartChange(NamedTuple):
    label: str
    change: Literal["added", "changed", "removed"]
    undoes: bool


def parts_of(document: JsonObject) -> SuiteParts:
    fields = {**document, **document.get("test_set", {})}
    fields.pop("test_set", None)
    parts: SuiteParts = {}
    seen: Counter[tuple[str, str]] = Counter()
    for field, value in fields.items():
        noun = _LISTS.get(field)
        for member in value if noun else [value]:
            name = _name_of(member) if noun else ""
            seen[field, name] += 1
            label = f"the {noun} {name[:_NAME_CHARACTERS]!r}" if noun else field
            size = _size_of(member) if field == "scenarios" else 0
            parts[_short(field, name, seen[field, name])] = SuitePart(label, _short(field, canonical(member)), size)
    return parts


def contents_of(parts: SuiteParts) -> dict[str, str]:
    """What is kept of a suite for the next one. It holds no text."""
    return {key: part.content for key, part in parts.items()}


def changes(before: SuiteParts, after: SuiteParts, applied: Mapping[str, str] | None) -> Iterator[PartChange]:
    """Compare the parts. `applied` is what the last suite left: if that is unknown, only a loss counts as undoing."""
    # Members with the same name are told apart by their order, which any of them can shift. So content decides.
    safe = {*contents_of(after).values(), *(applied or {}).values()}
    for key, old in before.items():
        new = after.get(key)
        if new and new.content == old.content:
            continue
        shrinks = new is None or new.size < old.size
        undoes = old.content not in safe and (applied is not None or shrinks)
        yield PartChange(old.label, "changed" if new else "removed", undoes)
    for key, new in after.items():
        if key not in before:
            yield PartChange(new.label, "added", key in (applied or {}))


def _name_of(member: Any) -> str:
    if isinstance(member, str):
        return member
    return str(next(member[field] for field in _NAMING_FIELDS if field in member))


def _size_of(scenario: JsonObject) -> int:
    steps = scenario.get("steps", [])
    return len(steps) + sum(len(holder.get("checks", [])) for holder in (scenario, *steps))


def _short(*parts: str | int) -> str:
    return digest(*parts)[:16]
