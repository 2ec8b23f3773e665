"""Models, and the default judge."""

from fastapi import Response

from runjury_console.forms.form import Form
from runjury_console.pages.settings.organization import change_settings
from runjury_console.web.routing import Pages
from runjury_console.web.visit import SignedIn, Visit
from runjury_contracts.access.callers import OrganizationSettings
from runjury_contracts.agents.models import ModelSpec, ModelView

router = Pages()


@router.form("/settings")
async def models(visit: SignedIn) -> Response:
    settings = await visit.api.at("settings").get(OrganizationSettings)
    form = visit.form_or(Form({"default_judge": settings.default_judge}))
    if form.action:
        with form.refusals():
            await change_settings(visit, {"default_judge": None} | form.document())
            return visit.redirect("/settings", "The default judge is saved.")
    found = await visit.api.at("models").every(ModelView)
    return visit.page("settings/models.html", form=form, models=found, judge=settings.default_judge)


@router.form("/new/model")
async def new(visit: SignedIn) -> Response:
    visit.require_admin()
    return await _edit(visit, Form(), None)


@router.form("/settings/models/{model}")
async def edit(visit: SignedIn, model: str) -> Response:
    found = await visit.api.at("models", model).get(ModelView)
    return await _edit(visit, Form.of(found, ModelSpec), found)


@router.post("/settings/models/{model}/delete")
async def delete(visit: SignedIn, model: str) -> Response:
    await visit.api.at("models", model).send("DELETE")
    return visit.redirect("/settings", f"The model {model} is deleted.")


async def _edit(visit: Visit, initial: Form, model: ModelView | None) -> Response:
    form, api = visit.form_or(initial), visit.api.at("models")
    if form.action:
        with form.refusals():
            await (api.at(model.id).send("PUT", form.document()) if model else api.send("POST", form.document()))
            return visit.redirect("/settings", "The model is saved.")
    return visit.page("settings/model.html", form=form, model=model)
