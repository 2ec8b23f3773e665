from typing import Annotated, Any

from pydantic import Field

from runjury_base.problems import Refused
from runjury_contracts.evaluations.spreadsheets import ExportFormat, Imported, ImportMode, Preview, Table, TableFile
from runjury_kit.transport import Reply
from runjury_kit.web.dependencies import Idempotent, MayManage, MayRead
from runjury_kit.web.parameters import Depends, RouteCall
from runjury_kit.web.router import Router
from runjury_registry.dependencies import Editing, TheRegistry, Version
from runjury_registry.spreadsheets import service
from runjury_spreadsheets.responses import described_as, download

router = Router("Test sets", capabilities=["agents", "evaluations"])
_FILE_AS_BODY: dict[str, Any] = {
    "requestBody": {
        "description": "A CSV, TSV, xlsx, JSON or JSON Lines file, as it is.",
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


async def _upload(
    call: RouteCall,
    mode: ImportMode = "append",
    file: Annotated[str | None, Field(max_length=1000, description="The file's name, for messages.")] = None,
    sheet: Annotated[str | None, Field(description="By default, the only one with a question column.")] = None,
    columns: Annotated[list[str] | None, Field(description="Each as FIELD=HEADER, such as `question=body`.")] = None,
    methods: Annotated[list[str] | None, Field(description="Kinds that replace the shared methods.")] = None,
    more_methods: Annotated[list[str] | None, Field(description="Kinds that are added to those.")] = None,
    values: Annotated[list[str] | None, Field(description="Shared prompt values, each as NAME=VALUE.")] = None,
) -> service.Upload:
    if call.request.headers.get("content-type", "").startswith("multipart/"):
        raise Refused(415, "Send the file itself as the body, and not a form: `curl --data-binary @FILE`.")
    return service.Upload(call.body, mode, file, sheet, columns or [], methods or [], more_methods or [], values or [])


Uploaded = Annotated[service.Upload, Depends(_upload)]


@router.post("/evaluations/{evaluation}/test-set/import", openapi_extra=_FILE_AS_BODY)
async def import_test_set(
    caller: MayManage, registry: TheRegistry, attempt: Idempotent, upload: Uploaded, edit: Editing
) -> Imported:
    """All or nothing. The file's cases follow those that are there, or with `mode=replace` take their place."""
    return await service.import_test_set(registry, caller, attempt, edit, upload)


@router.post("/evaluations/{evaluation}/test-set/preview", openapi_extra=_FILE_AS_BODY, audited=False)
async def preview_import(
    caller: MayManage,
    registry: TheRegistry,
    upload: Uploaded,
    edit: Editing,
    limit: Annotated[int, Field(ge=0, description="How many of the cases to show.")] = 100,
) -> Preview:
    """Stores nothing. A file that an import would refuse still gets 200, with `errors` and what could be read."""
    return await service.preview_import(registry, caller, edit, upload, limit)


@router.get("/evaluations/{evaluation}/test-set/export", responses=described_as("csv", "xlsx", "json"))
async def export_test_set(
    caller: MayRead, registry: TheRegistry, evaluation: str, format: ExportFormat = "csv", version: Version = None
) -> Reply:
    """The cases, as a file whose import gives the same cases."""
    content = await service.export_test_set(registry, caller, evaluation, version, format)
    # Once it has been found, the name is known to be an identifier or an id.
    return download(content, evaluation, format)


@router.post("/tables", audited=False)
async def read_table(caller: MayManage, registry: TheRegistry, file: TableFile) -> Table:
    """The rows of a file in any format that an import reads. Stores nothing."""
    return await service.read_table(registry, file)
