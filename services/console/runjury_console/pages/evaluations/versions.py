"""An evaluation's versions and drafts."""

from fastapi import Response

from runjury_console.pages.choices import actor_names
from runjury_console.pages.evaluations.opened import TheEvaluation, has_nothing_to_run
from runjury_console.web.routing import Pages
from runjury_console.web.visit import SignedIn
from runjury_contracts.agents.agents import VersionSummary

router = Pages("agents", "evaluations", prefix="/evaluations/{evaluation}")


@router.get("/versions")
async def versions(visit: SignedIn, opened: TheEvaluation, cursor: str | None = None) -> Response:
    page = await opened.api.at("versions").page(VersionSummary, cursor=cursor)
    empty = {one.version: await has_nothing_to_run(visit, opened.shown.id, one.version) for one in opened.drafts}
    return opened.page("versions", page=page, empty=empty, names=await actor_names(visit) if opened.drafts else {})


@router.post("/draft")
async def begin_draft(opened: TheEvaluation) -> Response:
    reply = await opened.api.at("drafts").send("POST", {})
    return opened.after(reply, "You are in a draft. Keys and schedules do not see it.")


@router.post("/publish")
async def publish(opened: TheEvaluation) -> Response:
    reply = await opened.api.at("drafts", opened.shown.version, "publish").send("POST")
    return opened.after(reply, "The draft is published.")


@router.post("/discard")
async def discard(visit: SignedIn, opened: TheEvaluation) -> Response:
    await opened.api.at("drafts", opened.shown.version).send("DELETE")
    return visit.redirect(opened.url("versions", version=None), "The draft is discarded.")
