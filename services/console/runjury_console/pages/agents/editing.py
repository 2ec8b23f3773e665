"""Adding an agent, and editing who answers for it."""

from typing import Any

from fastapi import Response

from runjury_base.problems import FieldError, invalid_field, refuse_any, taken
from runjury_console.forms.form import Form
from runjury_console.pages.agents.opened import TheAgent
from runjury_console.pages.choices import model_names
from runjury_console.web.links import url
from runjury_console.web.routing import Pages
from runjury_console.web.visit import SignedIn
from runjury_contracts.agents.agents import AgentVersion

router = Pages("agents")
_OWN = {"model": {"model", "prompt", "tools", "tool_router"}, "endpoint": {"endpoint"}}
_SERVED_BY = ("url", "mcp", "result")


@router.form("/new/agent")
async def new(visit: SignedIn) -> Response:
    visit.require_admin()
    models = await model_names(visit)
    form = visit.form_or(Form({"_form": "model", **({"model": models[0]} if models else {})}))
    if form.action:
        with form.refusals():
            document = _to_save(form, None)
            if form.action == "publish":
                added = await visit.api.at("agents").call("POST", AgentVersion, document)
            elif not (name := document.get("identifier")):
                raise invalid_field("identifier", "is required")
            elif await visit.api.at("agents", name).find(AgentVersion):
                raise taken("agent", name)
            else:
                added = await visit.api.at("agents", name, "drafts").call("POST", AgentVersion, document)
            return visit.redirect(url("agents", added.identifier), "The agent is added.")
    return visit.page("agents/new.html", form=form, models=models)


@router.form("/agents/{agent}/edit")
async def edit(visit: SignedIn, opened: TheAgent) -> Response:
    initial = opened.as_form()
    initial.data["_form"] = opened.shown.form
    for tool in initial.data["tools"]:
        tool["_by"] = next((way for way in _SERVED_BY if way in tool), "caller")
    form = visit.form_or(initial)
    if form.action:
        with form.refusals():
            return await opened.save(_to_save(form, opened.shown), form.action)
    return opened.page("edit", form=form, models=await model_names(visit))


def _to_save(form: Form, before: AgentVersion | None) -> dict[str, Any]:
    """Without what was typed for another way of answering than the one that is chosen."""
    document = form.document()
    chosen = document.pop("_form", None)
    if before is None or before.form != chosen:
        for name in {name for way, names in _OWN.items() if way != chosen for name in names}:
            document.pop(name, None)
    if chosen == "endpoint":
        document.setdefault("endpoint", {})
    for variable in document.get("variables", []):
        if variable.get("type") != "choice":
            variable.pop("choices", None)
        if variable.get("auto"):
            variable.pop("default", None)
    unserved = []
    for position, tool in enumerate(document.get("tools", [])):
        by = tool.pop("_by", None)
        for name in {*_SERVED_BY, *(() if by in ("url", "mcp") else ["headers"])} - {by}:
            tool.pop(name, None)
        if by in _SERVED_BY and by not in tool:
            unserved.append(FieldError.at(["tools", position, by], "is required"))
    refuse_any(unserved)
    return document
