"""The list of agents, and one agent with its live checks and their rates."""

from datetime import UTC, datetime

from fastapi import Response

from runjury_console.pages.agents.opened import TheAgent
from runjury_console.pages.evaluations.opened import has_nothing_to_run
from runjury_console.web import charts
from runjury_console.web.routing import Pages
from runjury_console.web.visit import SignedIn
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.evaluations.evaluations import EvaluationSummary
from runjury_contracts.live.rates import WINDOWS, CheckRates, TrendPoint, Window
from runjury_contracts.runs.runs import Run

router = Pages("agents", prefix="/agents")


@router.get("")
async def agents(visit: SignedIn, cursor: str | None = None) -> Response:
    return visit.page("agents/list.html", page=await visit.api.at("agents").page(AgentVersion, cursor=cursor))


@router.get("/{agent}")
async def agent(visit: SignedIn, opened: TheAgent, window: Window = "24h") -> Response:
    rates, trends, now = [], [], datetime.now(UTC)
    if visit.can("evaluations") and opened.newest:
        rates = (await opened.api.at("live-checks").get(CheckRates, window=window)).checks
        since, interval = now - WINDOWS[window], "hour" if window == "24h" else "day"
        points = await opened.api.at("trends").every(TrendPoint, interval=interval, since=since.isoformat())
        trends = charts.trends(points, since, now)
    return opened.page("agent", window=window, rates=rates, trends=trends)


@router.get("/{agent}/evaluations")
async def evaluations(visit: SignedIn, opened: TheAgent, cursor: str | None = None) -> Response:
    if not visit.can("evaluations"):
        return opened.page("evaluations")
    name = opened.shown.identifier
    found = await visit.api.at("evaluations").every(EvaluationSummary)
    # No evaluation can list an agent that has only drafts, but any can measure it.
    listing = [one for one in found if name in one.agents or not opened.newest]
    page = await visit.api.at("runs").page(Run, agent=name, cursor=cursor, limit=20)
    empty = {one.id: await has_nothing_to_run(visit, one.id, one.version) for one in listing}
    return opened.page("evaluations", evaluations=listing, empty=empty, page=page)


@router.post("/{agent}/delete")
async def delete(visit: SignedIn, agent: str) -> Response:
    await visit.api.at("agents", agent).send("DELETE")
    return visit.redirect("/agents", f"The agent {agent} is deleted.")
