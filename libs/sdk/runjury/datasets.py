"""A dataset as rows of text. A file is parsed by the server, which reads every spreadsheet the same way."""

import base64
import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from runjury.json_values import jsonable
from runjury.suite.errors import Diagnostic, SuiteError, UnreadableFile
from runjury.suite.file import read_bounded
from runjury_base.problems import MOST_ERRORS, Refused
from runjury_base.text import as_text
from runjury_client.api import Api
from runjury_contracts.evaluations.spreadsheets import Table, TableRow
from runjury_kit.settings import load_settings

if TYPE_CHECKING:
    from pandas import DataFrame

T = TypeVar("T")
GivenRows: TypeAlias = "Iterable[Mapping[str, Any] | Sequence[Mapping[str, Any]] | str] | DataFrame"
"""A row that is no mapping is a list of messages, or a question."""
Source: TypeAlias = "str | os.PathLike[str] | GivenRows"
_FOREIGN_HEADERS = {
    "question": ("userinput",),
    "answer": ("actualoutput",),
    "expected": ("expectedoutput", "referenceanswer", "groundtruth"),
    "context": (
        *("retrievedcontexts", "retrievedcontext", "retrievalcontext", "retrieveddocuments"),
        *("passages", "documents", "chunks"),
    ),
    "tool_calls": ("toolscalled",),
}
"""By field, what other tools call it, in lower-case letters. These count if a dataset has none of its usual headers."""


def header_key(header: str) -> str:
    """A header's letters and digits in lower case. Empty for promptfoo's own columns, which mean something else."""
    return "" if header.startswith("__") else "".join(filter(str.isalnum, header.casefold()))


def foreign_headers(field: str, headers: Iterable[str]) -> list[str]:
    return [header for header in headers if header_key(header) in _FOREIGN_HEADERS.get(field, ())]


def json_cell(cell: str, kind: type) -> Any:
    """The value of a cell that holds JSON of that type, and else None."""
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(cell), kind):
            return value
    return None


def json_list(cell: str, kind: type) -> list[Any] | None:
    items = json_cell(cell, list)
    return items if items is not None and all(isinstance(item, kind) for item in items) else None


class DatasetError(SuiteError):
    """A dataset cannot be used, and nothing was run."""

    def __init__(self, name: str, mistakes: str | Iterable[tuple[str, str]]) -> None:
        """`mistakes` is what is wrong with the whole, or else pairs of a place and its cause."""
        mistakes = [("", mistakes)] if isinstance(mistakes, str) else mistakes
        super().__init__(Diagnostic(name, None, place, cause) for place, cause in islice(mistakes, MOST_ERRORS))


def mistakes_in(refusal: Refused, field: str, places: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The server's errors on a request's list `field`, each at the place of the row that the item was made of."""
    for error in refusal.problem.errors:
        match error.location:
            case [name, int(position), *within] if name == field:
                yield places[position], str(error.at(within, error.message))
            case [name] if name == field:
                yield "", error.message


@dataclass(frozen=True)
class Dataset:
    name: str
    table: Table

    @property
    def warnings(self) -> list[str]:
        return [_without_name(warning.message, self.name) for warning in self.table.warnings]

    def read_rows(self, read: Callable[[str, Mapping[str, str]], T]) -> list[T]:
        """What `read` makes of each row's place, such as `line 7`, and its cells. Its ValueErrors make a DatasetError.

        Items are counted where several share a line of JSON.
        """
        unit = "line" if self.name.lower().endswith((".json", ".jsonl", ".ndjson")) else "row"
        sharing = Counter(row.number for row in self.table.rows)
        results = []
        mistakes = []
        for item, row in enumerate(self.table.rows, 1):
            place = f"{unit} {row.number}" if sharing[row.number] == 1 else f"item {item}"
            try:
                results.append(read(place, row.cells))
            except ValueError as error:
                mistakes.append((place, str(error)))
        if mistakes:
            raise DatasetError(self.name, mistakes)
        return results


async def read_dataset(api: Api, source: Source, sheet: str | None = None) -> Dataset:
    """Raises DatasetError."""
    if not isinstance(source, str | os.PathLike):
        return dataset_of(source)
    name = os.fspath(source)
    upload = {"file": Path(name).name, "content": _content(name), "sheet": sheet}
    try:
        return Dataset(name, await api.at("tables").call("POST", Table, upload))
    except Refused as refusal:
        if refusal.problem.status not in (400, 413, 422):
            raise
        causes = [error.message for error in refusal.problem.errors] or [refusal.problem.detail]
        raise DatasetError(name, [("", _without_name(cause, name)) for cause in causes]) from None


def dataset_of(given: GivenRows) -> Dataset:
    """Raises DatasetError. The rows are numbered from 1."""
    rows = [TableRow(number=number, cells=_cells(row, number)) for number, row in enumerate(_rows_of(given), 1)]
    return Dataset("dataset", Table(columns=list({name: None for row in rows for name in row.cells}), rows=rows))


def _rows_of(given: Any) -> Iterable[object]:
    if hasattr(given, "convert_dtypes") and hasattr(given, "columns"):
        if not given.columns.is_unique:
            twice = given.columns[given.columns.duplicated()][0]
            raise DatasetError("dataset", f"two columns are called {twice!r}")
        # One missing cell makes floats of a column of whole numbers, and 4 would be expected as "4.0".
        return list(given.convert_dtypes().to_dict("records"))
    if isinstance(given, Mapping | bytes) or not isinstance(given, Iterable):
        raise DatasetError("dataset", "must be a list of rows, a DataFrame or the path of a file")
    return given


def _cells(given: object, number: int) -> dict[str, str]:
    try:
        row = jsonable(given)
    except RecursionError:
        raise DatasetError("dataset", [(f"row {number}", "is nested too deeply, or holds itself")]) from None
    if isinstance(row, list) or isinstance(given, str):
        row = {"messages" if isinstance(row, list) else "question": row}
    if not isinstance(row, dict):
        raise DatasetError("dataset", [(f"row {number}", "must be a mapping of columns to values")])
    return {name: as_text(value) for name, value in row.items() if value is not None}


def _content(name: str) -> str:
    limits = load_settings().limits
    try:
        content = base64.b64encode(read_bounded(Path(name), limits))
    except UnreadableFile as error:
        raise DatasetError(name, str(error)) from None
    if len(content) > limits.max_body_bytes:
        raise DatasetError(name, f"in base64, the file is past {limits.describe('max_body_bytes', 'bytes')}")
    return content.decode()


def _without_name(message: str, name: str) -> str:
    """The server starts with the file's name, but only the client has its path."""
    return message.removeprefix(Path(name).name).lstrip(",: ")
