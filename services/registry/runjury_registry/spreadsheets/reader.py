"""Reading a file of cases, whatever its format, and previewing what importing it would do."""

import base64
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from charset_normalizer import from_bytes

from runjury_base.limits import Limits
from runjury_base.problems import MOST_ERRORS, FieldError, Refused, invalid_field, refuse_any
from runjury_base.text import clean_text
from runjury_contracts.evaluations import promptfoo
from runjury_contracts.evaluations.spreadsheets import (
    Column,
    FileFields,
    Preview,
    PreviewedCase,
    Table,
    TableFile,
    TableRow,
)
from runjury_contracts.evaluations.test_sets import Case, Method
from runjury_grading.methods import IncompleteMethod, checks_for, conversations, unread
from runjury_registry.spreadsheets.cases import CaseReader, as_text
from runjury_registry.spreadsheets.cells import ColumnMap, text_of
from runjury_registry.spreadsheets.delimited import read_delimited
from runjury_registry.spreadsheets.entries import FileEntry, SourceFile, listed, quoted
from runjury_registry.spreadsheets.objects import read_objects

_UNAPPLIED = ("__prefix", "__suffix", "__providerOutput", "__threshold", "__config")
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_STARTS_AS_YAML = re.compile(r"(?:\s++|#.*+|---)*+(?:- )?\w+:\s")
_YAML_KEY = re.compile(r"^(?:[- ] )?(\w+):", re.MULTILINE)
_LOOKS_LIKE_JSON = re.compile(r'\s*(\[\s*[\[\]{"]|\{\s*["}])')


@dataclass
class CaseFile:
    """The cases of a file with their places, and what is wrong with it."""

    source: SourceFile
    cases: list[Case] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    """Of each case."""
    columns: list[Column] = field(default_factory=list)
    errors: list[FieldError] = field(default_factory=list)

    @property
    def warnings(self) -> list[FieldError]:
        return self.source.warnings

    def note_continued(self, earlier: Iterable[Case]) -> None:
        """Warn of a conversation that continues a stored one, as it does by chance if both files count from 1."""
        taken = {case.conversation for case in earlier}
        for case, place in zip(self.cases, self.places, strict=True):
            if case.conversation and case.conversation in taken:
                joined = f"continues the stored conversation {quoted(case.conversation)}"
                self.source.warn("continued", f"{joined}; to start a new one, give it another name", place)

    def placed(self, error: FieldError, before: int = 0) -> FieldError:
        """Turn a remark on `cases[3]` into one on that case's row. `before` cases precede those of the file."""
        at = error.location.index("cases") if "cases" in error.location else len(error.location)
        match error.location[at:]:
            case [_, int(position), *within] if position >= before:
                cause = str(FieldError.at(within, error.message))
                return self.source.error(cause, self.places[position - before]).under(*error.location[:at])
        return error


def read_cases(fields: FileFields, limits: Limits) -> CaseFile:
    """Read the file that came with a document. Raises Refused, with errors on the fields of `FileFields`."""
    if fields.content is None:
        raise invalid_field("file", "needs its `content`, which the command line and the SDK send for a suite file")
    file = read_file(from_base64(fields.content), fields.file, fields.sheet, fields.columns, limits)
    refuse_any(file.errors)
    return file


def read_file(
    data: bytes, name: str | None, sheet: str | None, columns: Mapping[str, str | None], limits: Limits
) -> CaseFile:
    """Read as much as can be read. What is wrong is in the result's `errors`."""
    file = CaseFile(source := SourceFile(name, limits))
    try:
        column_map = ColumnMap(columns)
        reader = CaseReader(source, column_map)
        try:
            _read_all(file, data, sheet, column_map, reader)
        finally:
            file.columns = [Column(header=header, field=column_map.field_of(header)) for header in source.headers]
        _check_columns(file, column_map, reader)
    except Refused as refusal:
        file.errors += refusal.problem.errors
    return file


def _read_all(file: CaseFile, data: bytes, sheet: str | None, column_map: ColumnMap, reader: CaseReader) -> None:
    for entry in read_entries(data, sheet, file.source, column_map):
        try:
            file.cases.append(reader.read(entry))
            file.places.append(entry.place)
        except Refused as refusal:
            file.errors += refusal.problem.errors
            if len(file.errors) >= MOST_ERRORS:
                return


def _check_columns(file: CaseFile, column_map: ColumnMap, reader: CaseReader) -> None:
    """A mistake in the header replaces the errors that it caused in every row."""
    source = file.source
    if not source.headers:
        raise source.refusal("has no cases")
    in_rows = file.errors
    file.errors = []
    fields = reader.fields_seen if source.is_json and reader.fields_seen else reader.fields_of(tuple(source.headers))
    file.columns = [Column(header=header, field=fields.get(header)) for header in source.headers]
    refuse_any(column_map.absent(source.headers))
    filled = set(fields.values())
    if "question" not in filled:
        fix = "name the one to use with `columns`"
        raise source.refusal(f"has no question column among {listed(source.headers)}; {fix}")
    file.errors = in_rows
    if not file.cases and not in_rows:
        raise source.refusal("has a header, but no cases")
    for header, name in list(fields.items())[:100]:
        if name.startswith("metadata.") and header.startswith(_UNAPPLIED):
            source.warn(header, f"promptfoo's column {quoted(header)} is not applied, and was kept as metadata")
        if name.startswith("metadata.") and (meant := column_map.near_miss(header, filled)):
            hint = f"if it holds the field {meant}, say so with `columns`"
            source.warn(f"near {meant}", f"the column {quoted(header)} was kept as metadata; {hint}")


def preview(file: CaseFile, methods: Sequence[Method], limit: int) -> Preview:
    source = file.source
    cases = file.cases
    last = {positions[-1] for positions in conversations(cases)}
    return Preview(
        format=source.format,
        sheets=source.sheets,
        sheet=source.sheet,
        columns=file.columns,
        case_count=len(cases),
        cases=[_previewed(case, file.places[at], methods, at in last) for at, case in enumerate(cases[:limit])],
        methods=[method.label for method in methods],
        proposed_methods=unread(cases, methods),
        errors=file.errors[:MOST_ERRORS],
        warnings=file.warnings,
    )


def _previewed(case: Case, place: str, shared: Sequence[Method], last: bool) -> PreviewedCase:
    checks = checks_for(case, shared, last=last)
    return PreviewedCase(
        place=place,
        case=case,
        methods=[check.method.label if isinstance(check, IncompleteMethod) else check.label for check in checks],
        invalid=[check.method.label for check in checks if isinstance(check, IncompleteMethod)],
    )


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
