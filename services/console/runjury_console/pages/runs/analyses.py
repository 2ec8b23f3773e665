"""Failure clusters, of a run or of an agent's real turns."""

from fastapi import Response

from runjury_base.problems import not_found
from runjury_console.forms.form import Form
from runjury_console.pages.agents.opened import TheAgent
from runjury_console.pages.choices import model_names, payers
from runjury_console.pages.periods import days_ago
from runjury_console.web.links import url
from runjury_console.web.routing import Pages, require
from runjury_console.web.visit import SignedIn
from runjury_contracts.runs.analyses import Analysis, AnalysisSummary, Cluster, Member

router = Pages("agents", "evaluations")
_GIVEN_UP = ("failed", "cancelled")


@router.post("/runs/{run}/analyse")
async def analyse_run(visit: SignedIn, run: str) -> Response:
    # The automatic analysis downloads no model, but is started only once.
    automatic = await visit.api.at("runs", run, "loss-clusters").call("POST", AnalysisSummary, {})
    if automatic.status in _GIVEN_UP:
        await visit.api.at("analyses").send("POST", {"run": run})
    return visit.back()


@router.form("/agents/{agent}/analyses")
async def analyse_traffic(visit: SignedIn, opened: TheAgent, cursor: str | None = None) -> Response:
    require(visit, "threads")
    form, api, agent = visit.form_or(Form({"days": 7})), visit.api.at("analyses"), opened.shown.identifier
    if form.action:
        with form.refusals():
            asked = form.document()
            asked |= {"agent": agent, "since": days_ago(asked.pop("days", None))}
            started = await api.call("POST", AnalysisSummary, asked)
            return visit.redirect(url("analyses", started.id))
    page = await api.page(AnalysisSummary, agent=agent, cursor=cursor, limit=20)
    return opened.page("analyses", form=form, keys=await payers(visit), models=await model_names(visit), page=page)


@router.get("/analyses/{analysis}")
async def analysis(visit: SignedIn, analysis: str, cursor: str | None = None) -> Response:
    api = visit.api.at("analyses", analysis)
    found, page = await api.get(Analysis), await api.at("clusters").page(Cluster, cursor=cursor)
    return visit.page("runs/analysis.html", analysis=found, page=page)


@router.post("/analyses/{analysis}/cancel")
async def cancel(visit: SignedIn, analysis: str) -> Response:
    await visit.api.at("analyses", analysis, "cancel").send("POST")
    return visit.back()


@router.get("/analyses/{analysis}/clusters/{cluster}")
async def cluster(visit: SignedIn, analysis: str, cluster: int, cursor: str | None = None) -> Response:
    api = visit.api.at("analyses", analysis)
    found = await api.get(Analysis)
    clusters = found.clusters
    if all(one.id != cluster for one in clusters):
        clusters = await api.at("clusters").every(Cluster)
    if (own := next((one for one in clusters if one.id == cluster), None)) is None:
        raise not_found("cluster", cluster)
    page = await api.at("clusters", cluster, "members").page(Member, cursor=cursor, limit=25)
    return visit.page("runs/cluster.html", analysis=found, cluster=own, page=page)
