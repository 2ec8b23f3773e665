"""Writing cases as a file that reads back as the same cases."""

import json
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from runjury_contracts.evaluations.spreadsheets import ExportFormat
from runjury_contracts.evaluations.test_sets import Case
from runjury_registry.spreadsheets import cells
from runjury_registry.spreadsheets.cells import ColumnMap
from runjury_registry.spreadsheets.grids import MARKDOWN
from runjury_spreadsheets.export import CONTINUED, FORMULA_START, write_table

_HEADERS = {"threshold": "passing score"}
_FIELDS = ("question", "expected", "keywords", "tools", "method", "checks", "threshold", "conversation")
_MOST_NAMED = 100
"""Names of values, and of metadata, that get a column each. The others share one, as JSON."""


def write_cases(cases: Sequence[Case], format: ExportFormat) -> bytes:
    documents = [_document(case) for case in cases]
    if format == "json":
        return ("[" + ",".join(f"\n  {json.dumps(one, ensure_ascii=False)}" for one in documents) + "\n]\n").encode()
    own = {group: _own_columns(group, documents) for group in ("values", "metadata")}
    rows = [_row(document, own) for document in documents]
    used = {"question", "expected"}.union(*rows)
    named = [header for headers in own.values() for header in headers.values()]
    ordered = [*(_HEADERS.get(name, name) for name in _FIELDS), *named, *own]
    headers = [header for header in ordered if header in used]
    return write_table(headers, ([row.get(header) for header in headers] for row in rows), format, "Test set")


def _document(case: Case) -> dict[str, Any]:
    document = case.model_dump(mode="json", exclude_defaults=True)
    if case.checks:
        written = zip(case.checks, document["checks"], strict=True)
        document["checks"] = [{"kind": check.kind, **fields} for check, fields in written]
    if case.method:
        document["method"] = {"kind": case.method.kind, **document["method"]}
        # Without this, the expected answer would be read as the list.
        if wanted := cells.LISTS.get(case.method.kind):
            document.setdefault(wanted, [])
    return document


def _own_columns(group: str, documents: Iterable[dict[str, Any]]) -> dict[str, str]:
    """By name, the header under which it is read back as itself."""
    column_map = ColumnMap({})
    columns = {}
    for name in dict.fromkeys(name for document in documents for name in document.get(group, ())):
        header = f"values.{name}" if group == "values" else name
        plain = 0 < len(name) < 200 and name == name.strip() and name.isprintable()
        known = column_map.field_of(header) if group == "metadata" else None
        if plain and not (known or FORMULA_START.match(header) or CONTINUED.fullmatch(header)):
            columns[name] = header
        if len(columns) == _MOST_NAMED:
            break
    return columns


def _row(document: dict[str, Any], own: dict[str, dict[str, str]]) -> dict[str, str]:
    row = {_HEADERS.get(name, name): _cell(name, document[name]) for name in _FIELDS if name in document}
    for group, headers in own.items():
        members = document.get(group, {})
        row |= {headers[name]: _cell(group, value) for name, value in members.items() if name in headers}
        if others := {name: value for name, value in members.items() if name not in headers}:
            row[group] = _as_json(others)
    return row


def _cell(name: str, value: Any) -> str:
    match name, value:
        case "method", _:
            return next((called for called, method in cells.METHODS.items() if method == value), _as_json(value))
        case "threshold", _ if value == 0 or value > 1e-9:
            return f"{abs(Decimal(repr(value)) * 100).normalize():f}%"
        case "keywords" | "tools", _:
            text = " | ".join(map(str, value))
            return text if not value or (_is_plain(text) and cells.items_in(text) == value) else _as_json(value)
    # A row that spells out the header would be taken for a repeat of it.
    return value if isinstance(value, str) and _is_plain(value) and value != name else _as_json(value)


def _is_plain(text: str) -> bool:
    return bool(text) and cells.text_of(text) == text and not (cells.holds_json(text) or MARKDOWN.fullmatch(text))


def _as_json(value: Any) -> str:
    return cells.AS_JSON + json.dumps(value, ensure_ascii=False)
