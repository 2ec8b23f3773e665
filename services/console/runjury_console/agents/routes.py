import asyncio
import secrets
from collections.abc import Iterator
from datetime import UTC, datetime
from difflib import SequenceMatcher
from typing import Any

from fastapi import Response

from runjury_base.problems import FieldError, Refused, invalid_field, refuse_any, taken
from runjury_console.agents.dependencies import AgentInPath, SelectedAgent
from runjury_console.evaluations.dependencies import has_nothing_to_run
from runjury_console.forms.form import Form
from runjury_console.forms.values import PromptValues
from runjury_console.live_checks.editor import ChecksEditor, with_checks
from runjury_console.web import charts
from runjury_console.web.choices import actor_names, model_names, payers
from runjury_console.web.context import PageContext, PageRouter, SignedIn
from runjury_console.web.formats import as_json
from runjury_console.web.links import url
from runjury_console.web.wording import explained, sentence
from runjury_contracts.access.callers import OrganizationSettings
from runjury_contracts.agents.agents import AgentContent, AgentVersion, VersionSummary
from runjury_contracts.evaluations.evaluations import EvaluationSummary
from runjury_contracts.live.rates import WINDOWS, CheckRates, Traffic, Window
from runjury_contracts.runs.runs import Run
from runjury_contracts.turns.labels import LabelledTurn

router = PageRouter("agents")


@router.get("/agents")
async def agents(ctx: SignedIn, cursor: str | None = None) -> Response:
    return ctx.page("agents/list.html", page=await ctx.api.at("agents").page(AgentVersion, cursor=cursor))


@router.get("/agents/{agent}")
async def agent(ctx: SignedIn, selected: AgentInPath, window: Window = "24h") -> Response:
    counted = None
    trends = []
    if ctx.can("evaluations") and selected.newest:
        counted = await selected.api.at("live-checks").get(CheckRates, window=window, trend=True)
        now = datetime.now(UTC)
        points = [*counted.trend, *map(charts.as_trend_point, counted.feedback_trend)]
        trends = charts.trends(points, now - WINDOWS[window], now)
    judged = [check.name for check in selected.newest.live_checks if check.uses_model] if selected.newest else []
    judge = await _usual_judge(ctx, selected.shown)
    return selected.page("agent", window=window, judged=judged, counted=counted, trends=trends, usual_judge=judge)


async def _usual_judge(ctx: PageContext, agent: AgentVersion) -> str | None:
    """Who judges the version's checks that name nobody."""
    if not any(check.uses_model for check in agent.live_checks):
        return None
    if agent.pinned_model and not agent.pinned_model.router:
        return agent.pinned_model.identifier
    if agent.form == "model" and not agent.model:
        return "the caller's model"
    return (await ctx.api.at("settings").get(OrganizationSettings)).default_judge


@router.get("/agents/{agent}/evaluations")
async def evaluations(ctx: SignedIn, selected: AgentInPath, cursor: str | None = None) -> Response:
    if not ctx.can("evaluations"):
        return selected.page("evaluations")
    name = selected.shown.identifier
    found = await ctx.api.at("evaluations").every(EvaluationSummary)
    # No evaluation can list an agent that has only drafts, but any can measure it.
    listing = [one for one in found if name in one.agents or not selected.newest]
    page = await ctx.api.at("runs").page(Run, agent=name, cursor=cursor, limit=20)
    page = page.only(lambda run: run.agent_version >= selected.shown.first_version)
    empty = {one.id: await has_nothing_to_run(ctx, one.id, one.version) for one in listing}
    return selected.page("evaluations", evaluations=listing, empty=empty, page=page)


@router.post("/agents/{agent}/delete")
async def delete(ctx: SignedIn, agent: str) -> Response:
    await ctx.api.at("agents", agent).send("DELETE")
    return ctx.redirect("/agents", f"The agent {agent} is deleted.")


_OWN = {"model": {"model", "prompt", "tools", "tool_router"}, "endpoint": {"endpoint"}}
_SERVED_BY = ("url", "mcp", "result")


@router.form("/new/agent")
async def new(ctx: SignedIn) -> Response:
    ctx.require_admin()
    models = await model_names(ctx)
    form = ctx.form_or(Form({"_form": "model", **({"model": models[0]} if models else {})}))
    if form.action:
        with form.refusals():
            document = _to_save(form, None)
            if form.action == "publish":
                added = await ctx.api.at("agents").call("POST", AgentVersion, document)
            elif not (name := document.get("identifier")):
                raise invalid_field("identifier", "is required")
            elif await ctx.api.at("agents", name).find(AgentVersion):
                raise taken("agent", name)
            else:
                added = await ctx.api.at("agents", name, "drafts").call("POST", AgentVersion, document)
            notice = "The agent is saved as a draft." if added.draft else "The agent is added."
            return ctx.redirect(url("agents", added.identifier), notice)
    return ctx.page("agents/new.html", form=form, editor=await ChecksEditor.of(ctx, form))


@router.form("/agents/{agent}/edit")
async def edit(ctx: SignedIn, selected: AgentInPath) -> Response:
    initial = selected.as_form()
    initial.data["_form"] = selected.shown.form
    for tool in initial.data["tools"]:
        tool["_by"] = next((way for way in _SERVED_BY if way in tool), "caller")
    form = selected.editing(initial)
    if form.action:
        with form.refusals():
            return await selected.save(_to_save(form, selected.shown), form.action)
    editor = await ChecksEditor.of(ctx, form)
    return selected.page("edit", form=form, editor=editor, moves_to=await selected.model_after_saving())


def _to_save(form: Form, before: AgentVersion | None) -> dict[str, Any]:
    """Without what was typed for another way of answering than the one that is chosen."""
    document = with_checks(form, before)
    chosen = document.pop("_form", None)
    if before is None or before.form != chosen:
        for name in {name for way, names in _OWN.items() if way != chosen for name in names}:
            document.pop(name, None)
    if chosen == "endpoint":
        document.setdefault("endpoint", {})
    for variable in document.get("variables", []):
        if variable.get("type") != "choice":
            variable.pop("choices", None)
        if variable.get("auto"):
            variable.pop("default", None)
    unserved = []
    for position, tool in enumerate(document.get("tools", [])):
        by = tool.pop("_by", None)
        for name in {*_SERVED_BY, *(() if by in ("url", "mcp") else ["headers"])} - {by}:
            tool.pop(name, None)
        if by in _SERVED_BY and by not in tool:
            unserved.append(FieldError.at(["tools", position, by], "is required"))
    refuse_any(unserved)
    return document


_PINNED = {"name", "parameters", "router"}
_BY_NAME = {"variables": "Variable", "tools": "Tool", "live_checks": "Live check"}


@router.get("/agents/{agent}/versions")
async def versions(selected: AgentInPath, cursor: str | None = None) -> Response:
    page = await selected.api.at("versions").page(VersionSummary, cursor=cursor)
    names = await actor_names(selected.ctx) if selected.drafts else {}
    evaluations, turns = await _dependents(selected.ctx, selected.shown.identifier)
    return selected.page("versions", page=page, names=names, evaluations=evaluations, turns=turns)


async def _dependents(ctx: PageContext, agent: str) -> tuple[list[str], int]:
    """For deleting it: the evaluations that list it, and its real turns of the last 7 days."""
    if not (ctx.admin and ctx.can("evaluations")):
        return [], 0
    listing = [
        one.identifier for one in await ctx.api.at("evaluations").every(EvaluationSummary) if agent in one.agents
    ]
    traffic = await ctx.api.at("trends").get(Traffic, window="7d")
    return listing, sum(one.turns for one in traffic.agents if one.agent == agent)


@router.post("/agents/{agent}/restore")
async def restore(selected: AgentInPath) -> Response:
    return await selected.save(selected.as_form().document(), "publish")


@router.get("/agents/{agent}/compare")
async def compare(
    ctx: SignedIn, selected: AgentInPath, before: int | None = None, after: int | None = None
) -> Response:
    listed = (await selected.api.at("versions").page(VersionSummary, limit=200)).items
    after = after or selected.shown.version
    before = before or next((one.version for one in listed if one.version < after and not one.draft), after)
    old, new = [_parts(await selected.api.at("versions", number).get(AgentVersion)) for number in (before, after)]
    differing = [name for name in new | old if old.get(name) != new.get(name)]
    return selected.page(
        "compare",
        form=ctx.filters(before=str(before), after=str(after)),
        options=[(str(one.version), f"{'Draft' if one.draft else 'Version'} {one.version}") for one in listed],
        changes={name: list(_lines(old.get(name, ""), new.get(name, ""))) for name in differing},
    )


@router.post("/agents/{agent}/publish")
async def publish(selected: AgentInPath) -> Response:
    return await selected.publish(selected.shown.version)


@router.post("/agents/{agent}/discard")
async def discard(ctx: SignedIn, selected: AgentInPath) -> Response:
    await selected.api.at("drafts", selected.shown.version).send("DELETE")
    left = selected.newest or len(selected.drafts) > 1
    return ctx.redirect(selected.url(version=None) if left else "/agents", "The draft is discarded.")


def _parts(agent: AgentVersion) -> dict[str, str]:
    fields = set(AgentContent.model_fields)
    pinned = agent.pinned_model
    parts: dict[str, Any] = {"Name and parameters of the model": pinned.model_dump(include=_PINNED)} if pinned else {}
    for name, value in agent.model_dump(mode="json", include=fields, exclude_none=True).items():
        if name in _BY_NAME:
            parts |= {f"{_BY_NAME[name]} {one['name']}": one for one in value}
            parts[f"Order of the {sentence(name).lower()}"] = "\n".join(one["name"] for one in value)
        else:
            parts[sentence(name)] = value
    return {name: value if isinstance(value, str) else as_json(value) for name, value in parts.items()}


def _lines(before: str, after: str) -> Iterator[tuple[str, str]]:
    old = before.splitlines()
    new = after.splitlines()
    for verb, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        yield from (("same" if verb == "equal" else "removed", line) for line in old[old_start:old_end])
        if verb != "equal":
            yield from (("added", line) for line in new[new_start:new_end])


_FIELDS = {f"runjury.{name}": name for name in ("key", "model")}
_PAUSES_FOR_A_TURN = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.5, 2)


@router.form("/agents/{agent}/try")
async def try_it(ctx: SignedIn, selected: AgentInPath) -> Response:
    form = ctx.form_or(Form({"thread": f"try-{secrets.token_hex(8)}", "turns": []}))
    prompt_values = PromptValues([selected.shown])
    if form.action:
        with form.refusals():
            chat = form.document()
            prompt_values.check(chat)
            form.data["turns"].append(await _take_turn(selected, chat))
            del form.data["message"]
            form.focus = ("message",)
    stored = []
    if form("turns").value and ctx.can("threads"):
        await _until_stored(ctx, str(form("turns").rows()[-1]("id").value))
        stored = await ctx.api.at("turns").every(LabelledTurn, thread=form("thread").value, origin="try")
    return selected.page(
        "try",
        form=form,
        prompt_values=prompt_values,
        stored={turn.id: turn for turn in stored},
        keys=await payers(ctx),
        models=await model_names(ctx),
    )


async def _until_stored(ctx: PageContext, turn: str) -> None:
    """A turn can be read moments after its reply. One that takes longer is shown without its calls, and says so."""
    for pause in _PAUSES_FOR_A_TURN:
        if await ctx.api.at("turns", turn).find(LabelledTurn):
            return
        await asyncio.sleep(pause)


async def _take_turn(selected: SelectedAgent, chat: dict[str, Any]) -> dict[str, Any]:
    if not chat.get("message", "").strip():
        raise invalid_field("message", "is required")
    messages = []
    for turn in chat["turns"]:
        messages += [{"role": "user", "content": turn["message"]}, {"role": "assistant", "content": turn["answer"]}]
    request = {
        "model": selected.reference,
        "messages": [*messages, {"role": "user", "content": chat["message"]}],
        "runjury": {name: chat[name] for name in ("thread", "values", "key", "model") if name in chat},
    }
    try:
        body = await selected.ctx.api.at("chat", "completions").json("POST", request)
    except Refused as refusal:
        for error in refusal.problem.errors:
            if field := _FIELDS.get(error.field):
                raise invalid_field(field, error.message) from None
        # The session was good a moment ago, so no refusal here means that it has ended.
        raise Refused(400, explained(refusal.problem)) from None
    answer = body["choices"][0]["message"]
    return {
        "message": chat["message"],
        "answer": answer.get("content") or "",
        "asks_for": [call["function"]["name"] for call in answer.get("tool_calls") or ()],
        "id": body["runjury"]["turn_id"],
        "blocked_by": body["runjury"].get("blocked_by") or [],
    }
