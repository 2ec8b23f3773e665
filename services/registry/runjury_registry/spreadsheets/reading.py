"""Reading a file of cases."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from runjury_base.limits import Limits
from runjury_base.problems import MOST_ERRORS, FieldError, Refused, invalid, invalid_field, refuse_any
from runjury_contracts.evaluations.spreadsheets import Column, FileFields
from runjury_contracts.evaluations.test_sets import Case
from runjury_registry.spreadsheets.cases import CaseReader
from runjury_registry.spreadsheets.entries import Source, listed, quoted
from runjury_registry.spreadsheets.files import from_base64, read_entries
from runjury_registry.spreadsheets.headers import Naming

_UNAPPLIED = ("__prefix", "__suffix", "__providerOutput", "__threshold", "__config")


@dataclass
class Reading:
    source: Source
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

    @contextmanager
    def errors_in_rows(self, before: int = 0) -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            if refusal.problem.status != 422 or not refusal.problem.errors:
                raise
            raise invalid(*(self.placed(error, before) for error in refusal.problem.errors)) from None


def read_cases(fields: FileFields, limits: Limits) -> Reading:
    """Read the file that came with a document. Raises Refused, with errors on the fields of `FileFields`."""
    if fields.content is None:
        raise invalid_field("file", "needs its `content`, which the command line and the SDK send for a suite file")
    reading = read_file(from_base64(fields.content), fields.file, fields.sheet, fields.columns, limits)
    refuse_any(reading.errors)
    return reading


def read_file(
    data: bytes, name: str | None, sheet: str | None, columns: Mapping[str, str | None], limits: Limits
) -> Reading:
    """What is wrong is in the result's `errors`, beside whatever could be read."""
    reading = Reading(source := Source(name, limits))
    try:
        naming = Naming(columns)
        reader = CaseReader(source, naming)
        try:
            _read_all(reading, data, sheet, naming, reader)
        finally:
            reading.columns = [Column(header=header, field=naming.field_of(header)) for header in source.headers]
        _check_columns(reading, naming, reader)
    except Refused as refusal:
        reading.errors += refusal.problem.errors
    return reading


def _read_all(reading: Reading, data: bytes, sheet: str | None, naming: Naming, reader: CaseReader) -> None:
    for entry in read_entries(data, sheet, reading.source, naming):
        try:
            reading.cases.append(reader.read(entry))
            reading.places.append(entry.place)
        except Refused as refusal:
            reading.errors += refusal.problem.errors
            if len(reading.errors) >= MOST_ERRORS:
                return


def _check_columns(reading: Reading, naming: Naming, reader: CaseReader) -> None:
    """A mistake in the header replaces the errors that it caused in every row."""
    source = reading.source
    if not source.headers:
        raise source.refusal("has no cases")
    in_rows, reading.errors = reading.errors, []
    fields = reader.fields_seen if source.is_json and reader.fields_seen else reader.fields_of(tuple(source.headers))
    reading.columns = [Column(header=header, field=fields.get(header)) for header in source.headers]
    refuse_any(naming.absent(source.headers))
    filled = set(fields.values())
    if "question" not in filled:
        fix = "name the one to use with `columns`"
        raise source.refusal(f"has no question column among {listed(source.headers)}; {fix}")
    reading.errors = in_rows
    if not reading.cases and not in_rows:
        raise source.refusal("has a header, but no cases")
    for header, name in list(fields.items())[:100]:
        if name.startswith("metadata.") and header.startswith(_UNAPPLIED):
            source.warn(header, f"promptfoo's column {quoted(header)} is not applied, and was kept as metadata")
        if name.startswith("metadata.") and (meant := naming.near_miss(header, filled)):
            hint = f"if it holds the field {meant}, say so with `columns`"
            source.warn(f"near {meant}", f"the column {quoted(header)} was kept as metadata; {hint}")
