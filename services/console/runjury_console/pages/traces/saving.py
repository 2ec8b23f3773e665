"""Saving a thread as a scenario of an evaluation's draft."""

from typing import Any

from fastapi import Response

from runjury_console.forms.checks import of_their_kinds
from runjury_console.forms.form import Form
from runjury_console.pages.choices import known_to
from runjury_console.web.formats import excerpt
from runjury_console.web.links import url
from runjury_console.web.routing import Pages
from runjury_console.web.visit import SignedIn
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.evaluations.drafts import DraftSummary
from runjury_contracts.evaluations.evaluations import EvaluationSummary, EvaluationVersion
from runjury_contracts.turns.labels import LabelledTurn

router = Pages("agents", "evaluations", "threads")


@router.form("/traces/turns/{turn}/save")
async def save(visit: SignedIn, turn: str) -> Response:
    visit.require_admin()
    found = await visit.api.at("turns", turn).get(LabelledTurn)
    agent = await visit.api.at("agents", found.agent, "versions", found.agent_version).find(AgentVersion)
    every = await visit.api.at("evaluations").every(EvaluationSummary)
    names = [one.identifier for one in sorted(every, key=lambda one: (found.agent not in one.agents, one.identifier))]
    if not names:
        return visit.page("traces/save.html", turn=found, evaluations=names)
    title = excerpt(" ".join((found.message or "").split()), 80)
    initial = {"_evaluation": names[0], "title": title, "stop_at_turn": True, "last_step_checks": _failed(found, agent)}
    form = visit.form_or(Form(initial))
    api = visit.api.at("evaluations", form("_evaluation").text(), "drafts")
    drafts = [draft.version for draft in await api.every(DraftSummary)]
    if form.action is None and form("_draft").value not in drafts:
        form.data.pop("_draft", None)
    if form.action:
        with form.refusals():
            asked = form.document() | {"turn": found.id}
            del asked["_evaluation"]
            of_their_kinds(asked, "last_step_checks")
            draft = asked.pop("_draft", None)
            saved = await api.at("from-thread").call("POST", EvaluationVersion, asked, draft=draft)
            target = url("evaluations", saved.identifier, version=saved.version)
            return visit.redirect(target, "The thread is a scenario of this draft. Measure it, then publish.")
    options = [(version, f"Draft {version}") for version in drafts]
    known = await known_to(visit, [agent] if agent else [])
    fits = any(one.identifier == form("_evaluation").value and found.agent in one.agents for one in every)
    return visit.page(
        "traces/save.html", turn=found, evaluations=names, fits=fits, form=form, drafts=options, known=known
    )


def _failed(turn: LabelledTurn, agent: AgentVersion | None) -> list[dict[str, Any]]:
    """The live checks that its answer failed, as checks that a replay must pass."""
    names = {outcome.name for outcome in turn.outcomes if outcome.status == "failed" and outcome.where == "output"}
    failed = [check.plain() for check in (agent.live_checks if agent else []) if check.name in names]
    return [check.model_dump(mode="json", exclude_none=True) | {"required": True} for check in failed]
