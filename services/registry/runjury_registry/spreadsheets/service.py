"""Importing and exporting a test set. Readers and writers are imported at first use, as start-up time matters."""

from asyncio import to_thread
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from pydantic import ValidationError

from runjury_base.addresses import rewritten, writing
from runjury_base.documents import Value
from runjury_base.field_errors import explain
from runjury_base.limits import Limits
from runjury_base.problems import invalid_field, refuse_any
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.evaluations import EvaluationVersion
from runjury_contracts.evaluations.spreadsheets import ExportFormat, Imported, ImportMode, Preview, Table, TableFile
from runjury_contracts.evaluations.test_sets import Method, TestSet
from runjury_grading.methods import methods_after, unread
from runjury_kit.addresses import Addresses
from runjury_kit.idempotency import Attempt
from runjury_registry.evaluations import store as evaluations
from runjury_registry.evaluations.domain import unasked_columns
from runjury_registry.evaluations.service import Edit, errors_in, get_test_set, save_test_set
from runjury_registry.refusals import errors_moved, warned
from runjury_registry.tenant import Operation, Registry, Tenant
from runjury_turns.agents.variables import typed_value

if TYPE_CHECKING:
    from runjury_registry.spreadsheets.reader import CaseFile


@dataclass(frozen=True)
class Upload:
    """A file to import, and how it is to be read."""

    data: bytes
    mode: ImportMode
    name: str | None
    sheet: str | None
    columns: list[str]
    """Each as FIELD=HEADER."""
    methods: list[str]
    more_methods: list[str]
    values: list[str]
    """Each as NAME=VALUE."""


async def import_test_set(registry: Registry, caller: Caller, attempt: Attempt, edit: Edit, upload: Upload) -> Imported:
    file, methods = await _read(upload, registry.limits)

    def store(tenant: Tenant) -> Imported:
        old = edit.open(tenant, caller)
        refuse_any(file.errors)
        test_set, before = _after_import(tenant, old, file, upload, methods)
        with errors_moved(partial(file.placed, before=before)):
            new = save_test_set(tenant, old, test_set)
        return Imported(
            evaluation=new.identifier,
            evaluation_id=new.id,
            version=new.version,
            imported=len(file.cases),
            case_count=len(test_set.cases),
            methods=[method.label for method in test_set.methods],
            proposed_methods=unread(file.cases, test_set.methods),
            warnings=[*file.warnings, *unasked_columns(file.cases, evaluations.agents_of(tenant, old))],
        )

    operation = Operation(caller, "import_test_set", {"evaluation": edit.evaluation}, draft=bool(edit.draft))
    return await registry.perform_once(operation, attempt, Imported, store)


async def preview_import(registry: Registry, caller: Caller, edit: Edit, upload: Upload, limit: int) -> Preview:
    from runjury_registry.spreadsheets.reader import preview

    file, methods = await _read(upload, registry.limits)

    def look(tenant: Tenant) -> Preview:
        old = edit.open(tenant, caller)
        test_set, before = _after_import(tenant, old, file, upload, methods)
        if not file.errors:
            file.errors = [file.placed(error, before) for error in errors_in(tenant, old, test_set)]
        unasked = unasked_columns(file.cases, evaluations.agents_of(tenant, old))
        return warned(preview(file, test_set.methods, limit), unasked)

    return await registry.read(caller.organization, look)


async def export_test_set(
    registry: Registry, caller: Caller, name: str, version: int | None, format: ExportFormat
) -> bytes:
    from runjury_registry.spreadsheets.writer import write_cases

    test_set = await registry.read(caller.organization, get_test_set, caller, name, version)
    with rewritten(writing, partial(Addresses(registry.context.keyring, caller.organization).shown_to, caller)):
        return await to_thread(write_cases, test_set.cases, format)


async def read_table(registry: Registry, file: TableFile) -> Table:
    from runjury_registry.spreadsheets import reader

    return await to_thread(reader.read_table, file, registry.limits)


async def _read(upload: Upload, limits: Limits) -> tuple["CaseFile", list[Method]]:
    from runjury_registry.spreadsheets.reader import read_file

    methods = [_method(name) for name in upload.methods]
    file = await to_thread(read_file, upload.data, upload.name, upload.sheet, _mapping(upload.columns), limits)
    return file, methods


def _after_import(
    tenant: Tenant, evaluation: EvaluationVersion, file: "CaseFile", upload: Upload, methods: list[Method]
) -> tuple[TestSet, int]:
    """The test set after the import, and how many of its cases precede those of the file."""
    old = evaluations.load_test_set(tenant, evaluation) or TestSet()
    kept = old.cases if upload.mode == "append" else []
    file.note_continued(kept)
    cases = kept + file.cases
    # `general_quality` alone is also what the first release stored where nothing was chosen.
    methods = methods or methods_after(None if old.methods == TestSet().methods else old, cases)
    kinds = {method.kind for method in methods}
    added = (_method(name, "more_methods") for name in upload.more_methods)
    more = {method.kind: method for method in added if method.kind not in kinds}
    values = old.values | _values(tenant, evaluation, upload.values)
    return TestSet(methods=[*methods, *more.values()], values=values, cases=cases), len(kept)


def _values(tenant: Tenant, evaluation: EvaluationVersion, pairs: list[str]) -> dict[str, Value]:
    variables = [variable for agent in evaluations.agents_of(tenant, evaluation) for variable in agent.variables]
    values: dict[str, Value] = {}
    for name, equals, text in (pair.partition("=") for pair in pairs):
        if not (name and equals) or name in values:
            raise invalid_field("values", "give each value once, as NAME=VALUE, such as lang=en")
        values[name] = typed_value((variable for variable in variables if variable.name == name), text)
    return values


def _mapping(pairs: list[str]) -> dict[str, str | None]:
    mapping: dict[str, str | None] = {}
    for name, equals, header in (pair.partition("=") for pair in pairs):
        if not equals or name in mapping:
            raise invalid_field("columns", "give each field once, as FIELD=HEADER, such as question=body")
        mapping[name] = header or None
    return mapping


def _method(name: str, field: str = "methods") -> Method:
    from runjury_registry.spreadsheets.cells import method_called

    try:
        return TestSet.model_validate({"methods": [method_called(name)]}).methods[0]
    except ValidationError as failure:
        lacks = explain(failure.errors()[0], TestSet)
        raise invalid_field(field, f"{name} needs `{lacks.location[-1]}`, so set it on the test set") from None
    except ValueError as error:
        raise invalid_field(field, str(error)) from None
