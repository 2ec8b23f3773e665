from fastapi import Response

from runjury_console.agents.dependencies import AgentInPath
from runjury_console.forms.form import Form
from runjury_console.web.choices import days_ago, model_names, payers
from runjury_console.web.context import PageRouter, SignedIn
from runjury_console.web.links import url
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.live.backtests import Backtest, BacktestPreview, BacktestSummary

router = PageRouter("agents", "threads")


@router.form("/agents/{agent}/backtest")
async def start(ctx: SignedIn, selected: AgentInPath, cursor: str | None = None) -> Response:
    keys = await payers(ctx)
    api = selected.api.at("backtests")
    preview = None
    form = ctx.form_or(Form({"days": 7, "sample_size": 200, **({"key": keys[0][0]} if keys else {})}))
    if ctx.admin and keys and selected.shown.live_checks:
        with form.refusals():
            request = form.document()
            request |= {"since": days_ago(request.pop("days", None)), "version": selected.shown.version}
            if form.action == "save":
                started = await api.call("POST", Backtest, request)
                return ctx.redirect(url("backtests", started.id))
            preview = await api.at("preview").call("POST", BacktestPreview, request)
    page = await api.page(BacktestSummary, cursor=cursor, limit=20)
    return selected.page("backtest", form=form, keys=keys, models=await model_names(ctx), preview=preview, page=page)


@router.get("/backtests/{backtest}")
async def result(ctx: SignedIn, backtest: str) -> Response:
    found = await ctx.api.at("backtests", backtest).get(Backtest)
    version = await ctx.api.at("agents", found.agent, "versions", found.agent_version).find(AgentVersion)
    is_open = version is not None and version.draft
    return ctx.page("agents/backtest_result.html", backtest=found, is_open=is_open, tested=version)


@router.post("/backtests/{backtest}/cancel")
async def cancel(ctx: SignedIn, backtest: str) -> Response:
    ended = await ctx.api.at("backtests", backtest, "cancel").call("POST", Backtest)
    return ctx.back("The backtest is cancelled." if ended.status == "cancelled" else "The backtest had already ended.")


@router.post("/backtests/{backtest}/again")
async def again(ctx: SignedIn, backtest: str) -> Response:
    """Of the same version, period and key."""
    old = await ctx.api.at("backtests", backtest).get(Backtest)
    request = old.model_dump(mode="json", include={"since", "until", "key", "model"}) | {"version": old.agent_version}
    request |= {"sample_size": old.sample_size} if old.sample_size else {}
    started = await ctx.api.at("agents", old.agent, "backtests").call("POST", Backtest, request)
    return ctx.redirect(url("backtests", started.id))
