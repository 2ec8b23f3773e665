from functools import cache
from typing import Any
from zoneinfo import available_timezones

from fastapi import Response

from runjury_base.problems import invalid_field
from runjury_console.evaluations.dependencies import EvaluationInPath
from runjury_console.forms.form import Form
from runjury_console.schedules.presets import PRESETS
from runjury_console.web.choices import actor_names, payers
from runjury_console.web.context import PageContext, PageRouter, SignedIn
from runjury_console.web.links import url
from runjury_contracts.evaluations.evaluations import EvaluationVersion
from runjury_contracts.runs.runs import Run
from runjury_contracts.runs.schedules import Schedule, ScheduleChange

router = PageRouter("agents", "evaluations")


@router.form("/evaluations/{evaluation}/schedules")
async def schedules(ctx: SignedIn, selected: EvaluationInPath) -> Response:
    evaluation = selected.newest
    first = next(iter(PRESETS))
    choices = await _choices(ctx, evaluation)
    key = {"key": evaluation.run_as} if evaluation.run_as in dict(choices["keys"]) else {}
    form = ctx.form_or(Form({"_preset": first, "cron": first, "time_zone": "UTC", **key}))
    if form.action:
        with form.refusals():
            spec = _to_save(form) | {"evaluation": evaluation.id}
            made = await ctx.api.at("schedules").call("POST", Schedule, spec)
            return ctx.redirect(url("schedules", made.id), "The schedule is added.")
    found = await ctx.api.at("schedules").every(Schedule, evaluation=evaluation.identifier)
    return selected.page("schedules", form=form, schedules=found, **choices)


@router.form("/schedules/{schedule}")
async def schedule(ctx: SignedIn, schedule: str, cursor: str | None = None) -> Response:
    api = ctx.api.at("schedules", schedule)
    found = await api.get(Schedule)
    initial = Form.of(found, ScheduleChange)
    del initial.data["paused"]
    initial.data["_preset"] = found.cron if found.cron in PRESETS else ""
    form = ctx.editing(initial)
    if form.action:
        with form.refusals():
            await api.send("PATCH", {"cron": "", "time_zone": "UTC"} | _to_save(form))
            return ctx.redirect(url("schedules", found.id), "The schedule is saved.")
    return ctx.page(
        "evaluations/schedule.html",
        form=form,
        schedule=found,
        page=await ctx.api.at("runs").page(Run, schedule=found.id, cursor=cursor, limit=20),
        names=await actor_names(ctx),
        **await _choices(ctx, await ctx.api.at("evaluations", found.evaluation).find(EvaluationVersion), found.key),
    )


@router.post("/schedules/{schedule}/pause")
async def pause(ctx: SignedIn, schedule: str) -> Response:
    paused = ctx.field("paused") == "true"
    await ctx.api.at("schedules", schedule).send("PATCH", {"paused": paused})
    return ctx.back("The schedule is paused." if paused else "The schedule runs again.")


@router.post("/schedules/{schedule}/delete")
async def delete(ctx: SignedIn, schedule: str) -> Response:
    api = ctx.api.at("schedules", schedule)
    evaluation = (await api.get(Schedule)).evaluation
    await api.send("DELETE")
    return ctx.redirect(url("evaluations", evaluation, "schedules"), "The schedule is deleted. Its runs stay.")


def _to_save(form: Form) -> dict[str, Any]:
    document = form.document()
    if "key" not in document:
        raise invalid_field("key", "Choose the key that pays for the runs")
    if preset := document.pop("_preset", None):
        document["cron"] = preset
    return document | {"agents": document.get("agents") or None}


@cache
def _time_zones() -> list[str]:
    return sorted(available_timezones())


async def _choices(ctx: PageContext, evaluation: EvaluationVersion | None, key: str | None = None) -> dict[str, Any]:
    agents = evaluation.agents if evaluation else []
    return {"presets": PRESETS, "zones": _time_zones(), "agents": agents, "keys": await payers(ctx, key)}
