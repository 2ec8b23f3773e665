from fastapi import Response

from runjury_console.agents.dependencies import AgentInPath
from runjury_console.forms.form import Form
from runjury_console.web.choices import days_ago, payers
from runjury_console.web.context import PageRouter, SignedIn
from runjury_console.web.links import url
from runjury_contracts.evaluations.evaluations import DraftSummary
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
    return selected.page("backtest", form=form, keys=keys, preview=preview, page=page)


@router.get("/backtests/{backtest}")
async def result(ctx: SignedIn, backtest: str) -> Response:
    found = await ctx.api.at("backtests", backtest).get(Backtest)
    drafts = await ctx.api.at("agents", found.agent, "drafts").every(DraftSummary) if found.draft else []
    is_open = any(draft.version == found.agent_version for draft in drafts)
    return ctx.page("agents/backtest_result.html", backtest=found, is_open=is_open)


@router.post("/backtests/{backtest}/cancel")
async def cancel(ctx: SignedIn, backtest: str) -> Response:
    await ctx.api.at("backtests", backtest, "cancel").send("POST")
    return ctx.back("The backtest is cancelled.")
