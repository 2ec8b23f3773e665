from fastapi import Response

from runjury_console.web.choices import all_agents, model_names
from runjury_console.web.context import THEME, THEMES, PageRouter, SignedIn
from runjury_contracts.live.notifications import RaisedAlert
from runjury_contracts.live.rates import LiveRates, Window
from runjury_contracts.runs.runs import Run

router = PageRouter()
YEAR_SECONDS = 365 * 86400


@router.get("/")
async def overview(ctx: SignedIn, window: Window = "24h") -> Response:
    api = ctx.api
    agents = [agent for agent in await all_agents(ctx) if not agent.draft]
    firsts = {agent.identifier: agent.first_version for agent in agents}
    rates = (await api.at("live-checks").get(LiveRates, window=window)).agents if ctx.can("evaluations") else []
    alerts = (await api.at("alerts").page(RaisedAlert, limit=5)).items if ctx.can("agents") else []
    last = []
    if ctx.can("agents", "evaluations"):
        last = await api.at("runs").every(Run, latest=True, draft=False, status="completed")
    return ctx.page(
        "overview.html",
        agents=agents,
        rates={one.agent: one for one in rates},
        last={run.agent: run for run in last if run.agent in firsts and run.agent_version >= firsts[run.agent]},
        alerts=alerts,
        window=window,
        has_model=not agents and ctx.can("agents") and bool(await model_names(ctx)),
    )


@router.get("/alerts")
async def alerts(ctx: SignedIn, cursor: str | None = None) -> Response:
    page = await ctx.api.at("alerts").page(RaisedAlert, cursor=cursor) if ctx.can("agents") else None
    return ctx.page("alerts.html", page=page)


@router.post("/theme")
async def next_theme(ctx: SignedIn) -> Response:
    response = ctx.back()
    ctx.remember(response, THEME, THEMES[(THEMES.index(ctx.theme) + 1) % len(THEMES)], YEAR_SECONDS)
    return response
