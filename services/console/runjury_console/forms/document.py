"""A JSON document while it is being edited, and how what a browser sent is laid over it.

The form carries that document whole, in the field `kept`, so whatever it does not show stays as it was. An input is
named by a JSON list: its codec, then its path. A button named `do` changes the rows of a list.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from starlette.datastructures import FormData

from runjury_base.text import clean_text, read_json
from runjury_console.forms.codecs import CODECS, MOST_DEPTH

Path = tuple[str | int, ...]
"""Keys of objects, and positions in lists."""


@dataclass(frozen=True)
class RawEntry:
    """An entry that cannot be written into the page as JSON: a secret, or text that could not be read."""

    text: str = field(default="", repr=False)
    """What to show in its field."""
    value: Any = field(default=None, repr=False)
    problem: str | None = None
    secret_from: str | None = None
    """The name of the input in which a secret was typed. The browser still holds it there."""


def find(document: Any, path: Path) -> Any:
    """None where there is nothing."""
    for part in path:
        if isinstance(document, list) and isinstance(part, int):
            document = document[part] if 0 <= part < len(document) else None
        else:
            document = document.get(part) if isinstance(document, dict) else None
    return document


def put(document: Any, path: Path, value: Any) -> None:
    """Makes the objects on the way, but no row of a list."""
    for part in path[:-1]:
        if isinstance(part, str) and document.get(part) is None:
            document[part] = {}
        document = document[part]
    document[path[-1]] = value


def clear(document: Any, path: Path) -> None:
    """Leaves the entry out, and with it an object that held nothing else. A row of a list stays."""
    parent = find(document, path[:-1])
    if isinstance(parent, list):
        put(document, path, "")
    elif isinstance(parent, dict):
        parent.pop(path[-1], None)
        if not parent and len(path) > 1 and isinstance(path[-2], str):
            clear(document, path[:-1])


def raw_entries(document: Any, path: Path = ()) -> Iterator[tuple[Path, RawEntry]]:
    if isinstance(document, RawEntry):
        yield path, document
    elif isinstance(document, dict | list):
        for part, child in document.items() if isinstance(document, dict) else enumerate(document):
            yield from raw_entries(child, (*path, part))


def as_json(document: Any, *, with_raw: bool) -> Any:
    if isinstance(document, dict):
        entries = [entry for entry in document.items() if with_raw or not isinstance(entry[1], RawEntry)]
        return {key: as_json(value, with_raw=with_raw) for key, value in entries}
    if isinstance(document, list):
        return [as_json(value, with_raw=with_raw) for value in document]
    if isinstance(document, RawEntry):
        return document.value if with_raw else None
    return document


def input_name(codec: str, path: Path) -> str:
    # A browser would rewrite double quotes in the name of a multipart field.
    return json.dumps([codec, *path], separators=(",", ":")).replace("'", "\\u0027").replace('"', "'")


def field_text(codec: str, value: Any) -> str:
    if value is None or isinstance(value, RawEntry):
        return value.text if value else ""
    try:
        return _newlines(CODECS[codec].show(value))
    except (TypeError, ValueError, KeyError):
        # The field had another sort before its row's kind was changed.
        return _newlines(CODECS["text"].show(value))


def read_document(sent: FormData) -> dict[str, Any]:
    """Raises ValueError, LookupError, TypeError or AttributeError for what no page of the console sends."""
    document = dict(read_json(str(sent.get("kept", "{}")), MOST_DEPTH))
    entries: dict[str, list[str]] = {}
    for name, text in sent.multi_items():
        if name.startswith("[") and isinstance(text, str):
            entries.setdefault(name, []).append(clean_text(_newlines(text)))
    for name, texts in entries.items():
        codec, *path = read_json(name.replace("'", '"'), MOST_DEPTH)
        if codec == "choices":
            put(document, tuple(path), list(filter(None, texts)))
        else:
            # A checkbox follows a hidden input of its name, which alone is sent when it is not ticked.
            _enter(document, name, codec, tuple(path), texts[-1])
    return document


def _enter(document: dict[str, Any], name: str, codec: str, path: Path, text: str) -> None:
    secret = name if CODECS[codec].secret else None
    # What was not touched keeps its exact value, even one that its field could not have expressed.
    if not secret and text == field_text(codec, find(document, path)):
        return
    # A new secret takes the stored one's place, so there is nothing to remove.
    if codec == "null" and isinstance(find(document, path), RawEntry):
        return
    if not text or (text.isspace() and codec != "text"):
        clear(document, path)
        return
    try:
        value = CODECS[codec].read(text)
        put(document, path, RawEntry(value=value, secret_from=secret) if secret else value)
    except ValueError as error:
        put(document, path, RawEntry("" if secret else text, problem=str(error), secret_from=secret))


def change_rows(document: dict[str, Any], order: str) -> Path | None:
    """Carries out a `do` button's order, and returns the row that should get the focus."""
    match read_json(order, MOST_DEPTH):
        case ["add", list(path), row] if not isinstance(find(document, tuple(path)), RawEntry):
            rows = [*(find(document, tuple(path)) or []), row]
            put(document, tuple(path), rows)
            return (*path, len(rows) - 1)
        case ["remove", [*path, last]]:
            del find(document, tuple(path))[last]
            return tuple(path)
        case ["move", [*path, int(start)], int(end)]:
            rows = find(document, tuple(path))
            rows.insert(end, rows.pop(start))
            return (*path, end)
    return None


def _newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
