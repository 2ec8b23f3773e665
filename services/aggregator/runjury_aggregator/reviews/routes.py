"""The routes of reviews. Reading a drawn turn takes the scope `manage`, since its answer may have been withheld."""

from runjury_aggregator.reviews import service
from runjury_base.documents import Page
from runjury_contracts.live.reviews import DrawnTurn, MarkRequest, Review, ReviewRequest
from runjury_kit.web.dependencies import MayManage, MayRead, Paged, TheContext
from runjury_kit.web.router import Router

router = Router("Reviews", capabilities=["agents", "evaluations", "threads"])


@router.post("/agents/{agent}/reviews", status_code=201)
async def start_review(caller: MayManage, context: TheContext, agent: str, request: ReviewRequest) -> Review:
    """Draws a live check's judged turns at random, for people to mark."""
    return await service.start_review(context, caller, agent, request)


@router.get("/reviews")
async def list_reviews(
    caller: MayRead, context: TheContext, paging: Paged, agent: str | None = None, check: str | None = None
) -> Page[Review]:
    """Newest first."""
    return await service.list_reviews(context, caller, agent, check, paging)


@router.get("/reviews/{review}")
async def get_review(caller: MayRead, context: TheContext, review: str) -> Review:
    """Its progress and corrected rate."""
    return await service.get_review(context, caller, review)


@router.get("/reviews/{review}/turns/{position}")
async def get_drawn_turn(caller: MayManage, context: TheContext, review: str, position: int) -> DrawnTurn:
    """The review's `next` turn or an earlier one, without the judge's verdict."""
    return await service.get_drawn_turn(context, caller, review, position)


@router.put("/reviews/{review}/turns/{position}")
async def mark_turn(caller: MayManage, context: TheContext, review: str, position: int, request: MarkRequest) -> Review:
    """Marks the review's `next` turn, or changes an earlier mark."""
    return await service.mark_turn(context, caller, review, position, request.mark)
