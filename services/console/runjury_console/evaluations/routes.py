from typing import Any

from fastapi import Response
from pydantic import NonNegativeInt

from runjury_base.documents import Page
from runjury_base.problems import Refused, not_found
from runjury_console.evaluations.dependencies import EvaluationInPath, SelectedEvaluation, has_nothing_to_run
from runjury_console.forms.checks import of_their_kinds
from runjury_console.forms.form import Form
from runjury_console.forms.values import PromptValues
from runjury_console.web.choices import actor_names, all_agents, known_to, model_names, payers
from runjury_console.web.clashes import back_to_draft, is_clash, publish_draft
from runjury_console.web.context import PageContext, PageRouter, SignedIn
from runjury_console.web.links import url
from runjury_contracts.agents.agents import VersionSummary
from runjury_contracts.evaluations.evaluations import (
    EvaluationFields,
    EvaluationSummary,
    EvaluationVersion,
    Scenario,
    ScenarioSpec,
)
from runjury_contracts.runs.runs import Run, StartedRuns

router = PageRouter("agents", "evaluations")
_UNVERSIONED = ("identifier", "description", "run_as", "min_score")


@router.get("/evaluations")
async def evaluations(ctx: SignedIn, cursor: str | None = None) -> Response:
    page = await ctx.api.at("evaluations").page(EvaluationSummary, cursor=cursor)
    empty = {one.id: await has_nothing_to_run(ctx, one.id, one.version) for one in page.items}
    return ctx.page("evaluations/list.html", page=page, empty=empty)


@router.form("/new/evaluation")
async def new(ctx: SignedIn, agent: str | None = None) -> Response:
    ctx.require_admin()
    keys = await payers(ctx)
    form = ctx.form_or(Form({"agents": [agent] if agent else [], **({"run_as": keys[0][0]} if keys else {})}))
    if form.action:
        with form.refusals():
            made = await ctx.api.at("evaluations").call("POST", EvaluationVersion, form.document())
            return ctx.redirect(url("evaluations", made.identifier), "The evaluation is added.")
    return ctx.page("evaluations/new.html", form=form, keys=keys, **await _choices(ctx))


@router.form("/evaluations/{evaluation}/settings")
async def settings(ctx: SignedIn, selected: EvaluationInPath) -> Response:
    form = ctx.editing(Form.of(selected.shown, EvaluationFields), only=_UNVERSIONED)
    if form.action:
        with form.refusals():
            given = form.document()
            if selected.shown.draft:
                own = {"agents": given.get("agents", []), "judge_model": given.get("judge_model")}
                reply = await selected.api.at("drafts", selected.shown.version).send("PUT", own)
            else:
                # A key that stays is not sent, so that one which was revoked stands in the way of nothing else.
                key = given.pop("run_as", None)
                given |= {} if key == selected.newest.run_as else {"run_as": key}
                old, new = [(one.agents, one.judge_model) for one in (selected.shown, selected.newest)]
                target = selected.target_unless(None if old == new else "The agents or the judge changed.")
                reply = await selected.api.send("PUT", given, **target)
            return selected.after(reply, "The settings are saved.", "settings")
    return selected.page("settings", form=form, keys=await payers(ctx), **await _choices(ctx))


@router.post("/evaluations/{evaluation}/rubrics/forget")
async def forget_rubrics(ctx: SignedIn, evaluation: str) -> Response:
    await ctx.api.at("evaluations", evaluation, "rubrics").send("DELETE")
    return ctx.back("The next run has new rubrics written.")


@router.post("/evaluations/{evaluation}/delete")
async def delete(ctx: SignedIn, evaluation: str) -> Response:
    await ctx.api.at("evaluations", evaluation).send("DELETE")
    return ctx.redirect("/evaluations", f"The evaluation {evaluation} is deleted, with its runs.")


async def _choices(ctx: PageContext) -> dict[str, list[str]]:
    agents = [agent.identifier for agent in await all_agents(ctx) if not agent.draft]
    return {"agents": agents, "models": await model_names(ctx)}


SHOWN = 50


@router.get("/evaluations/{evaluation}")
async def scenarios(selected: EvaluationInPath, cursor: NonNegativeInt = 0) -> Response:
    every = selected.shown.scenarios
    end = cursor + SHOWN
    return selected.page("scenarios", page=Page(items=every[cursor:end], next=str(end) if every[end:] else None))


@router.form("/evaluations/{evaluation}/new/scenario")
async def new_scenario(ctx: SignedIn, selected: EvaluationInPath) -> Response:
    ctx.require_admin()
    return await _edit_scenario(selected, Form({"steps": [{"checks": []}], "_played": "steps"}), None)


@router.form("/evaluations/{evaluation}/scenarios/{scenario}")
async def edit_scenario(selected: EvaluationInPath, scenario: str) -> Response:
    if (found := next((one for one in selected.shown.scenarios if one.id == scenario), None)) is None:
        raise not_found("scenario", scenario)
    initial = Form.of(found, ScenarioSpec)
    initial.data["_played"] = "simulate" if found.simulate else "steps"
    return await _edit_scenario(selected, initial, found)


@router.post("/evaluations/{evaluation}/scenarios/{scenario}/delete")
async def delete_scenario(selected: EvaluationInPath, scenario: str) -> Response:
    reply = await selected.api.at("scenarios", scenario).send("DELETE", **selected.target)
    return selected.after(reply, "The scenario is removed.")


async def _edit_scenario(selected: SelectedEvaluation, initial: Form, before: Scenario | None) -> Response:
    form = selected.ctx.form_or(initial)
    agents = await selected.agents()
    if form.action:
        with form.refusals():
            document = _scenario_to_save(form, initial)
            PromptValues(agents).check(document)
            if before is None:
                reply = await selected.api.at("scenarios").send("POST", document, **selected.target)
            elif not selected.shown.draft and before.id not in (one.id for one in selected.newest.scenarios):
                selected.refuse_as_removed("scenario")
            else:
                target = selected.target_unless(
                    None if before in selected.newest.scenarios else "This scenario changed."
                )
                reply = await selected.api.at("scenarios", before.id).send("PUT", document, **target)
            return selected.after(reply, "The scenario is saved.")
    known = await known_to(selected.ctx, agents)
    return selected.page("scenario", form=form, scenario=before, prompt_values=PromptValues(agents), known=known)


def _scenario_to_save(form: Form, initial: Form) -> dict[str, Any]:
    document = form.document()
    if document.pop("_played", None) == "simulate":
        document.setdefault("simulate", {})
        if initial.data["_played"] == "steps":
            document.pop("steps", None)
    else:
        document.pop("simulate", None)
    for holder in (document, *document.get("steps", [])):
        of_their_kinds(holder, "checks")
    return document


@router.get("/evaluations/{evaluation}/versions")
async def versions(ctx: SignedIn, selected: EvaluationInPath, cursor: str | None = None) -> Response:
    page = await selected.api.at("versions").page(VersionSummary, cursor=cursor)
    empty = {one.version: await has_nothing_to_run(ctx, selected.shown.id, one.version) for one in selected.drafts}
    return selected.page("versions", page=page, empty=empty, names=await actor_names(ctx) if selected.drafts else {})


@router.post("/evaluations/{evaluation}/draft")
async def begin_draft(selected: EvaluationInPath) -> Response:
    reply = await selected.api.at("drafts").send("POST", {})
    return selected.after(reply, "You are in a draft. Keys and schedules do not see it.")


@router.post("/evaluations/{evaluation}/publish")
async def publish(ctx: SignedIn, selected: EvaluationInPath) -> Response:
    try:
        reply = await publish_draft(ctx, selected.api, selected.shown.version)
    except Refused as refusal:
        if not is_clash(refusal):
            raise
        return back_to_draft(ctx, refusal, selected.url(), selected.newest.version)
    return selected.after(reply, "The draft is published.")


@router.post("/evaluations/{evaluation}/discard")
async def discard(ctx: SignedIn, selected: EvaluationInPath) -> Response:
    await selected.api.at("drafts", selected.shown.version).send("DELETE")
    return ctx.redirect(selected.url("versions", version=None), "The draft is discarded.")


@router.get("/evaluations/{evaluation}/runs")
async def runs(selected: EvaluationInPath, cursor: str | None = None) -> Response:
    return selected.page("runs", page=await selected.api.at("runs").page(Run, cursor=cursor))


@router.post("/evaluations/{evaluation}/start")
async def start(ctx: SignedIn, evaluation: str) -> Response:
    version = ctx.field("version") or ""
    request = {"agent": ctx.field("agent"), "version": int(version) if version.isdecimal() else None}
    return await _start(ctx, evaluation, request)


@router.form("/evaluations/{evaluation}/run")
async def with_options(ctx: SignedIn, selected: EvaluationInPath) -> Response:
    ctx.require_admin()
    form = ctx.form_or(Form())
    agents = await selected.agents()
    if form.action:
        with form.refusals():
            return await _start(ctx, selected.newest.identifier, form.document() | {"version": selected.shown.version})
    versions = {}
    for name in selected.shown.agents:
        listed = (await ctx.api.at("agents", name, "versions").page(VersionSummary)).items
        versions[name] = [
            (f"{name}@{one.version}", f"{name}, {'draft' if one.draft else 'version'} {one.version}") for one in listed
        ]
    needs_model = any(agent.form == "model" and not agent.model for agent in agents)
    return selected.page("run", form=form, versions=versions, models=await model_names(ctx) if needs_model else None)


async def _start(ctx: PageContext, evaluation: str, request: object) -> Response:
    runs = (await ctx.api.at("evaluations", evaluation, "runs").call("POST", StartedRuns, request)).runs
    return ctx.redirect(url("runs", runs[0].id) if len(runs) == 1 else url("evaluations", evaluation, "runs"))
