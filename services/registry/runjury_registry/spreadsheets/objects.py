"""JSON and JSON Lines. A list is read an object at a time, so that each has its line and a limit stops it early."""

import json
import re
from collections.abc import Iterator
from typing import Any

from runjury_base.json_size import TooManyValues, check_values
from runjury_base.text import clean_json, read_number, without_repeats
from runjury_contracts.evaluations import promptfoo
from runjury_registry.spreadsheets.cells import ColumnMap
from runjury_registry.spreadsheets.entries import FileEntry, SourceFile, listed

_DECODER = json.JSONDecoder(parse_float=read_number, object_pairs_hook=without_repeats)
_SPACE = re.compile(r"[\s\ufeff]*")


def read_objects(text: str, source: SourceFile, column_map: ColumnMap) -> Iterator[FileEntry]:
    _check_size(text, source)
    for number, place, value in _items(_Cursor(text, source), source, column_map):
        if not isinstance(value, dict):
            raise source.refusal('must be an object, such as {"question": "…"}', place)
        if promptfoo.is_a_config(value) or ("vars" in value and "assert" in value):
            raise source.refusal(promptfoo.IS_A_CONFIG)
        try:
            value = clean_json(value, source.limits.max_depth)
        except ValueError as error:
            raise source.refusal(str(error), place) from None
        source.headers.update(dict.fromkeys(value))
        yield FileEntry(number, place, value)


def _check_size(text: str, source: SourceFile) -> None:
    """Refuse too many values before parsing, as one object may be the whole file, and is parsed whole."""
    try:
        check_values(text, source.limits.most_values)
    except RecursionError:
        raise source.past("max_depth", "levels") from None
    except TooManyValues as error:
        found = error.beginning
        cases = found.get("cases") if isinstance(found, dict) else found
        if max(len(cases) if isinstance(cases, list) else 0, error.text.count("\n{")) > source.limits.max_cases:
            raise source.past("max_cases", "cases") from None
        raise source.refusal(f"the file has {source.limits.describe_values()}") from None


class _Cursor:
    def __init__(self, text: str, source: SourceFile) -> None:
        self._text = text
        self._source = source
        self._at = 0
        self.line = 1
        self._move(0)

    @property
    def at_end(self) -> bool:
        return self._at == len(self._text)

    def take(self, mark: str) -> bool:
        if found := self._text.startswith(mark, self._at):
            self._move(self._at + 1)
        return found

    def value(self) -> Any:
        place = f"line {self.line}"
        try:
            value, end = _DECODER.raw_decode(self._text, self._at)
            self._move(end)
            return value
        except json.JSONDecodeError as error:
            cause = f"is not valid JSON: {error.msg.removesuffix(' at').lower()} at column {error.colno}"
            raise self._source.refusal(cause, f"line {error.lineno}") from None
        except RecursionError:
            raise self._source.past("max_depth", "levels", place) from None
        except ValueError as error:
            raise self._source.refusal(str(error), place) from None

    def _move(self, to: int) -> None:
        space = _SPACE.match(self._text, to)
        end = space.end() if space else to
        self.line += self._text.count("\n", self._at, end)
        self._at = end


def _items(cursor: _Cursor, source: SourceFile, column_map: ColumnMap) -> Iterator[tuple[int, str, Any]]:
    if cursor.take("["):
        source.format = "json"
        yield from _list(cursor, source)
        return
    line = cursor.line
    first = cursor.value()
    if cursor.at_end and isinstance(first, dict) and (key := _key_of_cases(first, column_map)):
        source.format = "json"
        if others := [name for name in first if name != key]:
            source.warn("keys", f"only the cases were read, and not {listed(others)}")
        yield from ((number, f"item {number}", item) for number, item in enumerate(first[key], 1))
        return
    source.format = "jsonl"
    yield line, f"line {line}", first
    while not cursor.at_end:
        yield cursor.line, f"line {cursor.line}", cursor.value()


def _list(cursor: _Cursor, source: SourceFile) -> Iterator[tuple[int, str, Any]]:
    count = 0
    while not cursor.take("]"):
        count += 1
        yield cursor.line, f"item {count} (line {cursor.line})", cursor.value()
        if cursor.take("]"):
            break
        if not cursor.take(","):
            raise source.refusal("is not valid JSON: expecting a comma or the list's end", f"line {cursor.line}")
    if not cursor.at_end:
        raise source.refusal("is not valid JSON: there is more after the list's end", f"line {cursor.line}")


def _key_of_cases(document: dict[str, Any], column_map: ColumnMap) -> str | None:
    """The member that holds the cases, in a document that wraps them."""
    if any(column_map.field_of(key) == "question" and not isinstance(value, list) for key, value in document.items()):
        return None
    if isinstance(document.get("cases"), list):
        return "cases"
    if promptfoo.is_a_config(document):
        return None
    lists = [key for key, value in document.items() if isinstance(value, list) and value and isinstance(value[0], dict)]
    return lists[0] if len(lists) == 1 else None
