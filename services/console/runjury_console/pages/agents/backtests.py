"""What a version's live checks would have made of stored turns."""

from fastapi import Response

from runjury_console.forms.form import Form
from runjury_console.pages.agents.opened import TheAgent
from runjury_console.pages.choices import payers
from runjury_console.pages.periods import days_ago
from runjury_console.web.links import url
from runjury_console.web.routing import Pages
from runjury_console.web.visit import SignedIn
from runjury_contracts.evaluations.drafts import DraftSummary
from runjury_contracts.live.backtests import Backtest, BacktestPreview, BacktestSummary

router = Pages("agents", "threads")


@router.form("/agents/{agent}/backtest")
async def start(visit: SignedIn, opened: TheAgent, cursor: str | None = None) -> Response:
    keys, api, preview = await payers(visit), opened.api.at("backtests"), None
    form = visit.form_or(Form({"days": 7, "sample_size": 200, **({"key": keys[0][0]} if keys else {})}))
    if visit.admin and keys and opened.shown.live_checks:
        with form.refusals():
            asked = form.document()
            asked |= {"since": days_ago(asked.pop("days", None)), "version": opened.shown.version}
            if form.action == "save":
                started = await api.call("POST", Backtest, asked)
                return visit.redirect(url("backtests", started.id))
            preview = await api.at("preview").call("POST", BacktestPreview, asked)
    page = await api.page(BacktestSummary, cursor=cursor, limit=20)
    return opened.page("backtest", form=form, keys=keys, preview=preview, page=page)


@router.get("/backtests/{backtest}")
async def result(visit: SignedIn, backtest: str) -> Response:
    found = await visit.api.at("backtests", backtest).get(Backtest)
    drafts = await visit.api.at("agents", found.agent, "drafts").every(DraftSummary) if found.draft else []
    is_open = any(draft.version == found.agent_version for draft in drafts)
    return visit.page("agents/backtest_result.html", backtest=found, is_open=is_open)


@router.post("/backtests/{backtest}/cancel")
async def cancel(visit: SignedIn, backtest: str) -> Response:
    await visit.api.at("backtests", backtest, "cancel").send("POST")
    return visit.back("The backtest is cancelled.")
