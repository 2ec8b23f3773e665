"""A reply as lines for people. All that comes from a server is made inert, and nothing is read as markup."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from runjury.reports.text import one_line

Json = dict[str, Any]
_TIME = re.compile(r"(\d{4}-\d\d-\d\d)T(\d\d:\d\d:\d\d)(?:\.\d+)?(Z|[+-][\d:]+)")
_ALL_IF_NULL = {"agents"}


@dataclass(frozen=True)
class Printout:
    """What a command prints: lines for people, or with `--json` the document."""

    document: Json
    lines: list[str] = field(default_factory=list)
    exit_code: int = 0


def sentence(text: str, document: Json | None = None) -> Printout:
    return Printout(document or {}, [one_line(text)])


def table(document: Json, columns: str, rows: Sequence[Mapping[str, Any]] | None = None) -> Printout:
    """`columns` are field names with spaces between them. The rows are by default the document's `items`."""
    names = columns.split()
    if rows is None:
        rows = document["items"]
    if not rows:
        return sentence("There are none.", document)
    header = [name.removesuffix("_at").upper() for name in names]
    return Printout(document, _aligned([header, *([_cell(name, row.get(name)) for name in names] for row in rows)]))


def costed(row: Json) -> Json:
    """Figures of usage, in which a cost that is unknown does not read as none."""
    if not row.get("without_cost"):
        return row
    return row | {"cost": f"at least {_words(row['cost'])}" if row["cost"] else "unknown"}


def record(document: Json, secret: str | None = None) -> Printout:
    """A line for each field. The one called `secret` comes last, with a warning."""
    lines = _aligned(list(_fields({name: value for name, value in document.items() if name != secret})))
    if secret in document:
        lines += ["", one_line(f"Shown only this once: {document[secret]}")]
    return Printout(document, lines)


def _fields(value: Any, place: str = "") -> Iterator[list[str]]:
    if isinstance(value, dict) and value:
        for name, inner in value.items():
            yield from _fields(inner, f"{place}.{name}" if place else name)
    elif isinstance(value, list) and any(isinstance(inner, dict) for inner in value):
        for position, inner in enumerate(value):
            yield from _fields(inner, f"{place}[{position}]")
    else:
        yield [one_line(place), _cell(place, value)]


def _cell(name: str, value: Any) -> str:
    return "all" if value is None and name in _ALL_IF_NULL else one_line(_words(value)) or "-"


def _words(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:,.6f}".rstrip("0").removesuffix(".")
        case list():
            return ", ".join(map(_words, value))
        case dict():
            return " ".join(f"{name}={_words(inner)}" for name, inner in value.items() if inner is not None)
    time = _TIME.fullmatch(value)
    return "{} {}{}".format(*time.groups()) if time else str(value)


def _aligned(rows: Sequence[Iterable[str]]) -> list[str]:
    """Nothing is cut or wrapped, so that an id can be copied."""
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in rows
    ]
