from typing import Any

from fastapi import Response
from pydantic import NonNegativeInt

from runjury_base.documents import Page
from runjury_base.problems import Refused, invalid_field, not_found
from runjury_client.api import read
from runjury_console.evaluations.dependencies import EvaluationInPath, SelectedEvaluation, has_nothing_to_run
from runjury_console.evaluations.required_values import RequiredValues
from runjury_console.evaluations.run_as import run_as_choices, why_it_cannot_pay
from runjury_console.forms.checks import of_their_kinds
from runjury_console.forms.form import Form
from runjury_console.forms.values import PromptValues
from runjury_console.schedules.presets import PRESETS
from runjury_console.web.choices import actor_names, all_agents, known_to, model_names
from runjury_console.web.clashes import back_to_draft, is_clash, publish_draft
from runjury_console.web.context import PageContext, PageRouter, SignedIn
from runjury_console.web.links import url
from runjury_contracts.agents.agents import VersionSummary, split_version
from runjury_contracts.evaluations.evaluations import (
    EvaluationDraftSpec,
    EvaluationFields,
    EvaluationSummary,
    EvaluationVersion,
    ScenarioSpec,
)
from runjury_contracts.runs.runs import Run, StartedRuns
from runjury_contracts.runs.schedules import Schedule
from runjury_kit.transport import Reply

router = PageRouter("agents", "evaluations")


@router.get("/evaluations")
async def evaluations(ctx: SignedIn, cursor: str | None = None) -> Response:
    page = await ctx.api.at("evaluations").page(EvaluationSummary, cursor=cursor)
    empty = {one.id: await has_nothing_to_run(ctx, one.id, one.version) for one in page.items}
    schedules = await ctx.api.at("schedules").every(Schedule) if ctx.admin and page.items else []
    return ctx.page("evaluations/list.html", page=page, empty=empty, schedules=schedules)


@router.form("/new/evaluation")
async def new(ctx: SignedIn, agent: str | None = None) -> Response:
    ctx.require_admin()
    form = ctx.form_or(Form({"agents": [agent] if agent else []}))
    if form.action:
        with form.refusals():
            made = await ctx.api.at("evaluations").call("POST", EvaluationVersion, form.document())
            return ctx.redirect(url("evaluations", made.identifier), "The evaluation is added.")
    return ctx.page("evaluations/new.html", form=form, **await _choices(ctx))


@router.form("/evaluations/{evaluation}/settings")
async def settings(ctx: SignedIn, selected: EvaluationInPath) -> Response:
    is_sent = ctx.request.method == "POST"
    form = ctx.editing(Form.of(selected.base if is_sent else selected.shown, EvaluationFields))
    schedules = await ctx.api.at("schedules").every(Schedule, evaluation=selected.shown.id)
    required = await RequiredValues.of(selected, form("agents").value or []) if is_sent else None
    if form.action and required:
        with form.refusals():
            reply = await _save_settings(selected, form.document(), required, schedules)
            return selected.after(reply, "The settings are saved.", "settings")
    asked = required.asked if required else None
    return selected.page(
        "settings", form=form, asked=asked, schedules=schedules, presets=PRESETS, **await _choices(ctx)
    )


async def _save_settings(
    selected: SelectedEvaluation, given: dict[str, Any], required: RequiredValues, schedules: list[Schedule]
) -> Reply:
    given |= required.filled(given.pop("values", {}))
    removed = set(selected.base.agents) - set(given.setdefault("agents", []))
    for schedule in schedules:
        for agent in sorted(removed.intersection(schedule.agents or ())):
            when = PRESETS.get(schedule.cron, schedule.cron)
            raise invalid_field("agents", f"The schedule “{when}” runs {agent}. Take the agent out of it first")
    if selected.shown.draft:
        own = {"judge_model": None} | {name: given[name] for name in EvaluationDraftSpec.model_fields if name in given}
        return await selected.api.at("drafts", selected.shown.version).send("PUT", own)
    # A key that stays is not sent, so that one which was revoked stands in the way of nothing else.
    key = given.pop("run_as", None)
    given |= {} if key == selected.newest.run_as else {"run_as": key}
    return await selected.api.send("PUT", given, **selected.exact_target)


@router.post("/evaluations/{evaluation}/rubrics/forget")
async def forget_rubrics(ctx: SignedIn, selected: EvaluationInPath) -> Response:
    await selected.api.at("rubrics").send("DELETE")
    return ctx.redirect(selected.url("settings", version=None), "The next run has new rubrics written.")


@router.post("/evaluations/{evaluation}/delete")
async def delete(ctx: SignedIn, selected: EvaluationInPath) -> Response:
    await selected.api.send("DELETE")
    return ctx.redirect("/evaluations", f"The evaluation {selected.newest.identifier} is deleted, with its runs.")


async def _choices(ctx: PageContext) -> dict[str, object]:
    agents = [agent.identifier for agent in await all_agents(ctx) if not agent.draft]
    return {"agents": agents, "models": await model_names(ctx), "keys": await run_as_choices(ctx)}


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
async def edit_scenario(ctx: SignedIn, selected: EvaluationInPath, scenario: str) -> Response:
    stored = _stored(selected.shown, scenario)
    if stored is None and ctx.request.method == "GET":
        raise not_found("scenario", scenario)
    return await _edit_scenario(selected, Form(stored or {}), scenario)


@router.post("/evaluations/{evaluation}/scenarios/{scenario}/delete")
async def delete_scenario(selected: EvaluationInPath, scenario: str) -> Response:
    if _stored(selected.base, scenario) is None:
        raise Refused(409, "That scenario has been removed already. Reload the page to see those that are left.")
    reply = await selected.api.at("scenarios", scenario).send("DELETE", **selected.target)
    return selected.after(reply, "The scenario is removed.")


def _stored(evaluation: EvaluationVersion, scenario: str) -> dict[str, Any] | None:
    """The scenario as its form holds it."""
    for one in evaluation.scenarios:
        if one.id == scenario:
            return Form.of(one, ScenarioSpec).data | {"_played": "simulate" if one.simulate else "steps"}
    return None


async def _edit_scenario(selected: SelectedEvaluation, initial: Form, scenario: str | None) -> Response:
    form = selected.editor(initial)
    opened = form.read or {}
    agents = await selected.agents()
    prompt_values = PromptValues(agents)
    if form.action:
        with form.refusals():
            document = _scenario_to_save(form)
            prompt_values.check(document)
            document["values"] = prompt_values.typed(document.get("values", {}), opened.get("values"))
            if scenario is None:
                reply = await selected.api.at("scenarios").send("POST", document, **selected.target)
            elif (latest := _stored(selected.base, scenario)) is None:
                selected.refuse_as_removed(form, "scenario")
            else:
                document = selected.merged(form, document, latest, "They changed the same part of this scenario.")
                reply = await selected.api.at("scenarios", scenario).send("PUT", document, **selected.exact_target)
            return selected.after(reply, "The scenario is saved.")
    known = await known_to(selected.ctx, agents)
    title = opened.get("title") if scenario else None
    return selected.page("scenario", form=form, title=title, prompt_values=prompt_values, known=known)


def _scenario_to_save(form: Form) -> dict[str, Any]:
    document = form.document()
    if document.pop("_played", None) == "simulate":
        document.setdefault("simulate", {})
        document["steps"] = []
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
    if any(warning.field == "agents" for warning in read(reply, EvaluationVersion).warnings):
        advice = "A schedule that names an agent which it removes starts no runs, until you take the agent out."
        return ctx.redirect(selected.url("schedules", version=None), f"The draft is published. {advice}", "warn")
    return selected.after(reply, "The draft is published.")


@router.post("/evaluations/{evaluation}/discard")
async def discard(ctx: SignedIn, selected: EvaluationInPath) -> Response:
    await selected.api.at("drafts", selected.shown.version).send("DELETE")
    return ctx.redirect(selected.url("versions", version=None), "The draft is discarded.")


@router.get("/evaluations/{evaluation}/runs")
async def runs(selected: EvaluationInPath, cursor: str | None = None) -> Response:
    return selected.page("runs", page=await selected.api.at("runs").page(Run, cursor=cursor))


@router.post("/evaluations/{evaluation}/start")
async def start(ctx: SignedIn, selected: EvaluationInPath) -> Response:
    version = ctx.field("version") or ""
    request = {"agent": ctx.field("agent"), "version": int(version) if version.isdecimal() else None}
    try:
        return await _start(selected, request)
    except Refused as refusal:
        if [error.field for error in refusal.problem.errors] != ["model"]:
            raise
        options = selected.url("run", version=request["version"], agent=request["agent"])
        return ctx.redirect(options, "The agent names no model. Choose one to run it on.", "warn")


@router.form("/evaluations/{evaluation}/run")
async def with_options(ctx: SignedIn, selected: EvaluationInPath, agent: str | None = None) -> Response:
    ctx.require_admin()
    form = ctx.form_or(Form({"agent": agent} if agent else {}))
    agents = await selected.agents()
    if form.action:
        with form.refusals():
            return await _start(selected, form.document() | {"version": selected.shown.version})
    versions = {}
    for name in selected.shown.agents:
        listed = (await ctx.api.at("agents", name, "versions").page(VersionSummary)).items
        versions[name] = [
            (f"{name}@{one.version}", f"{name}, {'draft' if one.draft else 'version'} {one.version}") for one in listed
        ]
    needs_model = any(one.form == "model" and not one.model for one in agents)
    return selected.page("run", form=form, versions=versions, models=await model_names(ctx) if needs_model else None)


async def _start(selected: SelectedEvaluation, request: dict[str, Any]) -> Response:
    ctx = selected.ctx
    try:
        runs = (await selected.api.at("runs").call("POST", StartedRuns, request)).runs
    except Refused as refusal:
        agents = [split_version(request["agent"])[0]] if request.get("agent") else selected.shown.agents
        is_of_the_key = [error.field for error in refusal.problem.errors] == ["run_as"]
        if is_of_the_key and (why := await why_it_cannot_pay(ctx, selected.newest, agents)):
            return ctx.redirect(selected.url("settings", version=None), f"The run did not start. {why}", "warn")
        raise
    return ctx.redirect(url("runs", runs[0].id) if len(runs) == 1 else selected.url("runs", version=None))
