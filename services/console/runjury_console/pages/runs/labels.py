"""Marking a judgement right or wrong, and how well the judges agree with such marks."""

from fastapi import Response

from runjury_console.pages.choices import all_agents
from runjury_console.web.routing import Pages
from runjury_console.web.visit import SignedIn
from runjury_contracts.turns.labels import Agreements

router = Pages("agents", "evaluations")


@router.post("/labels/{outcome}")
async def label(visit: SignedIn, outcome: str) -> Response:
    api, correct = visit.api.at("labels", outcome), visit.field("correct")
    await (api.send("PUT", {"correct": correct == "true"}) if correct else api.send("DELETE"))
    return visit.back()


@router.get("/agreement")
async def agreement(visit: SignedIn, agent: str | None = None) -> Response:
    return visit.page(
        "runs/agreement.html",
        form=visit.filters(),
        agreements=(await visit.api.at("agreement").get(Agreements, agent=agent)).checks,
        agents=[one.identifier for one in await all_agents(visit)],
    )
