from datetime import UTC, datetime, timedelta

from fastapi import Response

from runjury_console.forms.form import Form
from runjury_console.web import charts
from runjury_console.web.choices import actor_names, all_agents, with_expiry
from runjury_console.web.context import PageContext, PageRouter, SignedIn
from runjury_contracts.access.keys import KeyChange, KeyView, NewKey
from runjury_contracts.billing.usage import UsageReport, UsageRow
from runjury_contracts.evaluations.evaluations import EvaluationSummary
from runjury_contracts.live.rates import WINDOWS, Window
from runjury_contracts.runs.schedules import Schedule

router = PageRouter()


@router.get("/settings/keys")
async def keys(ctx: SignedIn, cursor: str | None = None) -> Response:
    page = await ctx.api.at("keys").page(KeyView, cursor=cursor) if ctx.admin else None
    return ctx.page("settings/keys.html", page=page, now=datetime.now(UTC))


@router.form("/new/key")
async def new(ctx: SignedIn) -> Response:
    ctx.require_admin()
    form = ctx.form_or(Form({"scopes": ["turns", "read"]}))
    if form.action:
        with form.refusals():
            spec = with_expiry(form.document())
            made = await ctx.api.at("keys").call("POST", NewKey, spec | {"agents": spec.get("agents") or None})
            return ctx.page("settings/secret.html", name=made.name, secret=made.key, back="/settings/keys")
    agents = [agent.identifier for agent in await all_agents(ctx) if not agent.draft]
    return ctx.page("settings/key.html", form=form, key=None, agents=agents)


@router.form("/settings/keys/{key}")
async def edit(ctx: SignedIn, key: str) -> Response:
    ctx.require_admin()
    api = ctx.api.at("keys", key)
    found = await api.get(KeyView)
    form = ctx.editing(Form.of(found, KeyChange))
    if form.action:
        with form.refusals():
            await api.send("PATCH", {"name": "", "rate_limit": None, "monthly_limit": None} | form.document())
            return ctx.redirect("/settings/keys", "The key is saved.")
    uses = await _uses_of(ctx, found)
    return ctx.page("settings/key.html", form=form, key=found, uses=uses, now=datetime.now(UTC))


async def _uses_of(ctx: PageContext, key: KeyView) -> list[str]:
    """What is charged to the key without holding its secret."""
    if not ctx.can("agents", "evaluations"):
        return []
    evaluations = await ctx.api.at("evaluations").every(EvaluationSummary)
    schedules = await ctx.api.at("schedules").every(Schedule)
    uses = [f"the runs of {one.identifier}" for one in evaluations if one.run_as == key.id]
    return uses + [f"a schedule of {one.evaluation}" for one in schedules if one.key == key.id]


@router.post("/settings/keys/{key}/revoke")
async def revoke(ctx: SignedIn, key: str) -> Response:
    await ctx.api.at("keys", key).send("DELETE")
    return ctx.redirect("/settings/keys", "The key is revoked.")


@router.get("/settings/usage")
async def usage(ctx: SignedIn, window: Window = "30d") -> Response:
    days = WINDOWS[window].days
    api = ctx.api.at("usage")
    first = datetime.now(UTC).date() - timedelta(days - 1)
    daily = await api.get(UsageReport, since=first, by="day", limit=500)
    turns = {row.day: row.turns for row in daily.items if row.day}
    by = {dimension: await api.every(UsageRow, since=first, by=dimension) for dimension in ("key", "agent")}
    names = await actor_names(ctx)
    # The list of keys leaves out Runjury's own, such as that of turns from Kafka.
    for row in by["key"]:
        if ctx.admin and row.key not in names and (own := await ctx.api.at("keys", row.key).find(KeyView)):
            names[own.id] = own.name
    return ctx.page(
        "settings/usage.html",
        window=window,
        total=daily.total,
        chart=charts.columns(turns, first, days, "turn"),
        by=by,
        names=names,
    )
