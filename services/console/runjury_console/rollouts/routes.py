from typing import Any

from fastapi import Response

from runjury_base.problems import invalid_field
from runjury_console.agents.dependencies import AgentInPath, SelectedAgent
from runjury_console.agents.differences import differences
from runjury_console.forms.form import Form
from runjury_console.web.context import PageRouter, SignedIn
from runjury_contracts.agents.agents import AgentVersion, VersionSummary
from runjury_contracts.live.rollouts import Rollout, RolloutVerdict

router = PageRouter("agents")


@router.form("/agents/{agent}/rollout")
async def rollout(ctx: SignedIn, selected: AgentInPath, cursor: str | None = None) -> Response:
    page = await selected.api.at("rollouts").page(Rollout, cursor=cursor, limit=20)
    newest = page.items[0] if page.items and not cursor else None
    candidates = await _candidates(selected)
    chosen = next(iter(candidates), None) if selected.is_newest else selected.shown.version
    automatic = ctx.can("evaluations")
    initial: dict[str, Any] = {
        "version": chosen,
        "share": 0.1,
        "sticky": "thread",
        "margin": 0.02,
        "automatic": automatic,
    }
    if newest and newest.status == "under_way":
        initial = {"rollout": newest.id, "share": newest.share}
    form = ctx.form_or(Form(initial))
    if form.action:
        with form.refusals():
            saved = await _save(selected, form.document())
            notice = f"Version {saved.candidate} has {saved.share * 100:g}% of the chat traffic."
            return ctx.redirect(selected.url("rollout", version=None), notice)
    verdict = await selected.api.at("rollout").get(RolloutVerdict) if newest and ctx.can("evaluations") else None
    options = list(candidates.items())
    losses = await _losses(selected)
    return selected.page(
        "rollout", form=form, options=options, page=page, newest=newest, verdict=verdict, losses=losses
    )


async def _losses(selected: SelectedAgent) -> dict[str, str]:
    """By the side that would get all the traffic, how it differs from the other."""
    if not (selected.rollout and selected.newest):
        return {}
    stable = selected.newest
    candidate = await selected.api.at("versions", selected.rollout.candidate).get(AgentVersion)
    return {"stable": differences(candidate, stable), "candidate": differences(stable, candidate)}


@router.get("/agents/{agent}/rollout/compare")
async def compare(ctx: SignedIn, selected: AgentInPath) -> Response:
    ctx.require("evaluations")
    form = ctx.filters(by="release")
    verdict = None
    if form("stable").value or form("candidate").value:
        with form.refusals():
            query = {name: form(name).value for name in ("by", "stable", "candidate")}
            verdict = await selected.api.at("rollout").get(RolloutVerdict, **query)
    return selected.page("rollout_compare", form=form, verdict=verdict)


@router.post("/agents/{agent}/rollouts/{rollout}/promote")
async def promote(ctx: SignedIn, selected: AgentInPath, rollout: str) -> Response:
    ended = await selected.api.at("rollouts", rollout, "promote").call("POST", Rollout)
    return ctx.redirect(selected.url("rollout", version=None), f"Version {ended.candidate} is live.")


@router.post("/agents/{agent}/rollouts/{rollout}/roll-back")
async def roll_back(ctx: SignedIn, selected: AgentInPath, rollout: str) -> Response:
    ended = await selected.api.at("rollouts", rollout, "roll-back").call("POST", Rollout)
    return ctx.redirect(selected.url("rollout", version=None), f"Version {ended.stable} has all the traffic again.")


async def _candidates(selected: SelectedAgent) -> dict[int, str]:
    """Newest first, each with its label."""
    if selected.newest is None:
        return {}
    listed = (await selected.api.at("versions").page(VersionSummary, limit=200)).items
    others = [one for one in listed if one.version != selected.newest.version]
    return {one.version: f"{'Draft' if one.draft else 'Version'} {one.version}" for one in others}


async def _save(selected: SelectedAgent, document: dict[str, Any]) -> Rollout:
    """Changes the share of the rollout that the form names, or else starts one."""
    share = _share_in(document, "share", below=100)
    if named := document.get("rollout"):
        return await selected.api.at("rollouts", str(named)).call("PATCH", Rollout, share)
    spec = document | share | _share_in(document, "margin", below=50)
    return await selected.api.at("rollouts").call("POST", Rollout, spec)


def _share_in(document: dict[str, Any], name: str, *, below: int) -> dict[str, float]:
    """`below` is in percent, as the form shows a share."""
    share = document.get(name)
    if not (isinstance(share, int | float) and 0 < share < below / 100):
        raise invalid_field(name, f"must be a number above 0 and below {below}")
    return {name: share}
