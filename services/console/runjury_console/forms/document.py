"""A JSON document while it is being edited."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

Path = tuple[str | int, ...]
"""Keys of objects, and positions in lists."""


@dataclass(frozen=True)
class RawEntry:
    """Stands in the document for an entry that cannot be written into the page as JSON."""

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
