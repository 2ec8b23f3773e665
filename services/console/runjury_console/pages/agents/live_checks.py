"""The editor of an agent's live checks."""

from typing import Any

from fastapi import Response

from runjury_base.problems import Refused
from runjury_console.forms.checks import check_fields
from runjury_console.forms.document import as_json
from runjury_console.forms.live_checks import SAMPLE, LiveCard
from runjury_console.pages.agents.opened import TheAgent
from runjury_console.pages.choices import known_to
from runjury_console.web.routing import Pages
from runjury_console.web.visit import SignedIn, Visit
from runjury_contracts.live.trials import Trial

router = Pages("agents")


@router.form("/agents/{agent}/checks")
async def edit(visit: SignedIn, opened: TheAgent) -> Response:
    form = visit.form_or(opened.as_form())
    cards = [LiveCard(row.value) for row in form("live_checks").rows()]
    for card in cards:
        card.check["mode"] = card.mode
    if form.action:
        with form.refusals():
            document = form.document()
            document["live_checks"] = [LiveCard(check).to_save() for check in document["live_checks"]]
            if not any(card.reasks for card in cards):
                document["reask_attempts"] = opened.shown.reask_attempts
            if not any(card.refuses for card in cards):
                document["fallback_reply"] = opened.shown.fallback_reply
            return await opened.save(document, form.action)
    trials = [await _tried(visit, card.check) for card in cards]
    return opened.page("checks", form=form, cards=cards, trials=trials, known=await known_to(visit, [opened.shown]))


@router.post("/trial")
async def trial(visit: SignedIn) -> Response:
    """A part of a page, for the script to put under the sample as it is typed."""
    rows = {str(row.path[-1]): row.value for row in visit.form("live_checks").rows()}
    return visit.page("agents/trial.html", tried=await _tried(visit, rows.get(str(visit.field("check")), {})))


async def _tried(visit: Visit, check: dict[str, Any]) -> dict[str, object] | None:
    if not (text := check.get(SAMPLE)) or not LiveCard(check).uses[SAMPLE]:
        return None
    own = {"kind", *(field.key for field in check_fields(str(check.get("kind"))))}
    rule = {key: value for key, value in as_json(check, with_typed=False).items() if key in own}
    try:
        tried = await visit.api.at("checks", "try").call("POST", Trial, {"check": rule, "text": text})
    except Refused as refusal:
        return {"problem": refusal.problem.detail.replace("check.", "", 1)}
    return {"problem": None, "text": text, "trial": tried}
