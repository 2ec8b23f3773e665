"""Reading a file of cases, and previewing what importing it would do."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from runjury_base.limits import Limits
from runjury_base.problems import MOST_ERRORS, FieldError, Refused, invalid_field, refuse_any
from runjury_contracts.evaluations.spreadsheets import Column, FileFields, Preview, PreviewedCase
from runjury_contracts.evaluations.test_sets import Case, Method
from runjury_grading.methods import IncompleteMethod, checks_for, conversations, unread
from runjury_registry.spreadsheets.cases import CaseReader
from runjury_registry.spreadsheets.entries import SourceFile, listed, quoted
from runjury_registry.spreadsheets.files import from_base64, read_entries
from runjury_registry.spreadsheets.headers import ColumnMap

_UNAPPLIED = ("__prefix", "__suffix", "__providerOutput", "__threshold", "__config")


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
        """Two files that both number their conversations from 1 are seldom meant to be joined."""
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
    """What is wrong is in the result's `errors`, beside whatever could be read."""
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
    in_rows, file.errors = file.errors, []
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
