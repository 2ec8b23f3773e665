"""What is wrong with a suite file, and where."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self


class FilePosition(NamedTuple):
    """A line and a column of a file, both counted from 1."""

    line: int
    column: int

    @classmethod
    def after(cls, text: str) -> Self:
        """The place of the character that follows `text`."""
        return cls(text.count("\n") + 1, len(text) - text.rfind("\n"))


START = FilePosition(1, 1)


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning, in the form that editors and CI systems link to its line."""

    file: str
    place: FilePosition | None
    field: str
    message: str

    def __str__(self) -> str:
        where = ":".join(map(str, (self.file, *(self.place or ()))))
        return ": ".join(part for part in (where, self.field, self.message) if part)


class SuiteError(Exception):
    """A suite file cannot be used. Nothing of it was stored, unless it was refused only when it was run."""

    def __init__(self, remarks: Iterable[Diagnostic]) -> None:
        self.remarks = list(remarks)
        super().__init__("\n".join(map(str, self.remarks)))


class UnreadableFile(Exception):
    """A mistake after which the rest of the file has no certain meaning."""

    def __init__(self, place: FilePosition | None, message: str) -> None:
        super().__init__(message)
        self.place = place
