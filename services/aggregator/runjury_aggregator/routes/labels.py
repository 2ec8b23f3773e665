"""People's labels, and how well the judges agree with them."""

from typing import Annotated

from fastapi import Depends

from runjury_aggregator.domain.agreement import agreements
from runjury_aggregator.routes.parameters import AgentFilter
from runjury_aggregator.store import labels
from runjury_base.pages import Page
from runjury_contracts.turns.labels import Agreements, LabelRequest, OutcomeLabel
from runjury_kit.database.columns import now
from runjury_kit.web.routing import MayManage, MayRead, Paged, TheContext, public_router

router = public_router("Labels")


async def _labelled(
    caller: MayRead, agent: AgentFilter, run: str | None = None, check: str | None = None
) -> labels.Labelled:
    return labels.Labelled(caller, run, agent, check)


Chosen = Annotated[labels.Labelled, Depends(_labelled)]


@router.put("/labels/{outcome}")
async def set_label(caller: MayManage, context: TheContext, outcome: str, request: LabelRequest) -> OutcomeLabel:
    """Mark a judged outcome right or wrong, or change its mark. The outcome itself stays as it is."""
    return await context.db.write(lambda connection: labels.mark(connection, caller, outcome, request.correct, now()))


@router.get("/labels/{outcome}")
async def get_label(caller: MayRead, context: TheContext, outcome: str) -> OutcomeLabel:
    return await context.db.read(lambda connection: labels.get(connection, caller, outcome))


@router.delete("/labels/{outcome}", status_code=204)
async def remove_label(caller: MayManage, context: TheContext, outcome: str) -> None:
    await context.db.write(lambda connection: labels.unmark(connection, caller, outcome))


@router.get("/labels")
async def list_labels(context: TheContext, chosen: Chosen, paging: Paged) -> Page[OutcomeLabel]:
    """The marks on outcomes, last set first."""
    return await context.db.read(lambda connection: chosen.page(connection, paging))


@router.get("/agreement")
async def get_agreement(context: TheContext, chosen: Chosen) -> Agreements:
    """For each check and judge model, over marked outcomes and labelled examples."""
    return Agreements(checks=agreements(await context.db.read(chosen.counts)))
