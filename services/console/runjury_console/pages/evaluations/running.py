"""Starting an evaluation's runs, and listing them."""

from fastapi import Response

from runjury_console.forms.form import Form
from runjury_console.pages.choices import model_names
from runjury_console.pages.evaluations.opened import TheEvaluation
from runjury_console.web.links import url
from runjury_console.web.routing import Pages
from runjury_console.web.visit import SignedIn, Visit
from runjury_contracts.agents.agents import VersionSummary
from runjury_contracts.runs.runs import Run, StartedRuns

router = Pages("agents", "evaluations", prefix="/evaluations/{evaluation}")


@router.get("/runs")
async def runs(opened: TheEvaluation, cursor: str | None = None) -> Response:
    return opened.page("runs", page=await opened.api.at("runs").page(Run, cursor=cursor))


@router.post("/start")
async def start(visit: SignedIn, evaluation: str) -> Response:
    version = visit.field("version") or ""
    asked = {"agent": visit.field("agent"), "version": int(version) if version.isdecimal() else None}
    return await _start(visit, evaluation, asked)


@router.form("/run")
async def with_options(visit: SignedIn, opened: TheEvaluation) -> Response:
    visit.require_admin()
    form, agents = visit.form_or(Form()), await opened.agents()
    if form.action:
        with form.refusals():
            return await _start(visit, opened.newest.identifier, form.document() | {"version": opened.shown.version})
    versions = {}
    for name in opened.shown.agents:
        listed = (await visit.api.at("agents", name, "versions").page(VersionSummary)).items
        versions[name] = [
            (f"{name}@{one.version}", f"{name}, {'draft' if one.draft else 'version'} {one.version}") for one in listed
        ]
    needs_model = any(agent.form == "model" and not agent.model for agent in agents)
    return opened.page("run", form=form, versions=versions, models=await model_names(visit) if needs_model else None)


async def _start(visit: Visit, evaluation: str, asked: object) -> Response:
    runs = (await visit.api.at("evaluations", evaluation, "runs").call("POST", StartedRuns, asked)).runs
    return visit.redirect(url("runs", runs[0].id) if len(runs) == 1 else url("evaluations", evaluation, "runs"))
