"""A suite document as the text of a file that reads as the same document."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

import yaml

from runjury.suite.document import Path, by_core_schema, takes_variables

_UNUSUAL_BREAK = re.compile("[\r\x85\u2028\u2029]")


def as_json(document: Mapping[str, Any]) -> str:
    return json.dumps(_escaped(document, ()), ensure_ascii=False, indent=2) + "\n"


def as_yaml(document: Mapping[str, Any]) -> str:
    """Written from events, because PyYAML would choose quotes by YAML 1.1, and a suite is not read that way."""
    events = [yaml.StreamStartEvent(), yaml.DocumentStartEvent(), *_events(_escaped(document, ()))]
    text: str = yaml.emit([*events, yaml.DocumentEndEvent(), yaml.StreamEndEvent()], allow_unicode=True, width=120)
    return text


def _escaped(value: Any, path: Path) -> Any:
    if isinstance(value, Mapping):
        return {name: _escaped(member, (*path, name)) for name, member in value.items()}
    if isinstance(value, list):
        return [_escaped(member, (*path, position)) for position, member in enumerate(value)]
    if isinstance(value, str) and "${" in value and takes_variables(path):
        return value.replace("${", "$${")
    return value


def _events(value: Any) -> Iterator[yaml.Event]:
    if isinstance(value, dict):
        yield yaml.MappingStartEvent(None, None, True)
        for name, member in value.items():
            yield from _events(name)
            yield from _events(member)
        yield yaml.MappingEndEvent()
    elif isinstance(value, list):
        yield yaml.SequenceStartEvent(None, None, True)
        for member in value:
            yield from _events(member)
        yield yaml.SequenceEndEvent()
    elif isinstance(value, str):
        yield yaml.ScalarEvent(None, None, (_is_plainly_text(value), True), value, style=_style_of(value))
    else:
        yield yaml.ScalarEvent(None, None, (True, False), json.dumps(value))


def _is_plainly_text(text: str) -> bool:
    try:
        return text != "<<" and by_core_schema(text) == text
    except ValueError:
        return False


def _style_of(text: str) -> str | None:
    if _UNUSUAL_BREAK.search(text):
        return '"'
    return "|" if "\n" in text else None
