"""A file's rows as they stand, for clients that give the columns a meaning of their own."""

from runjury_base.limits import Limits
from runjury_contracts.evaluations.spreadsheets import Table, TableFile, TableRow
from runjury_registry.spreadsheets.cases import as_text
from runjury_registry.spreadsheets.cells import text_of
from runjury_registry.spreadsheets.entries import Source
from runjury_registry.spreadsheets.files import from_base64, read_entries
from runjury_registry.spreadsheets.headers import Naming


def read_table(file: TableFile, limits: Limits) -> Table:
    source = Source(file.file, limits)

    def text(cell: object) -> str:
        return "" if cell is None else as_text(cell) if source.is_json else text_of(str(cell))

    rows = [
        TableRow(number=entry.number, cells={header: text(cell) for header, cell in entry.cells.items()})
        for entry in read_entries(from_base64(file.content), file.sheet, source, Naming({}))
    ]
    return Table(columns=list(source.headers), rows=rows, warnings=source.warnings)
