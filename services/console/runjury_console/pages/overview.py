"""The first page: how each agent is doing, and what needs somebody."""

from fastapi import Response

from runjury_console.pages.choices import all_agents, model_names
from runjury_console.web.routing import Pages
from runjury_console.web.visit import THEME, THEMES, SignedIn
from runjury_contracts.live.notifications import RaisedAlert
from runjury_contracts.live.rates import LiveRates, Window
from runjury_contracts.runs.runs import Run

router = Pages()
YEAR_SECONDS = 365 * 86400


@router.get("/")
async def overview(visit: SignedIn, window: Window = "24h") -> Response:
    api, agents = visit.api, await all_agents(visit)
    rates = (await api.at("live-checks").get(LiveRates, window=window)).agents if visit.can("evaluations") else []
    alerts = (await api.at("alerts").page(RaisedAlert, limit=5)).items if visit.can("agents") else []
    last = []
    if visit.can("agents", "evaluations"):
        last = await api.at("runs").every(Run, latest=True, draft=False, status="completed")
    return visit.page(
        "overview.html",
        agents=[agent for agent in agents if not agent.draft],
        rates={one.agent: one for one in rates},
        last={run.agent: run for run in last},
        alerts=alerts,
        window=window,
        has_model=not agents and visit.can("agents") and bool(await model_names(visit)),
    )


@router.get("/alerts")
async def alerts(visit: SignedIn, cursor: str | None = None) -> Response:
    page = await visit.api.at("alerts").page(RaisedAlert, cursor=cursor) if visit.can("agents") else None
    return visit.page("alerts.html", page=page)


@router.post("/theme")
async def next_theme(visit: SignedIn) -> Response:
    response = visit.back()
    visit.remember(response, THEME, THEMES[(THEMES.index(visit.theme) + 1) % len(THEMES)], YEAR_SECONDS)
    return response
