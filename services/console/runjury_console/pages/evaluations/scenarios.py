"""An evaluation's scenarios, and their editor."""

from typing import Any

from fastapi import Response
from pydantic import NonNegativeInt

from runjury_base.pages import Page
from runjury_base.problems import not_found
from runjury_console.forms.checks import of_their_kinds
from runjury_console.forms.form import Form
from runjury_console.forms.values import Asked
from runjury_console.pages.choices import known_to
from runjury_console.pages.evaluations.opened import OpenedEvaluation, TheEvaluation
from runjury_console.web.routing import Pages
from runjury_console.web.visit import SignedIn
from runjury_contracts.evaluations.evaluations import Scenario, ScenarioSpec

router = Pages("agents", "evaluations", prefix="/evaluations/{evaluation}")
SHOWN = 50


@router.get("")
async def scenarios(opened: TheEvaluation, cursor: NonNegativeInt = 0) -> Response:
    every, end = opened.shown.scenarios, cursor + SHOWN
    return opened.page("scenarios", page=Page(items=every[cursor:end], next=str(end) if every[end:] else None))


@router.form("/new/scenario")
async def new(visit: SignedIn, opened: TheEvaluation) -> Response:
    visit.require_admin()
    return await _edit(opened, Form({"steps": [{"checks": []}], "_played": "steps"}), None)


@router.form("/scenarios/{scenario}")
async def edit(opened: TheEvaluation, scenario: str) -> Response:
    if (found := next((one for one in opened.shown.scenarios if one.id == scenario), None)) is None:
        raise not_found("scenario", scenario)
    initial = Form.of(found, ScenarioSpec)
    initial.data["_played"] = "simulate" if found.simulate else "steps"
    return await _edit(opened, initial, found)


@router.post("/scenarios/{scenario}/delete")
async def delete(opened: TheEvaluation, scenario: str) -> Response:
    reply = await opened.api.at("scenarios", scenario).send("DELETE", **opened.target)
    return opened.after(reply, "The scenario is removed.")


async def _edit(opened: OpenedEvaluation, initial: Form, before: Scenario | None) -> Response:
    form, agents = opened.visit.form_or(initial), await opened.agents()
    if form.action:
        with form.refusals():
            document = _to_save(form, initial)
            Asked(agents).check(document)
            if before is None:
                reply = await opened.api.at("scenarios").send("POST", document, **opened.target)
            else:
                target = opened.target_unless(None if before in opened.newest.scenarios else "This scenario changed.")
                reply = await opened.api.at("scenarios", before.id).send("PUT", document, **target)
            return opened.after(reply, "The scenario is saved.")
    known = await known_to(opened.visit, agents)
    return opened.page("scenario", form=form, scenario=before, asked=Asked(agents), known=known)


def _to_save(form: Form, initial: Form) -> dict[str, Any]:
    document = form.document()
    if document.pop("_played", None) == "simulate":
        document.setdefault("simulate", {})
        if initial.data["_played"] == "steps":
            document.pop("steps", None)
    else:
        document.pop("simulate", None)
    for holder in (document, *document.get("steps", [])):
        of_their_kinds(holder, "checks")
    return document
