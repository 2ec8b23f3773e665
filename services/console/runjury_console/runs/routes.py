from datetime import datetime
from typing import Literal

from fastapi import Response
from pydantic import NonNegativeInt

from runjury_base.documents import Page
from runjury_base.problems import invalid_field
from runjury_console.forms.form import Form
from runjury_console.web.choices import all_agents, model_names, payers
from runjury_console.web.context import PageContext, PageRouter, SignedIn
from runjury_console.web.links import url
from runjury_contracts.evaluations.evaluations import DraftSummary, EvaluationSummary, EvaluationVersion, draft_now
from runjury_contracts.evaluations.spreadsheets import TableFormat
from runjury_contracts.runs import words
from runjury_contracts.runs.analyses import Analysis
from runjury_contracts.runs.leaderboards import Leaderboard
from runjury_contracts.runs.report_parts import PlacedScenario, RunSummary
from runjury_contracts.runs.runs import Regrading, Run
from runjury_contracts.runs.statistics import Comparison
from runjury_contracts.runs.unsaved import is_unsaved
from runjury_contracts.turns.labels import Agreements, OutcomeLabel
from runjury_statistics.comparison import Kind

router = PageRouter("agents", "evaluations")
PLAYS_SHOWN = 25
CHANGES_SHOWN = 25
DIFFERING_SHOWN = 10


@router.get("/runs")
async def runs(ctx: SignedIn, cursor: str | None = None) -> Response:
    form = ctx.filters()
    chosen = {name: form(name).value for name in ("evaluation", "agent", "status")}
    evaluations = await ctx.api.at("evaluations").every(EvaluationSummary)
    # A filter may name an evaluation that was renamed or deleted since.
    page = await ctx.api.at("runs").find(Page[Run], cursor=cursor, **chosen)
    return ctx.page(
        "runs/list.html",
        form=form,
        page=page or Page(items=[], next=None),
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
        evaluation_url=_evaluation_url(summary),
        show=show,
        picked=position is not None or turn is not None,
        blamed={turn: call},
    )


@router.get("/runs/{run}/compare")
async def compare(
    ctx: SignedIn, run: str, swap: bool = False, show: Kind | None = None, cursor: NonNegativeInt = 0
) -> Response:
    """The older of the two runs comes first, unless they are swapped. `show` picks one list of changes."""
    found = await ctx.api.at("runs", run).get(Run)
    others = await _others(ctx, found)
    form = ctx.filters(**({"baseline": _likely_baseline(found, others).id} if others else {}))
    pair: list[Run] = []
    comparison = None
    if baseline := form("baseline").value:
        with form.refusals():
            if (other := await ctx.api.at("runs", baseline).find(Run)) is None:
                raise invalid_field("baseline", "That run was deleted. Choose another")
            pair = [other, found] if _is_older(other, found) != swap else [found, other]
            api = ctx.api.at("runs", pair[1].id, "comparison")
            comparison = await api.get(Comparison, baseline=pair[0].id, limit=CHANGES_SHOWN, offset=cursor)
    end = cursor + CHANGES_SHOWN
    has_more = comparison is not None and show is not None and getattr(comparison.counts, show) > end
    return ctx.page(
        "runs/compare.html",
        run=found,
        form=form,
        options=[(one.id, _as_choice(one)) for one in others],
        pair=pair,
        comparison=comparison,
        swap=swap,
        show=show,
        start=cursor,
        page=Page(items=[], next=str(end) if has_more else None),
    )


def _age(run: Run) -> tuple[int, int, datetime]:
    return run.agent_version, run.evaluation_version, run.queued_at


def _is_older(one: Run, other: Run) -> bool:
    """By version, whenever it was run. Two agents' versions say nothing of each other."""
    return _age(one) < _age(other) if one.agent == other.agent else one.queued_at < other.queued_at


def _likely_baseline(run: Run, others: list[Run]) -> Run:
    alike = [one for one in others if one.agent_label == run.agent_label and not (one.draft or one.private)]
    if older := [one for one in alike if _is_older(one, run)]:
        return max(older, key=_age)
    return (alike or [one for one in others if _is_older(one, run)] or others)[0]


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


def _is_of_a_saved_evaluation(run: Run) -> bool:
    return not (run.private or is_unsaved(run.evaluation_id or ""))


def _evaluation_url(run: Run) -> str | None:
    """Of the version that it measured."""
    return (
        url("evaluations", run.evaluation, version=run.evaluation_version) if _is_of_a_saved_evaluation(run) else None
    )


def _as_choice(run: Run) -> str:
    marks = {
        "draft": run.agent_draft,
        f"the evaluation's draft {run.evaluation_version}": run.evaluation_draft,
        "private": run.private,
        "graded again": bool(run.regraded_from),
    }
    note = "".join(f" ({mark})" for mark, holds in marks.items() if holds)
    return (
        f"{run.agent_label}, version {run.agent_version}{note}: {words.percent(run.score)}, {run.queued_at:%d %b %H:%M}"
    )


async def _others(ctx: PageContext, run: Run) -> list[Run]:
    page = await ctx.api.at("runs").page(Run, evaluation=run.evaluation_id, status="completed", limit=100)
    return [one for one in page.items if one.id != run.id]


@router.form("/runs/{run}/regrade")
async def regrade(ctx: SignedIn, run: str) -> Response:
    ctx.require_admin()
    api = ctx.api.at("runs", run)
    found = await api.get(Run)
    versions, likely = await _versions_to_grade_by(ctx, found)
    form = ctx.form_or(Form({"version": likely} if likely else {}))
    if form.action:
        with form.refusals():
            [started] = (await api.at("regrade").call("POST", Regrading, form.document())).runs
            return ctx.redirect(url("runs", started.id))
    models = await model_names(ctx)
    return ctx.page("runs/regrade.html", run=found, form=form, versions=versions, models=models, keys=await payers(ctx))


async def _versions_to_grade_by(ctx: PageContext, run: Run) -> tuple[list[tuple[int, str]], int | None]:
    """The choices, if there are drafts, and the one that is preselected: for a draft's run, that draft."""
    if not _is_of_a_saved_evaluation(run):
        return [], None
    api = ctx.api.at("evaluations", run.evaluation_id)
    if not (drafts := await api.at("drafts").every(DraftSummary)):
        return [], None
    newest = (await api.get(EvaluationVersion)).version
    own = draft_now(run.evaluation_version, drafts, [ctx.me.person if ctx.me else None, run.person])
    versions = [(newest, f"Version {newest}, the newest"), *((one.version, f"Draft {one.version}") for one in drafts)]
    return versions, own if own and run.evaluation_draft else newest


@router.post("/labels/{outcome}")
async def label(ctx: SignedIn, outcome: str) -> Response:
    api = ctx.api.at("labels", outcome)
    correct = ctx.field("correct")
    await (api.send("PUT", {"correct": correct == "true"}) if correct else api.send("DELETE"))
    return ctx.back()


@router.get("/agreement")
async def agreement(ctx: SignedIn, agent: str | None = None) -> Response:
    agreements = (await ctx.api.at("agreement").get(Agreements, agent=agent)).checks
    needs_names = any(one.evaluation_id for one in agreements)
    evaluations = await ctx.api.at("evaluations").every(EvaluationSummary) if needs_names else []
    return ctx.page(
        "runs/agreement.html",
        form=ctx.filters(),
        agreements=agreements,
        evaluations={one.id: one.identifier for one in evaluations},
        agents=[one.identifier for one in await all_agents(ctx)],
    )
