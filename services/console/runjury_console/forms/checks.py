"""The fields of each kind of check, read from its model, so that a new kind needs no code here."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, SecretStr
from pydantic.fields import FieldInfo

from runjury_checks.check import INPUT_SOURCES, OUTPUT_SOURCES, BaseCheck
from runjury_checks.judged import Metric
from runjury_checks.kinds import KINDS
from runjury_checks.kinds.blocked import WasBlocked
from runjury_checks.kinds.contains import Contains
from runjury_checks.kinds.tool_use import ExpectedCall
from runjury_console.web.wording import sentence

_SINGLE_LINE = {"name", "pattern", "url"}
_LABELS = {
    "timeout_ms": "Timeout in milliseconds",
    "threshold": "Pass score",
    "max_ms": "Most milliseconds",
    "max_match": "Longest match",
}
_CHOICES = {"iban": "IBAN", "email": "E-mail", "us_ssn": "US SSN", "nl_bsn": "Dutch BSN", "ip": "IP address"}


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

    @property
    def options(self) -> list[tuple[str, str]]:
        return [(choice, _CHOICES.get(choice) or sentence(choice)) for choice in self.choices]


@cache
def _hints() -> dict[tuple[str, str], str | None]:
    """By model and field, the description in the suite file's schema."""
    schema = json.loads((files("runjury_contracts") / "schemas" / "suite.schema.json").read_bytes())
    return {
        (name, key): field.get("description")
        for name, model in schema["$defs"].items()
        for key, field in model.get("properties", {}).items()
    }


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
        widget = "select"
        choices = get_args(sort)
    elif get_origin(sort) is dict:
        widget = "headers" if inner is SecretStr else "json"
    elif isinstance(inner, type) and issubclass(inner, BaseModel):
        widget = "rows"
        fields = _fields(inner)
    elif get_origin(sort) is list and get_origin(inner) is Literal:
        widget = "choices"
        choices = get_args(inner)
    elif get_origin(sort) is list:
        widget = "calls" if ExpectedCall in get_args(inner) else "lines"
    elif sort is str and name.endswith("model"):
        widget = "model"
    elif sort is str:
        widget = "line" if name in _SINGLE_LINE else "text"
    else:
        widget = {bool: "flag", int: "number", float: "number"}.get(sort, "json")
    key = info.alias or name
    default = None if info.is_required() else info.default
    hint = _hints().get((model.__name__, key))
    return CheckField(key, widget, info.is_required(), default, hint, choices, fields)


def _fields(model: type[BaseModel]) -> tuple[CheckField, ...]:
    return tuple(_field(model, name, info) for name, info in model.model_fields.items())


@cache
def check_fields(kind: str) -> tuple[CheckField, ...]:
    """A kind's own fields, the required ones first. An unknown kind has none."""
    own = [one for one in _fields(KINDS[kind]) if one.key not in BaseCheck.model_fields] if kind in KINDS else []
    return tuple(sorted(own, key=lambda one: (not one.required, one.widget == "model", one.widget == "number")))


def kind_groups(live: bool, method: bool = False) -> dict[str, list[tuple[str, str]]]:
    groups: dict[str, list[tuple[str, str]]] = {"Rules": [], "Decided by a model": [], "Metrics": []}
    for name, kind in KINDS.items():
        group = "Metrics" if issubclass(kind, Metric) else "Decided by a model"
        if not (kind.only_local or (live and (kind.needs_model_answer or kind is WasBlocked))):
            groups[group if kind.uses_model else "Rules"].append(
                (name, sentence(EXACT_MATCH if method and name == "equals" else name))
            )
    return groups


EXACT_MATCH = "exact_match"
"""A test set's name for `equals` without trimming."""


def plain_methods() -> list[str]:
    """The methods that need nothing but what a case holds."""
    needs = {name: {one.key for one in check_fields(name) if one.required} for name in KINDS}
    plain = [name for name, kind in KINDS.items() if needs[name] <= {kind.from_case}]
    return [EXACT_MATCH if name == "equals" else name for name in plain]


def new_method(name: str) -> dict[str, Any]:
    return {"kind": "equals", "trim": False} if name == EXACT_MATCH else {"kind": name}


def sources_of(check: dict[str, Any]) -> list[tuple[str, str]]:
    """What the check's `reads` may name, each with its label. Empty for a kind that has no `reads`."""
    kind = KINDS.get(str(check.get("kind")))
    if kind is None or not kind.takes_reads():
        return []
    fitting = INPUT_SOURCES if (check.get("where") or kind.sides()[0]) == "input" else OUTPUT_SOURCES
    return [(source, sentence(source)) for source in fitting]


def of_its_kind(check: dict[str, Any]) -> dict[str, Any]:
    """The check without what was typed for the kinds that it had before."""
    others = {one.key for kind in KINDS for one in check_fields(kind)}
    others -= {one.key for one in check_fields(str(check.get("kind")))}
    kept = {key: value for key, value in check.items() if key not in others}
    for field in check_fields(str(check.get("kind"))):
        if field.widget == "choices" and not kept.get(field.key):
            kept.pop(field.key, None)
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
    """A live check in its editor: which of its fields its kind, place and mode use."""

    check: dict[str, Any]

    @property
    def _kind(self) -> type[BaseCheck]:
        return KINDS.get(str(self.check.get("kind")), Contains)

    @property
    def modes(self) -> list[str]:
        kind = self._kind
        acting = [mode for mode, is_allowed in (("block", kind.may_block), ("mask", kind.forbids_text)) if is_allowed]
        return [*acting, "review" if kind.uses_model else "observe"]

    @property
    def mode(self) -> str:
        """A mode that the kind does not have gives way to one that stops nothing."""
        return self.check["mode"] if self.check.get("mode") in self.modes else self.modes[-1]

    @property
    def uses(self) -> dict[str, bool]:
        kind = self._kind
        return {
            "where": self._has_a_choice_of_side,
            "sample": self.mode == "review",
            "reask": self.mode == "block" and self.where == "output",
            "on_error": self.mode == "block" and kind.slow,
            SAMPLE: not kind.uses_model and kind.reads_text and not kind.slow,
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
        sides = self._kind.sides()
        return self.check["where"] if self._has_a_choice_of_side and self.check.get("where") in sides else sides[0]

    @property
    def _has_a_choice_of_side(self) -> bool:
        return len(self._kind.sides()) > 1 and self.mode != "review"

    def to_save(self) -> dict[str, Any]:
        """Without what was chosen for another kind, place or mode."""
        unused = {name for name, used in self.uses.items() if not used} | {SAMPLE}
        return of_its_kind({key: value for key, value in self.check.items() if key not in unused}) | {"mode": self.mode}
