"""What the text of one cell means. Each function raises ValueError, with words for the user."""

import re
from decimal import Decimal
from typing import Any

from runjury_base.field_errors import suggest
from runjury_base.text import read_json
from runjury_checks.kinds import KINDS
from runjury_registry.spreadsheets.entries import quoted
from runjury_registry.spreadsheets.headers import normalized
from runjury_spreadsheets.export import FORMULA_START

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
_BY_SPELLING = {normalized(name): method for name, method in METHODS.items()}
_SCORE = re.compile(r"((?:\d{1,20}(?:[.,]\d{0,30})?|[.,]\d{1,30})(?:[eE][-+]?[0-9]{1,3})?)\s*(%?)")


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
