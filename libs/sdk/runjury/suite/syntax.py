"""YAML and JSON text as one stream of parser events. No message quotes the file: a line may hold a key."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import yaml

from runjury.suite.errors import FilePosition, UnreadableFile
from runjury_base.json_size import TooManyValues, check_values
from runjury_base.limits import Limits

Events = Iterator[tuple[yaml.Event, FilePosition]]

QUOTE_PLACEHOLDER = 'text with {{ name }} at its start, or inside [ ] or { }, needs quotes: "{{ name }}"'

_REMOVE_FENCE = "remove this Markdown code fence"
_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}\n]|[^\s,:\[\]{}"]++')
_JSON_BRACKETS: dict[str, yaml.Event] = {
    "{": yaml.MappingStartEvent(None, None, True),
    "}": yaml.MappingEndEvent(),
    "[": yaml.SequenceStartEvent(None, None, True),
    "]": yaml.SequenceEndEvent(),
}


def yaml_events(text: str, limits: Limits) -> Events:
    """Events rather than a loaded document, because the C composer recurses without a bound and forgets spelling."""
    try:
        for event in yaml.parse(text, yaml.CSafeLoader):
            yield event, _place(event.start_mark)
    except yaml.reader.ReaderError as error:
        place = FilePosition.after(text.encode()[: error.position].decode(errors="ignore"))
        raise UnreadableFile(place, f"the control character U+{error.character:04X} is not allowed in YAML") from None
    except yaml.MarkedYAMLError as error:
        raise UnreadableFile(_place(error.problem_mark), _explain(error, text, limits)) from None


def json_events(text: str, limits: Limits) -> Events:
    """JSON is not left to the YAML parser, which refuses its surrogate pairs and folds some of its characters."""
    try:
        # Too deep or too large a document is refused, with its place, by whoever reads the events.
        with suppress(RecursionError, TooManyValues):
            check_values(text, limits.most_values)
            json.loads(text, parse_int=str, parse_float=str)
        line = 1
        line_start = 0
        for match in _JSON_TOKEN.finditer(text):
            if match[0] == "\n":
                line += 1
                line_start = match.end()
            else:
                place = FilePosition(line, match.start() - line_start + 1)
                yield _json_event(match[0], place), place
    except json.JSONDecodeError as error:
        raise UnreadableFile(FilePosition(error.lineno, error.colno), _explain_json(error)) from None


def _json_event(token: str, place: FilePosition) -> yaml.Event:
    if token in _JSON_BRACKETS:
        return _JSON_BRACKETS[token]
    if token.startswith('"'):
        return yaml.ScalarEvent(None, None, (False, True), json.loads(token), style='"')
    if token in ("NaN", "Infinity", "-Infinity"):
        raise UnreadableFile(place, f"not valid JSON: it has no {token}")
    return yaml.ScalarEvent(None, None, (True, False), token)


def _explain_json(error: json.JSONDecodeError) -> str:
    before = error.doc[: error.pos].rstrip()
    rest = error.doc[error.pos :]
    if rest.startswith(("//", "/*", "#")):
        return "not valid JSON: it has no comments; use a YAML file for those"
    if rest.startswith("```"):
        return _REMOVE_FENCE
    if before.endswith(",") and rest.startswith(("]", "}")):
        return "not valid JSON: remove the comma before this bracket"
    return f"not valid JSON: {error.msg.removesuffix(' at')}"


def _place(mark: Any) -> FilePosition:
    return FilePosition(mark.line + 1, mark.column + 1)


def _explain(error: yaml.MarkedYAMLError, text: str, limits: Limits) -> str:
    problem = error.problem or ""
    if "nesting depth" in problem:
        return f"nesting is past {limits.describe('max_depth', 'levels')}"
    number, column = _place(error.problem_mark)
    lines = text.splitlines()
    line = "".join(lines[number - 1 : number])
    opened = f" ({error.context}, from line {error.context_mark.line + 1})" if error.context_mark else ""
    if "tab character" in problem or line[column - 1 : column] == "\t":
        return "YAML is indented with spaces, and this line has a tab"
    if line.startswith("```"):
        return _REMOVE_FENCE
    # The parser takes one for a letter, and often stumbles only on the next line.
    for near in range(max(number - 1, 1), number + 1):
        if re.search(r"^[ -]*\xa0|:\xa0", "".join(lines[near - 1 : near])):
            return f"line {near} has a no-break space where YAML needs a plain one"
    if line[: column + 1].endswith("{{") or re.search(r"[:-] +\{\{", line[:column]):
        return QUOTE_PLACEHOLDER
    if line[:column].endswith("${"):
        return 'inside [ ] or { }, a variable needs quotes: "${NAME}"'
    if "mapping values are not allowed" in problem:
        return "unexpected ': '; check this line's indentation, or put quotes around text that holds a colon"
    if "unknown escape" in problem:
        return "unknown escape between double quotes; use single quotes for text with a backslash, such as a pattern"
    if "cannot start any token" in problem or "alias" in (error.context or ""):
        return "text that starts with @, `, % or * needs quotes"
    return f"not valid YAML: {problem}{opened}"
