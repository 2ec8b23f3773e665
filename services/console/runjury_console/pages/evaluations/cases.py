"""A test set's cases and methods."""

from typing import Any

from fastapi import Response

from runjury_base.pages import Page
from runjury_base.problems import Refused, not_found
from runjury_console.forms.checks import of_its_kind, of_their_kinds
from runjury_console.forms.form import Form
from runjury_console.forms.values import Asked
from runjury_console.pages.choices import known_to
from runjury_console.pages.evaluations.opened import OpenedEvaluation, TheEvaluation
from runjury_console.web.formats import excerpt
from runjury_console.web.routing import Pages
from runjury_console.web.visit import SignedIn
from runjury_contracts.evaluations.test_sets import Case, NumberedCase, TestSet, TestSetTerms

router = Pages("agents", "evaluations", prefix="/evaluations/{evaluation}")
SHOWN = 50


@router.get("/test-set")
async def cases(opened: TheEvaluation, cursor: str | None = None) -> Response:
    return opened.page("test_set", page=await _cases(opened, cursor, SHOWN))


@router.form("/new/case")
async def new(visit: SignedIn, opened: TheEvaluation) -> Response:
    visit.require_admin()
    return await _edit(opened, Form(), None)


@router.form("/test-set/cases/{position}")
async def edit(opened: TheEvaluation, position: int) -> Response:
    if not 0 <= position < opened.case_count:
        raise not_found("case", position + 1)
    return await _edit(opened, Form.of((await _cases(opened, str(position), 1)).items[0], Case), position)


@router.post("/test-set/cases/{position}/delete")
async def delete(opened: TheEvaluation, position: int) -> Response:
    reply = await opened.api.at("test-set", "cases", position).send("DELETE", **opened.exact_target)
    return opened.after(reply, "The case is removed.", "test-set", cursor=_page_of(position - 1))


@router.form("/test-set/methods")
async def methods(visit: SignedIn, opened: TheEvaluation) -> Response:
    form, agents = visit.form_or(Form.of(opened.shown.test_set or TestSetTerms(), TestSetTerms)), await opened.agents()
    if form.action:
        with form.refusals():
            document: dict[str, Any] = {"methods": [], "values": {}, **form.document()}
            of_their_kinds(document, "methods")
            Asked(agents).check(document, enforce=False)
            old, new = [(one.test_set or TestSetTerms()) for one in (opened.shown, opened.newest)]
            same = (old.methods, old.values) == (new.methods, new.values)
            target = opened.target_unless(None if same else "The methods or the prompt values changed.")
            reply = await opened.api.at("test-set").send("PUT", document, **target)
            return opened.after(reply, "The methods are saved.", "test-set")
    return opened.page("methods", form=form, asked=Asked(agents), known=await known_to(visit, agents))


@router.form("/test-set/tools")
async def tools_for_all(visit: SignedIn, opened: TheEvaluation) -> Response:
    visit.require_admin()
    form = visit.form_or(Form())
    if form.action:
        with form.refusals("cases", 0):
            api, tools = opened.api.at("test-set"), form.document().get("tools", [])
            base = opened.shown if opened.shown.draft else opened.newest
            cases = (await api.get(TestSet, version=base.version)).cases
            changed = [case.model_dump(mode="json", exclude_none=True) | {"tools": tools} for case in cases]
            reply = await api.send("PUT", {"cases": changed}, **opened.target_unless(None))
            return opened.after(reply, "Every case now expects these tools.", "test-set")
    return opened.page("tools", form=form, known=await known_to(visit, await opened.agents()))


async def _cases(opened: OpenedEvaluation, cursor: str | None, limit: int) -> Page[NumberedCase]:
    if not opened.case_count:
        return Page(items=[], next=None)
    api = opened.api.at("test-set", "cases")
    return await api.page(NumberedCase, version=opened.shown.version, cursor=cursor, limit=limit)


async def _clash(opened: OpenedEvaluation, before: Form, position: int) -> str | None:
    if opened.is_newest or opened.shown.draft:
        return None
    api = opened.api.at("test-set", "cases")
    now = (await api.page(NumberedCase, version=opened.newest.version, cursor=position, limit=1)).items
    if not now:
        raise Refused(409, "Somebody removed cases meanwhile, and this place is gone. Add it as a new case.")
    same = Form.of(now[0], Case).data == before.data
    return None if same else f"Case {position + 1} has changed, and now asks “{excerpt(now[0].question)}”."


def _page_of(position: int) -> int | None:
    return max(position, 0) // SHOWN * SHOWN or None


async def _edit(opened: OpenedEvaluation, initial: Form, position: int | None) -> Response:
    form, agents = opened.visit.form_or(initial), await opened.agents()
    if form.action:
        with form.refusals():
            document, api = form.document(), opened.api.at("test-set", "cases")
            if (method := document.pop("method", {})).get("kind"):
                document["method"] = of_its_kind(method)
            of_their_kinds(document, "checks")
            Asked(agents).check(document, enforce=False)
            if position is None:
                reply = await api.send("POST", document, **opened.target)
            else:
                target = opened.target_unless(await _clash(opened, initial, position))
                reply = await api.at(position).send("PUT", document, **target)
            cursor = _page_of(opened.case_count if position is None else position)
            return opened.after(reply, "The case is saved.", "test-set", cursor=cursor)
    known = await known_to(opened.visit, agents)
    return opened.page("case", form=form, position=position, asked=Asked(agents), known=known)
