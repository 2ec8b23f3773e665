"""The fields of each kind of check, read from its model, so that a new kind needs no code here."""

from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, SecretStr
from pydantic.fields import FieldInfo

from runjury_base.descriptions import descriptions
from runjury_console.web.formats import sentence
from runjury_contracts.checks import (
    INPUT_SOURCES,
    KINDS,
    OUTPUT_SOURCES,
    BaseCheck,
    Contains,
    ExpectedCall,
    Metric,
    RuleCheck,
    WasBlocked,
)

_SINGLE_LINE = {"name", "pattern", "url"}
_LABELS = {"threshold": "Pass score", "max_ms": "Most milliseconds", "max_match": "Longest match"}


@dataclass(frozen=True)
class CheckField:
    key: str
    widget: str
    """A codec's name, or `line`, `select`, `model` or `rows`."""
    required: bool
    default: Any
    hint: str | None
    choices: tuple[str, ...] = ()
    fields: tuple["CheckField", ...] = ()
    """Those of each row."""

    @property
    def label(self) -> str:
        return _LABELS.get(self.key) or sentence(self.key)


def _bare(annotation: Any) -> Any:
    if get_origin(annotation) is Annotated:
        return _bare(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType) and NoneType in get_args(annotation):
        return _bare(get_args(annotation)[0])
    return annotation


def _field(model: type[BaseModel], name: str, info: FieldInfo) -> CheckField:
    sort = _bare(info.annotation)
    inner = _bare(get_args(sort)[-1]) if get_args(sort) else None
    choices: tuple[str, ...] = ()
    fields: tuple[CheckField, ...] = ()
    if get_origin(sort) is Literal:
        widget, choices = "select", get_args(sort)
    elif get_origin(sort) is dict:
        widget = "headers" if inner is SecretStr else "json"
    elif isinstance(inner, type) and issubclass(inner, BaseModel):
        widget, fields = "rows", _fields(inner)
    elif get_origin(sort) is list:
        widget = "calls" if ExpectedCall in get_args(inner) else "lines"
    elif sort is str:
        widget = "model" if name.endswith("model") else "line" if name in _SINGLE_LINE else "text"
    else:
        widget = {bool: "flag", int: "number", float: "number"}.get(sort, "json")
    default = None if info.is_required() else info.default
    hint = descriptions(model).get(name)
    return CheckField(info.alias or name, widget, info.is_required(), default, hint, choices, fields)


def _fields(model: type[BaseModel]) -> tuple[CheckField, ...]:
    return tuple(_field(model, name, info) for name, info in model.model_fields.items())


@cache
def check_fields(kind: str) -> tuple[CheckField, ...]:
    """The kind's own, with what it must be given first. None for an unknown kind."""
    own = [one for one in _fields(KINDS[kind]) if one.key not in BaseCheck.model_fields] if kind in KINDS else []
    return tuple(sorted(own, key=lambda one: (not one.required, one.widget == "model", one.widget == "number")))


def kind_groups(live: bool) -> dict[str, list[tuple[str, str]]]:
    groups: dict[str, list[tuple[str, str]]] = {"Rules": [], "Decided by a model": [], "Metrics": []}
    for name, kind in KINDS.items():
        group = "Metrics" if issubclass(kind, Metric) else "Decided by a model"
        if not (live and (kind.needs_model_answer or kind is WasBlocked)):
            groups["Rules" if issubclass(kind, RuleCheck) else group].append((name, sentence(name)))
    return groups


def plain_methods() -> list[str]:
    """The kinds that need nothing but what a case holds."""
    needs = {name: {one.key for one in check_fields(name) if one.required} for name in KINDS}
    return [name for name, kind in KINDS.items() if needs[name] <= {kind.from_case}]


def sources_of(check: dict[str, Any]) -> list[tuple[str, str]]:
    """What the check's `reads` may name, each with its label. Empty for a kind that has no `reads`."""
    kind = KINDS.get(str(check.get("kind")))
    if kind is None or not kind.takes_reads():
        return []
    fitting = INPUT_SOURCES if check.get("where") == "input" else OUTPUT_SOURCES
    return [(source, sentence(source)) for source in fitting]


def of_its_kind(check: dict[str, Any]) -> dict[str, Any]:
    """Without what was typed for the kinds that the check had before."""
    others = {one.key for kind in KINDS for one in check_fields(kind)}
    others -= {one.key for one in check_fields(str(check.get("kind")))}
    kept = {key: value for key, value in check.items() if key not in others}
    ticked = kept.pop("reads", None)
    reads = [source for source in ticked if str(source) in dict(sources_of(check))] if isinstance(ticked, list) else []
    return kept | ({"reads": reads} if reads else {})


def of_their_kinds(holder: dict[str, Any], key: str) -> None:
    if key in holder:
        holder[key] = [of_its_kind(check) for check in holder[key]]


SAMPLE = "_sample"
"""Where the form keeps the text that a rule is tried on."""


@dataclass(frozen=True)
class LiveCheckCard:
    check: dict[str, Any]

    @property
    def modes(self) -> list[str]:
        kind = KINDS.get(str(self.check.get("kind")), Contains)
        return [*(["block"] if kind.may_block else []), "observe" if issubclass(kind, RuleCheck) else "review"]

    @property
    def mode(self) -> str:
        """A mode that the kind does not have gives way to one that stops nothing."""
        return self.check["mode"] if self.check.get("mode") in self.modes else self.modes[-1]

    @property
    def uses(self) -> dict[str, bool]:
        kind = KINDS.get(str(self.check.get("kind")), Contains)
        may_read_input = kind.reads_text and self.mode != "review"
        on_input = may_read_input and self.check.get("where") == "input"
        return {
            "where": may_read_input,
            "sample": self.mode == "review",
            "reask": self.mode == "block" and not on_input,
            "on_error": self.mode == "block" and not issubclass(kind, RuleCheck),
            SAMPLE: issubclass(kind, RuleCheck) and kind.reads_text and not kind.slow,
        }

    @property
    def refuses(self) -> bool:
        """Whether it blocks questions, whose askers then get the fallback reply."""
        return self.mode == "block" and not self.uses["reask"]

    @property
    def reasks(self) -> bool:
        return self.uses["reask"] and bool(self.check.get("reask"))

    @property
    def where(self) -> str:
        return "input" if self.uses["where"] and self.check.get("where") == "input" else "output"

    def to_save(self) -> dict[str, Any]:
        """Without what was chosen for another kind, place or mode."""
        unused = {name for name, used in self.uses.items() if not used} | {SAMPLE}
        return of_its_kind({key: value for key, value in self.check.items() if key not in unused}) | {"mode": self.mode}
