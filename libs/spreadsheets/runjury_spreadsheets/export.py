"""Tables as CSV and xlsx files, in which no cell is a formula and no text is lost."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from runjury_base.problems import invalid_field
from runjury_contracts.evaluations.spreadsheets import TableFormat

Cell = str | int | float | None

MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
FORMULA_START = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r]")
CONTINUED = re.compile(r"(.+) \(continued [0-9]+\)")
"""The header of a column that holds the rest of texts that one xlsx cell cannot."""

_CELL_LENGTH = 32_767
# `_x0041_` is xlsx's escape for a character. The library misses one whose last `_` is the first of another.
_MISESCAPED = re.compile(r"(?<=_x[0-9A-Fa-f]{4})(?=_x[0-9A-Fa-f]{4}|[\x00-\x08\x0b-\x1f\ufffe\uffff])")


def write_table(headers: Sequence[str], rows: Iterable[Sequence[Cell]], format: TableFormat, sheet: str) -> bytes:
    return _csv(headers, rows) if format == "csv" else _xlsx(headers, list(rows), sheet)


def _csv(headers: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    # Excel reads UTF-8 only after a byte-order mark.
    file = io.TextIOWrapper(io.BytesIO(), encoding="utf-8-sig", newline="")
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    writer.writerow(map(_without_formula, headers))
    writer.writerows(map(_without_formula, row) for row in rows)
    return file.detach().getvalue()


def _without_formula(cell: Cell) -> Cell:
    return f"'{cell}" if isinstance(cell, str) and FORMULA_START.match(cell) else cell


def _xlsx(headers: Sequence[str], rows: Sequence[Sequence[Cell]], name: str) -> bytes:
    from xlsxwriter import Workbook

    spans = [max((len(_pieces(row[at])) for row in rows), default=1) for at in range(len(headers))]
    if len(rows) >= MOST_ROWS or sum(spans) > MOST_COLUMNS:
        raise invalid_field("format", "this table has more rows or columns than an xlsx sheet holds; ask for csv")
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet(name)
        bold = book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        # Formatted as text, a cell that starts with = stays text when someone edits it.
        sheet.set_column(0, sum(spans) - 1, 24, book.add_format({"num_format": "@"}))
        general = book.add_format()
        first = 0
        for at, (header, span) in enumerate(zip(headers, spans, strict=True)):
            for part in range(span):
                sheet.write_string(0, first + part, f"{header} (continued {part + 1})" if part else header, bold)
            for number, row in enumerate(rows, 1):
                for column, piece in enumerate(_pieces(row[at]), first):
                    if isinstance(piece, int | float):
                        sheet.write_number(number, column, piece, general)
                    elif piece:
                        sheet.write_string(number, column, piece)
            first += span
    return file.getvalue()


def _pieces(cell: Cell) -> Sequence[Cell]:
    if not isinstance(cell, str) or (len(cell) <= _CELL_LENGTH // 2 and "_x" not in cell):
        return [cell]
    # Excel counts a character outside the basic plane as two.
    length = _CELL_LENGTH if max(cell) <= "\uffff" else _CELL_LENGTH // 2
    return [part[at : at + length] for part in _MISESCAPED.split(cell) for at in range(0, len(part), length)]
