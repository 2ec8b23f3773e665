"""Making files, and reading them as an import does."""

import io

import xlsxwriter

from runjury_base.limits import Limits
from runjury_registry.spreadsheets.reader import read_file


def read(content, name="q.csv", sheet=None, columns=None, **limits):
    data = content.encode() if isinstance(content, str) else content
    return read_file(data, name, sheet, columns or {}, Limits(**limits))


def cases(*arguments, **options):
    """Each with the fields that it has, and its method as its kind."""
    reading = read(*arguments, **options)
    assert reading.errors == []
    return [
        case.model_dump(exclude_defaults=True) | ({"method": case.method.kind} if case.method else {})
        for case in reading.cases
    ]


def errors(*arguments, **options):
    return [error.message for error in read(*arguments, **options).errors]


def warnings(*arguments, **options):
    return [warning.message for warning in read(*arguments, **options).warnings]


def workbook(change=None, **sheets):
    """A cell is a value, or a value and its number format. `change` is given the first sheet."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    value, code = cell if isinstance(cell, tuple) else (cell, None)
                    sheet.write(row, column, value, code and book.add_format({"num_format": code}))
            if name.startswith("hidden"):
                sheet.hide()
        if change:
            change(book.worksheets()[0])
    return file.getvalue()
