"""Checking a finished run's answers again."""

from fastapi import Response

from runjury_console.forms.form import Form
from runjury_console.pages.choices import drafts_of, model_names, payers
from runjury_console.web.links import url
from runjury_console.web.routing import Pages
from runjury_console.web.visit import SignedIn
from runjury_contracts.runs.runs import Regrading, Run

router = Pages("agents", "evaluations")


@router.form("/runs/{run}/regrade")
async def regrade(visit: SignedIn, run: str) -> Response:
    visit.require_admin()
    form, api = visit.form_or(Form()), visit.api.at("runs", run)
    if form.action:
        with form.refusals():
            [started] = (await api.at("regrade").call("POST", Regrading, form.document())).runs
            return visit.redirect(url("runs", started.id))
    found = await api.get(Run)
    return visit.page(
        "runs/regrade.html",
        run=found,
        form=form,
        drafts=[(number, f"Draft {number}") for number in await drafts_of(visit, found.evaluation) or ()],
        models=await model_names(visit),
        keys=await payers(visit),
    )
