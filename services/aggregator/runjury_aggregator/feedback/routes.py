from runjury_aggregator.feedback import service
from runjury_aggregator.filters import Time
from runjury_base.documents import Page
from runjury_contracts.live.rates import FeedbackPoint, Interval
from runjury_contracts.turns.feedback import Feedback, FeedbackRequest
from runjury_kit.web.dependencies import MayRead, MayTakeOrPublishTurns, Paged, TheContext
from runjury_kit.web.router import Router

router = Router("Feedback", capabilities=["agents"])


@router.post("/feedback", status_code=202, audited=False)
async def give_feedback(caller: MayTakeOrPublishTurns, context: TheContext, request: FeedbackRequest) -> Feedback:
    """It may come before its turn, so the reply does not say whether the turn exists. The last feedback stands."""
    return await service.give_feedback(context, caller, request)


@router.get("/agents/{agent}/feedback", capabilities=["evaluations"])
async def feedback_trends(
    caller: MayRead,
    context: TheContext,
    paging: Paged,
    agent: str,
    interval: Interval = "day",
    since: Time | None = None,
    until: Time | None = None,
) -> Page[FeedbackPoint]:
    """Newest first: a point for each hour or day, agent version and release whose real turns have feedback."""
    return await service.feedback_trends(context, caller, paging, agent, interval, since, until)
