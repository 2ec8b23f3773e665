"""A chat with any version of an agent. The conversation is kept in its form."""

import secrets
from typing import Any

from fastapi import Response

from runjury_base.problems import Refused, invalid_field
from runjury_console.forms.form import Form
from runjury_console.forms.values import Asked
from runjury_console.pages.agents.opened import OpenedAgent, TheAgent
from runjury_console.pages.choices import model_names, payers
from runjury_console.web.routing import Pages
from runjury_console.web.visit import SignedIn
from runjury_contracts.turns.labels import LabelledTurn

router = Pages("agents")
_FIELDS = {f"runjury.{name}": name for name in ("key", "model")}


@router.form("/agents/{agent}/try")
async def try_it(visit: SignedIn, opened: TheAgent) -> Response:
    form = visit.form_or(Form({"thread": f"try-{secrets.token_hex(8)}", "turns": []}))
    asked = Asked([opened.shown])
    if form.action:
        with form.refusals():
            chat = form.document()
            asked.check(chat)
            form.data["turns"].append(await _take_turn(opened, chat))
            del form.data["message"]
            form.focus = ("message",)
    stored = []
    if form("turns").value and visit.can("threads"):
        stored = await visit.api.at("turns").every(LabelledTurn, thread=form("thread").value, origin="try")
    return opened.page(
        "try",
        form=form,
        asked=asked,
        stored={turn.id: turn for turn in stored},
        keys=await payers(visit),
        models=await model_names(visit),
    )


async def _take_turn(opened: OpenedAgent, chat: dict[str, Any]) -> dict[str, Any]:
    if not chat.get("message", "").strip():
        raise invalid_field("message", "is required")
    messages = []
    for turn in chat["turns"]:
        messages += [{"role": "user", "content": turn["message"]}, {"role": "assistant", "content": turn["answer"]}]
    request = {
        "model": opened.reference,
        "messages": [*messages, {"role": "user", "content": chat["message"]}],
        "runjury": {name: chat[name] for name in ("thread", "values", "key", "model") if name in chat},
    }
    try:
        body = await opened.visit.api.at("chat", "completions").json("POST", request)
    except Refused as refusal:
        for error in refusal.problem.errors:
            if field := _FIELDS.get(error.field):
                raise invalid_field(field, error.message) from None
        # The session was good a moment ago, so no refusal here means that it has ended.
        raise Refused(400, refusal.problem.detail) from None
    answer = body["choices"][0]["message"]
    return {
        "message": chat["message"],
        "answer": answer.get("content") or "",
        "asks_for": [call["function"]["name"] for call in answer.get("tool_calls") or ()],
        "id": body["runjury"]["turn_id"],
        "blocked_by": body["runjury"].get("blocked_by") or [],
    }
