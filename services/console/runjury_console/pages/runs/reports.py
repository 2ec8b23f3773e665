"""The list of runs, a run's report, and its comparison with another."""

from typing import Literal

from fastapi import Response

from runjury_console.pages.choices import all_agents, drafts_of
from runjury_console.web.links import url
from runjury_console.web.routing import Pages
from runjury_console.web.visit import SignedIn, Visit
from runjury_contracts.evaluations.evaluations import EvaluationSummary
from runjury_contracts.evaluations.spreadsheets import TableFormat
from runjury_contracts.runs import words
from runjury_contracts.runs.analyses import Analysis
from runjury_contracts.runs.report_parts import PlacedScenario, RunSummary
from runjury_contracts.runs.runs import Run
from runjury_contracts.runs.statistics import Comparison
from runjury_contracts.turns.labels import OutcomeLabel

router = Pages("agents", "evaluations")
PLAYS_SHOWN, CHANGES_SHOWN = 25, 50


@router.get("/runs")
async def runs(visit: SignedIn, cursor: str | None = None) -> Response:
    form = visit.filters()
    chosen = {name: form(name).value for name in ("evaluation", "agent", "status")}
    evaluations = await visit.api.at("evaluations").every(EvaluationSummary)
    return visit.page(
        "runs/list.html",
        form=form,
        page=await visit.api.at("runs").page(Run, cursor=cursor, **chosen),
        evaluations=sorted(one.identifier for one in evaluations),
        agents=[agent.identifier for agent in await all_agents(visit)],
    )


@router.get("/runs/{run}")
async def run(
    visit: SignedIn,
    run: str,
    show: Literal["all", "failed", "warned", "outage", "replays"] = "all",
    position: int | None = None,
    turn: str | None = None,
    call: int | None = None,
    cursor: str | None = None,
) -> Response:
    """`position` or `turn` picks one scenario, and `call` a tool call of that turn."""
    api = visit.api.at("runs", run)
    summary = await api.at("summary").get(RunSummary)
    chosen = {"result": None if show in ("all", "replays") else show, "position": position, "turn": turn}
    if show == "replays":
        chosen["replays"] = "true"
    labels = await visit.api.at("labels").every(OutcomeLabel, run=run)
    return visit.page(
        "runs/run.html",
        run=summary,
        page=await api.at("scenarios").page(PlacedScenario, limit=PLAYS_SHOWN, cursor=cursor, **chosen),
        analysis=await api.at("loss-clusters").find(Analysis),
        labels={label.outcome: label.correct for label in labels},
        evaluation_url=await _evaluation_url(visit, summary),
        show=show,
        picked=position is not None or turn is not None,
        blamed={turn: call},
    )


@router.get("/runs/{run}/compare")
async def compare(visit: SignedIn, run: str, baseline: str | None = None) -> Response:
    found = await visit.api.at("runs", run).get(Run)
    others = await _others(visit, found)
    earlier = [one for one in others if one.queued_at < found.queued_at]
    likely = (
        [one for one in earlier if one.agent == found.agent and not (one.draft or one.private)] or earlier or others
    )
    comparison, form = None, visit.filters(**({"baseline": likely[0].id} if likely else {}))
    if baseline := form("baseline").value:
        with form.refusals():
            api = visit.api.at("runs", run, "comparison")
            comparison = await api.get(Comparison, baseline=baseline, limit=CHANGES_SHOWN)
    options = [(one.id, _as_choice(one)) for one in others]
    return visit.page("runs/compare.html", run=found, form=form, options=options, comparison=comparison)


@router.get("/runs/{run}/export")
async def export(visit: SignedIn, run: str, format: TableFormat = "csv") -> Response:
    return visit.download(await visit.api.at("runs", run, "export").send("GET", format=format))


@router.post("/runs/{run}/cancel")
async def cancel(visit: SignedIn, run: str) -> Response:
    await visit.api.at("runs", run, "cancel").send("POST")
    return visit.redirect(url("runs", run))


@router.post("/runs/{run}/delete")
async def delete(visit: SignedIn, run: str) -> Response:
    await visit.api.at("runs", run).send("DELETE")
    return visit.redirect("/runs", "The run is deleted.")


async def _evaluation_url(visit: Visit, run: Run) -> str | None:
    """Of the draft that it measured, while that is open. None for a private or an unsaved run."""
    if run.private or (drafts := await drafts_of(visit, run.evaluation)) is None:
        return None
    version = run.evaluation_version
    return url("evaluations", run.evaluation, version=version if version in drafts else None)


def _as_choice(run: Run) -> str:
    draft = " (draft)" if run.draft else " (private)" if run.private else ""
    return f"{run.agent}, version {run.agent_version}{draft}: {words.percent(run.score)}, {run.queued_at:%d %b %H:%M}"


async def _others(visit: Visit, run: Run) -> list[Run]:
    page = await visit.api.at("runs").page(Run, evaluation=run.evaluation, status="completed", limit=100)
    return [one for one in page.items if one.id != run.id]
