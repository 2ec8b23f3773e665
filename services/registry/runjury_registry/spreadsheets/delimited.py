"""CSV and TSV, with whichever separator the header uses."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from runjury_base.problems import Refused
from runjury_registry.spreadsheets.cells import ColumnMap
from runjury_registry.spreadsheets.entries import FileEntry, SourceFile
from runjury_registry.spreadsheets.grids import HEADER_WITHIN, Row, entries_under, find_header

# The file's size is the bound. The module's own is 131,072 characters, less than a message may have.
csv.field_size_limit(2**31 - 1)

_MOST_SEPARATORS = 1_000_000
_LINE = re.compile(r"[^\r\n]++(?:\r\n?|\n)?|\r\n?|\n")
_EXCELS_HINT = re.compile(r'"?sep=(.)"?[\r\n]', re.IGNORECASE)


def read_delimited(text: str, source: SourceFile, column_map: ColumnMap) -> Iterator[FileEntry]:
    separators = "\t,;|" if source.format == "tsv" else ",;\t|"
    if (hint := _EXCELS_HINT.match(text)) and hint[1] not in '"\r ':
        separators = hint[1]
    found = {
        separator: header
        for separator in separators
        if (header := find_header(_readable(_rows(text, separator, source)), column_map))
    }
    if not found:
        # Read once more, strictly, as a broken quote is the likelier cause.
        find_header(_rows(text, separators[0], source), column_map)
        raise source.refusal(f"has no header in its first {HEADER_WITHIN} rows")
    separator = max(found, key=lambda one: (found[one].rank, found[one].width, len(found[one].row.cells)))
    source.format = "tsv" if separator == "\t" else "csv"
    return entries_under(found[separator].row, _rows(text, separator, source), source, column_map)


def _readable(rows: Iterator[Row]) -> Iterator[Row]:
    """The rows up to the first broken one. With the wrong separator, quotes soon stop making sense."""
    with suppress(Refused):
        yield from rows


def _rows(text: str, separator: str, source: SourceFile) -> Iterator[Row]:
    def lines() -> Iterator[str]:
        every = _LINE.finditer(text)
        for found in islice(every, source.limits.most_values):
            # Each would become a cell, at eight bytes for one.
            if len(line := found[0]) > _MOST_SEPARATORS and line.count(separator) > _MOST_SEPARATORS:
                raise source.refusal(f"has more than {_MOST_SEPARATORS:,} separators", f"line {reader.line_num + 1}")
            yield line
        if next(every, None):
            raise source.refusal(f"the file has {source.limits.describe_values('lines')}")

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
    number = line = 1
    try:
        for cells in reader:
            if number > 1 or not _EXCELS_HINT.match(text):
                yield Row(number, cells, line)
            number += 1
            line = reader.line_num + 1
    except csv.Error as error:
        cause = "is never closed" if "end of data" in str(error) else "is followed by more text in its cell"
        fix = 'put quotes around the whole cell, and write "" for each quote in it'
        raise source.refusal(f"a quote {cause}; {fix}", Row(number, [], line).place) from None
