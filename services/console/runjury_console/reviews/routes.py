from fastapi import Response

from runjury_console.traces.inputs import with_cuts
from runjury_console.web.context import PageRouter, SignedIn
from runjury_console.web.links import url
from runjury_contracts.live.reviews import DrawnTurn, Review

router = PageRouter("agents", "evaluations", "threads")


@router.post("/agents/{agent}/reviews")
async def start(ctx: SignedIn, agent: str) -> Response:
    request = {"check": ctx.field("check"), "window": ctx.field("window")}
    return ctx.redirect(_next_page(await ctx.api.at("agents", agent, "reviews").call("POST", Review, request)))


@router.get("/reviews")
async def reviews(ctx: SignedIn, agent: str | None = None, cursor: str | None = None) -> Response:
    page = await ctx.api.at("reviews").page(Review, agent=agent, cursor=cursor)
    return ctx.page("reviews/list.html", page=page, agent=agent)


@router.get("/reviews/{review}")
async def review(ctx: SignedIn, review: str) -> Response:
    return ctx.page("reviews/review.html", review=await ctx.api.at("reviews", review).get(Review))


@router.get("/reviews/{review}/turns/{position}")
async def drawn_turn(ctx: SignedIn, review: str, position: int) -> Response:
    ctx.require_admin()
    api = ctx.api.at("reviews", review)
    found = await api.get(Review)
    drawn = await api.at("turns", position).get(DrawnTurn)
    return ctx.page("reviews/turn.html", review=found, drawn=drawn, with_cuts=with_cuts)


@router.post("/reviews/{review}/turns/{position}")
async def mark(ctx: SignedIn, review: str, position: int) -> Response:
    marked = await ctx.api.at("reviews", review, "turns", position).call("PUT", Review, {"mark": ctx.field("mark")})
    return ctx.redirect(_next_page(marked))


def _next_page(review: Review) -> str:
    return url("reviews", review.id) if review.next is None else url("reviews", review.id, "turns", review.next)
