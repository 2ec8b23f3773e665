"""From the assertions in promptfoo's `__expected` columns to checks.

A cell is `TYPE:VALUE` or `TYPE(THRESHOLD):VALUE`, perhaps after `not-`. Anything else is the exact answer.
"""

import json
import re
from collections.abc import Mapping

from runjury_base.documents import JsonObject

_ASSERTION = re.compile(r"(?P<type>[a-z][a-z0-9-]*+)(?:\((?P<threshold>\d{1,9}(?:\.\d+)?)\))?(?::(?P<value>.*))?", re.S)
_ONE_WORD_TYPES = {
    *("contains", "icontains", "equals", "regex", "similar", "grade", "latency"),
    *("javascript", "fn", "eval", "python", "ruby", "webhook", "file", "package"),
    *("bleu", "gleu", "meteor", "levenshtein", "perplexity", "cost"),
    *("classifier", "factuality", "guardrails", "moderation", "pi"),
}
_TYPES_WITHOUT_A_VALUE = re.compile(r"(is|contains|answer|context)-.+")
_SEARCH = re.compile(r"(?P<negated>not-)?(?P<any_case>i)?contains(?:-(?P<of>any|all))?")
_VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_LONGEST_FORBIDDEN_MATCH = 200
_MOST_PARTS = 100
"""Of a list, or variables in a value. A short cell must not grow without bound."""


def holds_assertions(header: str) -> bool:
    return header.lower().startswith("__expected")


def checks_in(cell: str, row: Mapping[str, object]) -> list[JsonObject]:
    """`row` fills a value's `{{ name }}`. Raises ValueError, naming an assertion that no check stands for."""
    found = _ASSERTION.fullmatch(cell)
    if found is None or not _is_a_type(found["type"], has_value=found["value"] is not None):
        return [{"kind": "equals", "expected": _filled(cell, row)}]
    name = found["type"]
    value = (found["value"] or "").strip()
    if _checks(name, value, found["threshold"]) is None or value.startswith("file://"):
        raise ValueError(f"promptfoo's assertion {name[:60]!r} has no check here; write another, or empty the cell")
    if not value and name not in ("is-json", "latency"):
        raise ValueError(f"promptfoo's assertion {name!r} needs a value after its colon")
    return [{**check, "name": name} for check in _checks(name, _filled(value, row), found["threshold"]) or []]


def _is_a_type(name: str, *, has_value: bool) -> bool:
    """promptfoo keeps adding types, nearly all with a hyphen."""
    plain = name.removeprefix("not-")
    return plain in _ONE_WORD_TYPES or ("-" in plain if has_value else bool(_TYPES_WITHOUT_A_VALUE.fullmatch(plain)))


def _filled(value: str, row: Mapping[str, object]) -> str:
    names = _VARIABLE.findall(value)
    if len(names) > _MOST_PARTS:
        raise ValueError(f"has more than {_MOST_PARTS} variables")
    if any(name not in row for name in names) or re.search(r"\{[{%]", _VARIABLE.sub("", value)):
        raise ValueError("of promptfoo's templates, only {{ name }} for another column of the row is read")
    return _VARIABLE.sub(lambda variable: str(row[variable[1]]), value)


def _checks(name: str, value: str, threshold: str | None) -> list[JsonObject] | None:
    if search := _SEARCH.fullmatch(name):
        return _searches(search, value)
    match name:
        case "equals":
            return [{"kind": "equals", "expected": value}]
        case "starts-with":
            return [{"kind": "matches_pattern", "pattern": f"^{_literal(value)}"}]
        case "regex":
            return [{"kind": "matches_pattern", "pattern": value}]
        case "not-regex":
            return [{"kind": "no_pattern", "pattern": value, "max_match": _LONGEST_FORBIDDEN_MATCH}]
        case "is-json":
            return [{"kind": "json_schema", "schema": _schema(value)}]
        case "llm-rubric" | "grade":
            return [{"kind": "llm_judge", "expected": value}]
        case "similar":
            return [{"kind": "text_similarity", "expected": value, "threshold": float(threshold or 0.8)}]
        case "latency" if threshold:
            return [{"kind": "response_time", "max_ms": int(float(threshold))}]
    return None


def _searches(search: re.Match[str], value: str) -> list[JsonObject] | None:
    """Runjury's `contains` ignores case, so promptfoo's, which does not, becomes a pattern."""
    texts = list(filter(None, map(str.strip, value.split(",") if search["of"] else [value]))) or [""]
    if len(texts) > _MOST_PARTS:
        raise ValueError(f"lists more than {_MOST_PARTS} texts")
    if search["negated"] and search["of"] == "all":
        return None
    if search["negated"] and search["any_case"]:
        return [{"kind": "not_contains", "expected": text} for text in texts]
    if search["negated"]:
        return [{"kind": "no_pattern", "pattern": _literal(text), "max_match": len(text)} for text in texts]
    if search["of"] == "any":
        flags = "(?i)" if search["any_case"] else ""
        return [{"kind": "matches_pattern", "pattern": flags + "|".join(map(_literal, texts))}]
    if search["any_case"]:
        return [{"kind": "contains", "expected": text} for text in texts]
    return [{"kind": "matches_pattern", "pattern": _literal(text)} for text in texts]


def _literal(text: str) -> str:
    """Reports show the pattern, and `re.escape` would put a backslash before every space."""
    return re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", text)


def _schema(value: str) -> object:
    try:
        return json.loads(value or "{}")
    except (ValueError, RecursionError):
        raise ValueError("promptfoo's assertion 'is-json' is read only with a schema written in JSON") from None
