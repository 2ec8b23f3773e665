"""What the workbook library does not tell: a sheet's size before it is loaded, its cells' formats, and their faults."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import Any
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from runjury_registry.spreadsheets.entries import SourceFile
from runjury_registry.spreadsheets.grids import HEADER_WITHIN, column_letters
from runjury_registry.spreadsheets.number_formats import BUILT_IN

Position = tuple[int, int]
"""Row and column, from 0."""

# The library holds every cell of the rectangle around those that are filled, at 32 bytes each.
_MOST_CELLS = 3_000_000
_REFERENCE = re.compile(r"([A-Za-z]{1,3})([0-9]{1,9})")


@dataclass
class SheetSurvey:
    formats: dict[Position, str] = field(default_factory=dict)
    faults: dict[Position, str] = field(default_factory=dict)
    """Cells that the library would give as empty, although they are not."""


class WorkbookParts:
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
        found, limits = SheetSurvey(), self._source.limits
        row = last_filled = column = -1
        rows = height = width = characters = 0
        for tag, element in self._elements(self._paths[sheet], starts="row", ends="c"):
            if tag == "row":
                row, column = int(element.get("r", row + 2)) - 1, -1
                continue
            row, column = _position(element.attrib["r"]) if "r" in element.attrib else (row, column + 1)
            if not len(element):
                continue
            kind, value = element.get("t", "n"), element.findtext("{*}v")
            height, width = max(height, row + 1), max(width, column + 1)
            text = self._string_lengths[int(value)] if kind == "s" and value else len("".join(element.itertext()))
            characters += text
            if row != last_filled and (value or kind == "inlineStr") and text:
                rows, last_filled = rows + 1, row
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
