"""What the organization keeps, and what it and those below it may do."""

from collections.abc import Mapping
from typing import get_args

from fastapi import Response

from runjury_base.problems import invalid_field
from runjury_console.forms.form import Form
from runjury_console.pages.choices import actor_names
from runjury_console.web.routing import Pages
from runjury_console.web.visit import SignedIn, Visit
from runjury_contracts.access.callers import Capability, OrganizationSettings
from runjury_contracts.access.organizations import ChildOrganization
from runjury_contracts.turns.erasures import Erasure

router = Pages()


async def change_settings(visit: Visit, changes: Mapping[str, object]) -> None:
    """The API replaces them all, and a page shows only some."""
    api = visit.api.at("settings")
    await api.send("PUT", {**(await api.get(OrganizationSettings)).model_dump(), **changes})


@router.form("/settings/retention")
async def retention(visit: SignedIn, cursor: str | None = None) -> Response:
    settings = await visit.api.at("settings").get(OrganizationSettings)
    form = visit.form_or(Form(settings.model_dump(exclude={"default_judge"})))
    erasing = visit.form_or(Form({"what": "thread"}, "erasing"))
    if form.action:
        with form.refusals():
            await change_settings(visit, {"retention_days": None} | form.document())
            return visit.redirect(visit.address, "Saved.")
    if erasing.action:
        with erasing.refusals():
            asked = erasing.document()
            if not asked.get("sure"):
                raise invalid_field("sure", "must be ticked")
            await visit.api.at("erasures").send("POST", {asked["what"]: asked.get(asked["what"], "")})
            return visit.redirect(visit.address, "The erasure has begun.")
    page = await visit.api.at("erasures").page(Erasure, cursor=cursor, limit=10) if visit.admin else None
    return visit.page("settings/retention.html", form=form, erasing=erasing, page=page, names=await actor_names(visit))


@router.form("/settings/capabilities")
async def capabilities(visit: SignedIn) -> Response:
    api = visit.api.at("organizations")
    children = await api.every(ChildOrganization) if visit.admin else []
    forms = [visit.form_or(Form({"capabilities": one.capabilities}, f"of-{one.identifier}")) for one in children]
    for child, form in zip(children, forms, strict=True):
        if form.action:
            with form.refusals():
                await api.at(child.identifier, "capabilities").send("PUT", form.document())
                return visit.redirect(visit.address, f"The capabilities of {child.identifier} are saved.")
    return visit.page("settings/capabilities.html", children=list(zip(children, forms, strict=True)))


@router.form("/new/organization")
async def new(visit: SignedIn) -> Response:
    visit.require_admin()
    form = visit.form_or(Form({"capabilities": [name for name in get_args(Capability) if visit.can(name)]}))
    if form.action:
        with form.refusals():
            made = await visit.api.at("organizations").call("POST", ChildOrganization, {"admin": {}} | form.document())
            return visit.redirect(
                "/settings/capabilities", f"Its admin signs in to the organization {made.identifier}."
            )
    return visit.page("settings/organization.html", form=form)
