"""Test sets to and from files."""

from typing import Literal

from runjury_base.documents import Description, Label, Record, Spec
from runjury_base.problems import FieldError
from runjury_contracts.evaluations.test_sets import Case

ImportMode = Literal["append", "replace"]
FileFormat = Literal["csv", "tsv", "xlsx", "json", "jsonl"]
TableFormat = Literal["csv", "xlsx"]
ExportFormat = Literal["csv", "xlsx", "json"]


class FileFields(Spec):
    file: Description | None = None
    """A CSV, TSV, xlsx, JSON or JSON Lines file of cases. In a suite file, a path relative to that file."""
    content: str | None = None
    """The file's bytes in base64. The command line and the SDK fill it in."""
    sheet: Label | None = None
    """A workbook's sheet. By default, the only one that has a question column."""
    columns: dict[str, Label | None] = {}
    """By a case's field, or by `values.NAME`, the header of the column that holds it. Null reads it from none."""


class Column(Record):
    header: str
    field: str | None
    """What it is read as: a case's field, `values.NAME` or `metadata.NAME`."""


class PreviewedCase(Record):
    place: str
    """Where it is in the file, such as `row 7`."""
    case: Case
    methods: list[str]
    """The names of the methods that would grade it."""
    invalid: list[str]
    """Those of them that need a value which the case lacks."""


class Preview(Record):
    format: FileFormat | None = None
    sheets: list[str] = []
    sheet: str | None = None
    columns: list[Column] = []
    case_count: int = 0
    cases: list[PreviewedCase] = []
    methods: list[str] = []
    """The names of the shared methods that the test set would have."""
    proposed_methods: list[str] = []
    """Kinds to add to the shared methods, because the file has values that no method reads."""
    errors: list[FieldError] = []
    """Why an import would be refused."""
    warnings: list[FieldError] = []


class Imported(Record):
    evaluation: str
    evaluation_id: str
    version: int
    imported: int
    """Cases in the file."""
    case_count: int
    """Cases that the test set now has."""
    methods: list[str] = []
    """The names of the shared methods that it now has."""
    proposed_methods: list[str] = []
    warnings: list[FieldError] = []


class TableFile(Spec):
    file: Description | None = None
    """The file's name, whose ending tells its format."""
    content: str
    """The file's bytes in base64."""
    sheet: Label | None = None


class TableRow(Record):
    number: int
    """The row as a spreadsheet numbers it. In JSON, the line on which the object starts."""
    cells: dict[str, str]
    """By header. What is not text in JSON is given as JSON text."""


class Table(Record):
    columns: list[str]
    rows: list[TableRow]
    warnings: list[FieldError] = []
