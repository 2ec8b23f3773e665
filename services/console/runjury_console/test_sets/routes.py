from typing import Any

from fastapi import Response
from starlette.datastructures import UploadFile

from runjury_base.documents import Page
from runjury_base.problems import invalid_field, not_found
from runjury_console.evaluations.dependencies import EvaluationInPath, SelectedEvaluation
from runjury_console.forms.checks import of_its_kind, of_their_kinds, plain_methods
from runjury_console.forms.form import Form
from runjury_console.forms.merging import position_now
from runjury_console.forms.values import PromptValues
from runjury_console.web.choices import known_to
from runjury_console.web.context import PageRouter, SignedIn
from runjury_console.web.formats import excerpt
from runjury_contracts.evaluations.spreadsheets import ExportFormat, Imported, Preview
from runjury_contracts.evaluations.test_sets import Case, NumberedCase, TestSet, TestSetTerms
from runjury_contracts.runs import words
from runjury_kit.transport import Reply

router = PageRouter("agents", "evaluations", prefix="/evaluations/{evaluation}")
SHOWN = 50


@router.get("/test-set")
async def cases(selected: EvaluationInPath, cursor: str | None = None) -> Response:
    return selected.page("test_set", page=await _cases(selected, cursor, SHOWN))


@router.form("/new/case")
async def new(ctx: SignedIn, selected: EvaluationInPath) -> Response:
    ctx.require_admin()
    return await _edit(selected, Form(), None)


@router.form("/test-set/cases/{position}")
async def edit(selected: EvaluationInPath, position: int) -> Response:
    if not 0 <= position < selected.case_count:
        raise not_found("case", position + 1)
    return await _edit(selected, Form.of((await _cases(selected, str(position), 1)).items[0], Case), position)


@router.post("/test-set/cases/{position}/delete")
async def delete(selected: EvaluationInPath, position: int) -> Response:
    reply = await selected.api.at("test-set", "cases", position).send("DELETE", **selected.exact_target)
    return selected.after(reply, "The case is removed.", "test-set", cursor=_page_of(position - 1))


@router.form("/test-set/methods")
async def methods(ctx: SignedIn, selected: EvaluationInPath) -> Response:
    form = ctx.form_or(Form.of(selected.shown.test_set or TestSetTerms(), TestSetTerms))
    agents = await selected.agents()
    if form.action:
        with form.refusals():
            document: dict[str, Any] = {"methods": [], "values": {}, **form.document()}
            of_their_kinds(document, "methods")
            PromptValues(agents).check(document, enforce=False)
            old, new = [(one.test_set or TestSetTerms()) for one in (selected.shown, selected.newest)]
            same = (old.methods, old.values) == (new.methods, new.values)
            target = selected.target_unless(None if same else "The methods or the prompt values changed.")
            reply = await selected.api.at("test-set").send("PUT", document, **target)
            return selected.after(reply, "The methods are saved.", "test-set")
    return selected.page("methods", form=form, prompt_values=PromptValues(agents), known=await known_to(ctx, agents))


@router.form("/test-set/tools")
async def tools_for_all(ctx: SignedIn, selected: EvaluationInPath) -> Response:
    ctx.require_admin()
    form = ctx.form_or(Form())
    if form.action:
        with form.refusals("cases", 0):
            api = selected.api.at("test-set")
            tools = form.document().get("tools", [])
            base = selected.shown if selected.shown.draft else selected.newest
            cases = (await api.get(TestSet, version=base.version)).cases
            changed = [case.model_dump(mode="json", exclude_none=True) | {"tools": tools} for case in cases]
            reply = await api.send("PUT", {"cases": changed}, **selected.target_unless(None))
            return selected.after(reply, "Every case now expects these tools.", "test-set")
    return selected.page("tools", form=form, known=await known_to(ctx, await selected.agents()))


async def _cases(selected: SelectedEvaluation, cursor: str | None, limit: int) -> Page[NumberedCase]:
    if not selected.case_count:
        return Page(items=[], next=None)
    api = selected.api.at("test-set", "cases")
    return await api.page(NumberedCase, version=selected.shown.version, cursor=cursor, limit=limit)


async def _save_case(selected: SelectedEvaluation, position: int, document: dict[str, Any]) -> tuple[Reply, int]:
    """Saves over the case that was opened, wherever it is by now, and says where that is."""
    api = selected.api.at("test-set")
    clash = None
    if not (selected.is_newest or selected.shown.draft):
        read = (await api.get(TestSet, version=selected.shown.version)).cases
        latest = (await api.get(TestSet, version=selected.newest.version)).cases if selected.newest.test_set else []
        before = read[position]
        moved = position_now(list(map(Case.model_dump_json, read)), position, list(map(Case.model_dump_json, latest)))
        if moved is None:
            selected.refuse_as_removed("case")
        position = moved
        selected.saved_instead_at = selected.url("test-set", "cases", position, version=selected.newest.version)
        if latest[position] != before:
            clash = f"Case {position + 1} has changed, and now asks “{excerpt(latest[position].question)}”."
    return await api.at("cases", position).send("PUT", document, **selected.target_unless(clash)), position


def _page_of(position: int) -> int | None:
    return max(position, 0) // SHOWN * SHOWN or None


async def _edit(selected: SelectedEvaluation, initial: Form, position: int | None) -> Response:
    form = selected.ctx.form_or(initial)
    agents = await selected.agents()
    if form.action:
        with form.refusals():
            document = form.document()
            if (method := document.pop("method", {})).get("kind"):
                document["method"] = of_its_kind(method)
            of_their_kinds(document, "checks")
            PromptValues(agents).check(document, enforce=False)
            if position is None:
                reply = await selected.api.at("test-set", "cases").send("POST", document, **selected.target)
                saved_at = selected.case_count
            else:
                reply, saved_at = await _save_case(selected, position, document)
            return selected.after(reply, "The case is saved.", "test-set", cursor=_page_of(saved_at))
    known = await known_to(selected.ctx, agents)
    return selected.page("case", form=form, position=position, prompt_values=PromptValues(agents), known=known)


@router.form("/test-set/import")
async def import_file(ctx: SignedIn, selected: EvaluationInPath) -> Response:
    ctx.require_admin()
    form = ctx.form_or(Form({"mode": "append"}))
    preview = None
    upload = ctx.sent.get("file")
    with form.refusals():
        if isinstance(upload, UploadFile) and upload.filename:
            content = await upload.read()
            preview = await _preview(selected, form, upload.filename, content)
            if form.action == "import" and not preview.errors:
                replaces = form("mode").value == "replace"
                target = selected.target_unless("The cases may have changed." if replaces else None)
                api = selected.api.at("test-set", "import")
                done = await api.call("POST", Imported, content, **_options(selected, form), **target)
                address = selected.url("test-set", version=done.version if selected.shown.draft else None)
                return ctx.redirect(address, f"Imported {words.count(done.imported, 'case')}.")
        elif form.action:
            raise invalid_field("file", "Choose a file. If you had one, the browser has let go of it")
    return selected.page("import", form=form, preview=preview, methods=plain_methods())


@router.get("/test-set/export")
async def export(ctx: SignedIn, selected: EvaluationInPath, format: ExportFormat = "csv") -> Response:
    api = selected.api.at("test-set", "export")
    return ctx.download(await api.send("GET", format=format, version=selected.shown.version))


async def _preview(selected: SelectedEvaluation, form: Form, name: str, content: bytes) -> Preview:
    if form("file").value != name:
        form.data = {"mode": form("mode").value, "file": name}
    if form("sheet").value != form("_sheet").value:
        form.data.pop("columns", None)
    api = selected.api.at("test-set", "preview")
    preview = await api.call("POST", Preview, content, limit=10, **_options(selected, form), **selected.target)
    # Kept in the form, so that a choice which is refused can still be changed.
    form.data["_sheets"] = preview.sheets or form("_sheets").value
    form.data["_headers"] = [column.header for column in preview.columns] or form("_headers").value
    if preview.sheet:
        form.data["sheet"] = form.data["_sheet"] = preview.sheet
    # Methods that are there were chosen, so no more are ticked unasked.
    offered = form("_offered").value or []
    reading = [kind for kind in (*preview.methods, *preview.proposed_methods) if kind != "general_quality"]
    if (new := [kind for kind in reading if kind not in offered]) and not selected.shown.test_set:
        form.data |= {"methods": sorted({*(form("methods").value or []), *new}), "_offered": offered + new}
        return await _preview(selected, form, name, content)
    return preview


def _options(selected: SelectedEvaluation, form: Form) -> dict[str, object]:
    chosen = form.document()
    columns = [f"{field}={header.removeprefix('=')}" for field, header in chosen.get("columns", {}).items()]
    methods = {"more_methods" if selected.shown.test_set else "methods": chosen.get("methods")}
    return {name: chosen.get(name) for name in ("mode", "file", "sheet")} | {"columns": columns} | methods
