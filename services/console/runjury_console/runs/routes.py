from typing import Literal

from fastapi import Response

from runjury_console.forms.form import Form
from runjury_console.web.choices import all_agents, drafts_of, model_names, payers
from runjury_console.web.context import PageContext, PageRouter, SignedIn
from runjury_console.web.links import url
from runjury_contracts.evaluations.evaluations import EvaluationSummary
from runjury_contracts.evaluations.spreadsheets import TableFormat
from runjury_contracts.runs import words
from runjury_contracts.runs.analyses import Analysis
from runjury_contracts.runs.leaderboards import Leaderboard
from runjury_contracts.runs.report_parts import PlacedScenario, RunSummary
from runjury_contracts.runs.runs import Regrading, Run
from runjury_contracts.runs.statistics import Comparison
from runjury_contracts.turns.labels import Agreements, OutcomeLabel

router = PageRouter("agents", "evaluations")
PLAYS_SHOWN = 25
CHANGES_SHOWN = 50
DIFFERING_SHOWN = 10


@router.get("/runs")
async def runs(ctx: SignedIn, cursor: str | None = None) -> Response:
    form = ctx.filters()
    chosen = {name: form(name).value for name in ("evaluation", "agent", "status")}
    evaluations = await ctx.api.at("evaluations").every(EvaluationSummary)
    return ctx.page(
        "runs/list.html",
        form=form,
        page=await ctx.api.at("runs").page(Run, cursor=cursor, **chosen),
        evaluations=sorted(one.identifier for one in evaluations),
        agents=[agent.identifier for agent in await all_agents(ctx)],
    )


@router.get("/runs/{run}")
async def run(
    ctx: SignedIn,
    run: str,
    show: Literal["all", "failed", "warned", "outage", "replays"] = "all",
    position: int | None = None,
    turn: str | None = None,
    call: int | None = None,
    cursor: str | None = None,
) -> Response:
    """`position` or `turn` picks one scenario, and `call` a tool call of that turn."""
    api = ctx.api.at("runs", run)
    summary = await api.at("summary").get(RunSummary)
    chosen = {"result": None if show in ("all", "replays") else show, "position": position, "turn": turn}
    if show == "replays":
        chosen["replays"] = "true"
    labels = await ctx.api.at("labels").every(OutcomeLabel, run=run)
    return ctx.page(
        "runs/run.html",
        run=summary,
        board=await api.at("leaderboard").get(Leaderboard, limit=DIFFERING_SHOWN),
        page=await api.at("scenarios").page(PlacedScenario, limit=PLAYS_SHOWN, cursor=cursor, **chosen),
        analysis=await api.at("loss-clusters").find(Analysis),
        labels={label.outcome: label.correct for label in labels},
        evaluation_url=await _evaluation_url(ctx, summary),
        show=show,
        picked=position is not None or turn is not None,
        blamed={turn: call},
    )


@router.get("/runs/{run}/compare")
async def compare(ctx: SignedIn, run: str, baseline: str | None = None) -> Response:
    found = await ctx.api.at("runs", run).get(Run)
    others = await _others(ctx, found)
    earlier = [one for one in others if one.queued_at < found.queued_at]
    likely = (
        [one for one in earlier if one.agent_label == found.agent_label and not (one.draft or one.private)]
        or earlier
        or others
    )
    comparison = None
    form = ctx.filters(**({"baseline": likely[0].id} if likely else {}))
    if baseline := form("baseline").value:
        with form.refusals():
            api = ctx.api.at("runs", run, "comparison")
            comparison = await api.get(Comparison, baseline=baseline, limit=CHANGES_SHOWN)
    options = [(one.id, _as_choice(one)) for one in others]
    return ctx.page("runs/compare.html", run=found, form=form, options=options, comparison=comparison)


@router.get("/runs/{run}/export")
async def export(ctx: SignedIn, run: str, format: TableFormat = "csv") -> Response:
    return ctx.download(await ctx.api.at("runs", run, "export").send("GET", format=format))


@router.post("/runs/{run}/cancel")
async def cancel(ctx: SignedIn, run: str) -> Response:
    await ctx.api.at("runs", run, "cancel").send("POST")
    return ctx.redirect(url("runs", run))


@router.post("/runs/{run}/delete")
async def delete(ctx: SignedIn, run: str) -> Response:
    await ctx.api.at("runs", run).send("DELETE")
    return ctx.redirect("/runs", "The run is deleted.")


async def _evaluation_url(ctx: PageContext, run: Run) -> str | None:
    """Of the draft that it measured, while that is open. None for a private or an unsaved run."""
    if run.private or (drafts := await drafts_of(ctx, run.evaluation)) is None:
        return None
    version = run.evaluation_version
    return url("evaluations", run.evaluation, version=version if version in drafts else None)


def _as_choice(run: Run) -> str:
    private = " (private)" if run.private else ""
    note = " (draft)" if run.draft else private
    return (
        f"{run.agent_label}, version {run.agent_version}{note}: {words.percent(run.score)}, {run.queued_at:%d %b %H:%M}"
    )


async def _others(ctx: PageContext, run: Run) -> list[Run]:
    page = await ctx.api.at("runs").page(Run, evaluation=run.evaluation, status="completed", limit=100)
    return [one for one in page.items if one.id != run.id]


@router.form("/runs/{run}/regrade")
async def regrade(ctx: SignedIn, run: str) -> Response:
    ctx.require_admin()
    form = ctx.form_or(Form())
    api = ctx.api.at("runs", run)
    if form.action:
        with form.refusals():
            [started] = (await api.at("regrade").call("POST", Regrading, form.document())).runs
            return ctx.redirect(url("runs", started.id))
    found = await api.get(Run)
    return ctx.page(
        "runs/regrade.html",
        run=found,
        form=form,
        drafts=[(number, f"Draft {number}") for number in await drafts_of(ctx, found.evaluation) or ()],
        models=await model_names(ctx),
        keys=await payers(ctx),
    )


@router.post("/labels/{outcome}")
async def label(ctx: SignedIn, outcome: str) -> Response:
    api = ctx.api.at("labels", outcome)
    correct = ctx.field("correct")
    await (api.send("PUT", {"correct": correct == "true"}) if correct else api.send("DELETE"))
    return ctx.back()


@router.get("/agreement")
async def agreement(ctx: SignedIn, agent: str | None = None) -> Response:
    return ctx.page(
        "runs/agreement.html",
        form=ctx.filters(),
        agreements=(await ctx.api.at("agreement").get(Agreements, agent=agent)).checks,
        agents=[one.identifier for one in await all_agents(ctx)],
    )
