"""The rows of an xlsx workbook's sheet."""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import Any
from xml.etree.ElementTree import Element, ParseError, iterparse
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from runjury_base.text import clean_text
from runjury_registry.spreadsheets.cells import ColumnMap, normalized
from runjury_registry.spreadsheets.entries import FileEntry, SourceFile, listed, quoted
from runjury_registry.spreadsheets.grids import HEADER_WITHIN, Header, Row, column_letters, entries_under, find_header
from runjury_registry.spreadsheets.number_formats import BUILT_IN, formatted

Position = tuple[int, int]
"""Row and column, from 0."""

# The library holds every cell of the rectangle around those that are filled, at 32 bytes each.
_MOST_CELLS = 3_000_000
_REFERENCE = re.compile(r"([A-Za-z]{1,3})([0-9]{1,9})")
_MOST_SEARCHED_SHEETS = 50
_DAMAGE = (BadZipFile, CalamineError, ParseError, zlib.error, EOFError, LookupError, ValueError, RuntimeError, OSError)


@dataclass
class SheetSurvey:
    formats: dict[Position, str] = field(default_factory=dict)
    faults: dict[Position, str] = field(default_factory=dict)
    """Cells that the library would give as empty, although they are not."""


class WorkbookParts:
    """What the library does not tell: a sheet's size before it is loaded, its cells' formats, and their faults."""

    def __init__(self, data: bytes, source: SourceFile) -> None:
        self._source = source
        self.unpacked = io.BytesIO()
        """The workbook without compression. Nothing in it can be larger than its directory said."""
        with ZipFile(io.BytesIO(data)) as packed, ZipFile(self.unpacked, "w") as copy:
            parts = {part.filename: part for part in packed.infolist() if part.filename.endswith((".xml", ".rels"))}
            if sum(part.file_size for part in parts.values()) > source.limits.max_body_bytes:
                raise source.past("max_body_bytes", "bytes", "once unpacked")
            for name, part in parts.items():
                with packed.open(part) as content:
                    copy.writestr(name, content.read(part.file_size))
        self._archive = ZipFile(io.BytesIO(self.unpacked.getvalue()))
        self._names = {name.lower().replace("\\", "/"): name for name in parts}

    def survey(self, sheet: str) -> SheetSurvey:
        """Refuses a sheet that would be too large to load."""
        found = SheetSurvey()
        limits = self._source.limits
        row = last_filled = column = -1
        rows = height = width = characters = 0
        for tag, element in self._elements(self._paths[sheet], starts="row", ends="c"):
            if tag == "row":
                row = int(element.get("r", row + 2)) - 1
                column = -1
                continue
            row, column = _position(element.attrib["r"]) if "r" in element.attrib else (row, column + 1)
            if not len(element):
                continue
            kind = element.get("t", "n")
            value = element.findtext("{*}v")
            height = max(height, row + 1)
            width = max(width, column + 1)
            text = self._string_lengths[int(value)] if kind == "s" and value else len("".join(element.itertext()))
            characters += text
            if row != last_filled and (value or kind == "inlineStr") and text:
                rows += 1
                last_filled = row
            if height * width > _MOST_CELLS:
                raise self._source.refusal("is too far from the table; clear it", f"cell {cell_name((row, column))}")
            if rows > limits.max_cases + HEADER_WITHIN:
                raise self._source.past("max_cases", "cases")
            if characters > limits.max_body_bytes:
                raise self._source.past("max_body_bytes", "bytes", "once unpacked")
            if kind == "e":
                found.faults[row, column] = f"holds the error {(value or '')[:20]}"
            elif not value and kind not in ("str", "inlineStr") and element.find("{*}f") is not None:
                found.faults[row, column] = "holds a formula that was never calculated; save the file in a spreadsheet"
            elif kind == "n" and (code := self._formats.get(int(element.get("s", 0)))):
                found.formats[row, column] = code
        return found

    @cached_property
    def _paths(self) -> dict[str, str]:
        links = self._elements("xl/_rels/workbook.xml.rels", ends="Relationship")
        targets = {link.get("Id"): link.attrib["Target"] for _, link in links}
        return {
            sheet.attrib["name"]: "xl/" + targets[link].lstrip("/").removeprefix("xl/")
            for _, sheet in self._elements("xl/workbook.xml", ends="sheet")
            for name, link in sheet.items()
            if name.endswith("}id")
        }

    @cached_property
    def _string_lengths(self) -> list[int]:
        return [sum(map(len, text.itertext())) for _, text in self._elements("xl/sharedStrings.xml", ends="si")]

    @cached_property
    def _formats(self) -> dict[int, str | None]:
        custom = self._elements("xl/styles.xml", ends="numFmts")
        codes = BUILT_IN | {int(one.attrib["numFmtId"]): one.attrib["formatCode"] for _, each in custom for one in each}
        styles = (style for _, each in self._elements("xl/styles.xml", ends="cellXfs") for style in each)
        return {position: codes.get(int(style.get("numFmtId", 0))) for position, style in enumerate(styles)}

    def _elements(self, path: str, *, ends: str, starts: str | None = None) -> Iterator[tuple[str, Element]]:
        """Elements of two names, at their start or whole. Each is dropped once it has been seen."""
        if not (name := self._names.get(path.lower())):
            return
        parents: list[Any] = []
        inside = 0
        with self._archive.open(name) as part:
            for event, element in iterparse(part, ("start", "end")):
                tag = element.tag.rpartition("}")[2]
                if event == "start":
                    parents.append(element)
                    inside += tag == ends
                    if len(parents) > self._source.limits.max_depth:
                        raise self._source.past("max_depth", "levels")
                    if tag == starts:
                        yield tag, element
                    continue
                parents.pop()
                if tag == ends:
                    inside -= 1
                    yield tag, element
                if parents and not inside:
                    del parents[-1][:]


def cell_name(position: Position) -> str:
    return f"{column_letters(position[1])}{position[0] + 1}"


def _position(reference: str) -> Position:
    if not (parts := _REFERENCE.fullmatch(reference)):
        raise ValueError
    return int(parts[2]) - 1, reduce(lambda number, letter: number * 26 + ord(letter) - 64, parts[1].upper(), 0) - 1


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
        indent = self._cells.start[1]
        formats = self.survey.formats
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
        place = f"cell {cell_name((row, column))}"
        title = titles.get(column, "")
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
