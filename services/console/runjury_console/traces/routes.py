from functools import partial
from typing import Any

from fastapi import Response

from runjury_base.documents import Page
from runjury_base.problems import not_found
from runjury_console.forms.checks import of_their_kinds
from runjury_console.forms.form import Form
from runjury_console.traces.inputs import input_of, with_cuts
from runjury_console.traces.sequence import page_of
from runjury_console.web.choices import all_agents, bounds, known_to
from runjury_console.web.context import PageRouter, SignedIn
from runjury_console.web.formats import excerpt
from runjury_console.web.links import url
from runjury_console.web.wording import refusal
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.evaluations.evaluations import DraftSummary, EvaluationSummary, EvaluationVersion
from runjury_contracts.live.rates import LiveRates
from runjury_contracts.runs.words import count
from runjury_contracts.turns.labels import LabelledTurn
from runjury_contracts.turns.threads import Thread
from runjury_contracts.turns.turns import Origin, Turn
from runjury_models.chat.messages import is_instruction

router = PageRouter("threads", prefix="/traces")
_ORIGINS: dict[str, list[Origin]] = {"real": ["live", "published"], "try": ["try"], "run": ["run"]}
_FILTERS = ("q", "agent", "check", "status", "feedback", "thread", "trace_id")
_EARLIER_TURNS = 10


@router.get("")
async def threads(ctx: SignedIn, cursor: str | None = None) -> Response:
    form = ctx.filters(origin="real")
    agents = await all_agents(ctx)
    page: Page[Thread] | None = None
    with form.refusals():
        chosen = {name: form(name).text().strip() for name in _FILTERS} | {"user_like": form("user").text().strip()}
        origin = _ORIGINS.get(form("origin").value)
        page = await ctx.api.at("threads").page(Thread, cursor=cursor, origin=origin, **chosen, **bounds(form.data))
    return ctx.page(
        "traces/list.html",
        form=form,
        page=page,
        agents=[agent.identifier for agent in agents],
        names=await _check_names(ctx, agents, form("agent").value),
    )


async def _check_names(ctx: SignedIn, agents: list[AgentVersion], chosen: str | None) -> dict[str, list[str]]:
    """Of one agent or of all, in groups: those in use, and those that were removed and have recent outcomes."""
    live = {check.name for agent in agents if chosen in (None, agent.identifier) for check in agent.live_checks}
    may_read = ctx.can("agents", "evaluations")
    rates = (await ctx.api.at("live-checks").get(LiveRates, window="30d")).agents if may_read else []
    applied = {check.name for agent in rates if chosen in (None, agent.agent) for check in agent.checks}
    return {"": sorted(live), "Removed": sorted(applied - live)}


@router.get("/thread")
async def thread(
    ctx: SignedIn, name: str, agent: str | None = None, cursor: str | None = None, before: int = 0
) -> Response:
    """The name is in the query, since a path could not hold every name. `before` counts the earlier pages' turns."""
    chosen = {"thread": name or " ", "agent": agent}
    page = await ctx.api.at("turns").page(LabelledTurn, order="oldest", limit=20, cursor=cursor, **chosen)
    if not page.items:
        raise not_found("thread", name)
    return ctx.page(
        "traces/thread.html",
        name=name,
        page=page,
        before=before if cursor else 0,
        calls_of=page_of,
        with_cuts=with_cuts,
    )


@router.get("/turns/{turn}")
async def turn(ctx: SignedIn, turn: str, call: int | None = None, page: int = 1) -> Response:
    found = await ctx.api.at("turns", turn).get(LabelledTurn)
    labels = {label.outcome: label.correct for label in found.labels}
    calls_of = partial(page_of, number=page, tool_call=call)
    earlier = await _earlier_turns(ctx, found)
    return ctx.page(
        "traces/turn.html",
        turn=found,
        labels=labels,
        blamed=call,
        earlier=earlier,
        calls_of=calls_of,
        with_cuts=with_cuts,
    )


async def _earlier_turns(ctx: SignedIn, turn: Turn) -> Page[Turn] | None:
    """The newest of the thread's turns before one that has no history of its own, as in a run."""
    if turn.thread == turn.id or not all(map(is_instruction, turn.history or [])):
        return None
    chosen = {"thread": turn.thread, "agent": turn.agent, "until": turn.time.isoformat()}
    return await ctx.api.at("turns").page(Turn, limit=_EARLIER_TURNS, **chosen)


@router.get("/turns/{turn}/inputs/{number}")
async def model_input(ctx: SignedIn, turn: str, number: int) -> Response:
    """A page for each call: on one page, a turn's inputs would grow with the square of its calls."""
    ctx.require_admin()
    found = await ctx.api.at("turns", turn).get(Turn)
    if not 0 < number <= len(found.model_calls):
        raise not_found("model call", str(number))
    return ctx.page("traces/input.html", turn=found, number=number, given=input_of(found, number - 1))


save_router = PageRouter("agents", "evaluations", "threads")


@save_router.get("/traces/thread/save")
async def save_thread(ctx: SignedIn, name: str, agent: str | None = None) -> Response:
    ctx.require_admin()
    form: Response = await save(ctx, await _turn_to_test(ctx, name, agent))
    return form


async def _turn_to_test(ctx: SignedIn, name: str, agent: str | None) -> str:
    """The thread's first answer that failed a check or got a thumbs-down, or else its last."""
    api = ctx.api.at("turns")
    chosen = {"thread": name or " ", "agent": agent}
    async for one in api.items(LabelledTurn, order="oldest", status="failed", **chosen):
        if _failed_names(one):
            return one.id
    for wanted in ({"feedback": "down", "order": "oldest"}, {}):
        if found := (await api.page(Turn, limit=1, **chosen, **wanted)).items:
            return found[0].id
    raise not_found("thread", name)


@save_router.form("/traces/turns/{turn}/save")
async def save(ctx: SignedIn, turn: str) -> Response:
    ctx.require_admin()
    found = await ctx.api.at("turns", turn).get(LabelledTurn)
    agent = await ctx.api.at("agents", found.agent, "versions", found.agent_version).find(AgentVersion)
    every = await ctx.api.at("evaluations").every(EvaluationSummary)
    names = [one.identifier for one in sorted(every, key=lambda one: (found.agent not in one.agents, one.identifier))]
    if not names:
        return ctx.page("traces/save.html", turn=found, evaluations=names)
    title = excerpt(" ".join((found.message or "").split()), 80)
    initial = {"_evaluation": names[0], "title": title, "stop_at_turn": True, "turn_checks": _failed(found, agent)}
    form = ctx.form_or(Form(initial))
    api = ctx.api.at("evaluations", form("_evaluation").text(), "drafts")
    drafts = [draft.version for draft in await api.every(DraftSummary)]
    if form.action is None and form("_draft").value not in drafts:
        form.data.pop("_draft", None)
    if form.action:
        with form.refusals():
            request = form.document() | {"turn": found.id}
            del request["_evaluation"]
            of_their_kinds(request, "turn_checks")
            draft = request.pop("_draft", None)
            saved = await api.at("from-thread").call("POST", EvaluationVersion, request, draft=draft)
            target = url("evaluations", saved.identifier, version=saved.version)
            steps = count(len(saved.scenarios[-1].steps), "step")
            left_out = [refusal(one.message) for one in saved.warnings if one.field == "turn"]
            doubts = left_out if request.get("turn_checks") else ["It has no check of its own yet.", *left_out]
            notice = [f"The thread is a scenario of this draft, with {steps}.", *doubts, "Measure it, then publish."]
            return ctx.redirect(target, " ".join(notice), "warn" if doubts else "good")
    options = [(version, f"Draft {version}") for version in drafts]
    known = await known_to(ctx, [agent] if agent else [])
    fits = any(one.identifier == form("_evaluation").value and found.agent in one.agents for one in every)
    return ctx.page(
        "traces/save.html",
        turn=found,
        evaluations=names,
        failed=initial["turn_checks"],
        others=sorted({one.name for one in found.outcomes if one.status == "failed"}),
        fits=fits,
        form=form,
        drafts=options,
        known=known,
    )


def _failed_names(turn: LabelledTurn) -> set[str]:
    return {outcome.name for outcome in turn.outcomes if outcome.status == "failed" and outcome.where == "output"}


def _failed(turn: LabelledTurn, agent: AgentVersion | None) -> list[dict[str, Any]]:
    """The live checks that its answer failed, as checks that a replay must pass."""
    names = _failed_names(turn)
    failed = [check.plain() for check in (agent.live_checks if agent else []) if check.name in names]
    return [check.model_dump(mode="json", exclude_none=True) | {"required": True} for check in failed]
