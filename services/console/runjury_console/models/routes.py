from fastapi import Response

from runjury_console.forms.form import Form
from runjury_console.web.context import PageContext, PageRouter, SignedIn
from runjury_contracts.agents.models import ModelSpec, ModelTest, ModelUses, ModelView

router = PageRouter()


@router.form("/new/model")
async def new(ctx: SignedIn) -> Response:
    ctx.require_admin()
    return await _edit(ctx, Form(), None)


@router.form("/settings/models/{model}")
async def edit(ctx: SignedIn, model: str) -> Response:
    found = await ctx.api.at("models", model).get(ModelView)
    return await _edit(ctx, Form.of(found, ModelSpec), found)


async def _edit(ctx: PageContext, initial: Form, model: ModelView | None) -> Response:
    form = ctx.editing(initial)
    if form.action:
        with form.refusals():
            api, method = (ctx.api.at("models", model.id), "PUT") if model else (ctx.api.at("models"), "POST")
            saved = await api.call(method, ModelView, form.document())
            if form.action == "test":
                return await _tested(ctx, saved)
            return ctx.redirect("/settings", "The model is saved.")
    return ctx.page("settings/model.html", form=form, model=model, tested=None)


@router.post("/settings/models/{model}/test")
async def test(ctx: SignedIn, model: str) -> Response:
    return await _tested(ctx, await ctx.api.at("models", model).get(ModelView))


async def _tested(ctx: PageContext, model: ModelView) -> Response:
    tested = await ctx.api.at("models", model.id, "test").call("POST", ModelTest)
    form = Form.of(model, ModelSpec)
    form.catch_up(form.data)
    return ctx.page("settings/model.html", form=form, model=model, tested=tested)


@router.form("/settings/models/{model}/delete")
async def delete(ctx: SignedIn, model: str) -> Response:
    ctx.require_admin()
    api = ctx.api.at("models", model)
    if ctx.request.method == "POST":
        await api.send("DELETE")
        return ctx.redirect("/settings", f"The model {model} is deleted.")
    found = await api.get(ModelView)
    return ctx.page("settings/model_uses.html", model=found, used=await api.at("uses").get(ModelUses))
