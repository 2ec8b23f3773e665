from typing import Any

from fastapi import Response
from starlette.datastructures import UploadFile

from runjury_base.documents import Page
from runjury_base.problems import Refused, invalid_field, not_found
from runjury_base.text import text_or_empty
from runjury_console.evaluations.dependencies import EvaluationInPath, SelectedEvaluation
from runjury_console.forms.checks import check_fields, new_method, of_its_kind, of_their_kinds, plain_methods
from runjury_console.forms.form import Form
from runjury_console.forms.merging import position_now
from runjury_console.forms.values import PromptValues
from runjury_console.web.choices import known_to
from runjury_console.web.context import PageRouter, SignedIn
from runjury_console.web.formats import excerpt
from runjury_contracts.evaluations.evaluations import EvaluationVersion
from runjury_contracts.evaluations.spreadsheets import ExportFormat, Imported, Preview
from runjury_contracts.evaluations.test_sets import Case, NumberedCase, TestSet, TestSetTerms
from runjury_contracts.runs import words
from runjury_grading.methods import READERS
from runjury_turns.agents.variables import missing_values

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
async def edit(ctx: SignedIn, selected: EvaluationInPath, position: int) -> Response:
    if 0 <= position < selected.case_count:
        return await _edit(selected, Form(_as_edited((await _cases(selected, str(position), 1)).items[0])), position)
    if ctx.request.method == "GET":
        raise not_found("case", position + 1)
    return await _edit(selected, Form(), position)


@router.post("/test-set/cases/{position}/delete")
async def delete(selected: EvaluationInPath, position: int) -> Response:
    now_at: int | None = position
    if selected.shown is not selected.base:
        read, latest = [await _all_cases(selected, version) for version in (selected.shown, selected.base)]
        now_at = _moved_to(read, position, latest)
        if now_at is None or latest[now_at] != read[position]:
            raise Refused(409, "Somebody has removed or changed that case meanwhile. Reload the page to see it.")
    reply = await selected.api.at("test-set", "cases", now_at).send("DELETE", **selected.exact_target)
    return selected.after(reply, "The case is removed.", "test-set", cursor=_page_of(position - 1))


@router.form("/test-set/methods")
async def methods(ctx: SignedIn, selected: EvaluationInPath) -> Response:
    form = selected.editor(_terms_of(selected.shown))
    if ticked := form.data.pop("_more", None):
        form.data["methods"] = [*(form("methods").value or []), *map(new_method, ticked)]
    agents = await selected.agents()
    prompt_values = PromptValues(agents)
    if form.action:
        with form.refusals():
            document: dict[str, Any] = {"methods": [], **form.document()}
            of_their_kinds(document, "methods")
            _read_values(form, document, prompt_values)
            latest = _terms_of(selected.base).data
            document = selected.merged(form, document, latest, "They changed the same method or prompt value.")
            reply = await selected.api.at("test-set").send("PUT", document, **selected.exact_target)
            return selected.after(reply, "The methods are saved.", "test-set")
    known = await known_to(ctx, agents)
    return selected.page("methods", form=form, prompt_values=prompt_values, known=known, methods=plain_methods())


def _terms_of(evaluation: EvaluationVersion) -> Form:
    return Form.of(evaluation.test_set or TestSetTerms(), TestSetTerms)


def _read_values(form: Form, document: dict[str, Any], prompt_values: PromptValues) -> None:
    prompt_values.check(document, enforce=False)
    document["values"] = prompt_values.typed(document.get("values", {}), (form.read or {}).get("values"))


@router.form("/test-set/tools")
async def tools_for_all(ctx: SignedIn, selected: EvaluationInPath) -> Response:
    ctx.require_admin()
    form = ctx.form_or(Form())
    if form.action:
        with form.refusals("cases", 0):
            api = selected.api.at("test-set")
            tools = form.document().get("tools", [])
            cases = await _all_cases(selected, selected.base)
            changed = [case.model_dump(mode="json", exclude_none=True) | {"tools": tools} for case in cases]
            reply = await api.send("PUT", {"cases": changed}, **selected.exact_target)
            return selected.after(reply, "Every case now expects these tools.", "test-set")
    return selected.page("tools", form=form, known=await known_to(ctx, await selected.agents()))


async def _cases(selected: SelectedEvaluation, cursor: str | None, limit: int) -> Page[NumberedCase]:
    if not selected.case_count:
        return Page(items=[], next=None)
    api = selected.api.at("test-set", "cases")
    return await api.page(NumberedCase, version=selected.shown.version, cursor=cursor, limit=limit)


async def _all_cases(selected: SelectedEvaluation, version: EvaluationVersion) -> list[Case]:
    return (await selected.api.at("test-set").get(TestSet, version=version.version)).cases if version.test_set else []


def _moved_to(read: list[Case], position: int, latest: list[Case]) -> int | None:
    return position_now(list(map(Case.model_dump_json, read)), position, list(map(Case.model_dump_json, latest)))


async def _find_again(
    selected: SelectedEvaluation, form: Form, position: int, shown: dict[str, Any]
) -> tuple[int, dict[str, Any]]:
    """Where the case that the form was opened on is by now, and what it holds. `shown` is what its address has."""
    if shown == form.read and selected.shown is selected.base:
        return position, shown
    latest = await _all_cases(selected, selected.base)
    if shown == form.read:
        now_at = _moved_to(await _all_cases(selected, selected.shown), position, latest)
    else:
        # It was opened in a draft that is gone, so only its content tells which it was.
        now_at = next((at for at, case in enumerate(latest) if _as_edited(case) == form.read), None)
    if now_at is None:
        selected.refuse_as_removed(form, "case")
    return now_at, _as_edited(latest[now_at])


def _as_edited(case: Case) -> dict[str, Any]:
    document = Form.of(case, Case).data
    _keep_one_pass_score(document)
    return document


def _keep_one_pass_score(case: dict[str, Any]) -> None:
    """A case's pass score replaces that of its own method, so the form has only the method's."""
    method = case.get("method")
    if isinstance(method, dict) and method.get("kind") and "threshold" in case:
        score = case.pop("threshold")
        if any(field.key == "threshold" for field in check_fields(str(method["kind"]))):
            method["threshold"] = score


def _page_of(position: int) -> int | None:
    return max(position, 0) // SHOWN * SHOWN or None


async def _edit(selected: SelectedEvaluation, initial: Form, position: int | None) -> Response:
    form = selected.editor(initial)
    _keep_one_pass_score(form.data)
    agents = await selected.agents()
    prompt_values = PromptValues(agents)
    if form.action:
        api = selected.api.at("test-set", "cases")
        saved_at = selected.base.test_set.case_count if selected.base.test_set else 0
        latest = None
        with form.refusals():
            if position is not None:
                saved_at, latest = await _find_again(selected, form, position, initial.data)
            with form.refusals("cases", saved_at):
                document = _case_to_save(form, prompt_values)
                if latest is None:
                    reply = await api.send("POST", document, **selected.target)
                else:
                    clash = f"Case {saved_at + 1} has changed, and now asks “{excerpt(latest['question'])}”."
                    document = selected.merged(form, document, latest, clash)
                    reply = await api.at(saved_at).send("PUT", document, **selected.exact_target)
                return selected.after(reply, "The case is saved.", "test-set", cursor=_page_of(saved_at))
    known = await known_to(selected.ctx, agents)
    return selected.page("case", form=form, position=position, prompt_values=prompt_values, known=known)


def _case_to_save(form: Form, prompt_values: PromptValues) -> dict[str, Any]:
    document = form.document()
    if (method := document.pop("method", {})).get("kind"):
        document["method"] = of_its_kind(method)
    of_their_kinds(document, "checks")
    _read_values(form, document, prompt_values)
    return document


@router.form("/test-set/import")
async def import_file(ctx: SignedIn, selected: EvaluationInPath) -> Response:
    ctx.require_admin()
    form = ctx.form_or(Form({"mode": "append"}))
    preview = None
    upload = ctx.sent.get("file")
    asked = await _unset_values(selected)
    with form.refusals():
        if isinstance(upload, UploadFile) and upload.filename:
            content = await upload.read()
            preview = await _preview(selected, form, upload.filename, content)
            asked.check(form.document(), enforce=False)
            if form.action == "import" and not preview.errors:
                replaces = form("mode").value == "replace"
                if replaces and selected.shown is not selected.base:
                    selected.warn_once(form, "The test set may have changed.")
                api = selected.api.at("test-set", "import")
                done = await api.call("POST", Imported, content, **_options(selected, form), **selected.exact_target)
                address = selected.url("test-set", version=done.version if selected.shown.draft else None)
                return ctx.redirect(address, f"Imported {words.count(done.imported, 'case')}.")
        elif form.action:
            raise invalid_field("file", "Choose a file. If you had one, the browser has let go of it")
    return selected.page("import", form=form, preview=preview, methods=plain_methods(), asked=asked)


async def _unset_values(selected: SelectedEvaluation) -> PromptValues:
    """Those that an agent requires, and that the test set does not give to its cases."""
    agents = await selected.agents()
    shared = selected.base.test_set.values if selected.base.test_set else {}
    return PromptValues(agents, only={name for agent in agents for name in missing_values(agent, shared)})


@router.get("/test-set/export")
async def export(ctx: SignedIn, selected: EvaluationInPath, format: ExportFormat = "csv") -> Response:
    api = selected.api.at("test-set", "export")
    return ctx.download(await api.send("GET", format=format, version=selected.shown.version))


async def _preview(selected: SelectedEvaluation, form: Form, name: str, content: bytes) -> Preview:
    if form("file").value != name:
        form.data = {"mode": form("mode").value, "file": name, "values": form("values").value or {}}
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
    reading = [kind for kind in (*preview.methods, *preview.proposed_methods) if kind in READERS]
    if (new := [kind for kind in reading if kind not in offered]) and not selected.base.test_set:
        form.data |= {"methods": sorted({*(form("methods").value or []), *new}), "_offered": offered + new}
        return await _preview(selected, form, name, content)
    return preview


def _options(selected: SelectedEvaluation, form: Form) -> dict[str, object]:
    chosen = form.document()
    columns = [f"{field}={header.removeprefix('=')}" for field, header in chosen.get("columns", {}).items()]
    values = [f"{name}={text_or_empty(value)}" for name, value in chosen.get("values", {}).items()]
    methods = {"more_methods" if selected.base.test_set else "methods": chosen.get("methods")}
    file = {name: chosen.get(name) for name in ("mode", "file", "sheet")}
    return file | {"columns": columns, "values": values} | methods
