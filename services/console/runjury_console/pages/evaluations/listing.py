"""Listing, adding, changing and deleting evaluations."""

from fastapi import Response

from runjury_console.forms.form import Form, with_latest
from runjury_console.pages.choices import all_agents, model_names, payers
from runjury_console.pages.evaluations.opened import TheEvaluation, has_nothing_to_run
from runjury_console.web.links import url
from runjury_console.web.routing import Pages
from runjury_console.web.visit import SignedIn, Visit
from runjury_contracts.evaluations.evaluations import EvaluationFields, EvaluationSummary, EvaluationVersion

router = Pages("agents", "evaluations")
_UNVERSIONED = ("identifier", "description", "run_as", "min_score")


@router.get("/evaluations")
async def evaluations(visit: SignedIn, cursor: str | None = None) -> Response:
    page = await visit.api.at("evaluations").page(EvaluationSummary, cursor=cursor)
    empty = {one.id: await has_nothing_to_run(visit, one.id, one.version) for one in page.items}
    return visit.page("evaluations/list.html", page=page, empty=empty)


@router.form("/new/evaluation")
async def new(visit: SignedIn, agent: str | None = None) -> Response:
    visit.require_admin()
    keys = await payers(visit)
    form = visit.form_or(Form({"agents": [agent] if agent else [], **({"run_as": keys[0][0]} if keys else {})}))
    if form.action:
        with form.refusals():
            made = await visit.api.at("evaluations").call("POST", EvaluationVersion, form.document())
            return visit.redirect(url("evaluations", made.identifier), "The evaluation is added.")
    return visit.page("evaluations/new.html", form=form, keys=keys, **await _choices(visit))


@router.form("/evaluations/{evaluation}/settings")
async def settings(visit: SignedIn, opened: TheEvaluation) -> Response:
    form = visit.form_or(Form.of(opened.shown, EvaluationFields).watching(*_UNVERSIONED))
    if form.action:
        with form.refusals():
            given = with_latest(form.document(), opened.newest)
            if opened.shown.draft:
                own = {"agents": given.get("agents", []), "judge_model": given.get("judge_model")}
                reply = await opened.api.at("drafts", opened.shown.version).send("PUT", own)
            else:
                # A key that stays is not sent, so that one which was revoked stands in the way of nothing else.
                key = given.pop("run_as", None)
                given |= {} if key == opened.newest.run_as else {"run_as": key}
                old, new = [(one.agents, one.judge_model) for one in (opened.shown, opened.newest)]
                target = opened.target_unless(None if old == new else "The agents or the judge changed.")
                reply = await opened.api.send("PUT", given, **target)
            return opened.after(reply, "The settings are saved.", "settings")
    return opened.page("settings", form=form, keys=await payers(visit), **await _choices(visit))


@router.post("/evaluations/{evaluation}/rubrics/forget")
async def forget_rubrics(visit: SignedIn, evaluation: str) -> Response:
    await visit.api.at("evaluations", evaluation, "rubrics").send("DELETE")
    return visit.back("The next run has new rubrics written.")


@router.post("/evaluations/{evaluation}/delete")
async def delete(visit: SignedIn, evaluation: str) -> Response:
    await visit.api.at("evaluations", evaluation).send("DELETE")
    return visit.redirect("/evaluations", f"The evaluation {evaluation} is deleted, with its runs.")


async def _choices(visit: Visit) -> dict[str, list[str]]:
    agents = [agent.identifier for agent in await all_agents(visit) if not agent.draft]
    return {"agents": agents, "models": await model_names(visit)}
