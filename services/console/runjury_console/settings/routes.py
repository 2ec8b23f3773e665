from collections.abc import Mapping
from typing import Any, get_args

from fastapi import Response

from runjury_base.problems import invalid_field
from runjury_console.forms.form import Form
from runjury_console.web.choices import actor_names, bounds
from runjury_console.web.context import PageContext, PageRouter, SignedIn
from runjury_contracts.access.audit import AuditEntry
from runjury_contracts.access.callers import Capability, OrganizationSettings
from runjury_contracts.access.organizations import ChildOrganization
from runjury_contracts.agents.models import ModelView
from runjury_contracts.live.notifications import Delivery, NoticeKind, Notifications
from runjury_contracts.runs import words
from runjury_contracts.turns.erasures import Erasure
from runjury_contracts.turns.published import Discarded, RejectedContent, RejectedEvent, Replayed

router = PageRouter()


@router.form("/settings")
async def models(ctx: SignedIn) -> Response:
    settings = await ctx.api.at("settings").get(OrganizationSettings)
    form = ctx.editing(Form({"default_judge": settings.default_judge}))
    if form.action:
        with form.refusals():
            await _change_settings(ctx, {"default_judge": None} | form.document())
            return ctx.redirect("/settings", "The default judge is saved.")
    found = await ctx.api.at("models").every(ModelView)
    return ctx.page("settings/models.html", form=form, models=found, judge=settings.default_judge)


async def _change_settings(ctx: PageContext, changes: Mapping[str, object]) -> None:
    """The API replaces them all, and a page shows only some."""
    api = ctx.api.at("settings")
    await api.send("PUT", {**(await api.get(OrganizationSettings)).model_dump(), **changes})


@router.form("/settings/retention")
async def retention(ctx: SignedIn, cursor: str | None = None, erasure: str | None = None) -> Response:
    settings = await ctx.api.at("settings").get(OrganizationSettings)
    form = ctx.editing(Form(settings.model_dump(exclude={"default_judge"})))
    erasing = ctx.form_or(Form({"what": "thread"}, "erasing"))
    if form.action:
        with form.refusals():
            changes = {"retention_days": None} | form.document()
            if ctx.admin:
                _confirm_shortening(form, settings.retention_days, changes)
            await _change_settings(ctx, changes)
            return ctx.redirect(ctx.here(erasure=None), "Saved.")
    if erasing.action:
        with erasing.refusals():
            request = erasing.document()
            if not request.get("sure"):
                raise invalid_field("sure", "Tick this to go on")
            what = request["what"]
            begun = await ctx.api.at("erasures").call("POST", Erasure, {what: request.get(what, "")})
            return ctx.redirect(ctx.here(erasure=begun.id, cursor=None))
    return ctx.page(
        "settings/retention.html",
        form=form,
        erasing=erasing,
        followed=await ctx.api.at("erasures", erasure).find(Erasure) if erasure and ctx.admin else None,
        page=await ctx.api.at("erasures").page(Erasure, cursor=cursor, limit=10) if ctx.admin else None,
        names=await actor_names(ctx),
    )


def _confirm_shortening(form: Form, stored_days: int, changes: dict[str, Any]) -> None:
    """Takes the confirmation out of `changes`. It holds for the number of days that was asked about."""
    days = changes["retention_days"]
    is_confirmed = (changes.pop("_sure", None), changes.pop("_asked", None)) == (True, days)
    if isinstance(days, int) and 0 < days < stored_days and not is_confirmed:
        form.data |= {"_asked": days, "_sure": False}
        between = f"between {days} and {stored_days} days old"
        raise invalid_field("_sure", f"This erases for good the text of every turn and run that is {between}")


@router.form("/settings/capabilities")
async def capabilities(ctx: SignedIn) -> Response:
    api = ctx.api.at("organizations")
    children = await api.every(ChildOrganization) if ctx.admin else []
    forms = [ctx.editing(Form({"capabilities": one.capabilities}, f"of-{one.identifier}")) for one in children]
    for child, form in zip(children, forms, strict=True):
        if form.action:
            with form.refusals():
                await api.at(child.identifier, "capabilities").send("PUT", form.document())
                return ctx.redirect(ctx.here(), f"The capabilities of {child.identifier} are saved.")
    return ctx.page("settings/capabilities.html", children=list(zip(children, forms, strict=True)))


@router.form("/new/organization")
async def new_organization(ctx: SignedIn) -> Response:
    ctx.require_admin()
    offered = [name for name in get_args(Capability) if ctx.can(name)]
    form = ctx.form_or(Form({"capabilities": offered}))
    if form.action:
        with form.refusals():
            made = await ctx.api.at("organizations").call("POST", ChildOrganization, {"admin": {}} | form.document())
            return ctx.redirect("/settings/capabilities", f"Its admin signs in to the organization {made.identifier}.")
    return ctx.page("settings/organization.html", form=form, offered=offered)


KINDS = get_args(NoticeKind)
_NOWHERE = "Saved, but a test has nowhere to go. Give a mail address or a Slack webhook."


@router.form("/settings/notifications")
async def notifications(ctx: SignedIn, cursor: str | None = None) -> Response:
    if not ctx.admin:
        return ctx.page("settings/notifications.html")
    api = ctx.api.at("notifications")
    stored = await api.get(Notifications)
    switches = {kind: kind not in stored.disabled_kinds for kind in KINDS}
    form = ctx.editing(Form({"emails": stored.emails, "_on": switches}))
    if form.action:
        with form.refusals():
            spec = form.document()
            on = spec.pop("_on", {})
            await api.send("PUT", spec | {"disabled_kinds": [kind for kind in KINDS if not on.get(kind)]})
            if form.action != "test":
                return ctx.redirect("/settings/notifications", "The notifications are saved.")
            tested = await api.at("test").attempt("POST")
            if tested.status == 409:
                return ctx.redirect("/settings/notifications", _NOWHERE, "warn")
            tested.check()
            return ctx.redirect("/settings/notifications", "Saved. The deliveries below show how the test went.")
    page = await api.at("deliveries").page(Delivery, cursor=cursor, limit=20)
    return ctx.page("settings/notifications.html", form=form, stored=stored, page=page)


@router.get("/settings/rejected")
async def rejected(ctx: SignedIn, cursor: str | None = None) -> Response:
    api = ctx.api.at("events", "rejected")
    page = await api.page(RejectedEvent, cursor=cursor) if ctx.can("agents") else None
    return ctx.page("settings/rejected.html", page=page)


@router.get("/settings/rejected/{event}")
async def rejected_event(ctx: SignedIn, event: str) -> Response:
    ctx.require("agents", "threads")
    found = await ctx.api.at("events", "rejected", event).get(RejectedContent)
    return ctx.page("settings/rejected_event.html", event=found)


@router.post("/settings/replay")
async def replay(ctx: SignedIn) -> Response:
    event = ctx.field("event")
    api = ctx.api.at("events", "rejected", *([event] if event else []), "replay")
    done = await api.call("POST", Replayed, None if event else {})
    notice = f"Took {words.count(done.replayed, 'event')}. Still rejected: {done.still_rejected}."
    return ctx.redirect("/settings/rejected", notice, "warn" if done.still_rejected else "good")


@router.post("/settings/rejected/{event}/discard")
async def discard(ctx: SignedIn, event: str) -> Response:
    await ctx.api.at("events", "rejected", event).send("DELETE")
    return ctx.redirect("/settings/rejected", "The event is discarded.")


@router.post("/settings/discard")
async def discard_all(ctx: SignedIn) -> Response:
    done = await ctx.api.at("events", "rejected").call("DELETE", Discarded)
    return ctx.redirect("/settings/rejected", f"Discarded {words.count(done.discarded, 'event')}.")


@router.get("/settings/audit")
async def audit(ctx: SignedIn, cursor: str | None = None) -> Response:
    form = ctx.filters()
    page = None
    if ctx.admin:
        with form.refusals():
            chosen = {name: form(name).value for name in ("q", "actor", "action")} | bounds(form.data)
            page = await ctx.api.at("audit").page(AuditEntry, cursor=cursor, **chosen)
    return ctx.page("settings/audit.html", form=form, page=page)
