"""Test sets to and from files. The readers are imported at first use, as start-up time matters."""

from asyncio import to_thread
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from fastapi import Depends, Query, Request, Response
from pydantic import ValidationError

from runjury_base.field_errors import explain
from runjury_base.problems import Refused, invalid_field, refuse_any
from runjury_checks.methods import methods_after, unread
from runjury_contracts.agents.addresses import rewritten, writing
from runjury_contracts.evaluations.spreadsheets import ExportFormat, Imported, ImportMode, Preview, Table, TableFile
from runjury_contracts.evaluations.test_sets import Method, TestSet
from runjury_kit.addresses import Addresses
from runjury_kit.sheets import described_as, download
from runjury_kit.web import audit
from runjury_kit.web.idempotency import Idempotent
from runjury_kit.web.routing import MayManage, MayRead, public_router
from runjury_registry.domain import test_sets as rules
from runjury_registry.routes.editing import Editing, Version
from runjury_registry.routes.test_sets import get_test_set
from runjury_registry.store import evaluations, organizations, test_sets
from runjury_registry.tenant import Tenant, TheRegistry

if TYPE_CHECKING:
    from runjury_contracts.evaluations.evaluations import EvaluationVersion
    from runjury_registry.spreadsheets.reading import Reading

router = public_router("Test sets")
_FILE_AS_BODY: dict[str, Any] = {
    "requestBody": {
        "description": "A CSV, TSV, xlsx, JSON or JSON Lines file, as it is.",
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


@dataclass(frozen=True)
class _Upload:
    reading: "Reading"
    mode: ImportMode
    methods: list[Method]

    def onto(self, tenant: Tenant, evaluation: "EvaluationVersion") -> tuple[TestSet, int]:
        """The test set after the import, and how many of its cases precede those of the file."""
        old = test_sets.get(tenant, evaluation) or TestSet()
        kept = old.cases if self.mode == "append" else []
        self.reading.note_continued(kept)
        cases = kept + self.reading.cases
        # `general_quality` alone is also what an earlier release left where nothing was chosen.
        methods = self.methods or methods_after(None if old.methods == TestSet().methods else old, cases)
        return TestSet(methods=methods, values=old.values, cases=cases), len(kept)


async def _upload(
    _: MayManage,
    request: Request,
    registry: TheRegistry,
    mode: ImportMode = "append",
    file: Annotated[str | None, Query(max_length=1000, description="The file's name, for messages.")] = None,
    sheet: Annotated[str | None, Query(description="By default, the only one with a question column.")] = None,
    columns: Annotated[list[str] | None, Query(description="Each as FIELD=HEADER, such as `question=body`.")] = None,
    methods: Annotated[list[str] | None, Query(description="Kinds that replace the shared methods.")] = None,
) -> _Upload:
    from runjury_registry.spreadsheets.reading import read_file

    if request.headers.get("content-type", "").startswith("multipart/"):
        raise Refused(415, "Send the file itself as the body, and not a form: `curl --data-binary @FILE`.")
    shared = [_method(name) for name in methods or ()]
    reading = await to_thread(read_file, await request.body(), file, sheet, _mapping(columns or []), registry.limits)
    return _Upload(reading, mode, shared)


def _mapping(pairs: list[str]) -> dict[str, str | None]:
    mapping: dict[str, str | None] = {}
    for name, equals, header in (pair.partition("=") for pair in pairs):
        if not equals or name in mapping:
            raise invalid_field("columns", "give each field once, as FIELD=HEADER, such as question=body")
        mapping[name] = header or None
    return mapping


def _method(name: str) -> Method:
    from runjury_registry.spreadsheets.cells import method_called

    try:
        return TestSet.model_validate({"methods": [method_called(name)]}).methods[0]
    except ValidationError as failure:
        lacks = explain(failure.errors()[0], TestSet)
        raise invalid_field("methods", f"{name} needs `{lacks.location[-1]}`, so set it on the test set") from None
    except ValueError as error:
        raise invalid_field("methods", str(error)) from None


Upload = Annotated[_Upload, Depends(_upload)]


@router.post("/evaluations/{evaluation}/test-set/import", openapi_extra=_FILE_AS_BODY)
async def import_test_set(
    caller: MayManage, registry: TheRegistry, attempt: Idempotent, upload: Upload, edit: Editing
) -> Imported:
    """All or nothing. The file's cases follow those that are there, or with `mode=replace` take their place."""
    reading = upload.reading

    def store(tenant: Tenant) -> Imported:
        old = edit.open(tenant)
        refuse_any(reading.errors)
        test_set, before = upload.onto(tenant, old)
        with reading.errors_in_rows(before):
            new = test_sets.replace(tenant, old, test_set)
        return Imported(
            evaluation=new.identifier,
            evaluation_id=new.id,
            version=new.version,
            imported=len(reading.cases),
            case_count=len(test_set.cases),
            methods=[method.label for method in test_set.methods],
            proposed_methods=unread(reading.cases, test_set.methods),
            warnings=[*reading.warnings, *rules.unasked_columns(reading.cases, evaluations.agents_of(tenant, old))],
        )

    return await registry.change(
        caller.organization,
        lambda tenant: attempt.once(tenant.connection, Imported, lambda: store(tenant), lambda got: got.evaluation_id),
    )


@router.post("/evaluations/{evaluation}/test-set/preview", openapi_extra=_FILE_AS_BODY)
@audit.unaudited
async def preview_import(
    caller: MayManage,
    registry: TheRegistry,
    upload: Upload,
    edit: Editing,
    limit: Annotated[int, Query(ge=0, description="How many of the cases to show.")] = 100,
) -> Preview:
    """Stores nothing. A file that an import would refuse still gets 200, with `errors` and what could be read."""
    from runjury_registry.spreadsheets.previews import preview

    reading = upload.reading

    def look(tenant: Tenant) -> Preview:
        old = edit.open(tenant)
        test_set, before = upload.onto(tenant, old)
        cast, bench = evaluations.agents_of(tenant, old), organizations.bench(tenant)
        if not reading.errors:
            unsound = list(rules.content_errors(test_set, tenant.limits))
            errors = unsound or rules.fit_errors(test_set, cast, old.judge_model, bench)
            reading.errors = [reading.placed(error, before) for error in errors]
        found = preview(reading, test_set.methods, limit)
        return found.model_copy(update={"warnings": [*found.warnings, *rules.unasked_columns(reading.cases, cast)]})

    return await registry.read(caller.organization, look)


@router.get(
    "/evaluations/{evaluation}/test-set/export", response_class=Response, responses=described_as("csv", "xlsx", "json")
)
async def export_test_set(
    caller: MayRead, registry: TheRegistry, evaluation: str, format: ExportFormat = "csv", version: Version = None
) -> Response:
    """The cases, as a file whose import gives the same cases."""
    from runjury_registry.spreadsheets.writing import write_cases

    test_set = await get_test_set(caller, registry, evaluation, version)
    # Once it has been found, the name is known to be an identifier or an id.
    with rewritten(writing, partial(Addresses(registry.context.keyring, caller.organization).shown_to, caller)):
        return download(await to_thread(write_cases, test_set.cases, format), evaluation, format)


@router.post("/tables")
@audit.unaudited
async def read_table(caller: MayManage, registry: TheRegistry, file: TableFile) -> Table:
    """The rows of a file in any format that an import reads. Stores nothing."""
    from runjury_registry.spreadsheets import tables

    return await to_thread(tables.read_table, file, registry.limits)
