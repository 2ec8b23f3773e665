"""A test set from a file, with a preview, and to a file."""

from fastapi import Response
from starlette.datastructures import UploadFile

from runjury_base.problems import invalid_field
from runjury_console.forms.checks import plain_methods
from runjury_console.forms.form import Form
from runjury_console.pages.evaluations.opened import OpenedEvaluation, TheEvaluation
from runjury_console.web.routing import Pages
from runjury_console.web.visit import SignedIn
from runjury_contracts.evaluations.spreadsheets import ExportFormat, Imported, Preview
from runjury_contracts.runs import words

router = Pages("agents", "evaluations", prefix="/evaluations/{evaluation}/test-set")


@router.form("/import")
async def import_file(visit: SignedIn, opened: TheEvaluation) -> Response:
    visit.require_admin()
    form, preview = visit.form_or(Form({"mode": "append"})), None
    upload = visit.sent.get("file")
    with form.refusals():
        if isinstance(upload, UploadFile) and upload.filename:
            content = await upload.read()
            preview = await _preview(opened, form, upload.filename, content)
            if form.action == "import" and not preview.errors:
                replaces = form("mode").value == "replace"
                target = opened.target_unless("The cases may have changed." if replaces else None)
                api = opened.api.at("test-set", "import")
                done = await api.call("POST", Imported, content, **_options(form), **target)
                address = opened.url("test-set", version=done.version if opened.shown.draft else None)
                return visit.redirect(address, f"Imported {words.count(done.imported, 'case')}.")
        elif form.action:
            raise invalid_field("file", "Choose a file. If you had one, the browser has let go of it")
    return opened.page("import", form=form, preview=preview, methods=plain_methods())


@router.get("/export")
async def export(visit: SignedIn, opened: TheEvaluation, format: ExportFormat = "csv") -> Response:
    api = opened.api.at("test-set", "export")
    return visit.download(await api.send("GET", format=format, version=opened.shown.version))


async def _preview(opened: OpenedEvaluation, form: Form, name: str, content: bytes) -> Preview:
    if form("file").value != name:
        form.data = {"mode": form("mode").value, "file": name}
    if form("sheet").value != form("_sheet").value:
        form.data.pop("columns", None)
    api = opened.api.at("test-set", "preview")
    preview = await api.call("POST", Preview, content, limit=10, **_options(form), **opened.target)
    # Kept in the form, so that a choice which is refused can still be changed.
    form.data["_sheets"] = preview.sheets or form("_sheets").value
    form.data["_headers"] = [column.header for column in preview.columns] or form("_headers").value
    if preview.sheet:
        form.data["sheet"] = form.data["_sheet"] = preview.sheet
    # Methods that are there may have settings, which ticking others would lose.
    offered = form("_offered").value or []
    reading = [kind for kind in (*preview.methods, *preview.proposed_methods) if kind != "general_quality"]
    if (new := [kind for kind in reading if kind not in offered]) and not opened.shown.test_set:
        form.data |= {"methods": sorted({*(form("methods").value or []), *new}), "_offered": offered + new}
        return await _preview(opened, form, name, content)
    return preview


def _options(form: Form) -> dict[str, object]:
    chosen = form.document()
    columns = [f"{field}={header.removeprefix('=')}" for field, header in chosen.get("columns", {}).items()]
    return {name: chosen.get(name) for name in ("mode", "file", "sheet", "methods")} | {"columns": columns}
