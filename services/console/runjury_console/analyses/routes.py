from fastapi import Response

from runjury_base.problems import not_found
from runjury_console.agents.dependencies import AgentInPath
from runjury_console.forms.form import Form
from runjury_console.web.choices import days_ago, model_names, payers
from runjury_console.web.context import PageRouter, SignedIn
from runjury_console.web.links import url
from runjury_contracts.runs.analyses import Analysis, AnalysisSummary, Cluster, Member

router = PageRouter("agents", "evaluations")


@router.post("/runs/{run}/analyse")
async def analyse_run(ctx: SignedIn, run: str) -> Response:
    # The automatic analysis downloads no model, but is started only once.
    await ctx.api.at("runs", run, "loss-clusters").send("POST", {})
    return ctx.back()


@router.post("/runs/{run}/analyse-again")
async def analyse_run_again(ctx: SignedIn, run: str) -> Response:
    started = await ctx.api.at("analyses").call("POST", AnalysisSummary, {"run": run})
    return ctx.redirect(url("analyses", started.id))


@router.form("/agents/{agent}/analyses")
async def analyse_traffic(
    ctx: SignedIn, selected: AgentInPath, days: int = 7, key: str | None = None, cursor: str | None = None
) -> Response:
    ctx.require("threads")
    form = ctx.form_or(Form({"days": days} | ({"key": key} if key else {})))
    api = ctx.api.at("analyses")
    agent = selected.shown.identifier
    if form.action:
        with form.refusals():
            request = form.document()
            request |= {"agent": agent, "since": days_ago(request.pop("days", None))}
            started = await api.call("POST", AnalysisSummary, request)
            return ctx.redirect(url("analyses", started.id))
    page = await api.page(AnalysisSummary, agent=agent, cursor=cursor, limit=20)
    return selected.page("analyses", form=form, keys=await payers(ctx), models=await model_names(ctx), page=page)


@router.get("/analyses/{analysis}")
async def analysis(ctx: SignedIn, analysis: str, cursor: str | None = None) -> Response:
    api = ctx.api.at("analyses", analysis)
    found = await api.get(Analysis)
    page = await api.at("clusters").page(Cluster, cursor=cursor)
    return ctx.page("runs/analysis.html", analysis=found, page=page)


@router.post("/analyses/{analysis}/cancel")
async def cancel(ctx: SignedIn, analysis: str) -> Response:
    await ctx.api.at("analyses", analysis, "cancel").send("POST")
    return ctx.back()


@router.get("/analyses/{analysis}/clusters/{cluster}")
async def cluster(ctx: SignedIn, analysis: str, cluster: int, cursor: str | None = None) -> Response:
    api = ctx.api.at("analyses", analysis)
    found = await api.get(Analysis)
    clusters = found.clusters
    if all(one.id != cluster for one in clusters):
        clusters = await api.at("clusters").every(Cluster)
    if (own := next((one for one in clusters if one.id == cluster), None)) is None:
        raise not_found("cluster", cluster)
    page = await api.at("clusters", cluster, "members").page(Member, cursor=cursor, limit=25)
    return ctx.page("runs/cluster.html", analysis=found, cluster=own, page=page)
