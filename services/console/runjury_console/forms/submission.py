"""Lays what a browser sent over the document that its form was made from.

The form carries that document whole, in the field `kept`, so whatever it does not show stays as it was. An input is
named by a JSON list: its codec, then its path. A button named `do` changes the rows of a list.
"""

import json
from typing import Any

from starlette.datastructures import FormData

from runjury_base.text import clean_text, read_json
from runjury_console.forms.codecs import CODECS, MOST_DEPTH
from runjury_console.forms.document import Path, RawEntry, clear, find, put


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
        return CODECS["text"].show(value)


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
