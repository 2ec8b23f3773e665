"""The fields of a suite file and the kinds of check, from the suite's JSON Schema."""

import json
from functools import cache

from runjury_checks.check import BaseCheck
from runjury_checks.kinds import KINDS
from runjury_contracts.live.checks import LiveFields
from runjury_kit.web.catalogue import SCHEMAS
from tests.docs.generate.markdown import listed, paragraphs, table

HEADINGS = {
    "ModelSpec": "A model",
    "AgentSpec": "An agent",
    "Variable": "A variable",
    "EndpointSpec": "An endpoint",
    "Tool": "A tool",
    "ToolRouter": "A tool router",
    "LiveContains": "A live check",
    "Alert": "An alert",
    "EvaluationSpec": "An evaluation",
    "ScenarioSpec": "A scenario",
    "Step": "A step",
    "Simulation": "A simulated user",
    "TestSetSpec": "A test set",
    "Case": "A case",
    "ExpectedCall": "An expected call",
    "CustomLabel": "A label",
}


@cache
def _definitions():
    return json.loads((SCHEMAS / "suite.schema.json").read_text(encoding="utf-8"))["$defs"]


def fields():
    parts = [name for name, part in _definitions().items() if "kind" not in part["properties"]]
    assert set(parts) <= set(HEADINGS), "Give each new part of a suite a heading."
    return paragraphs(*(_part(name, heading) for name, heading in HEADINGS.items()))


def _part(name, heading):
    part = _definitions()[name]
    if "kind" in part["properties"]:
        own = [field for field in part["properties"] if field in LiveFields.model_fields and field != "kind"]
        return paragraphs(f"### {heading}", "It has a `kind`, that kind's fields, and these.", _table(part, own))
    return paragraphs(f"### {heading}", part.get("description"), _table(part, part["properties"]))


def common_fields_of_checks():
    return _table(_definitions()["Contains"], [name for name in BaseCheck.model_fields if name != "kind"])


def kinds():
    index = [
        [f"[`{name}`](#{name})", "A model" if kind.uses_model else "Code", listed(_modes(kind)), kind.__doc__]
        for name, kind in KINDS.items()
    ]
    sections = (_kind(name, kind) for name, kind in KINDS.items())
    return paragraphs(table(["Kind", "Decided by", "Live modes", "Passes if"], index), *sections)


def _modes(kind):
    if kind.needs_model_answer or kind.only_local:
        return []
    acting = {"block": kind.may_block, "mask": kind.forbids_text}
    return [*(mode for mode in acting if acting[mode]), "review" if kind.uses_model else "observe"]


def _kind(name, kind):
    part = _definitions()[kind.__name__]
    own = [field for field in part["properties"] if field not in BaseCheck.model_fields]
    return paragraphs(f"### {name}", part["description"], own and _table(part, own))


def _table(part, names):
    rows = []
    for name in names:
        field = part["properties"][name]
        default = field.get("default")
        if name in part.get("required", ()):
            shown = "Required"
        else:
            shown = "" if default in (None, "", [], {}) else "`" + json.dumps(default).strip('"') + "`"
        rows.append([f"`{name}`", shown, paragraphs(field.get("description"), *_allowed(field))])
    return table(["Field", "Default", "Meaning"], rows)


def _allowed(field):
    """Sentences about the values that it takes."""
    for option in field.get("anyOf", [field]):
        choices = option.get("enum") or option.get("items", {}).get("enum", [])
        if any(f"`{choice}`" not in field.get("description", "") for choice in choices):
            yield f"Values: {listed(choices)}."
        # A larger bound only keeps a number within its column.
        if option.get("maximum", 2**31) < 2**31 - 1:
            yield f"At most {option['maximum']:,.10g}."
        if "maxItems" in option:
            yield f"At most {option['maxItems']:,} items."
