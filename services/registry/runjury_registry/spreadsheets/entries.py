"""What every format is read into: entries with their places, and what was noticed on the way."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from runjury_base.limits import Limits
from runjury_base.problems import FieldError, Refused, invalid
from runjury_contracts.evaluations.spreadsheets import FileFormat


class FileEntry(NamedTuple):
    """A row of a table, or an object of a JSON file."""

    number: int
    place: str
    cells: dict[str, Any]
    """By header. A table's are text."""


@dataclass
class SourceFile:
    """A file while it is read. After a refusal it still holds what was found until then."""

    name: str | None
    limits: Limits
    format: FileFormat | None = None
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    headers: dict[str, None] = field(default_factory=dict)
    """In order. A JSON file's grow as its objects are read."""
    _warnings: dict[str, FieldError] = field(default_factory=dict)

    @property
    def is_json(self) -> bool:
        return self.format in ("json", "jsonl")

    @property
    def warnings(self) -> list[FieldError]:
        return list(self._warnings.values())

    def warn(self, topic: str, message: str, *where: str) -> None:
        """Only the first warning on a topic is kept."""
        if topic not in self._warnings:
            self._warnings[topic] = self.error(message, *where)

    def error(self, message: str, *where: str, field: str = "file") -> FieldError:
        sheet = f"sheet {quoted(self.sheet)}" if self.sheet and len(self.sheets) > 1 else None
        place = ", ".join(filter(None, (self.name, sheet, *where)))
        return FieldError.at([field], f"{place}: {message}" if place else message)

    def refusal(self, message: str, *where: str, field: str = "file") -> Refused:
        return invalid(self.error(message, *where, field=field))

    def past(self, limit: str, unit: str, *where: str) -> Refused:
        return self.refusal(f"the file is past {self.limits.describe(limit, unit)}", *where)


def quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else f"{text[:60]}…")


def listed(names: Iterable[str]) -> str:
    names = list(names)
    return ", ".join(map(quoted, names[:20])) + (f" and {len(names) - 20} more" if len(names) > 20 else "")
