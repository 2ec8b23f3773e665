"""The events that were rejected, and the audit log."""

from fastapi import Response

from runjury_console.pages.periods import bounds
from runjury_console.web.routing import Pages, require
from runjury_console.web.visit import SignedIn
from runjury_contracts.access.audit import AuditEntry
from runjury_contracts.runs import words
from runjury_contracts.turns.published import Discarded, RejectedContent, RejectedEvent, Replayed

router = Pages(prefix="/settings")


@router.get("/rejected")
async def rejected(visit: SignedIn, cursor: str | None = None) -> Response:
    api = visit.api.at("events", "rejected")
    page = await api.page(RejectedEvent, cursor=cursor) if visit.can("agents") else None
    return visit.page("settings/rejected.html", page=page)


@router.get("/rejected/{event}")
async def rejected_event(visit: SignedIn, event: str) -> Response:
    require(visit, "agents", "threads")
    found = await visit.api.at("events", "rejected", event).get(RejectedContent)
    return visit.page("settings/rejected_event.html", event=found)


@router.post("/replay")
async def replay(visit: SignedIn) -> Response:
    event = visit.field("event")
    api = visit.api.at("events", "rejected", *([event] if event else []), "replay")
    done = await api.call("POST", Replayed, None if event else {})
    notice = f"Took {words.count(done.replayed, 'event')}. Still rejected: {done.still_rejected}."
    return visit.redirect("/settings/rejected", notice, "warn" if done.still_rejected else "good")


@router.post("/rejected/{event}/discard")
async def discard(visit: SignedIn, event: str) -> Response:
    await visit.api.at("events", "rejected", event).send("DELETE")
    return visit.redirect("/settings/rejected", "The event is discarded.")


@router.post("/discard")
async def discard_all(visit: SignedIn) -> Response:
    done = await visit.api.at("events", "rejected").call("DELETE", Discarded)
    return visit.redirect("/settings/rejected", f"Discarded {words.count(done.discarded, 'event')}.")


@router.get("/audit")
async def audit(visit: SignedIn, cursor: str | None = None) -> Response:
    form, page = visit.filters(), None
    if visit.admin:
        with form.refusals():
            chosen = {name: form(name).value for name in ("actor", "action")} | bounds(form.data)
            page = await visit.api.at("audit").page(AuditEntry, cursor=cursor, **chosen)
    return visit.page("settings/audit.html", form=form, page=page)
