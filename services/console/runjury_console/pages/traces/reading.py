"""Finding threads, and reading a thread or a turn."""

from fastapi import Response

from runjury_base.pages import Page
from runjury_base.problems import not_found
from runjury_console.pages.choices import all_agents
from runjury_console.pages.periods import bounds
from runjury_console.web.routing import Pages
from runjury_console.web.visit import SignedIn
from runjury_contracts.turns.labels import LabelledTurn
from runjury_contracts.turns.threads import Thread
from runjury_contracts.turns.turns import ModelCall, Origin, ToolCall, Turn

router = Pages("threads", prefix="/traces")
_ORIGINS: dict[str, list[Origin]] = {"real": ["live", "published"], "try": ["try"], "run": ["run"]}


@router.get("")
async def threads(visit: SignedIn, cursor: str | None = None) -> Response:
    form, agents = visit.filters(origin="real"), await all_agents(visit)
    page: Page[Thread] | None = None
    with form.refusals():
        chosen = {name: form(name).value for name in ("agent", "check", "status", "thread", "user")}
        origin = _ORIGINS.get(form("origin").value)
        page = await visit.api.at("threads").page(Thread, cursor=cursor, origin=origin, **chosen, **bounds(form.data))
    named = [agent for agent in agents if form("agent").value in (None, agent.identifier)]
    return visit.page(
        "traces/list.html",
        form=form,
        page=page,
        agents=[agent.identifier for agent in agents],
        names=sorted({check.name for agent in named for check in agent.live_checks}),
    )


@router.get("/thread")
async def thread(
    visit: SignedIn, name: str, agent: str | None = None, origin: Origin | None = None, cursor: str | None = None
) -> Response:
    """The name is in the query, since a path could not hold every name."""
    chosen = {"thread": name or " ", "agent": agent, "origin": origin}
    page = await visit.api.at("turns").page(LabelledTurn, order="oldest", limit=20, cursor=cursor, **chosen)
    if not page.items:
        raise not_found("thread", name)
    return visit.page("traces/thread.html", name=name, page=page, rounds=rounds)


@router.get("/turns/{turn}")
async def turn(visit: SignedIn, turn: str, call: int | None = None) -> Response:
    found = await visit.api.at("turns", turn).get(LabelledTurn)
    labels = {label.outcome: label.correct for label in found.labels}
    return visit.page("traces/turn.html", turn=found, labels=labels, blamed=call, rounds=rounds)


def rounds(turn: Turn) -> list[tuple[ModelCall | None, list[tuple[int, ToolCall]]]]:
    """Each call of the model with the tool calls that it asked for, then those that no recorded call asked for."""
    left = list(enumerate(turn.tool_calls or []))
    found: list[tuple[ModelCall | None, list[tuple[int, ToolCall]]]] = []
    for model_call in turn.model_calls:
        asked = (model_call.reply or {}).get("tool_calls")
        ids = [one.get("id") for one in asked if isinstance(one, dict)] if isinstance(asked, list) else []
        own: list[tuple[int, ToolCall]] = []
        while left and len(own) < len(ids) and left[0][1].id in ids:
            own.append(left.pop(0))
        found.append((model_call, own))
    return [*found, (None, left)]
