from runjury_aggregator.labels import service
from runjury_base.documents import Page
from runjury_contracts.turns.labels import Agreements, LabelRequest, OutcomeLabel
from runjury_kit.web.dependencies import MayManage, MayRead, Paged, TheContext
from runjury_kit.web.router import Router

router = Router("Labels", capabilities=["agents", "evaluations"])


@router.put("/labels/{outcome}")
async def set_label(caller: MayManage, context: TheContext, outcome: str, request: LabelRequest) -> OutcomeLabel:
    """Mark a judged outcome right or wrong, or change its mark. The outcome itself stays as it is."""
    return await service.set_label(context, caller, outcome, request.correct)


@router.get("/labels/{outcome}")
async def get_label(caller: MayRead, context: TheContext, outcome: str) -> OutcomeLabel:
    return await service.get_label(context, caller, outcome)


@router.delete("/labels/{outcome}", status_code=204)
async def remove_label(caller: MayManage, context: TheContext, outcome: str) -> None:
    await service.remove_label(context, caller, outcome)


@router.get("/labels")
async def list_labels(
    caller: MayRead,
    context: TheContext,
    paging: Paged,
    run: str | None = None,
    check: str | None = None,
    agent: str | None = None,
) -> Page[OutcomeLabel]:
    """The marks on outcomes, last set first."""
    return await service.list_labels(context, caller, run, check, agent, paging)


@router.get("/agreement")
async def get_agreement(
    caller: MayRead, context: TheContext, run: str | None = None, check: str | None = None, agent: str | None = None
) -> Agreements:
    """For each check and judge model, over marked outcomes and labelled examples.

    Checks without a name have a figure for each rule. For a `run` of labelled examples, each check has one.
    """
    return await service.get_agreement(context, caller, run, check, agent)
