"""What a header and the text of a cell mean. Reading a cell raises ValueError, with words for the user."""

import difflib
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from typing import Any

from runjury_base.field_errors import suggest
from runjury_base.problems import FieldError, refuse_any
from runjury_base.text import read_json
from runjury_checks.kinds import KINDS
from runjury_contracts.evaluations.test_sets import Case
from runjury_grading.promptfoo import holds_assertions
from runjury_registry.spreadsheets.entries import listed, quoted
from runjury_spreadsheets.export import FORMULA_START

_SPELLINGS = {
    "question": "question questions prompt",
    "expected": "expected expectedresponse expectedanswer",
    "keywords": "keywords keyword expectedkeywords",
    "tools": "tools expectedtools",
    "method": "method testmethod testingmethod testmethodtype",
    "checks": "checks",
    "threshold": "threshold passingscore",
    "conversation": "conversation conversationnumber conversationid",
    "values": "values",
    "metadata": "metadata",
}
_FIELDS = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_OTHERWISE_EXPECTED = ("response", "expectedoutput", "referenceanswer", "groundtruth", "reference", "answer")
"""What holds the expected answer in a file with no column for it. `response` does in Copilot Studio's conversations."""
AS_JSON = "json:"
"""Starts a cell that holds what plain text cannot, such as a tool's arguments or outer white space."""
LISTS = {"keywords": "keywords", "tool_use": "tools"}
"""By method, the list that it reads."""
# The first spelling of each is the one that an export writes.
METHODS: dict[str, dict[str, Any]] = {kind: {"kind": kind} for kind in KINDS} | {
    "exact match": {"kind": "equals", "trim": False},
    "keyword match all": {"kind": "keywords", "match": "all"},
    "all keywords": {"kind": "keywords", "match": "all"},
    "keyword match": {"kind": "keywords"},
    "keyword match any": {"kind": "keywords"},
    "any keyword": {"kind": "keywords"},
    "similarity": {"kind": "text_similarity"},
    "capability use": {"kind": "tool_use"},
    "capabilities match": {"kind": "tool_use"},
}
_SCORE = re.compile(r"((?:\d{1,20}(?:[.,]\d{0,30})?|[.,]\d{1,30})(?:[eE][-+]?[0-9]{1,3})?)\s*(%?)")


def normalized(name: str) -> str:
    """The letters and digits in lower case, so that `Test Method_Type` and `testMethodType` are one name."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name[:1000]).casefold()))


class ColumnMap:
    """Tells the field that a header stands for: by what the user gave as `columns`, or else by its usual names."""

    def __init__(self, columns: Mapping[str, str | None]) -> None:
        refuse_any(_mapping_errors(columns))
        self.columns = columns
        self._given = {_key(header): name for name, header in columns.items() if header}

    def field_of(self, header: str) -> str | None:
        """None for a column that is metadata."""
        if given := self._given.get(_key(header)):
            return given
        if header.startswith("__"):
            # promptfoo's columns, whose `__expected` and `__threshold` do not mean what those words do here.
            return f"checks.{header}" if holds_assertions(header) and "checks" not in self.columns else None
        prefix, _, variable = header.partition(".")
        name = f"values.{variable}" if variable and prefix.lower() == "values" else _FIELDS.get(normalized(header))
        return None if name in self.columns else name

    def fields_of(self, headers: Collection[str]) -> dict[str, str]:
        """By header, its field or `metadata.HEADER`. Raises ValueError when two columns claim one field."""
        owners: dict[str, str] = {}
        for header in headers:
            name = self.field_of(header)
            if name and (exact := self.columns.get(name)) in headers and exact != header:
                continue
            if name in owners:
                both = f"{quoted(owners[name])} and {quoted(header)}"
                raise ValueError(f"both {both} could hold the field {name}; rename one, or choose with `columns`")
            if name:
                owners[name] = header
        if "expected" not in owners and "expected" not in self.columns and not any(map(holds_assertions, headers)):
            free = {normalized(header): header for header in reversed(list(headers)) if not self.field_of(header)}
            if header := next((free[spelling] for spelling in _OTHERWISE_EXPECTED if spelling in free), ""):
                owners["expected"] = header
        names = {header: name for name, header in owners.items()}
        return {header: names.get(header) or f"metadata.{header}" for header in headers}

    def absent(self, headers: Collection[str]) -> list[FieldError]:
        present = set(map(_key, headers))
        return [
            FieldError.at(["columns", name], f"the file has no column {quoted(header)}, only {listed(headers)}")
            for name, header in self.columns.items()
            if header and _key(header) not in present
        ]

    def near_miss(self, header: str, filled: Collection[str]) -> str | None:
        """The unfilled field that a column of metadata may have been meant for."""
        spelling = "" if header.startswith("__") else normalized(header)
        if "expected" in spelling:
            spelling = "expected"
        names = (_FIELDS[near] for near in difflib.get_close_matches(spelling, _FIELDS, cutoff=0.8))
        return next((name for name in names if name not in filled and name not in self.columns), None)


def _key(header: str) -> str:
    return normalized(header) or header.strip()


def _mapping_errors(columns: Mapping[str, str | None]) -> Iterable[FieldError]:
    taken: dict[str, str] = {}
    for name, header in columns.items():
        if name not in Case.model_fields and not (name.startswith("values.") and name != "values."):
            turned = f"; the field comes first, as in {header}: {name[:60]}" if header in Case.model_fields else ""
            yield FieldError.at(["columns", name], f"is no field of a case{turned or suggest(name, Case.model_fields)}")
        elif header and taken.setdefault(_key(header), name) != name:
            yield FieldError.at(["columns", name], f"{quoted(header)} already holds the field {taken[_key(header)]}")


_BY_SPELLING = {normalized(name): method for name, method in METHODS.items()}


def text_of(cell: str, *, trim: bool = True) -> str:
    """Line breaks become line feeds, and the apostrophe that keeps a spreadsheet from seeing a formula goes."""
    text = (cell.strip() if trim else cell).replace("\r\n", "\n").replace("\r", "\n")
    return text[1:] if text.startswith("'") and FORMULA_START.match(text, 1) else text


def json_in(text: str, max_depth: int) -> Any:
    try:
        return read_json(text.removeprefix(AS_JSON), max_depth, as_typed=True)
    except ValueError as error:
        raise ValueError(f"starts with {AS_JSON} but is not JSON: {error}") from None


def holds_json(text: str) -> bool:
    return bool(re.match(rf'{AS_JSON}(["\[{{0-9-]|(true|false|null)$)', text))


def items_in(text: str) -> list[str]:
    return [item.strip() for item in re.split(r"[|\r\n]", text) if item.strip()]


def method_called(name: str) -> dict[str, Any]:
    if method := _BY_SPELLING.get(normalized(name)):
        return method
    if len(items_in(name)) > 1:
        raise ValueError("a case has one method of its own; for several, leave this empty and set shared methods")
    raise ValueError(f"{quoted(name)} is no method{suggest(name, METHODS)}")


def score_in(text: str) -> tuple[Decimal, bool]:
    """The number, and whether it has a percent sign."""
    if not (score := _SCORE.fullmatch(text)) or (number := Decimal(score[1].replace(",", "."))) > 100:
        raise ValueError(f"{quoted(text)} is not a score from 0 to 100")
    return number, bool(score[2])
