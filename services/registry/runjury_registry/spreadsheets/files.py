"""From a file's bytes to its entries, whatever its format."""

import base64
import re
from collections.abc import Iterator

from charset_normalizer import from_bytes

from runjury_base.limits import Limits
from runjury_base.problems import invalid_field
from runjury_base.text import clean_text
from runjury_contracts.evaluations import promptfoo
from runjury_contracts.evaluations.spreadsheets import Table, TableFile, TableRow
from runjury_registry.spreadsheets.cases import as_text
from runjury_registry.spreadsheets.cells import text_of
from runjury_registry.spreadsheets.delimited import read_delimited
from runjury_registry.spreadsheets.entries import FileEntry, SourceFile
from runjury_registry.spreadsheets.headers import ColumnMap
from runjury_registry.spreadsheets.objects import read_objects

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_STARTS_AS_YAML = re.compile(r"(?:\s++|#.*+|---)*+(?:- )?\w+:\s")
_YAML_KEY = re.compile(r"^(?:[- ] )?(\w+):", re.MULTILINE)
_LOOKS_LIKE_JSON = re.compile(r'\s*(\[\s*[\[\]{"]|\{\s*["}])')


def from_base64(content: str) -> bytes:
    try:
        return base64.b64decode("".join(content.split()), validate=True)
    except ValueError:
        raise invalid_field("content", "must be the file's bytes in base64") from None


def read_entries(data: bytes, sheet: str | None, source: SourceFile, column_map: ColumnMap) -> Iterator[FileEntry]:
    """Raises Refused as soon as the file is unreadable or past a limit."""
    size = 0
    for count, entry in enumerate(_entries(data, sheet, source, column_map), 1):
        if count > source.limits.max_cases:
            raise source.past("max_cases", "cases", entry.place)
        # Headers and merged cells are in the file once, but in every case.
        size += sum(len(header) + len(as_text(cell)) for header, cell in entry.cells.items() if cell != "")
        if size > source.limits.max_body_bytes:
            raise source.past("max_body_bytes", "bytes", entry.place)
        yield entry


def _entries(data: bytes, sheet: str | None, source: SourceFile, column_map: ColumnMap) -> Iterator[FileEntry]:
    ending = (source.name or "").lower().rpartition(".")[2]
    if len(data) > source.limits.max_body_bytes:
        raise source.past("max_body_bytes", "bytes")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise source.refusal("is an old xls workbook, or has a password; save it as xlsx without one")
    if data.startswith(b"PK\x03\x04"):
        from runjury_registry.spreadsheets.workbooks import read_workbook

        source.format = "xlsx"
        return read_workbook(data, sheet, source, column_map)
    if sheet:
        raise source.refusal("is not a workbook, so it has no sheets", field="sheet")
    # The first encoding that fits wins. Left to weigh how text looks, the library garbles odd but valid UTF-8.
    decoded = from_bytes(
        data, steps=1, chunk_size=1, threshold=100, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    # UTF-16 without its byte-order mark is valid UTF-8, with a zero beside each letter.
    if decoded is None or "\0" in str(decoded):
        known = "UTF-8, UTF-16 with a byte-order mark, or Windows-1252"
        raise source.refusal(f"is not text in {known}; save it as CSV UTF-8 or xlsx")
    if decoded.encoding == "cp1252" and not data.isascii():
        source.warn("encoding", "was read as Windows-1252; if letters look wrong, save it as CSV UTF-8")
    if not (text := clean_text(str(decoded))).strip():
        raise source.refusal("is empty")
    if ending in ("json", "jsonl", "ndjson") or _LOOKS_LIKE_JSON.match(text):
        return read_objects(text, source, column_map)
    if _is_promptfoos_yaml(text):
        raise source.refusal(promptfoo.IS_A_CONFIG)
    source.format = "tsv" if ending in ("tsv", "tab") else "csv"
    return read_delimited(text, source, column_map)


def _is_promptfoos_yaml(text: str) -> bool:
    """A table's cell may hold such YAML too, but a table starts with its header."""
    if not _STARTS_AS_YAML.match(text):
        return False
    keys = set(_YAML_KEY.findall(text))
    return promptfoo.is_a_config(keys) or {"vars", "assert"} <= keys


def read_table(file: TableFile, limits: Limits) -> Table:
    """A file's rows as they stand, for clients that give the columns a meaning of their own."""
    source = SourceFile(file.file, limits)

    def text(cell: object) -> str:
        if cell is None:
            return ""
        return as_text(cell) if source.is_json else text_of(str(cell))

    rows = [
        TableRow(number=entry.number, cells={header: text(cell) for header, cell in entry.cells.items()})
        for entry in read_entries(from_base64(file.content), file.sheet, source, ColumnMap({}))
    ]
    return Table(columns=list(source.headers), rows=rows, warnings=source.warnings)
