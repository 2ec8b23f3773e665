"""Turning the entries of a file into cases."""

import json
from contextlib import suppress
from decimal import Decimal
from typing import Any

from pydantic import ValidationError

from runjury_base.field_errors import explain
from runjury_base.problems import FieldError, invalid
from runjury_base.text import WrittenNumber, read_json
from runjury_contracts.evaluations.test_sets import Case
from runjury_grading.promptfoo import checks_in
from runjury_registry.spreadsheets import cells
from runjury_registry.spreadsheets.cells import ColumnMap, normalized
from runjury_registry.spreadsheets.entries import FileEntry, SourceFile, quoted


class CaseReader:
    def __init__(self, source: SourceFile, column_map: ColumnMap) -> None:
        self._source = source
        self._column_map = column_map
        self._fields: dict[tuple[str, ...], dict[str, str]] = {}
        self._scale: tuple[int, str] | None = None

    @property
    def fields_seen(self) -> dict[str, str]:
        """By header, over all entries so far. The objects of a JSON file need not have the same keys."""
        return {header: name for fields in self._fields.values() for header, name in fields.items()}

    def fields_of(self, headers: tuple[str, ...], *where: str) -> dict[str, str]:
        if headers not in self._fields:
            try:
                self._fields[headers] = self._column_map.fields_of(dict.fromkeys(headers))
            except ValueError as error:
                raise self._source.refusal(str(error), *where) from None
        return self._fields[headers]

    def read(self, entry: FileEntry) -> Case:
        """Raises Refused, with the entry's place."""
        fields = self.fields_of(tuple(entry.cells), entry.place)
        headers = {name: header for header, name in fields.items()}
        document: dict[str, Any] = {}
        for header, name in fields.items():
            try:
                self._add(document, name, header, entry)
            except ValueError as error:
                raise self._source.refusal(str(error), entry.place, self._column(header)) from None
        method = document.get("method") if isinstance(document.get("method"), dict) else {}
        if "expected" in document and method:
            self._fit_expected(document, method, entry.cells[headers["expected"]], headers)
        try:
            return Case.model_validate(document)
        except ValidationError as failure:
            errors = (explain(detail, Case) for detail in failure.errors()[:3])
            raise invalid(*(self._placed(error, entry, headers) for error in errors)) from None

    def _add(self, document: dict[str, Any], name: str, header: str, entry: FileEntry) -> None:
        value = entry.cells[header]
        group, _, key = name.partition(".")
        if group == "checks" and key:
            if value is not None and (text := cells.text_of(as_text(value))):
                self._require_size(text)
                document.setdefault(group, []).extend(checks_in(text, entry.cells))
            return
        if isinstance(value, str) and not self._source.is_json:
            if not (value := cells.text_of(value)):
                return
            # Before it is split or parsed. A question is neither, and has a narrower limit.
            if name != "question":
                self._require_size(value)
            if cells.holds_json(value):
                value = cells.json_in(value, self._source.limits.max_depth)
            else:
                value = self._meaning(value, name, header, entry)
        elif value is not None:
            value = self._meaning(value, name, header, entry)
        if name in ("values", "metadata"):
            members = self._members(value, name, header)
            if name == "metadata":
                members = {key: as_text(member) for key, member in members.items() if member is not None}
            document.setdefault(name, {}).update(members)
        elif name == "checks" and isinstance(value, list):
            document.setdefault(name, []).extend(value)
        elif name == "checks" and value is not None:
            document.setdefault("metadata", {})[header] = as_text(value)
        elif group == "metadata" and value is not None:
            document.setdefault(group, {})[key] = as_text(value)
        elif group == "values":
            document.setdefault(group, {})[key] = value
        elif value is not None:
            document[name] = value

    def _require_size(self, text: str) -> None:
        if len(text) > self._source.limits.max_event_bytes:
            raise ValueError(f"is past {self._source.limits.describe('max_event_bytes', 'bytes')}")

    def _meaning(self, value: Any, name: str, header: str, entry: FileEntry) -> Any:
        if value == "" and name in ("method", "threshold", "conversation"):
            return None
        if name == "threshold" and isinstance(value, str | int | float):
            return self._threshold(value, header, entry)
        if isinstance(value, str) and name == "method":
            return cells.method_called(value)
        if isinstance(value, str | int | float) and name in cells.LISTS.values():
            return self._items(as_text(value), entry.place)
        return value

    def _members(self, value: Any, name: str, header: str) -> dict[str, Any]:
        if isinstance(value, str) and value.startswith("{"):
            with suppress(ValueError):
                value = read_json(value, self._source.limits.max_depth, as_typed=True)
        if isinstance(value, dict) or value is None:
            return value or {}
        if name == "values":
            raise ValueError("must be a JSON object; or give each variable a column called values.NAME")
        return {header: value}

    def _threshold(self, value: str | float, header: str, entry: FileEntry) -> float:
        is_share = normalized(header) == "threshold"
        text = as_text(value).strip()
        if is_share and isinstance(value, float) and value <= 1:
            number = Decimal(value)
            percent = False
        else:
            number, percent = cells.score_in(text)
        if percent or not number or (number >= 1 and not is_share):
            return float(number / 100)
        if not is_share:
            fix = f"write {(number * 100).normalize():f}, or {text}% if that is meant"
            raise ValueError(f"{quoted(text)} is ambiguous, as scores run from 0 to 100; {fix}")
        scale = 1 if number <= 1 else 100
        self._scale = self._scale or (scale, entry.place)
        if scale != self._scale[0]:
            other = f"{self._scale[1]} is on a scale of 0 to {self._scale[0]}"
            raise ValueError(f"{quoted(text)} is ambiguous, as {other}; write scores as percentages, such as 70%")
        return float(number / scale)

    def _items(self, text: str, *where: str) -> list[str]:
        items = cells.items_in(text)
        if len(items) == 1 and (", " in text or ";" in text):
            self._source.warn("list", f"{quoted(text)} was read as one phrase; separate several with |", *where)
        return items

    def _fit_expected(self, document: dict[str, Any], method: dict[str, Any], cell: Any, names: dict[str, str]) -> None:
        """Copilot Studio has one column for whatever the method expects."""
        wanted = cells.LISTS.get(str(method.get("kind")))
        expected = document["expected"]
        if wanted and wanted not in names and isinstance(expected, str | int | float):
            document[wanted] = self._items(as_text(expected), self._column(names["expected"]))
        if method.get("trim") is False and not self._source.is_json and expected == cells.text_of(cell):
            document["expected"] = cells.text_of(cell, trim=False)

    def _column(self, header: str) -> str:
        return f"{'key' if self._source.is_json else 'column'} {quoted(header)}"

    def _placed(self, error: FieldError, entry: FileEntry, headers: dict[str, str]) -> FieldError:
        if error.field == "question" and error.message in ("is required", "must not be empty"):
            return self._source.error("has no question", entry.place)
        header = headers.get(str(error.location[0])) or headers.get(error.field, "")
        cause = str(error) if len(error.location) > 1 else error.message
        return self._source.error(cause, entry.place, self._column(header) if header else "")


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return value.text if isinstance(value, WrittenNumber) else json.dumps(value, ensure_ascii=False)
