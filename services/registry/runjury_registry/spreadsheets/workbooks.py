"""The rows of an xlsx workbook's sheet."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from runjury_base.text import clean_text
from runjury_registry.spreadsheets.entries import FileEntry, SourceFile, listed, quoted
from runjury_registry.spreadsheets.grids import Header, Row, entries_under, find_header
from runjury_registry.spreadsheets.headers import ColumnMap, normalized
from runjury_registry.spreadsheets.number_formats import formatted
from runjury_registry.spreadsheets.workbook_parts import Position, WorkbookParts, cell_name

_MOST_SEARCHED_SHEETS = 50
_DAMAGE = (BadZipFile, CalamineError, ParseError, zlib.error, EOFError, LookupError, ValueError, RuntimeError, OSError)


def read_workbook(data: bytes, wanted: str | None, source: SourceFile, column_map: ColumnMap) -> Iterator[FileEntry]:
    with _damage_refused(source):
        parts = WorkbookParts(data, source)
        parts.unpacked.seek(0)
        book = CalamineWorkbook.from_filelike(parts.unpacked)
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        source.sheets = [sheet.name for sheet in sheets]
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        sheet, header = _choose(book, parts, [_named(wanted, source)] if wanted else visible, source, column_map)
        yield from entries_under(header.row, sheet.rows(), source, column_map)


class _Sheet:
    def __init__(self, book: CalamineWorkbook, parts: WorkbookParts, name: str) -> None:
        self.name = name
        self.survey = parts.survey(name)
        self._cells = book.get_sheet_by_name(name)

    def rows(self) -> Iterator[Row]:
        """A cell that is merged over several rows holds for each of them."""
        if self._cells.start is None:
            return
        indent, formats = self._cells.start[1], self.survey.formats
        merged_to = {first: last[0] for first, last in self._cells.merged_cell_ranges or ()}
        carried: dict[int, tuple[int, str]] = {}
        for row, values in enumerate(self._cells.iter_rows()):
            cells = [""] * indent + [
                clean_text(value) if isinstance(value, str) else formatted(value, formats.get((row, column)))
                for column, value in enumerate(values, indent)
            ]
            if any(cells):
                for column, cell in enumerate(cells if merged_to else ()):
                    if (row, column) in merged_to:
                        carried[column] = merged_to[row, column], cell
                    elif column in carried and row <= carried[column][0]:
                        cells[column] = carried[column][1]
                yield Row(row + 1, cells)


def _named(wanted: str, source: SourceFile) -> str:
    for name in source.sheets:
        if name.strip().casefold() == wanted.strip().casefold():
            return name
    raise source.refusal(f"has no sheet {quoted(wanted)}, only {listed(source.sheets)}", field="sheet")


def _choose(
    book: CalamineWorkbook, parts: WorkbookParts, names: list[str], source: SourceFile, column_map: ColumnMap
) -> tuple[_Sheet, Header]:
    """The only sheet with a question column. If none has one, the first that holds a table."""
    if len(names) > _MOST_SEARCHED_SHEETS:
        raise source.refusal(f"has {len(names)} sheets; choose one with `sheet`", field="sheet")
    chosen: tuple[_Sheet, Header] | None = None
    asking: list[str] = []
    for name in names:
        source.sheet = name
        sheet = _Sheet(book, parts, name)
        if header := find_header(sheet.rows(), column_map):
            asking += [name] * header.rank.has_question
            if chosen is None or header.rank > chosen[1].rank:
                chosen = sheet, header
    source.sheet = None
    if len(asking) > 1:
        raise source.refusal(f"the sheets {listed(asking)} all have questions; choose with `sheet`", field="sheet")
    if chosen is None:
        raise source.refusal("has no table" if len(names) != 1 else f"the sheet {quoted(names[0])} has no table")
    source.sheet = chosen[0].name
    _check_faults(chosen[0].survey.faults, chosen[1].row, source, column_map)
    return chosen


def _check_faults(faults: dict[Position, str], header: Row, source: SourceFile, column_map: ColumnMap) -> None:
    titles = dict(enumerate(cell.strip() for cell in header.cells))
    for (row, column), fault in faults.items():
        place, title = f"cell {cell_name((row, column))}", titles.get(column, "")
        if row >= header.number and (column_map.field_of(title) or normalized(title) == "response"):
            raise source.refusal(fault, f"row {row + 1}", place)
        if row >= header.number - 1:
            source.warn("fault", f"was read as empty, as it {fault}", place)


@contextmanager
def _damage_refused(source: SourceFile) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # The library panics on a date beyond any calendar, with a class that is no Exception and cannot be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        raise source.refusal("is not an xlsx workbook, or is damaged; save it again as xlsx or CSV") from None
