"""What a page says when its address names something that is not there, and where it leads on to."""

from contextlib import suppress
from dataclasses import dataclass

from runjury_base.problems import Problem, Refused, Unavailable, not_found
from runjury_console.web.context import PageContext
from runjury_console.web.links import url
from runjury_contracts.access.audit import AuditEntry

_EXPIRED = "It was erased, or is past the retention period, or the address is mistyped."
_DELETED = "It was deleted, or the address is mistyped."
_WHY = {
    "agent": _DELETED,
    "evaluation": "It was deleted or renamed, or the address is mistyped.",
    "run": "It was deleted, by itself or with its evaluation or agent.",
    "turn": _EXPIRED,
    "thread": _EXPIRED,
}
_LISTS = {
    "agent": ("To the agents", "/agents"),
    "evaluation": ("To the evaluations", "/evaluations"),
    "schedule": ("To the evaluations", "/evaluations"),
    "run": ("To the runs", "/runs"),
    "analysis": ("To the agents", "/agents"),
    "backtest": ("To the agents", "/agents"),
    "review": ("To the reviews", "/reviews"),
    "turn": ("To the traces", "/traces"),
    "thread": ("To the traces", "/traces"),
    "model": ("To the models", "/settings"),
    "key": ("To the keys", "/settings/keys"),
    "person": ("To the people", "/settings/people"),
    "event": ("To the rejected events", "/settings/rejected"),
}
_PAGES = {"agent": "agents", "evaluation": "evaluations", "run": "runs", "analysis": "analyses", "review": "reviews"}


@dataclass(frozen=True)
class MissingThing:
    title: str
    why: str
    onward: tuple[str, str]
    """A link's text and address."""
    deletion: AuditEntry | None = None


async def what_is_missing(ctx: PageContext, problem: Problem) -> MissingThing | None:
    """None if the address names nothing. A route calls each part of its path by the kind of thing that it names."""
    named: dict[str, str] = dict(ctx.request.path_params)
    if ctx.request.url.path.startswith("/traces/thread"):
        named["thread"] = ctx.request.query_params.get("name", "")
    if not named:
        return None
    kind, name = next(iter(named.items()))
    if problem.detail == not_found(kind, name).problem.detail or (len(named) == 1 and kind not in _PAGES):
        title = f"The {kind} “{name[:100]}” is not here"
        onward = _LISTS.get(kind, ("To the overview", "/"))
        return MissingThing(title, _WHY.get(kind, _DELETED), onward, await _deletion(ctx, kind, name))
    if kind in _PAGES:
        return MissingThing(
            problem.detail, "" if kind == "review" else _DELETED, (f"To the {kind}", url(_PAGES[kind], name))
        )
    return None


async def _deletion(ctx: PageContext, kind: str, name: str) -> AuditEntry | None:
    """Its entry among the audit log's newest deletions of that kind, for those who may read the log."""
    with suppress(Refused, Unavailable):
        action = "remove_person" if kind == "person" else f"delete_{kind}"
        page = await ctx.api.at("audit").page(AuditEntry, action=action, limit=200)
        return next((entry for entry in page.items if entry.target.get(kind) == name), None)
    return None
