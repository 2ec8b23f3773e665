from typing import Any

from fastapi import Response

from runjury_base.problems import Refused
from runjury_console.agents.dependencies import AgentInPath
from runjury_console.forms.checks import SAMPLE, LiveCheckCard, check_fields
from runjury_console.forms.document import as_json
from runjury_console.web.choices import known_to
from runjury_console.web.context import PageContext, PageRouter, SignedIn
from runjury_console.web.wording import explained
from runjury_contracts.live.trials import Trial

router = PageRouter("agents")


@router.form("/agents/{agent}/checks")
async def edit(ctx: SignedIn, selected: AgentInPath) -> Response:
    form = selected.editing(selected.as_form())
    cards = [LiveCheckCard(row.value) for row in form("live_checks").rows()]
    for card in cards:
        card.check["mode"] = card.mode
    if form.action:
        with form.refusals():
            document = form.document()
            document["live_checks"] = [LiveCheckCard(check).to_save() for check in document["live_checks"]]
            if not any(card.reasks for card in cards):
                document["reask_attempts"] = selected.shown.reask_attempts
            if not any(card.refuses for card in cards):
                document["fallback_reply"] = selected.shown.fallback_reply
            return await selected.save(document, form.action)
    trials = [await _tried(ctx, card.check) for card in cards]
    return selected.page("checks", form=form, cards=cards, trials=trials, known=await known_to(ctx, [selected.shown]))


@router.post("/trial")
async def trial(ctx: SignedIn) -> Response:
    """A part of a page, for the script to put under the sample as it is typed."""
    rows = {str(row.path[-1]): row.value for row in ctx.form("live_checks").rows()}
    return ctx.page("agents/trial.html", tried=await _tried(ctx, rows.get(str(ctx.field("check")), {})))


async def _tried(ctx: PageContext, check: dict[str, Any]) -> dict[str, object] | None:
    if not (text := check.get(SAMPLE)) or not LiveCheckCard(check).uses[SAMPLE]:
        return None
    own = {"kind", *(field.key for field in check_fields(str(check.get("kind"))))}
    rule = {key: value for key, value in as_json(check, with_raw=False).items() if key in own}
    try:
        tried = await ctx.api.at("checks", "try").call("POST", Trial, {"check": rule, "text": text})
    except Refused as refusal:
        return {"problem": explained(refusal.problem)}
    return {"problem": None, "text": text, "trial": tried}
